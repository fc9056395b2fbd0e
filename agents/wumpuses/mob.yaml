description: Senses the hunter anywhere and mobs it, hesitating when `near` and backing off when `too_close`; grabs one that steps on it.
params: {too_close: 2, near: 4}
target: nearest
states:
  stationary: Wait
  seek: MoveToward
  flee:
    if: IsColocated
    then: Grab
    else: MoveAway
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
