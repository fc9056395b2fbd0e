description: Blind, but smells a hunter within `radius` steps in any direction, and follows its nose.
params: {radius: 3}
target: nearest
tree:
  if: IsColocated
  then: Grab
  else:
    if: IsWithin(radius)
    then: MoveToward
    else: Search
