"""A class's zip, against the same files in a folder."""

import shutil
from pathlib import Path

import pytest

import arena
from tests.benchmarks.measure import run_arena, seconds

pytestmark = pytest.mark.all_cores

TREE = "tree: {{if: IsColocated, then: Grab, else: {{if: IsWithin({radius}), then: MoveToward, else: Search}}}}"
PYTHON = """
from arena import *

class Near(DecisionNode):
    def is_true(self):
        return self.me.distance_to(self.target) <= {radius}

def build(me, target):
    hunt = Near(me, target, if_true=MoveToward(me, target), if_false=Search(me))
    return IsColocated(me, target, if_true=Grab(me, target), if_false=hunt)
"""
MIX = [("main.py", PYTHON), ("tree.yaml", "tree: Serch"), ("essay.pdf", ""), *[("tree.yaml", TREE)] * 7]


def handed_in(students):
    """The folder, beside which lies its zip."""
    for number in range(students):
        name, text = MIX[number % len(MIX)]
        (folder := Path(f"class_{students}/s{number}")).mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text.format(radius=1 + number % 7))
    shutil.make_archive(f"class_{students}", "zip", f"class_{students}")
    return f"class_{students}"


def by_command(entries, games):
    return run_arena("tournament", "-w", entries, "--games", games).seconds


def by_api(entries, games):
    return seconds(lambda: arena.tournament(wumpuses=entries, games=games))


@pytest.mark.parametrize(("way", "play"), [("command", by_command), ("API", by_api)])
def test_a_zip_of_300(side_by_side, record, scaled, way, play):
    folder, games = handed_in(max(4, scaled(300))), scaled(10_000)
    note = f"{play(folder, games):.1f} s the first time"
    ratio = side_by_side(lambda: play(f"{folder}.zip", games), lambda: play(folder, games))
    record(f"a zip of 300 entries, by the {way}", ratio, at_most=1.1, of="the folder", note=note)
