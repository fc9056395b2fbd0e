description: For packs. Senses a hunter within `radius` steps or in its row or column, and runs straight at it.
params: {radius: 6}
tree:
  if: IsColocated
  then: Grab
  else:
    if: IsVisible
    then: MoveToward
    else:
      if: IsWithin(radius)
      then: MoveToward
      else: Search
