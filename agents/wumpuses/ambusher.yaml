description: Sees along its row and column; waits at the centre, and pounces on what it sees.
tree:
  if: IsVisible
  then:
    if: IsColocated
    then: Grab
    else: MoveToward
  else: MoveToCentre
