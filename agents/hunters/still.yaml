description: Senses nothing, and never moves.
tree: Wait
