import pandas as pd

import arena
from arena import NodeSpec, TreeSpec
from arena.compiler import tree


def test_tours_share_one_translation_but_not_their_memory(monkeypatch):
    def play(corner, **how):
        tours = NodeSpec("Every(3)", f"Tour([[0, 0], [{corner}, 0]])", f"Tour([[0, 4], [2, 2], [4, {corner}]])")
        entry = TreeSpec(NodeSpec("IsColocated", "Grab", tours))
        return arena.evaluate(wumpuses=entry, grids=5, games=50, max_turns=40, **how)

    in_python = play(4, engine="python")
    play(3)
    monkeypatch.delattr(tree, "translate")
    pd.testing.assert_frame_equal(play(4), in_python)
