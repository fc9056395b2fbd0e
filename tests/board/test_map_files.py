"""Map files, as people save them."""

from pathlib import Path

import psutil
import pytest

import arena
from arena.board.map_file import built_in_maps, find_map
from arena.board.walled import walled
from arena.game.compiled import map_tables

PLAIN = "######\n#H..A#\n#.## #\n#W..E#\n######\n"
MOVING_AI = "type octile\nheight 2\nwidth 3\nmap\n.@G\nS..\n"


def saved(content, name="level.txt"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


@pytest.mark.parametrize("text", [PLAIN, MOVING_AI])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip(),
        lambda text: text.replace("\n", "  \n"),
        lambda text: f"\n  \n{text}\n \n",
        str.lower,
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(text, change):
    assert find_map(saved(change(text))) == find_map(saved(text))


def test_a_short_line_ends_in_wall_and_unconnected_floor_is_walled_off():
    board = find_map(saved("..#.\n.\n##..#"))
    assert (board.rows, board.walled_off) == (("..###", ".####", "#####"), 3)
    assert find_map(saved("...#A.")).rows == ("####A.",)


@pytest.mark.parametrize(
    ("text", "flags", "error"),
    [
        (MOVING_AI.replace("height 2", "height 3"), (), "level.txt:2:8: the height is given as 3, but the map has 2"),
        (MOVING_AI.replace("S..", "S."), (), "level.txt:6:3: the width is given as 3"),
        (MOVING_AI.replace("width", "wide"), (), "level.txt:3:1: expected the line `width W`"),
        (MOVING_AI.replace("G", "#"), (), "level.txt:5:3: unknown character '#'"),
        ("\n" + PLAIN.replace("A", "?"), (), "level.txt:3:5: unknown character '?'"),
        (PLAIN.replace(" ", "\t"), (), "level.txt:3:5: a tab"),
        ("H.#.W", (), "level.txt:1:5: no walk leads from this W to the H on line 1, column 1"),
        (PLAIN, ("--teams", "2v1"), "level.txt:4:2: teams 2v1 need 2 start cells for the Wumpuses"),
        (PLAIN, ("--start", "1,1 2,2"), "level.txt:3:3: the start cell 2,2 is in a wall"),
        ("###", (), "level.txt:1:1: a map needs at least two floor cells"),
        (" \n", (), "level.txt:1: the file is empty"),
        (("." * 300 + "\n") * 200, (), "60,000 floor cells; the limit is 50,000"),
    ],
    ids=range(12),
)
def test_a_mistake_gets_its_line_and_column(cli, text, flags, error):
    result = cli("tournament", "--map", saved(text), "-w", "standard", *flags)
    assert result.exit_code == 2
    assert error in result.stderr


def test_a_map_replaces_the_grid_unless_one_is_given(cli):
    def boards(**settings):
        summary = arena.evaluate(wumpuses="chaser", games=2, **settings)
        return list(zip(summary["map"], summary["grid"], strict=True))

    assert boards(maps=[saved(PLAIN), "maze"]) == [("level", 6), ("maze", 21)]
    assert boards(maps="maze", grids=4) == [("", 4), ("maze", 21)]
    assert "map" not in arena.evaluate(wumpuses="chaser", games=2)
    assert "3 floor cells" in cli("tournament", "--map", saved("....#...\n"), "-w", "chaser", "--games", 2).stderr


@pytest.mark.parametrize("name", built_in_maps())
def test_a_built_in_map_is_all_connected(name):
    assert find_map(name).walled_off == 0


def test_tables_are_built_once_and_only_if_read(monkeypatch, tmp_path):
    monkeypatch.setattr("arena.board.walled.cache_folder", lambda: tmp_path)
    board = find_map(saved("....#\n.##..\n.....\n"))
    arena.evaluate(wumpuses="wanderer", maps=board, games=9)
    assert not list(tmp_path.glob("maps/*"))
    before = arena.evaluate(wumpuses="chaser", hunters="coward", maps=board, games=99)
    assert {path.suffix for path in tmp_path.glob("maps/*")} >= {".walks", ".ways"}
    map_tables._table.cache_clear()
    walled.cache_clear()
    monkeypatch.setattr(map_tables, "_built", None)
    for engine in "auto", "python":
        assert arena.evaluate(wumpuses="chaser", hunters="coward", maps="level.txt", games=99, engine=engine).equals(
            before
        )


def test_tables_that_do_not_fit_are_refused_at_once(monkeypatch, cli):
    scarce = psutil.virtual_memory()._replace(available=2**28)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: scarce)
    result = cli("tournament", "--map", saved(("." * 200 + "\n") * 150), "-w", "chaser", "--out", "run")
    assert (result.exit_code, Path("run").exists()) == (2, False)
    assert "30,000 floor cells need about 0.8 GiB" in result.stderr
