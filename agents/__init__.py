"""The built-in roster, as tree files, and examples in Python."""
