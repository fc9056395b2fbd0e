description: A fair class contest under fog, for tree files. Enter the class with -w FOLDER.
wumpuses: [standard, smell, tracker, chaser]
hunters: [random, patrol, coward, hider]
grids: [16]
games: 10000
fog: 3
python: false
