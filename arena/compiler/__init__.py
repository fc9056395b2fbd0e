"""Turns nodes' own methods into straight-line code that the compiled engine runs over many games at once.

Only what provably gives Python's answers is accepted; anything else is an `Obstacle`, and plays in the Python engine.
The output is text and numbers, so nothing here imports Numba.
"""
