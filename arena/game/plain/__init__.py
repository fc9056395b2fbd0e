"""The Python engine. It walks the real node objects, one game at a time, and can play any tree."""
