// Fills `bar` with play, step, speed and a slider, for the frames 0 to `last`.
// `draw(frame)` is called for each frame shown, and `label(frame)` names it. `rate` is in frames a second.
// With the focus anywhere in `keys`, left and right step and the space bar plays. Returns {show(frame), play(), pause()}.
function makePlayer(bar, { last, draw, label, rate, start = 0, keys = document }) {
  bar.classList.add("player");
  // Without autocomplete="off", Back would restore the controls but not the picture.
  bar.innerHTML = `
    <button class="back" aria-label="Step back" title="Step back (←)">‹</button>
    <button class="play" title="Play or pause (space)">Play</button>
    <button class="forward" aria-label="Step forward" title="Step forward (→)">›</button>
    <select aria-label="Speed" autocomplete="off">
      ${[0.25, 1, 4, 16].map((speed) => `<option value="${speed}">${speed}×</option>`).join("")}
    </select>
    <input type="range" min="0" max="${last}" aria-label="Position" autocomplete="off">
    <output></output>`;
  const [back, toggle, forward, speed, slider, output] = bar.children;
  speed.value = "1";
  let frame = start;
  let request = null;

  function show(wanted) {
    frame = Math.max(0, Math.min(last, wanted));
    slider.value = frame;
    output.textContent = label(frame);
    slider.setAttribute("aria-valuetext", output.textContent);
    draw(frame);
  }

  function pause() {
    cancelAnimationFrame(request);
    request = null;
    toggle.textContent = "Play";
  }

  function play() {
    pause();
    if (frame === last) show(0);
    let position = frame;
    let before = null;
    const tick = (now) => {
      // A hidden tab gets no ticks, and must not leap ahead when it is seen again.
      position += (Math.min(now - (before ?? now), 250) / 1000) * rate * speed.value;
      before = now;
      if (Math.floor(position) !== frame) show(Math.floor(position));
      if (frame < last) request = requestAnimationFrame(tick);
      else pause();
    };
    toggle.textContent = "Pause";
    request = requestAnimationFrame(tick);
  }

  function jump(wanted) {
    pause();
    show(wanted);
  }

  back.onclick = () => jump(frame - 1);
  forward.onclick = () => jump(frame + 1);
  toggle.onclick = () => (request === null ? play() : pause());
  slider.oninput = () => jump(Number(slider.value));
  keys.addEventListener("keydown", (event) => {
    const button = { ArrowLeft: back, ArrowRight: forward, " ": toggle }[event.key];
    if (button && !event.altKey && !event.metaKey && !event.ctrlKey) {
      event.preventDefault();
      button.click();
    }
  });
  keys.addEventListener("keyup", (event) => event.key === " " && event.preventDefault()); // or it presses a button
  show(start);
  return { show: jump, play, pause };
}
