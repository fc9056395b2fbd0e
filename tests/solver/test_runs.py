from pathlib import Path

import pytest

from arena.explain.exact import OVER_BUDGET, exact_for_run
from arena.runner.lineup import Lineup
from arena.settings.request import make_request
from arena.store.folder import RunFolder

TELLTALE = """
    from pathlib import Path
    from arena import Search

    Path({path!r}).touch()

    def build(me, target):
        return Search(me)
"""


def stored_run(**settings):
    Path("run").mkdir()
    RunFolder(Path("run"), Lineup(make_request(**settings)).manifest).save_manifest()
    return RunFolder.open("run")


def test_what_is_quick_is_solved_unasked():
    rows = exact_for_run(stored_run(wumpuses=["standard", "tracker"], grids=[8, 32]), force=False)
    assert rows[["wumpus", "grid"]].to_numpy().tolist() == [
        ["standard", 8],
        ["standard", 32],
        ["tracker", 8],
        ["tracker", 32],
    ]
    assert rows.status[:2].tolist() == ["ok", OVER_BUDGET]
    assert rows.status[2:].str.contains("sighting").all()
    assert (rows.mean_turns[0], rows.best_mean_turns[0]) == pytest.approx((18.729921, 6.199417))
    assert rows.mean_turns[1:].isna().all()


def test_what_may_take_longer_waits_to_be_forced():
    run = stored_run(wumpuses="chaser", hunters="still", grids=6, max_turns=10**7)
    assert exact_for_run(run, force=False) is None
    assert exact_for_run(run, force=True).mean_turns[0] == pytest.approx(5)


def test_the_runs_own_rules_and_texts_are_used(write):
    entry = write("mine.yaml", "tree: {if: IsColocated, then: Grab, else: MoveToward}")
    run = stored_run(wumpuses=entry, hunters="still", grids=4, fog=1, start="0,0 3,3", max_turns=9)
    Path(entry).unlink()
    row = exact_for_run(run, force=False).iloc[0]
    assert (row.capture_rate, row.mean_turns, row.best_mean_turns) == (0, 9, 7)


def test_stored_python_is_never_run(write):
    telltale = Path("ran").absolute()
    run = stored_run(wumpuses=write("mine.py", TELLTALE.format(path=str(telltale))), grids=4)
    telltale.unlink()
    assert exact_for_run(run, force=False) is None
    assert "never runs" in exact_for_run(run, force=True).status[0]
    assert not telltale.exists()
