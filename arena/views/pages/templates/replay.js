// Animates an `.episode`. A frame is one turn, at the moment when the followed character decides.
function animateEpisode(root, keys) {
  const game = JSON.parse(root.querySelector("script").textContent);
  const follow = root.querySelector(".follow");
  const cards = root.querySelectorAll(".side");
  const hasEnd = game.last === game.turns;
  const count = (number) => number.toLocaleString("en");
  let turn;

  function draw(frame = turn - game.first) {
    turn = game.first + frame;
    game.sides.forEach((side, index) => {
      const scene = sceneAt(side, turn, follow.selectedIndex);
      drawGrid(cards[index].querySelector("canvas"), game, scene);
      cards[index].querySelector(".doing").textContent = describe(game, side, scene);
      lightPath(cards[index], game, side, scene);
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
  new ResizeObserver(() => draw()).observe(root.querySelector("canvas"));
}

function sceneAt(side, turn, me) {
  const { moves } = side;
  const cells = [...side.cells];
  const trails = cells.map((at) => (at ? [at] : []));
  const captures = [];
  let index = 0;
  for (; moves.turn[index] < turn || (moves.turn[index] === turn && moves.piece[index] < me); index++) {
    const piece = moves.piece[index];
    cells[piece] = [moves.to_x[index], moves.to_y[index]];
    trails[piece].push(cells[piece]);
    if (moves.caught[index]) {
      captures.push(cells[piece]);
      cells[moves.opponent[index]] = null;
    }
  }
  const decides = moves.turn[index] === turn && moves.piece[index] === me;
  const move = decides && Object.fromEntries(Object.entries(moves).map(([name, column]) => [name, column[index]]));
  if (move) move.to = [move.to_x, move.to_y];
  const centre = trails[me].at(-1) ?? cells.find(Boolean);
  return { me, cells, captures, move, centre, trails: trails.map((trail) => trail.slice(-TRAIL - 1)) };
}

function describe(game, side, { me, cells, move }) {
  if (!move) return cells[me] || game.pieces.length === 2 ? `The game is over: ${side.ending}.` : `${game.pieces[me]} has been caught.`;
  const [here, there] = [cells[me], cells[move.opponent]];
  const state = move.state < 0 ? "" : `, in state ${side.names.state[move.state]}`;
  const result = move.caught ? `catches ${game.pieces[move.opponent]}` : `${String(move.to) === String(here) ? "stays at" : "steps to"} ${move.to}`;
  const fog = isFogged(game, here, there) ? ", hidden by the fog" : "";
  return `${game.pieces[me]} at ${here}, ${game.pieces[move.opponent]} at ${there}${fog}. ${side.names.action[move.action]}${state}: ${result}.`;
}

function lightPath(card, game, side, { me, move }) {
  const trees = card.querySelectorAll(".tree");
  const [tree, parents] = [trees[side.treeOf[me]], side.parents[side.treeOf[me]]];
  trees.forEach((each) => (each.hidden = each !== tree));
  tree.style.setProperty("--lit", me < game.wumpuses ? PAINT.wumpus : PAINT.hunter);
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
