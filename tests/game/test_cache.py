"""The cache of machine code, from separate processes. They compile one small loop, not the whole engine."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena.game.compiled import cache
from tests.game.harness import ENGINES, matchup

SCRIPT = """
import ctypes, sys
from arena.game.compiled import cache

SOURCE = "def loop(tile, me, target, integers, reals, node):\\n    return int16(node + 12345)\\n"
with cache.announcing_compilation(lambda: print("compiled")):
    loop = cache.node_loop(SOURCE)
print(ctypes.CFUNCTYPE(ctypes.c_int16, *[ctypes.c_void_p] * 5, ctypes.c_int16)(loop.address)(0, 0, 0, 0, 0, 1))
"""
COMPILED, LOADED = ["compiled", "12346"], ["12346"]


def start(home, script=SCRIPT):
    environment = os.environ | {"ARENA_CACHE_DIR": str(home)}
    return subprocess.Popen([sys.executable, "-c", script], env=environment, stdout=subprocess.PIPE, text=True)


def output(process):
    return process.communicate()[0].split()


def test_processes_that_start_together_compile_once_and_damage_is_repaired():
    assert sorted(map(output, [start("cache"), start("cache")])) == [LOADED, COMPILED]

    (data,) = Path("cache").rglob("*.nbc")
    intact, constant = data.read_bytes(), (12345).to_bytes(2, "little")
    assert constant in intact
    data.write_bytes(intact.replace(constant, (12000).to_bytes(2, "little")))
    assert output(start("cache")) == COMPILED

    (index,) = Path("cache").rglob("*.nbi")
    index.write_bytes(index.read_bytes()[:40])
    assert output(start("cache")) == COMPILED


def test_without_a_folder_to_write_in_it_compiles_and_leaves_nothing(monkeypatch, tmp_path):
    Path("file").touch()
    Path("temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    assert output(start("file/cache")) == COMPILED
    assert not any(Path("temporary").iterdir())


def test_a_second_run_compiles_nothing(request):
    ENGINES["compiled"].play(matchup("stalker", "coward", 8, (2, 2)), range(1))
    script = f"""if True:
        import sys
        sys.path.append({str(request.config.rootpath)!r})
        from arena.game.compiled import cache
        from tests.game.harness import ENGINES, matchup
        with cache.announcing_compilation(lambda: print("compiled")):
            print(len(ENGINES["compiled"].play(matchup("stalker(leash=7)", "coward", 30, (2, 3)), range(9)).turns))
    """
    assert output(start(cache.folder().parent, script)) == ["9"]


@pytest.mark.parametrize("callee", ["board/steps.py", "game/rules.py", "game/compiled/turn.py"])
def test_an_edit_to_anything_that_the_engine_calls_gives_another_folder(callee, monkeypatch, tmp_path):
    package = shutil.copytree(Path(arena.__file__).parent, tmp_path / "arena", ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(cache, "PACKAGE", package)
    monkeypatch.setattr(cache, "__file__", str(package / "game/compiled/cache.py"))
    monkeypatch.setenv("ARENA_CACHE_DIR", "cache")
    before = cache.folder.__wrapped__()
    assert cache.folder.__wrapped__() == before
    (package / callee).write_text((package / callee).read_text() + "\n")
    assert cache.folder.__wrapped__() != before
