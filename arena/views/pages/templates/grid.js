// Draws the board for one moment of a game. Lengths are in cells.
const CLOSE_UP = 25;
const TRAIL = 40;

// Clears the canvas, and returns its pen, which measures in CSS pixels, and the page's colours.
function startDrawing(canvas, width, height) {
  [canvas.width, canvas.height] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  const [pen, style] = [canvas.getContext("2d"), getComputedStyle(canvas)];
  pen.scale(canvas.width / width, canvas.width / width);
  const names = ["wumpus", "hunter", "ink", "muted", "faint", "line", "paper", "wall", "good"];
  return [pen, Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]))];
}

// The first cell and the size, in x and y, of the part of the board that is drawn.
function viewport(game, scene) {
  const whole = [game.width, game.height];
  const size = whole.map((length) => (game.closeUp ? Math.min(length, CLOSE_UP) : length));
  return [scene.centre.map((at, axis) => Math.max(0, Math.min(whole[axis] - size[axis], at - (size[axis] >> 1)))), size];
}

function drawMarker(pen, paint, [x, y], isWumpus, radius, rim) {
  Object.assign(pen, { fillStyle: isWumpus ? paint.wumpus : paint.hunter, strokeStyle: paint.paper, lineWidth: rim });
  pen.beginPath();
  if (isWumpus) pen.arc(x, y, radius, 0, 2 * Math.PI);
  else pen.roundRect(x - 0.85 * radius, y - 0.85 * radius, 1.7 * radius, 1.7 * radius, 0.3 * radius);
  pen.stroke();
  pen.fill();
}

// `scene` has cells (null once caught), trails, captures, me, its sight, and move: where `me` goes next, and its target.
function drawGrid(canvas, game, scene) {
  const width = canvas.clientWidth;
  if (!width) return;
  const here = scene.cells[scene.me];
  const [corner, size] = viewport(game, scene);
  const digits = String(Math.max(game.width, game.height) - 1).length;
  const [left, top] = [8 + 7 * digits, 16];
  const cell = (width - left - 2 - 2 * digits) / Math.max(...size);
  const pixel = 1 / cell;
  const [pen, paint] = startDrawing(canvas, width, top + size[1] * cell + 4);
  const colour = (piece) => (piece < game.wumpuses ? paint.wumpus : paint.hunter);

  function line(points, style, thickness, alpha = 1, dashes = []) {
    Object.assign(pen, { strokeStyle: style, lineWidth: thickness * pixel, globalAlpha: alpha });
    pen.setLineDash(dashes.map((length) => length * pixel));
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
    pen.stroke();
    pen.setLineDash([]);
    pen.globalAlpha = 1;
  }

  // As one path, since cells that are filled one by one show seams.
  function shade(cells, fillStyle, globalAlpha) {
    Object.assign(pen, { fillStyle, globalAlpha });
    pen.beginPath();
    for (const [x, y] of cells) pen.rect(x - 0.5, y - 0.5, 1, 1);
    pen.fill();
    pen.globalAlpha = 1;
  }

  function letter(text, at, fillStyle, height) {
    pen.save();
    pen.translate(...at);
    pen.scale(pixel, pixel);
    Object.assign(pen, { fillStyle, font: `bold ${height}px system-ui, sans-serif`, textAlign: "center" });
    pen.fillText(text, 0, 0.5);
    pen.restore();
  }

  function axes() {
    const step = [1, 2, 5, 10, 20].find((cells) => cells * cell >= 14 + 7 * digits) ?? 20;
    const ticks = (axis) => Array.from({ length: size[axis] }, (_, index) => corner[axis] + index).filter((at) => at % step === 0);
    Object.assign(pen, { fillStyle: paint.muted, font: "10px system-ui, sans-serif", textBaseline: "middle", textAlign: "center" });
    for (const x of ticks(0)) pen.fillText(x, left + (x - corner[0] + 0.5) * cell, 7);
    pen.textAlign = "right";
    for (const y of ticks(1)) pen.fillText(y, left - 5, top + (y - corner[1] + 0.5) * cell);
  }

  function ground() {
    const [x0, y0] = corner.map((at) => at - 0.5);
    const cells = Array.from({ length: size[0] * size[1] }, (_, index) => [corner[0] + (index % size[0]), corner[1] + Math.floor(index / size[0])]);
    const floor = cells.filter((at) => isFloor(game, ...at));
    if (here) {
      shade(floor.filter(scene.sight.isFogged), paint.faint, 0.3);
      shade(floor.filter(scene.sight.inView), colour(scene.me), 0.16);
    }
    for (let x = x0; x <= x0 + size[0]; x++) line([[x, y0], [x, y0 + size[1]]], paint.line, Math.min(1, cell / 10));
    for (let y = y0; y <= y0 + size[1]; y++) line([[x0, y], [x0 + size[0], y]], paint.line, Math.min(1, cell / 10));
    shade(cells.filter((at) => !isFloor(game, ...at)), paint.wall, 1);
    shade(game.marks.E ?? [], paint.good, 0.3);
    for (const [mark, places] of Object.entries(game.marks)) {
      for (const at of places) letter(mark, at, mark === "E" ? paint.good : paint.muted, Math.min(16, Math.max(7, 0.6 * cell)));
    }
    const [right, bottom] = [game.width - 0.5, game.height - 0.5];
    line([[-0.5, -0.5], [right, -0.5], [right, bottom], [-0.5, bottom], [-0.5, -0.5]], paint.muted, 2);
  }

  function trails() {
    scene.trails.forEach((trail, piece) => {
      // The two sides' trails are set a little apart, so that neither hides the other.
      const points = trail.map((at) => at.map((value) => value + (piece < game.wumpuses ? -0.07 : 0.07)));
      for (let index = 1; index < points.length; index++) {
        const age = (points.length - index) / TRAIL;
        line(points.slice(index - 1, index + 1), colour(piece), 2, 0.6 - 0.5 * age);
      }
    });
  }

  function characters() {
    const radius = Math.min(Math.max(0.36, 4.5 * pixel), 22 * pixel);
    const taken = new Set();
    scene.cells.forEach((at, piece) => {
      if (!at) return;
      const shared = taken.has(String(at));
      taken.add(String(at));
      drawMarker(pen, paint, at, piece < game.wumpuses, shared ? 0.55 * radius : radius, 1.5 * pixel);
      if (game.pieces.length > 2 && cell >= 18 && !shared) {
        letter(piece < game.wumpuses ? piece : piece - game.wumpuses, at, paint.paper, 10);
      }
    });
    for (const { at: [x, y] } of scene.captures) {
      const arm = 0.7 * radius;
      for (const slope of [1, -1]) line([[x - arm, y - slope * arm], [x + arm, y + slope * arm]], paint.ink, 2.5);
    }
  }

  function aim() {
    const target = scene.cells[scene.move.opponent];
    const isSeen = target && scene.sight.inView(target);
    if (target) line([here, target], isSeen ? colour(scene.me) : paint.muted, isSeen ? 2 : 1, 0.7, [3, 4]);
  }

  function arrow() {
    const [dx, dy] = [scene.move.to[0] - here[0], scene.move.to[1] - here[1]];
    const point = (along, across) => [here[0] + along * dx - across * dy, here[1] + along * dy + across * dx];
    if (!dx && !dy) return;
    line([point(0.45, 0), point(1, 0)], paint.ink, 2);
    line([point(0.8, -0.17), point(1, 0), point(0.8, 0.17)], paint.ink, 2);
  }

  axes();
  pen.beginPath();
  pen.rect(left, top, size[0] * cell, size[1] * cell);
  pen.clip();
  pen.transform(cell, 0, 0, cell, left + (0.5 - corner[0]) * cell, top + (0.5 - corner[1]) * cell);
  pen.lineCap = pen.lineJoin = "round";
  ground();
  trails();
  if (scene.move) aim();
  characters();
  if (scene.move) arrow();
}

// The whole of a board that is shown close up. It has a canvas of its own, so that it covers nobody.
function drawOverview(canvas, game, scene) {
  const [width, margin] = [canvas.clientWidth, 5];
  if (!width) return;
  const cell = (width - 2 * margin) / Math.max(game.width, game.height);
  const [pen, paint] = startDrawing(canvas, width, game.height * cell + 2 * margin);
  pen.transform(cell, 0, 0, cell, margin, margin);
  game.walls ??= new Path2D(
    game.rows?.flatMap((row, y) => [...row.matchAll(/#+/g)].map(({ index, 0: run }) => `M${index} ${y}h${run.length}v1H${index}z`)).join(""),
  );
  Object.assign(pen, { fillStyle: paint.faint, strokeStyle: paint.muted, lineWidth: 1 / cell });
  pen.fill(game.walls);
  pen.strokeRect(0, 0, game.width, game.height);
  pen.strokeStyle = paint.ink;
  pen.strokeRect(...viewport(game, scene).flat());
  pen.fillStyle = paint.good;
  for (const [x, y] of game.marks.E ?? []) pen.fillRect(x + 0.5 - 2.5 / cell, y + 0.5 - 2.5 / cell, 5 / cell, 5 / cell);
  scene.cells.forEach((at, piece) => at && drawMarker(pen, paint, at.map((value) => value + 0.5), piece < game.wumpuses, 3.5 / cell, 1.5 / cell));
}
