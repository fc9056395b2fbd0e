description: Senses nothing, and walks its `route` over and over.
params: {route: EEESSSWWWNNN}
tree: Patrol(route)
