"""Plays matchups in the arena's engines, and puts what they give in the naive game's terms."""

import json
import textwrap
from collections import Counter

import numpy as np

from arena.board.board import Board
from arena.board.map_file import read_map
from arena.entries.blueprint import examine
from arena.entries.resolve import Resolver
from arena.entries.tree import TreeSource
from arena.files import File
from arena.game.compiled import engine as compiled
from arena.game.matchup import NONE, ROLES, Contender, Matchup, Outcome
from arena.game.plain import engine as plain
from arena.game.rules import Rules
from tests.game import naive

ENGINES = {"compiled": compiled, "python": plain}


def source(text, path="tree.yaml"):
    return TreeSource(path.partition(".")[0], File(path, textwrap.dedent(text).lstrip("\n")))


def level(*rows):
    return read_map(File("level.txt", "\n".join(rows)))


def matchup(wumpus, hunter="random", grid=8, teams=(1, 1), seed=0, max_turns=1000, hold=True, fog=None, start=None):
    """A side is an entry as a user gives it, or a source, or a list of sources."""

    board = grid if isinstance(grid, Board) else Board.open(grid)

    def side(entry, role):
        if isinstance(entry, TreeSource):
            entry = [entry]
        sources = entry if isinstance(entry, list) else Resolver().entries(entry)[0].trees
        return tuple(Contender(each, examine(each, role, fog is not None, board)) for each in sources)

    return Matchup(
        side(wumpus, "wumpus"), side(hunter, "hunter"), board, *teams, seed, Rules(max_turns, hold, fog, start)
    )


def matchup_of(setup):
    sides = ([source(tree_file(tree)) for tree in trees] for trees in (setup.wumpus_trees, setup.hunter_trees))
    teams = setup.wumpuses, setup.hunters
    board = level(*setup.rows) if setup.rows else setup.grid
    return matchup(*sides, board, teams, setup.seed, setup.max_turns, setup.hold, setup.fog, setup.start)


def tree_file(tree):
    states = {name: _written(root) for name, root in tree.states.items()}
    return json.dumps(
        {"target": "nearest" if tree.nearest else "visible", "states": states, "tree": _written(tree.root)}
        | ({} if tree.eyes is None else {"eyes": tree.eyes})
    )


def _written(node):
    call = node.kind if node.argument is None else f"{node.kind}({node.argument!r})"
    children = [_written(child) for child in node.children]
    if node.kind == "RandomMultiDecision":
        return {"choose": children} | ({"weights": node.argument} if node.argument else {})
    if node.kind == "Bearing":
        return {"switch": call, "cases": children}
    return {"if": call, "then": children[0], "else": children[1]} if children else call


def rows(results):
    """Each move as (game, turn, role, agent, target, x, y, action, node, to_x, to_y, caught, state)."""
    log = results.log
    moves = np.concatenate(list(log.pieces()))
    columns = {name: moves[name].tolist() for name in moves.dtype.names}
    columns["is_hunter"] = [ROLES[flag] for flag in columns["is_hunter"]]
    columns["action"] = [log.actions[action] for action in columns["action"]]
    columns["node"] = [None if node == NONE else node for node in columns["node"]]
    columns["state"] = [None if state == NONE else log.states[state] for state in columns["state"]]
    order = ("game", "turn", "is_hunter", "agent", "target", "x", "y", "action", "node", "to_x", "to_y", "caught")
    return list(zip(*(columns[name] for name in (*order, "state")), strict=True))


def endings(results):
    """For each game: its outcome, its turns, and its captures as (turn, Wumpus, hunter)."""
    columns = results.outcomes, results.turns, *results.captures()
    return [
        (
            Outcome(outcome).name.lower(),
            turns,
            sorted((when[hunter], captor, hunter) for hunter, captor in enumerate(captors) if captor != NONE),
        )
        for outcome, turns, captors, when in zip(*(column.tolist() for column in columns), strict=True)
    ]


def everything(results):
    counts = results.visits, results.fogged, results.capture_cells
    return rows(results), endings(results), *(each.tolist() for each in counts)


def assert_engines_agree(matchup, games):
    """Returns the Python engine's results."""
    expected = plain.play(matchup, games, record=True)
    assert everything(compiled.play(matchup, games, record=True)) == everything(expected)
    return expected


def assert_plays_as_the_naive_game(setup, games, engines=ENGINES, matchup=None):
    """Returns the naive games."""
    played = [naive.Game(setup, number) for number in games]
    expected_rows = [(number, *row) for number, game in zip(games, played, strict=True) for row in game.rows]
    expected_endings = [(game.outcome, game.turn, game.captures) for game in played]
    counted = Counter()
    for game in played:
        counted.update(game.visits)
    expected_visits = [
        counted[role, member, node]
        for role, trees in zip(ROLES, (setup.wumpus_trees, setup.hunter_trees), strict=True)
        for member, tree in enumerate(trees)
        for node in range(len(tree.nodes))
    ]
    matchup = matchup or matchup_of(setup)
    unrecorded = compiled.play(matchup, games)
    for name in engines:
        recorded = ENGINES[name].play(matchup, games, record=True)
        for row, expected in zip(rows(recorded), expected_rows, strict=True):
            assert row == expected, f"the {name} engine played {row}, not {expected}"
        assert endings(recorded) == endings(unrecorded) == expected_endings, name
        assert recorded.visits.tolist() == unrecorded.visits.tolist() == expected_visits, name
        assert recorded.fogged.sum() == unrecorded.fogged.sum() == sum(game.fogged.total() for game in played), name
        for cells in recorded.capture_cells, unrecorded.capture_cells:
            caught = [sorted(row[5] * game.level.width + row[4] for row in game.rows if row[10]) for game in played]
            assert [sorted(each[each != NONE]) for each in cells] == caught, name
    return played
