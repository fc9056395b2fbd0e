"""The regions that nodes ask for: what they remember in each game in flight, their tables and their scratch space."""

import mmap
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from arena.compiler.program import Program
from arena.compiler.variables import Region, Scope
from arena.game.compiled import beginning, twister
from arena.game.compiled.cache import engine_loop
from arena.game.compiled.tile import CACHE_LINE, FRESH, LANES, NOBODY, UNSEEDED

LANES_WITH_ARRAYS = 256
"""Fewer games are in flight if each has arrays of its own, so that they stay in the cache."""
MOST_BYTES = 1 << 28
PER_GAME = (Scope.OWN, Scope.TEAM, Scope.GAME)


class GameMemory:
    """It must outlive the records that it has been given to, which hold only addresses."""

    def __init__(self, programs: Sequence[Program], entries: Sequence[Hashable]) -> None:
        """For each character: its tree, and what is equal among the teammates that play one entry."""
        self._regions: dict[Hashable, tuple[int, Region]] = {}
        """Each with the first character that uses it."""
        self._keys = [
            [
                [self._add(region, seat, entry, (number, serial)) for serial, region in enumerate(node.regions)]
                for number, node in enumerate(program.parts)
            ]
            for seat, (program, entry) in enumerate(zip(programs, entries, strict=True))
        ]
        reached = (
            name or (entry, place)
            for entry, tree in zip(entries, programs, strict=True)
            for place, name in enumerate(tree.generators)
        )
        self._entries, self._numbers = entries, {each: number for number, each in enumerate(dict.fromkeys(reached), 1)}
        """Of the generators that the entries' code reaches. `from random import choice` reaches the module's."""
        in_games = sum(_stride(region) for _, region in self._regions.values() if region.scope in PER_GAME)
        self.lanes = max(1, min(LANES_WITH_ARRAYS, MOST_BYTES // in_games)) if in_games else LANES
        starts = np.cumsum([0, *(self._size(region) for _, region in self._regions.values())]).tolist()
        # Mapped memory is zero, and takes no room until it is touched.
        self._data = np.frombuffer(mmap.mmap(-1, starts[-1] + 1), np.uint8)
        self._addresses = {
            key: _fixed_address(region) or self._data.ctypes.data + start
            for (key, (_, region)), start in zip(self._regions.items(), starts, strict=False)
        }
        self._kept: list[NDArray[np.generic]] = []

    def give_to(self, tile: np.void, everyone: NDArray[np.void]) -> None:
        for me, nodes in zip(everyone, self._keys, strict=True):
            # For each node, the address of its part of what follows: the addresses of its regions.
            table = np.array([0] * len(nodes) + [self._addresses[key] for keys in nodes for key in keys], np.int64)
            table[: len(nodes)] = table.ctypes.data + table.itemsize * np.cumsum([len(nodes), *map(len, nodes[:-1])])
            me["memory"] = self._keep(table)
        fresh = []
        for key, (seat, region) in self._regions.items():
            if region.scope in PER_GAME:
                who = everyone["who"][seat] if region.scope is Scope.OWN else NOBODY
                generator = "random" if region.scope is Scope.GAME else (self._entries[seat], region.generator)
                number = 0 if region.scope is Scope.OWN else self._numbers.get(generator, 0)
                seed = (who, number) if region.is_seeded else (UNSEEDED, 0)
                sizes = np.dtype(region.dtype).itemsize, _stride(region)
                image = _image(region), 0 if region.is_seeded else len(region.image.data)
                fresh.append((self._addresses[key], *sizes, *image, *seed))
        is_seeded = any(region.is_seeded for _, region in self._regions.values())
        loops = (
            (beginning.forget, fresh),
            (twister.seed_generators, is_seeded),
            (beginning.set_up, everyone["set_up"].any()),
        )
        tile["before_round"] = [engine_loop(loop).address if is_needed else 0 for loop, is_needed in loops]
        tile["fresh"], tile["fresh_count"] = self._keep(np.array(fresh, FRESH)), len(fresh)
        tile["seeding"] = self._keep(np.zeros(twister.WORK_BYTES * is_seeded, np.uint8))
        tile["home"], tile["most_in_flight"] = np.arange(LANES), self.lanes

    def _keep(self, array: NDArray[np.generic]) -> int:
        self._kept.append(array)
        return array.ctypes.data

    def _add(self, region: Region, seat: int, entry: Hashable, place: tuple[int, int]) -> Hashable:
        in_tree = place if region.shared_as is None else region.shared_as
        owners = {Scope.OWN: (seat, in_tree), Scope.GAME: None}
        key = region.scope, owners.get(region.scope, (entry, in_tree))
        self._regions.setdefault(key, (seat, region))
        return key

    def _size(self, region: Region) -> int:
        if region.scope in (Scope.TABLE, Scope.DRAW):
            return 0
        size = _stride(region) * (self.lanes if region.scope in PER_GAME else 1)
        # Regions that began at like addresses would compete for the same lines of the cache.
        return -(-(size or LANES * np.dtype(region.dtype).itemsize) // CACHE_LINE) * CACHE_LINE + CACHE_LINE


def _stride(region: Region) -> int:
    return region.items * np.dtype(region.dtype).itemsize


def _image(region: Region) -> int:
    return np.frombuffer(region.image.data, np.uint8).ctypes.data


def _fixed_address(region: Region) -> int:
    if region.scope is Scope.DRAW:
        return engine_loop(twister.draw_number).address
    return _image(region) if region.scope is Scope.TABLE else 0
