description: Senses only its own cell, and walks at random. The lower mark.
tree:
  if: IsColocated
  then: Grab
  else: Search
