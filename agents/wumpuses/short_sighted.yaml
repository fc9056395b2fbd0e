description: The standard tree, but it sees only `sight` cells along its row and column.
params: {sight: 4}
tree:
  if: IsVisible(sight)
  then:
    if: IsColocated
    then: Grab
    else: MoveToward
  else: Search
