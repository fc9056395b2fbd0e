description: Senses nothing, and walks at random.
tree: Search
