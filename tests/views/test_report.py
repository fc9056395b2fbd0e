import re
from pathlib import Path

import pytest

import arena
from arena.explain.example_games import example_games
from arena.explain.matchups import Matchups
from arena.explain.report import report_content
from arena.text import printable
from arena.views.wording import without_folders
from tests.browser import NARROW, WIDE, overflows
from tests.views.runs import AWKWARD, AWKWARD_DESCRIPTION, AWKWARD_TREE, BOOM, TELLTALE, cut_short, figure, play


def cells(page, row):
    return [text.strip() for text in page.locator(row).first.locator("td:visible").all_inner_texts()]


def test_one_tree_beside_its_exact_values(cli, open_page):
    run = play("standard", grids=[8], max_turns=1000, games=40)
    assert cli("report", "run", "--exact").stdout.splitlines() == [run.reports.headline, "Report: run/report.html"]
    page = open_page("run/report.html")
    assert page.inner_text("h1") == run.reports.headline
    _, _, _, sampled, _, exact, captured = cells(page, "#leaderboard tbody tr")
    assert (float(sampled), exact, captured) == (pytest.approx(run.games.turns.mean(), abs=0.051), "18.73", "100%")
    assert cells(page, "#numbers tbody tr")[2:5] == ["18.73", "6.20", "33.1%"]
    assert "6.20 turns" in page.inner_text("#leaderboard")
    assert "sees everything" in page.inner_text("#leaderboard")
    assert "best possible" in figure("leaderboard.svg")
    page.locator(".episode .forward").first.click()
    assert page.locator(".episode output").first.inner_text().startswith("Turn 2 of")


def test_exact_values_are_weighted_as_the_leaderboard_is():
    reports = play("standard", "chaser", hunters=["random", "still"], grids=[4, 6]).reports
    sampled = reports.summary.assign(best_mean_turns=1.0, efficiency=1.0, status="ok")
    expected = dict(zip(reports.leaderboard.wumpus, reports.leaderboard.mean_turns, strict=True))
    assert Matchups(reports, sampled).overall("exact") == pytest.approx(expected)
    sampled.loc[0, "mean_turns"] = float("nan")
    assert list(Matchups(reports, sampled).overall("exact")) == ["chaser"]


def test_a_class_of_sixty(unsolved, write, open_page):
    for number in range(57):
        hunt = f"{{if: IsWithin({number % 9}), then: MoveToward, else: Search}}"
        write(f"class/{number:03}.yaml", f"tree: {{if: IsColocated, then: Grab, else: {hunt}}}")
    write(f"class/{AWKWARD}.yaml", AWKWARD_TREE)
    write("class/boom.py", BOOM)
    write("class/empty.yaml", "")
    run = play("class", games=6, max_turns=30)
    path = run.report()
    for width in WIDE, NARROW:
        page = open_page(path, width)
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        assert not overflows(page)
    assert page.locator("#leaderboard .name b").all_inner_texts() == run.leaderboard.wumpus.tolist()
    assert printable(AWKWARD_DESCRIPTION) in page.inner_text("#trees")
    assert page.locator("#trees .card").count() == 59 + 1
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True] * 2
    assert re.search(r"boom: .*ZeroDivisionError.*empty: .*is empty", page.inner_text("#failures"), re.DOTALL)
    assert "A game in which boom fails" in page.inner_text("#replays")
    assert {"007", "<script>alert"} <= {text[:13] for text in figure("heat-map.svg")}


def test_names_are_never_formulas_in_a_figure(unsolved, write):
    names = ["$\\frac$", "_x", "NA", "<b>&", "é", "è"]
    play(*(write(f"{name}.yaml", "tree: Search") for name in names), games=2, max_turns=5).report()
    assert set(names) <= set(figure("captures-against-random-6x6.svg")) & set(figure("heat-map.svg"))
    assert len(list(Path("run/figures").glob("tree-wumpus*"))) == len(names)


def test_the_heat_map_puts_each_mean_in_its_cell(unsolved):
    run = play("wanderer", "chaser", hunters=["still", "random"], grids=[3], max_turns=999)
    run.report()
    means = run.games.groupby(["wumpus", "hunter"], observed=True).turns.mean()
    columns = ["still", "random"]
    rows = [[row, *(f"{means[row, column]:.2f}" for column in columns)] for row in ("chaser", "wanderer")]
    assert figure("heat-map.svg")[1:9] == [*columns, *rows[0], *rows[1]]


def test_the_replays_show_the_leader_winning_and_losing():
    typical, upset = example_games(Matchups(play("standard", "smell(radius=4)", games=60).reports, None))
    assert upset.why == "A game in which standard beats smell(radius=4)"
    (leader, other), (loser, winner) = (
        [replay.ending.turns for replay in each.episode.replays] for each in (typical, upset)
    )
    assert leader < other
    assert loser > winner


@pytest.mark.parametrize("record", [0, 3])
def test_reporting_runs_no_entry(cli, write, record):
    mark = Path("ran").absolute()
    play(write("mine.py", TELLTALE.format(mark=str(mark))), record=record)
    mark.unlink()
    assert cli("report", "run", "--exact").exit_code == 0
    assert arena.load("run")._repr_html_()
    assert not mark.exists()
    page = Path("run/report.html").read_text()
    assert ("Read from the run" in page) == bool(record)
    assert "needs Python code" in page


@pytest.mark.parametrize(
    "settings", [{"games": 1}, {"max_turns": 1}, {"grids": [10_000], "teams": ["2v3"], "fog": 0, "hold": False}]
)
def test_odd_runs_give_figures_and_never_nan(unsolved, settings):
    page = play("standard", "wanderer", **{"games": 2} | settings).report().read_text()
    drawn = [text for path in Path("run/figures").iterdir() for text in figure(path.name)]
    assert "differences-against" in " ".join(path.name for path in Path("run/figures").iterdir())
    assert not re.search(
        r"\b(nan|inf|NA|None)\b", " ".join([*drawn, re.sub(r'src="data:.*?"', "", page)]).replace("None is", "")
    )


def test_a_partial_run_says_so_even_with_no_game(unsolved):
    run = cut_short(play("standard"), 500)
    assert "12 of each matchup's 500 games" in run.report().read_text()
    for block in Path("run/games").iterdir():
        block.unlink()
    assert "no game was finished" in arena.load("run").report().read_text()


def test_a_partial_run_is_solved_only_on_request():
    reports = cut_short(play("standard", grids=3), 500).reports
    quick, forced = (report_content(reports, exact).matchups.table["exact"] for exact in (False, True))
    assert quick.isna().all() and forced.notna().all()


def test_a_run_whose_only_hunter_fails_has_a_report(unsolved, write):
    assert "every hunter failed" in play("standard", hunters=[write("boom.py", BOOM)]).report().read_text()


def test_the_same_run_gives_the_same_page(unsolved):
    run = play("standard", "chaser")
    assert run.report().read_bytes() == arena.load("run").report().read_bytes()


def test_a_run_displays_itself_in_a_notebook(write):
    html = play(write("<b>.yaml", "tree: Search"), "chaser", games=60)._repr_html_()
    assert "chaser is the faster" in html
    assert "<b>&lt;b&gt;</b>" in html


def test_pages_hold_no_private_path(cli, write):
    for name, text in ("boom.py", BOOM), ("empty.yaml", ""), ("idle.yaml", "tree: Wait"):
        write(f"my secret/{name}", text)
    folder = Path("my secret").absolute()
    run = play(str(folder), out=folder / "run", games=3, max_turns=5)
    assert cli("replay", str(run.path), "--game", "0", "-w", "boom", "--yes", "--html", "game.html").exit_code == 0
    page, replay = run.report(exact=True).read_text(), Path("game.html").read_text()
    assert "arena replay . --game" in page
    assert "empty.yaml:1: " in page
    assert "boom.py:" in page
    assert "boom.py:" in replay
    assert "secret" not in page + replay


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("turn 3: /home/a b/x.py:5: 1 / 0", "turn 3: x.py:5: 1 / 0"),
        (r"C:\Users\a\x.yaml: empty", "x.yaml: empty"),
        ("x.py:2: no file '/home/a b/w.txt'", "x.py:2: no file 'w.txt'"),
        ("../../a/x.json:1: bad", "x.json:1: bad"),
        ("class/a/x.py:5: N / S", "class/a/x.py:5: N / S"),
    ],
)
def test_only_folders_outside_the_working_one_are_dropped(message, shown):
    assert without_folders(message) == shown


def test_a_column_of_means_has_one_number_of_decimals(unsolved):
    page = play("chaser", "wanderer", games=60).report().read_text()
    decimals = re.findall(r"[\d,]+\.(\d+) to [\d,]+\.\d+</td>", page)
    assert len(decimals) == 4
    assert len(set(map(len, decimals))) == 1


def test_trees_that_mostly_play_alike():
    run = play("smell(radius=[7,10])", games=200)
    typical = example_games(Matchups(run.reports, None))[0]
    assert len({replay.ending.turns for replay in typical.episode.replays}) == 2


def test_overlapping_bands_stay_pale(unsolved):
    play("smell(radius=[1,2,3,4,5,6,7,8])", grids=[3, 4], games=2, max_turns=5).report()
    (svg,) = Path("run/figures").glob("grids*")
    shades = list(map(float, re.findall(r"fill-opacity: ([\d.]+)", svg.read_text())))
    assert len(shades) >= 8
    assert max(shades) <= 0.05


def test_the_page_has_every_note_of_the_tables_and_no_backtick(unsolved, write, open_page):
    hunters = ["still", write("boom.py", BOOM)]
    run = play("standard", "smell", "tracker", "wanderer", hunters=hunters, max_turns=20)
    page = open_page(run.report())
    text = page.inner_text("main").lower()
    notes = {*run.summary.note, *run.comparisons.note, *run.leaderboard.note} - {""}
    assert len(notes) >= 5
    assert [note for note in notes if note.lower() not in text] == []
    assert "radius" in page.locator("#trees code").all_inner_texts()
    assert "`" not in text
