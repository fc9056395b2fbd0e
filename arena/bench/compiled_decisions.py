"""Decisions in the compiled engine: its own walk, over a tile that is filled with surveyed positions."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bench.timer import Sample, Timer
from arena.game.compiled.engine import STREAMS_KEPT, Table, call
from arena.game.compiled.primitives import lanes
from arena.game.compiled.tile import CHARACTER, LANES, LUCK, allocate
from arena.game.compiled.walk import walk
from arena.game.matchup import Matchup
from arena.game.randomness import TURNS_PER_BLOCK


class CompiledDecisions:
    """Each round draws a tile's worth of positions for each tree of the team."""

    def __init__(self, matchup: Matchup, positions: NDArray[np.void], timer: Timer) -> None:
        self._timer, self._table = timer, Table(matchup, range(1), np.zeros(1, np.bool_))
        self._by_tree = {int(tree): positions[positions["tree"] == tree] for tree in np.unique(positions["tree"])}
        self._shares = [len(own) / len(positions) for own in self._by_tree.values()]
        self._walks, _ = timer.fill_slice(partial(self._decide, self._tiles(0)))

    def __call__(self, round_: int) -> Sample:
        return self._timer.time(partial(self._decide, self._tiles(round_), self._walks))

    def _tiles(self, round_: int) -> list["FilledTile"]:
        chance = np.random.default_rng(round_)
        return [FilledTile(self._table, chance.choice(own, LANES)) for own in self._by_tree.values()]

    def _decide(self, tiles: list["FilledTile"], walks: int) -> int:
        return sum(tile.decide(max(1, round(walks * share))) for tile, share in zip(tiles, self._shares, strict=True))


class FilledTile:
    """One position of one tree in each lane."""

    def __init__(self, table: Table, positions: NDArray[np.void]) -> None:
        seat = positions["tree"][0]  # trees are dealt in rotation, so tree n is in seat n
        self._steps, self.visits = table.steps, np.zeros(len(table.steps), np.int64)
        self._tiles, self._pair = table.tile(recording=False), allocate(CHARACTER, 2)
        self._luck = allocate(LUCK, STREAMS_KEPT)
        self._states = positions["state"].astype(np.int16)
        self._pair[0] = table.characters()[seat]
        tile, (me, target) = self._tiles[0], self._pair
        tile["width"], tile["characters"] = LANES, 1
        tile["clock"], tile["known"] = positions["turn"] - 1, positions["known"]
        tile["key0"] = np.arange(LANES)
        for column in ("index", "x", "y"):
            for name, character in ("me", me), ("target", target), ("ally", tile["ally"]):
                character[column] = positions[name][column]
        for column in ("x", "y", "turn"):
            me[f"seen_{column}"] = positions["sighting"][column]

    def decide(self, walks: int) -> int:
        """Make every lane's decision, `walks` times over, and return how many that was."""
        call(walk_repeatedly, self._tiles, self._pair, self._states, self._steps, self.visits, self._luck, walks)
        return walks * LANES


def walk_repeatedly(tiles: Any, pair: Any, states: Any, steps: Any, visits: Any, luck: Any, walks: int) -> None:
    tile, me, target = tiles[0], pair[0], pair[1]
    for repeat in range(walks):
        tile.block += repeat % TURNS_PER_BLOCK == 0  # luck is drawn afresh as often as in a game
        for lane in lanes(tile):
            tile.at[lane] = 0
        if me.first_state >= 0:
            for lane in lanes(tile):
                me.state[lane] = states[lane]
        walk(tile, me, target, steps, visits, luck)
