"""Exact answers for one Wumpus against one hunter, whose game is a Markov chain on their two cells and states.

`answers` asks the compiled nodes, `policy` turns their answers into the odds of each move, `forward` carries the odds
of every position through the turns, `backward` carries values back, and `losses` sets one against the other.
"""
