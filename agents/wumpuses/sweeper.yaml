description: Sees along its row and column; tours every cell, row by row, until it sees a hunter.
tree:
  if: IsVisible
  then:
    if: IsColocated
    then: Grab
    else: MoveToward
  else: Sweep
