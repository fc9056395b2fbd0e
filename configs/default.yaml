description: The basic Wumpuses against the basic hunters, on a 16×16 grid.
wumpuses: [standard, short_sighted, smell, tracker, ambusher, sweeper, stalker, chaser, wanderer]
hunters: [random, still, patrol, wall_follower, coward, hider]
grids: [16]
games: 10000
