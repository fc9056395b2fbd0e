description: Starts a chase on sight, then senses the hunter until it is more than `leash` steps away.
params: {leash: 4}
states:
  roam: Search
  chase:
    if: IsColocated
    then: Grab
    else: MoveToward
tree:
  if: IsVisible
  then: ChangeState("chase")
  else:
    if: IsWithin(leash)
    then: KeepState
    else: ChangeState("roam")
