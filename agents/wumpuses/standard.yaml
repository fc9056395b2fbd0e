description: Sees along its row and column; chases what it sees, and otherwise searches at random.
tree:
  if: IsVisible
  then:
    if: IsColocated
    then: Grab
    else: MoveToward
  else: Search
