description: How often a thief gets out of the vault, past guards with narrower and wider eyes.
wumpuses:
  - guard
  - guard(angle=[180, 360])
hunters: [thief]
maps: [vault]
games: 10000
