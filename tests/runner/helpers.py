"""Entries that misbehave, and ways to compare runs and to watch processes."""

import subprocess
import sys
import textwrap
import time

import pandas as pd
import psutil

import arena

TABLES = ("games", "captures", "turns", "summary", "leaderboard", "comparisons", "nodes", "capture_cells")
SMALL = {"grids": 5, "games": 40, "max_turns": 30, "record": 3, "workers": 2}
WANDERER = "tree: {if: IsColocated, then: Grab, else: Search}"
LEVEL = """
#######
#....E#
#.##..#
#.....#
#######
"""


def scripted(body="pass", top="", hunter=False):
    """An entry that plays in the Python engine. `body` is line 10, and runs at each of its decisions."""
    moves = "ANY_STEP" if hunter else "GRAB if (self.me.x, self.me.y) == (self.target.x, self.target.y) else ANY_STEP"
    return textwrap.dedent("""\
        import os, sys, time
        from arena import ANY_STEP, GRAB, ActionNode
        {top}
        class Act(ActionNode):
            def __init__(self, me, target):
                self.me, self.target, self.count = me, target, 0

            def moves(self):
                self.count += os.getpid() > 0  # a call that no compiler takes
                {body}
                return {moves}

        def build(me, target):
            return Act(me, target)
        """).format(top=top, body=body.replace("\n", "\n        "), moves=moves)


def play(**settings):
    return arena.tournament(**SMALL | settings)


def assert_same_tables(run, other, but=None):
    for table in (table for table in TABLES if table != but):
        pd.testing.assert_frame_equal(getattr(run, table), getattr(other, table), check_exact=True, obj=table)


def rows_of(table, **wanted):
    for column, name in wanted.items():
        table = table[table[column] == name]
    return table.astype(str).to_numpy().tolist()


def statuses(run, role="wumpus"):
    board = run.leaderboard if role == "wumpus" else run.hunter_leaderboard
    return dict(zip(board[role], board["status"], strict=True))


def stored_bytes(run):
    files = (path for path in run.path.rglob("*") if path.is_file() and path.name != ".lock")
    return {str(path.relative_to(run.path)): path.read_bytes() for path in files}


def start_command(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-m", "arena", "tournament", *map(str, arguments)], **pipes | options)


def wait_until(condition, patience=120):
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
