"""Who plays and finishes a block changes no byte of it."""

import threading

import pytest

import arena
from arena.game.matchup import Results, Stop
from arena.progress import Progress
from arena.runner import schedule, slow_entries
from arena.runner.chunk import Played
from arena.runner.lineup import Lineup
from arena.settings.request import make_request
from arena.stats.totals import Totals
from arena.store.block_file import BlockFile
from tests.runner.helpers import assert_same_tables, play, scripted, stored_bytes

MANY_BLOCKS = {"wumpuses": ["standard", "chaser"], "teams": ["1v1", "1v2"], "games": 3000}


@pytest.fixture
def short_blocks(monkeypatch):
    monkeypatch.setattr(schedule, "FIRST_COMPILED_BLOCK", 128)
    monkeypatch.setattr(schedule, "LONG_BLOCK_ROWS", 1)


def test_workers_tally_whole_blocks_and_no_game_is_read_back(short_blocks, monkeypatch):
    tallied_here, tally = [], Totals.of

    def spy(results, *rest):
        tallied_here.append(threading.current_thread() is threading.main_thread())
        return tally(results, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Totals, "of", spy)
        patch.setattr("arena.store.reports.MAX_CSV_GAMES", 0)
        patch.setattr(BlockFile, "read", None)
        run = play(**MANY_BLOCKS)
    # The first block has moves to record, and the last is shared out.
    assert tallied_here.count(True) <= 3 and len(tallied_here) == 24
    assert_same_tables(run, arena.load(run.path))


def test_an_entry_stopped_inside_a_whole_block_forfeits_as_it_would_in_a_shared_one(short_blocks, monkeypatch):
    play_chunk = schedule.play_chunk

    def stops_in_game_640(chunk, *rest):
        if 640 in chunk.games and chunk.matchup.wumpus_trees[0].source.name == "standard":
            results = Results.forfeited(chunk.matchup, len(chunk.games), "wumpus")
            results.faults = (Stop(640, 1, "wumpus", "standard", "", "standard.yaml", None, "it hung"),)
            return Played(results)
        return play_chunk(chunk, *rest)

    monkeypatch.setattr(schedule, "play_chunk", stops_in_game_640)
    whole, shared = play(**MANY_BLOCKS, workers=1), play(**MANY_BLOCKS, workers=30)
    assert whole.summary["errors"].tolist() == [2360, 2360, 0, 0]
    assert stored_bytes(whole) == stored_bytes(shared)


def test_a_slow_entry_named_by_itself_is_costed_once_and_not_stopped(write, monkeypatch, capsys):
    monkeypatch.setattr(slow_entries, "SECONDS_WATCHED", 0)
    entry = write("slow.py", scripted("time.sleep(0.02)"))
    run = play(wumpuses=entry, hunters="still", grids=20, start="0,0 19,19", max_turns=10, games=10, workers=1)
    notes = capsys.readouterr().err
    assert notes.count("slow is slow") == 1 and "its 10 games will take about" in notes
    assert not run.summary["errors"].any()


def test_the_cost_of_a_slow_entry_allows_for_games_longer_than_those_seen(monkeypatch, capsys):
    monkeypatch.setattr(slow_entries, "SECONDS_WATCHED", -1)
    lineup = Lineup(make_request(wumpuses="standard", games=10_000, max_turns=1000))
    tell = slow_entries.SlowEntries(lineup.manifest, 2, Progress())
    tell(lineup.matchup(*lineup.manifest.matchups), "wumpus", seconds_each=0.05, seconds_per_game=3)
    assert "about 4 hours, or 3 days if they last to the turn limit" in capsys.readouterr().err
