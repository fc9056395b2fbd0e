description: Sees along its row and column, and for `memory` turns heads for where it last saw a hunter.
params: {memory: 12}
tree:
  if: IsVisible
  then:
    if: IsColocated
    then: Grab
    else: MoveToward
  else:
    if: SawRecently(memory)
    then:
      if: AtLastSeen
      then: Search
      else: MoveToLastSeen
    else: Search
