import os
import pickle
import shutil
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import Mock

import pytest

import arena
from arena.api import report
from arena.explain.feedback import FeedbackFinder, recipients
from arena.explain.matchups import Matchups
from arena.game.matchup import Outcome
from arena.store.block_file import BlockFile
from arena.views.pages.feedback import FeedbackWriter, page_paths
from tests.browser import NARROW, overflows
from tests.views.runs import AWKWARD, AWKWARD_TREE, BOOM, play

pytestmark = pytest.mark.usefixtures("unsolved")

SECRET = """
    description: The {0} idea.
    states: {{{0}_state: {{if: IsWithin({1}), then: {2}, else: Search}}}}
    tree: ChangeState("{0}_state")
"""


def pages():
    return {path.stem: path.read_text(encoding="utf-8") for path in Path("run/each").iterdir()}


def by_name(run):
    find = FeedbackFinder(Matchups(run.reports))
    return {name: find(role, name) for role, name in recipients(run.folder.manifest)}


def test_a_helper_writes_the_pages_that_this_process_would(write, monkeypatch):
    @contextmanager
    def helped_first(work, jobs, helpers):
        pickle.loads(pickle.dumps(work))(jobs[1:])
        monkeypatch.setattr(FeedbackWriter, "write", lambda _, own, path: own_work.append(own.entry.name))
        yield

    write("class/ann.yaml", SECRET.format("ann", 3, "MoveToward"))
    write("class/boom.py", BOOM)
    write("class/empty.yaml", "")
    run, own_work = play("standard", "class", games=3, max_turns=9), []
    run.report(each=True)
    alone = pages()
    shutil.rmtree("run/each")
    monkeypatch.setattr(report, "helped", helped_first)
    run.report(each=True)
    assert own_work == ["standard"] and pages() | {"standard": alone["standard"]} == alone


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
def test_pages_outlast_a_report_that_is_cut_short(monkeypatch, error):
    run = play("standard", "chaser", games=3, max_turns=9)
    run.report(each=True)
    before = pages()
    Path("run/each/.ahead-of-a-killed-command").mkdir()
    monkeypatch.setattr(FeedbackWriter, "write", Mock(side_effect=error))
    with pytest.raises(error):
        run.report(each=True)
    assert pages() == before


def test_no_page_holds_another_entrys_tree(cli, write):
    secrets = {"ann": 701, "bob": 702, "prey": 703, "quarry": 704}
    for name, radius in secrets.items():
        side, action = ("hunters", "MoveAway") if name in ("prey", "quarry") else ("class", "MoveToward")
        write(f"{side}/{name}.yaml", SECRET.format(name, radius, action))
    write("class/boom.py", BOOM)
    write("class/empty.yaml", "")
    play("class", hunters=["hunters"], games=3, max_turns=9)
    assert "run/each" in cli("report", "run", "--each").stdout.replace(os.sep, "/")
    found = pages()
    assert set(found) == {"ann", "bob", "boom", "empty", "hunter-prey", "hunter-quarry"}
    for stem, page in found.items():
        for name, radius in secrets.items():
            shown = {f"IsWithin({radius})" in page, f"{name}_state" in page, f"The {name} idea" in page}
            assert shown == {stem.endswith(name)}
        assert ("ZeroDivisionError" in page) == (stem == "boom")
    assert "is empty" in found["empty"]
    assert 'href="each/ann.html"' in Path("run/report.html").read_text(encoding="utf-8")


def test_a_page_has_the_figures_beside_the_baselines_and_a_lost_game(write, open_page):
    run = play("chaser", write(f"{AWKWARD}.yaml", AWKWARD_TREE), write("blind.yaml", "tree: MoveToward"), fog=1)
    run.report(each=True)
    page = open_page("run/each/blind.html", NARROW)
    assert not overflows(page)
    assert page.locator(".large").all_inner_texts()[0] == "60.0"
    assert float(page.locator(".large").all_inner_texts()[1]) == pytest.approx(run.summary.mean_turns[0], abs=0.051)
    assert "escaped" in page.inner_text("#replays")
    fogged = run.nodes.query("wumpus == 'blind' and role == 'wumpus'").fogged.sum()
    assert fogged > 0
    assert f"in which fog cut {fogged:,} visits short" in page.inner_text("#trees")
    (awkward,) = Path("run/each").glob("script*")
    assert open_page(awkward).inner_text("h1") == AWKWARD


def test_a_rare_loss_is_found_and_an_unbeaten_entry_gets_its_slowest_win():
    run = play("chaser", "standard", hunters=["still"], grids=[4], games=1500, max_turns=40, record=0)
    lost = run.games[run.games.outcome != "captured"]
    assert set(lost.wumpus) == {"standard"}
    assert len(lost) < 15
    found = by_name(run)
    (loss,), (win,) = (found[name].games[0].episode.replays for name in ("standard", "chaser"))
    assert loss.ending.outcome is Outcome.ESCAPED
    assert win.ending.turns == 7


def test_file_names_are_safe_and_distinct():
    names = ["a/b", "a b", "A-B", "../../x", "nul", "CON.x", ".", "..", "é", "e\u0301", "x" * 300, "x" * 301, "名" * 99]
    paths = page_paths([*(("wumpus", name) for name in [*names, "hunter z", "ann/tree"]), ("hunter", "z")])
    assert len({path.casefold() for path in paths.values()}) == len(names) + 3
    assert paths["wumpus", "ann/tree"] == "each/ann-tree.html"
    for path in map(Path, paths.values()):
        assert path.parent == Path("each")
        assert len(path.name.encode()) < 230
        assert path.name.partition(".")[0].lower() not in ("", "nul", "con")


def test_a_withdrawn_entrys_page_goes_and_other_files_stay(write):
    for name in "ann", "bob":
        write(f"class/{name}.yaml", "tree: Search")
    play("class", games=2, max_turns=3).report(each=True)
    write("run/each/notes.html", "mine")
    Path("class/bob.yaml").unlink()
    play("class", games=2, max_turns=3, resume=True, update=True).report(each=True)
    assert set(pages()) == {"ann", "notes"}


def test_the_run_is_opened_no_more_often_for_a_larger_class(monkeypatch):
    opened, counts, create = [], [], BlockFile.__init__
    monkeypatch.setattr(BlockFile, "__init__", lambda *given: opened.append(create(*given)))
    for size in 2, 6:
        run = arena.load(play(f"smell(radius=1..{size})", games=2, max_turns=3, out=f"run{size}").path)
        opened.clear()
        assert len(by_name(run)) == size
        counts.append(len(opened))
    assert counts[0] == counts[1]
