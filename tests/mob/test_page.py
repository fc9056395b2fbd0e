from pathlib import Path

import numpy as np
import pytest

from arena.mob import animation, simulate
from arena.mob.screen import SHADES
from tests.browser import NARROW, overflows

COLOURS = {"stationary": "blue", "seek": "green", "flee": "yellow"}
SHADE_AT = """([id, across, down]) => {
    const canvas = document.getElementById(id);
    const pixel = canvas.getContext("2d").getImageData(across * canvas.width, down * canvas.height, 1, 1).data;
    return "#" + [...pixel].slice(0, 3).map((part) => part.toString(16).padStart(2, "0")).join("");
}"""


def go_to(page, frame):
    page.get_by_label("Position").fill(str(frame))


def test_the_page_animates_the_frames_and_their_shares(open_page):
    frames = simulate(20, 16, out="out")
    page = open_page("out/mob.html")
    for row in frames.query("frame == 0").itertuples():
        assert page.evaluate(SHADE_AT, ["stage", row.x / 1280, row.y / 720]) == SHADES[COLOURS[row.state]]
    assert page.evaluate(SHADE_AT, ["stage", 0.5, 0.5]) == SHADES["red"]
    assert page.evaluate(SHADE_AT, ["shares", 0, 0.5]) == SHADES["green"]
    assert [page.evaluate(SHADE_AT, ["shares", 0.99, y]) for y in (0.01, 0.99)] == [SHADES["yellow"], SHADES["blue"]]

    go_to(page, 900)
    shares = frames.query("frame == 900").state.value_counts(normalize=True)
    assert page.locator("#legend b").all_inner_texts() == [f"{shares[state]:.0%}" for state in COLOURS]
    page.get_by_role("button", name="Play").click()
    page.get_by_text("frame 959").wait_for()


def test_a_large_scene_is_thinned_and_says_so(open_page, monkeypatch, write):
    monkeypatch.setattr(animation, "MAX_DRAWN", 4)
    monkeypatch.setattr(animation, "MAX_DOTS", 100)
    description = "</script><img src=x onerror=alert(1)>"
    text = f"description: {description}\ntree: {{if: Every(30), then: SeekDecision, else: KeepState}}"
    frames = simulate(10, 2.5, player="circle", tree=write("late.yaml", text), out="out")
    page = open_page("out/mob.html", NARROW)
    assert "first 4 enemies, and keeps one frame in 8" in page.inner_text(".notice")
    assert description in page.inner_text("main")
    assert not overflows(page)
    assert page.evaluate("animation.counts.reduce((a, b) => a.map((n, i) => n + b[i]))") == [0, 1210, 0, 290]
    assert "none 100%" in page.inner_text("#legend")
    for frame in 0, 64, 68, 146, 149:
        row = frames.query(f"frame == {frame} and enemy == 3").iloc[0]
        shown = page.evaluate(f"[...placeOf(0, {frame}), ...placeOf(4, {frame})]")
        assert shown == pytest.approx([row.player_x, row.player_y, row.x, row.y], abs=0.25)


def test_a_page_stops_growing(monkeypatch):
    monkeypatch.setattr(animation, "MAX_KEPT", 50)
    for seconds in 2, 32:
        simulate(3, seconds, out=str(seconds))
    assert np.ptp([Path(folder, "mob.html").stat().st_size for folder in ("2", "32")]) < 500
