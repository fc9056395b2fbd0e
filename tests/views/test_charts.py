import re
from itertools import product
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.explain.matchups import Matchups
from arena.explain.sweeps import Sweeps
from arena.views.charts import figures
from arena.views.charts.colours import IN_THE_DARK, INK
from arena.views.wording import LONGEST_NAME, short_names
from tests.browser import NARROW
from tests.views.runs import figure, play, texts

pytestmark = pytest.mark.usefixtures("unsolved")

TWO = """
    params: {near: 1, far: 1}
    tree: {if: IsWithin(near), then: Grab, else: {if: IsWithin(far), then: MoveToward, else: Search}}
"""


def sweeps_of(matchups):
    found = Sweeps(matchups.run.manifest, matchups.ranked)
    return {found.title(each): figures.sweep(matchups, found, each) for each in found.curves()}


@given(st.lists(st.lists(st.sampled_from(["radius=", "driver(", "1", "16", "+", "…", "x" * 20])).map("".join)))
def test_labels_differ_wherever_names_do(names):
    assert len(set(zip(names, short_names(names), strict=True))) == len(set(short_names(names))) == len(set(names))


def test_a_label_is_short_and_keeps_what_differs():
    labels = short_names([f"{'x' * 40}{word}{'y' * 40}" for word in ("ann", "bob")])
    assert ("ann" in labels[0], "bob" in labels[1], max(map(len, labels)) <= LONGEST_NAME) == (True, True, True)


def test_every_team_of_a_sweep_has_its_own_label():
    play("driver(radius=[1,6])+blocker(radius=[1,6])", teams=["2v1"], games=2, max_turns=5).report()
    labels = {f"driver({first})+blocker({second})" for first, second in product((1, 6), repeat=2)}
    for name in "leaderboard.svg", "heat-map.svg", "captures-against-random-6x6-2v1.svg":
        assert labels <= set(figure(name))


def test_grids_and_sweeps_of_either_side_get_curves():
    settings = {"hunters": ["coward(slip=[0.1, 0.5])"], "grids": [4, 6], "games": 3, "max_turns": 10}
    matchups = Matchups(play("standard", "smell(radius=[1, 2])", **settings).reports)
    titles = [chart.title for chart in figures.grid_sizes(matchups).charts]
    assert titles == [f"Against coward(slip={p})" for p in (0.1, 0.5)]
    sweeps = sweeps_of(matchups)
    assert {name: len(panels.charts) for name, panels in sweeps.items()} == {"radius of smell": 4, "slip of coward": 2}
    assert [stroke.name for stroke in sweeps["radius of smell"].legend] == ["smell", "standard (baseline)"]


def test_a_sweep_marks_the_values_tried_the_best_and_those_that_the_limit_caps():
    run = play("smell(radius=[0, 3, 7, 12])", hunters=["still"], max_turns=12)
    panels = sweeps_of(Matchups(run.reports))["radius of smell"]
    svg, best = panels.charts[0].svg, run.summary.loc[run.summary.mean_turns.idxmin()]
    assert {"3", "7", "12", f"best: radius={best.radius} ({best.mean_turns:.2f})"} <= set(texts(svg))
    dots = [dot.get("style") for dot in ElementTree.fromstring(svg).iterfind(".//*[@id='PathCollection_1']//{*}use")]
    assert ["fill: #ffffff" in dot for dot in dots] == (run.summary.capture_rate < 1).tolist()
    assert 0 < (run.summary.capture_rate < 1).sum() < 4
    assert "reached the turn limit, so" in run.report().read_text(encoding="utf-8")


def test_two_parameters_get_a_heat_map_whose_names_stay_in_view(write, open_page):
    run = play(write("two.yaml", TWO) + "(near=0..1, far=1..9)", games=4, max_turns=20)
    page = open_page(run.report(), NARROW)
    drawn = [float(text.split()[0]) for text in page.locator("#sweeps td").all_inner_texts()]
    assert drawn == pytest.approx(run.summary.sort_values(["near", "far"]).mean_turns.tolist(), abs=0.006)
    assert float(page.inner_text("#sweeps .best").split()[0]) == min(drawn)
    for table in "#sweeps .scroll", "#numbers .scroll":
        name = page.locator(f"{table} tr:has(td) th").first
        before = name.bounding_box()["x"]
        assert page.locator(table).evaluate("(box) => (box.scrollLeft = 999) && box.scrollLeft") > 0
        assert name.bounding_box()["x"] == pytest.approx(before, abs=1)


def test_pages_and_charts_follow_a_dark_theme(open_page):
    report = play("standard", "chaser").report()
    for path, part, colour in (report, "h1", "color"), ("run/figures/leaderboard.svg", "text >> nth=-1", "fill"):
        page = open_page(path)
        for scheme, ink in ("light", INK), ("dark", IN_THE_DARK[INK]):
            page.emulate_media(color_scheme=scheme)
            shown = page.locator(part).evaluate(f"(each) => getComputedStyle(each).{colour}")
            assert f"#{bytes(map(int, re.findall('[0-9]+', shown))).hex()}" == ink
