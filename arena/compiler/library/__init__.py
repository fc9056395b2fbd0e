"""Python's containers and functions, written again in the plain Python that the compiler takes.

None of it is ever run: it is compiled into the nodes that use it. Here `assert` means "or else leave this game to the
Python engine", which then raises whatever is due. A `primitive` is the exception: it runs as the node is compiled.
"""
