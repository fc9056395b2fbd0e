// What a character sees. These are the game's rules again, so that a page need not hold a view for every move.
const isFloor = (game, x, y) => !game.rows || (game.rows[y]?.[x] ?? "#") !== "#";

// Whether only floor lies between two cells. `round` decides which way a half goes.
function isClear(game, [x, y], [toX, toY], round) {
  const length = game.rows ? Math.max(Math.abs(toX - x), Math.abs(toY - y)) : 0;
  for (let step = 1; step < length; step++) {
    if (!isFloor(game, x + round(((toX - x) * step) / length), y + round(((toY - y) * step) / length))) return false;
  }
  return true;
}

// Returns a test of whether a cell is at most `most` steps' walk from `here`.
function withinWalk(game, here, most) {
  if (!game.rows) return ([x, y]) => Math.abs(x - here[0]) + Math.abs(y - here[1]) <= most;
  const walks = new Map([[here[1] * game.width + here[0], 0]]);
  for (const [cell, walk] of walks) {
    if (walk === most) break;
    const [x, y] = [cell % game.width, Math.floor(cell / game.width)];
    for (const [nextX, nextY] of [[x, y - 1], [x, y + 1], [x + 1, y], [x - 1, y]]) {
      const next = nextY * game.width + nextX;
      if (isFloor(game, nextX, nextY) && !walks.has(next)) walks.set(next, walk + 1);
    }
  }
  return ([x, y]) => walks.has(y * game.width + x);
}

// `heading` is a step, as [dx, dy]. `eyes` is Python's `Eyes`, or null for one that sees along its row and column.
function sightFrom(game, here, heading, eyes) {
  const isNear = game.fog === null ? () => true : withinWalk(game, here, game.fog);
  const inLine = (there) => (there[0] === here[0] || there[1] === here[1]) && isClear(game, here, there, Math.round);
  const isFogged = (there) => !isNear(there) && !inLine(there);
  function inView(there) {
    if (!eyes) return inLine(there);
    const [dx, dy] = [there[0] - here[0], there[1] - here[1]];
    const [ahead, squared] = [dx * heading[0] + dy * heading[1], dx * dx + dy * dy];
    const [rangeSquared, cosineSquared] = eyes;
    return (
      squared <= rangeSquared &&
      ahead * Math.abs(ahead) >= cosineSquared * squared &&
      [Math.round, (value) => -Math.round(-value)].some((round) => isClear(game, here, there, round)) &&
      !isFogged(there)
    );
  }
  return { isFogged, inView };
}
