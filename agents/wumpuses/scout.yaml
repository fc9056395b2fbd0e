# best.yaml of: arena evolve contest --budget 20000 --max-nodes 11 --without At,MoveTo,Tour,Patrol
description: Evolved for fog. Senses a hunter under 3 cells away, heads for a sighting for 16 turns, and otherwise sweeps.
tree:
  if: DistanceDecision(3)
  then:
    if: IsColocated
    then: Grab
    else: MoveToward
  else:
    if: SawRecently(16)
    then: MoveToLastSeen
    else:
      if: InStateFor(2)
      then: Sweep
      else: MoveToCentre
