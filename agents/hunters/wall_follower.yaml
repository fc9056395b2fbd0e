description: Senses only the walls, and follows them clockwise.
tree: FollowWall
