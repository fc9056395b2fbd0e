description: For levels. Walks its round of the map's waypoints behind a cone of vision, and gives up a chase `patience` turns after its last sighting.
params: {range: 6, angle: 90, patience: 6}
eyes: {range: range, angle: angle}
tree:
  if: IsColocated
  then: Grab
  else:
    if: IsVisible
    then: MoveToward
    else:
      if: SawRecently(patience)
      then:
        if: AtLastSeen
        then: Roam
        else: MoveToLastSeen
      else: Tour
