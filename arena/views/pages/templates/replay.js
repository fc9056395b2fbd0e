{% for script in ("player.js", "sight.js", "grid.js") %}
{% include script +%}
{% endfor %}
// Animates an `.episode`. A frame is one turn, at the moment when the followed character decides.
const MOST_CAPTURES_TOLD = 4;
const count = (number) => number.toLocaleString("en");

function animateEpisode(root, keys) {
  const game = JSON.parse(root.querySelector("script").textContent);
  const follow = root.querySelector(".follow");
  const cards = root.querySelectorAll(".side");
  const hasEnd = game.last === game.turns;
  let turn;

  function draw(frame = turn - game.first) {
    turn = game.first + frame;
    root.style.setProperty("--lit", follow.selectedIndex < game.wumpuses ? "var(--wumpus)" : "var(--hunter)");
    game.sides.forEach((side, index) => {
      const [scene, card] = [sceneAt(game, side, turn, follow.selectedIndex), cards[index]];
      drawGrid(card.querySelector(".board"), game, scene);
      if (game.closeUp) drawOverview(card.querySelector(".overview"), game, scene);
      card.querySelector(".doing").textContent = describe(game, side, scene);
      lightPath(card, side, scene);
    });
  }

  follow.selectedIndex = game.opening[1];
  const player = makePlayer(root.querySelector(".controls"), {
    last: game.last - game.first + hasEnd,
    start: game.opening[0] - game.first,
    label: (frame) => (game.first + frame > game.turns ? "End" : `Turn ${count(game.first + frame)} of ${count(game.turns)}`),
    rate: 4,
    draw,
    keys,
  });
  follow.onchange = () => draw();
  root.querySelector(".difference")?.addEventListener("click", () => {
    follow.selectedIndex = game.difference[1];
    player.show(game.difference[0] - game.first);
  });
  // Drawing sets the canvas's height, which must wait until the observer is done.
  new ResizeObserver(() => requestAnimationFrame(() => draw())).observe(root.querySelector(".choices"));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => draw());
}

function sceneAt(game, side, turn, me) {
  const { moves } = side;
  const [cells, captures] = [[...side.cells], [...side.captures]];
  const trails = cells.map((at) => (at ? [at] : []));
  let heading = side.headings[me];
  let index = 0;
  for (; moves.turn[index] < turn || (moves.turn[index] === turn && moves.piece[index] < me); index++) {
    const [piece, to] = [moves.piece[index], [moves.to_x[index], moves.to_y[index]]];
    if (piece === me && String(to) !== String(cells[me])) heading = to.map((at, axis) => at - cells[me][axis]);
    cells[piece] = to;
    trails[piece].push(to);
    if (moves.caught[index]) {
      captures.push({ turn: moves.turn[index], wumpus: piece, hunter: moves.opponent[index], at: to });
      cells[moves.opponent[index]] = null;
    }
  }
  const decides = moves.turn[index] === turn && moves.piece[index] === me;
  const move = decides && Object.fromEntries(Object.entries(moves).map(([name, column]) => [name, column[index]]));
  if (move) move.to = [move.to_x, move.to_y];
  const isOver = index === moves.turn.length && side.turns <= game.last;
  const centre = trails[me].at(-1) ?? captures.find(({ hunter }) => hunter === me).at;
  const sight = sightFrom(game, centre, heading, side.eyes[side.treeOf[me]]);
  return { me, turn, cells, captures, move, isOver, centre, sight, trails: trails.map((trail) => trail.slice(-TRAIL - 1)) };
}

function describe(game, side, scene) {
  const { me, turn, move, isOver } = scene;
  const isNews = (capture) => capture.wumpus !== me && capture.turn + (capture.wumpus > me) === turn;
  const captures = scene.captures.filter((capture) => isNews(capture) || (capture.hunter === me && game.pieces.length > 2));
  const words = captures.slice(-MOST_CAPTURES_TOLD).map(({ wumpus, hunter, at, turn }) => `${game.pieces[wumpus]} caught ${game.pieces[hunter]} at ${at} on turn ${count(turn)}.`);
  if (captures.length > words.length) words.unshift(`${count(captures.length)} hunters have just been caught.`);
  return [...words, move ? describeMove(game, side, scene) : isOver ? `The game is over: ${side.result}.` : ""].join(" ").trim();
}

function describeMove(game, side, { me, cells, move, sight }) {
  const [here, there] = [cells[me], cells[move.opponent]];
  const state = move.state < 0 ? "" : `, in state ${side.names.state[move.state]}`;
  const step = `${String(move.to) === String(here) ? "stays at" : "steps to"} ${move.to}`;
  const result = move.caught ? `catches ${game.pieces[move.opponent]}` : move.left ? "leaves by the exit" : step;
  const fog = sight.isFogged(there) ? ", hidden by the fog" : "";
  const action = side.names.action[move.action] ?? game.pieces[me];
  return `${game.pieces[me]} at ${here}, ${game.pieces[move.opponent]} at ${there}${fog}. ${action}${state}: ${result}.`;
}

function lightPath(card, side, { me, move }) {
  const trees = card.querySelectorAll(".tree");
  const [tree, parents] = [trees[side.treeOf[me]], side.parents[side.treeOf[me]]];
  trees.forEach((each) => (each.hidden = each !== tree));
  tree.querySelectorAll(".lit").forEach((node) => node.classList.remove("lit"));
  for (const leaf of move ? [move.entered, move.node] : []) {
    for (let number = leaf; number !== null && number in parents; number = parents[number]) {
      const node = tree.querySelector(`[data-node="${number}"]`);
      node.classList.add("lit");
      node.parentNode.append(node); // over the lines that it shares with its siblings
    }
  }
  const leaf = tree.querySelector(".lit.leaf .box")?.getBoundingClientRect();
  const frame = tree.getBoundingClientRect();
  if (leaf && (leaf.top < frame.top || leaf.bottom > frame.bottom)) tree.scrollTop += leaf.top - frame.top - frame.height / 2;
}
