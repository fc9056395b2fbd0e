description: Packs of Wumpuses, among them a mixed team that cooperates.
wumpuses: [driver, driver+blocker, standard, chaser]
hunters: [coward, hider]
teams: [2v1, 2v3, 4v4]
games: 10000
