"""A block: one range of game numbers, for every matchup. It is one file, and one more for each set of late entries.

Files are never rewritten, and know an entry by its id alone, so no change to a run puts finished games at risk.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import pyarrow as pa

from arena.game.matchup import Fault, MatchupKey, Results
from arena.settings.manifest import Manifest, StoredKey
from arena.store.block_file import BlockFile


@dataclass(frozen=True)
class Block:
    manifest: Manifest
    games: range
    files: Sequence[BlockFile]

    def read(self, keys: Sequence[MatchupKey], captures: bool = True) -> list[Results]:
        """These matchups' results, without their turns. Without `captures`, teams' captures are not read."""
        found: dict[StoredKey, Results] = {}
        stored = [self.manifest.stored_keys[key] for key in keys]
        for file in self.files:
            if held := [key for key in stored if key in file.index and key not in found]:
                found.update(zip(held, file.read(held, captures), strict=True))
        for key, results in zip(keys, map(found.__getitem__, stored), strict=True):
            results.faults = tuple(self._renamed(fault, key) for fault in results.faults)
        return [found[key] for key in stored]

    def read_turns(self, keys: Sequence[MatchupKey]) -> Iterator[tuple[MatchupKey, pa.Table]]:
        by_stored = {self.manifest.stored_keys[key]: key for key in keys}
        for file, held in groupby(by_stored, self._file_of):
            for stored, moves in file.read_turns(list(held)):
                yield by_stored[stored], moves

    def recorded_games(self, key: MatchupKey) -> int:
        stored = self.manifest.stored_keys[key]
        return self._file_of(stored).index[stored].recorded

    def _file_of(self, key: StoredKey) -> BlockFile:
        return next(file for file in self.files if key in file.index)

    def _renamed(self, fault: Fault, key: MatchupKey) -> Fault:
        now = self.manifest.side(fault.role)[getattr(key, fault.role)].renamed
        return fault._replace(tree=now.get(fault.tree, fault.tree), path=now.get(fault.path, fault.path))
