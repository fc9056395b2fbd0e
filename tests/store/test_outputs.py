from pathlib import Path

import pytest

from arena.errors import InputError
from arena.mob.scene import Scene
from arena.mob.simulation import record
from arena.store.outputs import output_folder


@pytest.mark.parametrize("out", [None, Path("new")])
def test_a_failure_leaves_no_empty_folder(out):
    with pytest.raises(KeyError), output_folder(out, ["a.csv"]) as folder:
        raise KeyError
    assert not folder.exists()


def test_a_folder_that_was_there_stays():
    Path("mine").mkdir()
    with output_folder(Path("mine"), ["a.csv"]):
        pass
    assert list(Path("mine").iterdir()) == []


def test_a_file_that_appears_meanwhile_is_kept():
    scene = Scene(2)

    def updates():
        yield from scene.play(2)
        Path("out/frames.csv").write_text("theirs")

    with pytest.raises(InputError, match="never overwritten"):
        record(scene, updates(), "out")
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {"frames.csv": "theirs"}
