// Draws the grid for one moment of a game. Lengths are in cells.
const WHOLE_GRID_UP_TO = 64;
const CLOSE_UP = 25;
const TRAIL = 40;
const PAINT = { wumpus: "#c2410c", hunter: "#1f63b5", ink: "#1d2430", muted: "#626c7a", line: "#d9dee4", fog: "#e4e7eb" };

function isFogged(game, here, there) {
  const [dx, dy] = here.map((at, axis) => Math.abs(there[axis] - at));
  return game.fog !== null && dx > 0 && dy > 0 && dx + dy > game.fog;
}

// `scene` has cells (null once caught), trails, captures, me, and move: where `me` goes next, and its target.
function drawGrid(canvas, game, scene) {
  const width = canvas.clientWidth;
  if (!width) return;
  canvas.width = canvas.height = Math.round(width * devicePixelRatio);
  const pen = canvas.getContext("2d");
  const here = scene.cells[scene.me];
  const size = game.grid > WHOLE_GRID_UP_TO ? CLOSE_UP : game.grid;
  const corner = scene.centre.map((at) => Math.max(0, Math.min(game.grid - size, at - (size >> 1))));
  const [left, top] = [8 + 7 * String(corner[1] + size - 1).length, 16];
  const side = width - Math.max(left, top) - 2 - 2 * String(game.grid - 1).length;
  const cell = side / size;
  const pixel = 1 / cell;
  const colour = (piece) => (piece < game.wumpuses ? PAINT.wumpus : PAINT.hunter);

  function line(points, style, thickness, alpha = 1, dashes = []) {
    Object.assign(pen, { strokeStyle: style, lineWidth: thickness * pixel, globalAlpha: alpha });
    pen.setLineDash(dashes.map((length) => length * pixel));
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
    pen.stroke();
    pen.setLineDash([]);
    pen.globalAlpha = 1;
  }

  function axes() {
    const step = [1, 2, 5, 10, 20].find((cells) => cells * cell >= 14 + 7 * String(game.grid - 1).length) ?? 20;
    Object.assign(pen, { fillStyle: PAINT.muted, font: "10px system-ui, sans-serif", textBaseline: "middle" });
    for (let index = 0; index < size; index++) {
      const [x, y] = corner.map((at) => at + index);
      pen.textAlign = "center";
      if (x % step === 0) pen.fillText(x, left + (index + 0.5) * cell, 7);
      pen.textAlign = "right";
      if (y % step === 0) pen.fillText(y, left - 5, top + (index + 0.5) * cell);
    }
  }

  function ground() {
    const [x0, y0] = corner.map((at) => at - 0.5);
    if (here) {
      for (let index = 0; index < size * size; index++) {
        const [x, y] = [corner[0] + (index % size), corner[1] + Math.floor(index / size)];
        pen.fillStyle = PAINT.fog;
        if (isFogged(game, here, [x, y])) pen.fillRect(x - 0.5, y - 0.5, 1, 1);
      }
      Object.assign(pen, { fillStyle: colour(scene.me), globalAlpha: 0.11 });
      pen.fillRect(x0, here[1] - 0.5, size, 1);
      pen.fillRect(here[0] - 0.5, y0, 1, size);
    }
    for (let index = 0; index <= size; index++) {
      line([[x0 + index, y0], [x0 + index, y0 + size]], PAINT.line, 1);
      line([[x0, y0 + index], [x0 + size, y0 + index]], PAINT.line, 1);
    }
    const far = game.grid - 0.5;
    line([[-0.5, -0.5], [far, -0.5], [far, far], [-0.5, far], [-0.5, -0.5]], PAINT.muted, 2);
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

  function marker([x, y], piece, radius) {
    Object.assign(pen, { fillStyle: colour(piece), strokeStyle: "#fff", lineWidth: 1.5 * pixel });
    pen.beginPath();
    if (piece < game.wumpuses) pen.arc(x, y, radius, 0, 2 * Math.PI);
    else pen.roundRect(x - 0.85 * radius, y - 0.85 * radius, 1.7 * radius, 1.7 * radius, 0.3 * radius);
    pen.stroke();
    pen.fill();
  }

  function characters() {
    const radius = Math.min(Math.max(0.36, 4.5 * pixel), 22 * pixel);
    const taken = new Set();
    scene.cells.forEach((at, piece) => {
      if (!at) return;
      const shared = taken.has(String(at));
      taken.add(String(at));
      marker(at, piece, shared ? 0.55 * radius : radius);
      if (game.pieces.length > 2 && cell >= 18 && !shared) {
        pen.save();
        pen.translate(...at);
        pen.scale(pixel, pixel);
        Object.assign(pen, { fillStyle: "#fff", font: "bold 10px system-ui, sans-serif", textAlign: "center" });
        pen.fillText(piece < game.wumpuses ? piece : piece - game.wumpuses, 0, 0.5);
        pen.restore();
      }
    });
    for (const [x, y] of scene.captures) {
      const arm = 0.7 * radius;
      for (const slope of [1, -1]) line([[x - arm, y - slope * arm], [x + arm, y + slope * arm]], PAINT.ink, 2.5);
    }
  }

  function aim() {
    const target = scene.cells[scene.move.opponent];
    const inLine = target && (target[0] === here[0] || target[1] === here[1]);
    if (target) line([here, target], inLine ? colour(scene.me) : PAINT.muted, inLine ? 2 : 1, 0.7, [3, 4]);
  }

  function arrow() {
    const [dx, dy] = [scene.move.to[0] - here[0], scene.move.to[1] - here[1]];
    const point = (along, across) => [here[0] + along * dx - across * dy, here[1] + along * dy + across * dx];
    if (!dx && !dy) return;
    line([point(0.45, 0), point(1, 0)], PAINT.ink, 2);
    line([point(0.8, -0.17), point(1, 0), point(0.8, 0.17)], PAINT.ink, 2);
  }

  // The whole grid, in a corner of the close-up that `me` is not in.
  function overview() {
    const span = size / 4;
    const isFar = scene.centre.every((at, axis) => at - corner[axis] > size * 0.6);
    const origin = corner.map((at) => (isFar ? at : at + size - span - 1));
    const inset = (at) => at.map((value, axis) => origin[axis] + 0.3 + ((span - 0.6) * value) / (game.grid - 1));
    Object.assign(pen, { fillStyle: "#fff", strokeStyle: PAINT.muted, lineWidth: pixel });
    pen.fillRect(...origin, span, span);
    pen.strokeRect(...origin, span, span);
    scene.cells.forEach((at, piece) => at && marker(inset(at), piece, 3.5 * pixel));
  }

  pen.scale(canvas.width / width, canvas.width / width);
  axes();
  pen.beginPath();
  pen.rect(left, top, side, side);
  pen.clip();
  pen.transform(cell, 0, 0, cell, left + (0.5 - corner[0]) * cell, top + (0.5 - corner[1]) * cell);
  pen.lineCap = pen.lineJoin = "round";
  ground();
  trails();
  if (scene.move) aim();
  characters();
  if (scene.move) arrow();
  if (size < game.grid) overview();
}
