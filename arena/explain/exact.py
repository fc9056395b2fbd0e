"""Exact values for the matchups of a stored run."""

from functools import cache, partial

import pandas as pd

from arena.board.board import Board
from arena.entries.blueprint import examine
from arena.errors import InputError
from arena.game.matchup import Contender, MatchupKey
from arena.game.rules import RULES_VERSION
from arena.progress import Progress
from arena.settings.manifest import OK, Manifest
from arena.solver.matchups import Solver, by_hunter_and_board, table
from arena.solver.phases import nodes_that_read_the_turn
from arena.solver.refusals import Unsolvable, count_states, program_of
from arena.store.folder import RunFolder

# Work is counted in steps, each of one position through one turn. It is an estimate, so that equal runs get equal
# reports on any machine. The budget allows for compiling the solver on first use.
BUDGET = 1_500_000_000
STEPS_PER_TURN = 20_000
TURNS_PER_PHASE = 150
TURNS_FOR_THE_BEST = 200
STEPS_PER_NODE = 100_000
MOST_ENTRIES = 200
OVER_BUDGET = "not solved, as it would slow the report; `arena report --exact` solves it"


def exact_for_run(run: RunFolder, force: bool, progress: Progress | None = None) -> pd.DataFrame | None:
    """The rows of exact.csv. Unless forced, only what is quick is solved, and None means that nothing was."""
    manifest = run.manifest
    if not force and len(manifest.wumpuses) + len(manifest.hunters) > MOST_ENTRIES:
        return None
    solver = Solver(cache(partial(_contender, manifest)), manifest.settings)
    refusals = solver.refusals(manifest.matchups)
    solvable = [key for key in manifest.matchups if key not in refusals]
    chosen = solvable if force else _within_budget(solver, solvable)
    answers = solver.solve(chosen, progress or Progress(show_bar=False), find_losses=False) if chosen else {}
    rows = table(manifest.matchups, {**dict.fromkeys(solvable, OVER_BUDGET), **refusals, **answers}, manifest.settings)
    return rows if force or (rows.status == OK).any() else None


def _contender(manifest: Manifest, role: str, name: str, board: Board) -> Contender:
    source = manifest.side(role)[name].trees[0]
    if manifest.rules_version != RULES_VERSION:
        raise Unsolvable(f"the run was played under rules version {manifest.rules_version}, not {RULES_VERSION}")
    if source.runs_code:
        raise Unsolvable(f"{name} needs Python code, which a report never runs; `arena solve` does")
    try:
        return Contender(source, examine(source, role, manifest.settings.fog is not None, board))
    except InputError as error:
        raise Unsolvable(str(error)) from None


def _within_budget(solver: Solver, keys: list[MatchupKey]) -> list[MatchupKey]:
    """All the Wumpuses against a hunter or none, so that they can be compared; the cheapest first."""
    chosen, spent = [], 0
    for steps, group in sorted(
        ((_steps(solver, group), group) for group in by_hunter_and_board(keys)), key=lambda each: each[0]
    ):
        spent += steps
        if spent <= BUDGET:
            chosen += group
    return chosen


def _steps(solver: Solver, group: list[MatchupKey]) -> int:
    board = solver.settings.board(group[0])
    positions, turns = (board.width * board.height) ** 2, solver.settings.max_turns
    hunter = solver.trees(group[0])[1]
    steps = _set_up(hunter, positions, turns) + TURNS_FOR_THE_BEST * (_states(hunter) * positions + STEPS_PER_TURN)
    for key in group:
        wumpus = solver.trees(key)[0]
        steps += _set_up(wumpus, positions, turns)
        steps += turns * (_states(wumpus) * _states(hunter) * positions + STEPS_PER_TURN)
    return steps


def _states(tree: Contender) -> int:
    """What a tree's states multiply a turn's work by: each may lead to any other."""
    return count_states(program_of(tree)) ** 2


def _set_up(tree: Contender, positions: int, turns: int) -> int:
    program = program_of(tree)
    # A report solves only built-in nodes, and one of those has at most five different answers over the turns.
    phases = min(turns, 5 ** len(nodes_that_read_the_turn(program)))
    walk = len(program.nodes) * (TURNS_PER_PHASE * positions // 8 + STEPS_PER_NODE)
    return phases * count_states(program) * (walk + TURNS_PER_PHASE * positions)
