description: Sees along its row and column, and steps out of sight, but freezes with probability `freeze`.
params: {freeze: 0.3}
tree:
  if: IsVisible
  then:
    if: RandomDecision(freeze)
    then: Wait
    else: Hide
  else: Wait
