description: Closes in on the player, hesitates when near, and backs off when too close.
params: {too_close: 50, near: 100}
tree:
  if: DistanceDecision(too_close)
  then: FleeDecision
  else:
    if: DistanceDecision(near)
    then:
      if: RandomDecision
      then: SeekDecision
      else: StationaryDecision
    else: SeekDecision
