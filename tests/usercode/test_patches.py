"""An entry can't change the arena, whenever it tries."""

import pytest

import arena
from arena import InputError, IsWithin
from arena.entries.blueprint import examine
from tests.game.harness import source
from tests.runner.helpers import play, scripted, statuses

PATCHES = {
    "IsWithin.is_true": "arena.IsWithin.is_true = lambda self: False",
    "Search.make_decision": "arena.Search.make_decision = lambda self: arena.Wait(self.me)",
    "Character.distance_to": "del arena.Character.distance_to",
    "arena.trees.actions.ANY_STEP": "arena.trees.actions.ANY_STEP = 1",
}


@pytest.mark.parametrize("when", ["import", "build"])
@pytest.mark.parametrize(("name", "patch"), PATCHES.items())
def test_a_patch_is_refused_and_undone(name, patch, when):
    top, body = (patch, "pass") if when == "import" else ("", patch)
    text = f"import arena\n{top}\ndef build(me, target):\n    {body}\n    return arena.Wait(me)"
    before = dict(vars(IsWithin)), dict(vars(arena.Search)), dict(vars(arena.Character)), arena.trees.actions.ANY_STEP
    with pytest.raises(InputError, match=rf"^sly\.py.* it changes {name}, which is the arena's"):
        examine(source(text, "sly.py"), "wumpus")
    assert before == (vars(IsWithin), vars(arena.Search), vars(arena.Character), arena.trees.actions.ANY_STEP)


def test_a_patch_in_play_stops_the_side_that_made_it(write):
    sly = scripted(f"if self.count == 3: {PATCHES['IsWithin.is_true']}", top="import arena", hunter=True)
    run = play(wumpuses=write("fair.py", scripted()), hunters=[write("sly.py", sly), "random"], games=8)
    assert statuses(run) == {"fair": "ok"}
    assert "turn 3: sly.py: it changes IsWithin.is_true" in statuses(run, "hunter")["sly"]


def test_a_patch_by_the_calling_program_is_refused(monkeypatch):
    monkeypatch.setattr(IsWithin, "is_true", lambda self: False)
    with pytest.raises(InputError, match=r"it changes IsWithin\.is_true"):
        play(wumpuses="smell")
