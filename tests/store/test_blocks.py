import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from arena import InputError
from arena.game.matchup import Fault, Results
from arena.runner.lineup import Lineup
from arena.settings.request import make_request
from arena.store.atomic import writing
from arena.store.block_writer import TurnsFile, TurnsWriter, games_file
from arena.store.folder import RunFolder
from arena.store.manifest_file import from_json, to_json
from arena.store.moves import MOVES_SCHEMA
from arena.store.outputs import fresh_folder

GAMES = 100_000


@pytest.fixture
def run():
    request = make_request(wumpuses=["standard", "smell(radius=[1, 2])"], teams=["1v1", "1v2"], games=GAMES)
    run = RunFolder(fresh_folder(), Lineup(request).manifest)
    run.save_manifest()
    return run


def made_up(key, games):
    rng = np.random.default_rng([len(key.wumpus), *key.wumpus.encode(), *key.teams.encode()])
    turns, hunters = rng.integers(1, 1000, len(games), np.int32), (len(games), int(key.teams[-1]))
    captures = rng.integers(0, 5, hunters, np.int16), rng.integers(1, 1000, hunters, np.int32)
    fault = Fault(games.start, 1, "wumpus", key.wumpus, "Node", "a.py", None, "é")
    visits, fogged = rng.integers(0, 2**62, (2, 4))
    cells = np.array(np.unique(turns % 7, return_counts=True), np.int64)
    return Results(turns, (turns % 3).astype(np.int8), *captures, visits, (fault,), fogged=fogged, cell_counts=cells)


def store(run, games, keys=None):
    keys = keys or run.manifest.matchups
    stored, results = [run.manifest.stored_keys[key] for key in keys], [made_up(key, games) for key in keys]
    return games_file(games, stored, results, TurnsFile(None, {})).save(run.path)


def test_any_matchups_come_back_as_they_were_across_row_groups(run):
    keys = run.manifest.matchups
    store(run, range(50_000), keys[2:])
    store(run, range(50_000), keys[:2])
    [block] = run.blocks()
    for wanted in keys, [keys[5], keys[0]], keys[2:3]:
        for key, results in zip(wanted, block.read(wanted), strict=True):
            np.testing.assert_equal(vars(results), vars(made_up(key, block.games)))


def test_only_whole_blocks_from_game_0_count(run):
    store(run, range(10))
    store(run, range(10, 20), run.manifest.matchups[1:])
    store(run, range(20, 30))
    assert [block.games for block in run.blocks()] == [range(10)]
    store(run, range(10, 20), run.manifest.matchups[::-1])
    assert run.games_played == 30


def test_a_change_to_any_byte_is_found(run):
    path = store(run, range(2))
    content = path.read_bytes()
    for position in range(0, len(content), 7):
        path.write_bytes(content[:position] + bytes([content[position] ^ 4]) + content[position + 1 :])
        assert not next(run.files()).is_intact()


def test_an_unfinished_write_leaves_nothing(run):
    with pytest.raises(ZeroDivisionError), writing(run.path / "games" / "x") as path, TurnsWriter(run.path) as turns:
        turns.add(("key",), 1, [pa.Table.from_pylist([{}], MOVES_SCHEMA)])
        path.write_text(str(1 / 0))
    assert not list(run.path.glob("*/*"))


def test_the_manifest_comes_back_with_each_text_stored_once(run):
    assert to_json(RunFolder.open(run.path).manifest) == to_json(run.manifest)
    assert len(json.loads((run.path / "run.json").read_text())["texts"]) == 3


@pytest.mark.parametrize(
    "old, new, words",
    [
        ('"format_version": 2', '"format_version": 3', "upgrade"),
        ("else: Search", "else: Wait", "does not match its hash"),
        ('"settings"', "settings", "damaged"),
    ],
)
def test_a_manifest_that_cannot_be_trusted_is_refused(run, old, new, words):
    with pytest.raises(InputError, match=words):
        from_json(to_json(run.manifest).replace(old, new).encode())


def test_a_stored_tree_file_that_carries_a_module_counts_as_code(run):
    [tree] = run.manifest.wumpuses["standard"].trees
    assert not tree.runs_code and replace(tree, neighbours={"kit": tree.file}).runs_code


def test_a_folder_that_is_no_run():
    with pytest.raises(InputError, match="not a run's folder"):
        RunFolder.open(Path())
