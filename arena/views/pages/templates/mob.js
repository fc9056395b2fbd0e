const unpacked = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
// For each kept frame and then the last: x and y of the player, then of each enemy.
const places = new Int16Array(unpacked(animation.places).buffer);
const states = unpacked(animation.states);
const [stage, chart, plot, now] = ["stage", "shares", "plot", "now"].map((id) => document.getElementById(id));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const keptBefore = (frame) => Math.floor(frame / animation.stride);
let shownFrame = 0;

function cleared(canvas, height) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  return canvas.getContext("2d");
}

function placeOf(character, frame) {
  const kept = keptBefore(frame);
  const since = frame - kept * animation.stride;
  const along = since && since / Math.min(animation.stride, animation.last - kept * animation.stride);
  return [0, 1].map((axis) => {
    const [from, to] = [kept, kept + 1].map((each) => places[2 * (each * (animation.drawn + 1) + character) + axis]);
    return (from + (to - from) * along) / animation.stepsPerPixel;
  });
}

function drawStage(frame) {
  const pen = cleared(stage, (stage.clientWidth * HEIGHT) / WIDTH);
  pen.scale(stage.width / WIDTH, stage.width / WIDTH);
  const dot = (character, radius, shade) => {
    pen.fillStyle = shade;
    pen.beginPath();
    pen.arc(...placeOf(character, frame), radius, 0, 2 * Math.PI);
    pen.fill();
  };
  const first = (keptBefore(frame) + (frame === animation.last)) * animation.drawn;
  for (let enemy = 0; enemy < animation.drawn; enemy++) dot(enemy + 1, ENEMY_RADIUS, shades[states[first + enemy]]);
  dot(0, PLAYER.radius, PLAYER.shade);
}

// Each column of pixels is the mean of the frames that fall in it.
function drawShares() {
  const pen = cleared(chart, chart.clientHeight);
  const keptAt = (column) => keptBefore((column / chart.width) * (animation.last + 1));
  for (let column = 0; column < chart.width; column++) {
    const rows = animation.counts.slice(keptAt(column), Math.max(keptAt(column) + 1, keptAt(column + 1)));
    const counts = shades.map((_, state) => sum(rows.map((row) => row[state])));
    let top = chart.height;
    counts.forEach((count, state) => {
      const height = (count / sum(counts)) * chart.height;
      pen.fillStyle = shades[state];
      pen.fillRect(column, (top -= height), 1, height);
    });
  }
}

function draw(frame) {
  drawStage((shownFrame = frame));
  const counts = animation.counts[keptBefore(frame)];
  document.querySelectorAll("#legend b").forEach((share, state) => {
    share.textContent = `${Math.round((100 * counts[state]) / sum(counts))}%`;
  });
  now.style.left = `${(100 * (frame + 0.5)) / (animation.last + 1)}%`;
}

const player = makePlayer(document.getElementById("controls"), {
  last: animation.last,
  rate: RATE,
  draw,
  label: (frame) => `frame ${frame} · ${((frame + 1) / RATE).toFixed(1)} s`,
});
plot.onclick = (event) => {
  const { left, width } = plot.getBoundingClientRect();
  player.show(Math.floor(((event.clientX - left) / width) * (animation.last + 1)));
};
window.onresize = () => {
  drawShares();
  draw(shownFrame);
};
drawShares();
