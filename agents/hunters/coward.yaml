description: Senses a Wumpus within `radius` steps and flees, but slips with probability `slip`.
params: {radius: 4, slip: 0.2}
target: nearest
tree:
  if: IsWithin(radius)
  then:
    if: RandomDecision(slip)
    then: Wait
    else: MoveAway
  else: Search
