description: How capture time grows with the grid.
wumpuses: [standard, smell, tracker, sweeper, chaser]
hunters: [random]
grids: [4, 8, 16, 32, 64]
games: 10000
max_turns: 5000
