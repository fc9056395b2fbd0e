"""Turns nodes' own methods into loops that the compiled engine runs over many games at once.

A method's syntax tree is run on symbolic values (`interpreter`), which writes branch-free statements (`code`). What a
node changes becomes `memory`; Python's containers and functions are modelled in `library`. Code that can't be compiled
faithfully is an `Obstacle`, and plays in the Python engine; so does a single game that outgrows the compiled code.
The output (`program`) is text, numbers and bytes, so nothing here imports Numba.
"""
