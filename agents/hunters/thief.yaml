description: For levels. Makes for the exit, but backs away from a Wumpus within `caution` steps, unless with probability `nerve` it presses on.
params: {caution: 3, nerve: 0.2}
target: nearest
tree:
  if: AtExit
  then: Leave
  else:
    if: IsWithin(caution)
    then:
      if: RandomDecision(nerve)
      then: MoveToExit
      else: MoveAway
    else: MoveToExit
