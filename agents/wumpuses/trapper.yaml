# best.yaml of: arena evolve default --budget 10000 --max-nodes 11 --without At,MoveTo,Tour,Patrol
description: Evolved for open play. Always knows where the hunter is, and now and then stops close by, for it to walk in.
target: nearest
tree:
  if: SawRecently(9)
  then:
    if: Every(12)
    then:
      if: IsWithin(2)
      then: Grab
      else: MoveToward
    else:
      if: IsColocated
      then: Grab
      else: MoveToward
  else: MoveToward
