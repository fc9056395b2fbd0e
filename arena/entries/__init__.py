"""From what users type (names, files, folders, functions) to checked trees."""
