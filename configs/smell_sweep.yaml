description: How keen a nose must be to beat the standard tree's eyes.
wumpuses:
  - standard
  - smell(radius=[1, 2, 3, 4, 6, 8, 12])
hunters: [random, coward]
games: 10000
