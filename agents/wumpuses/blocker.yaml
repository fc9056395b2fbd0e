description: For packs. Senses as the driver does, and cuts off any hunter that its ally is nearer to.
params: {radius: 6}
tree:
  if: IsColocated
  then: Grab
  else:
    if: AllyIsCloser
    then: CutOff
    else:
      if: IsVisible
      then: MoveToward
      else:
        if: IsWithin(radius)
        then: MoveToward
        else: Search
