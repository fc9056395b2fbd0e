description: Always knows where the hunter is, and goes straight there. The upper mark.
target: nearest
tree:
  if: IsColocated
  then: Grab
  else: MoveToward
