"""What is left to play of a run, given the blocks that its folder already holds."""

from collections.abc import Iterator
from pathlib import Path

from arena.runner.pipeline import Forfeits, Job
from arena.runner.schedule import Schedule
from arena.store.atomic import UNFINISHED
from arena.store.blocks import GAMES, TURNS, Block
from arena.store.folder import RunFolder
from arena.store.manifest import MatchupKey


class Remainder:
    def __init__(self, run: RunFolder) -> None:
        self.run, self.forfeits = run, Forfeits()
        self.kept: dict[range, Path] = {}
        """The intact blocks, in order. Some may lack a late entry."""
        self.damaged: list[Path] = []
        self.games_kept = 0
        """Over all matchups."""
        self._files: set[Path] = set()
        reached = 0
        for block in self._intact_blocks():
            if reached <= block.games.start and block.games.stop <= run.manifest.settings.games:
                self._keep(block)
                reached = block.games.stop

    def tidy(self) -> None:
        """Remove the damaged and superseded files, and those that a killed process left unfinished."""
        folder = self.run.absolute_path
        stored = [path for name in (GAMES, TURNS) for path in (folder / name).glob("[0-9]*-[0-9]*-*.parquet")]
        drafts = [path for name in ("", GAMES, TURNS) for path in (folder / name).glob(UNFINISHED)]
        for path in {*stored, *drafts} - self._files:
            path.unlink()

    def jobs(self, schedule: Schedule, workers: int) -> Iterator[Job]:
        for games, keys in self._missing(schedule):
            for key in keys:
                for chunk in schedule.chunks(key, games, workers):
                    yield Job(games, key, chunk, key == keys[-1] and chunk.games.stop == games.stop)

    def reusable(self, block: Block) -> list[MatchupKey]:
        return [key for key in self.run.manifest.matchups if key in block.index]

    def _missing(self, schedule: Schedule) -> Iterator[tuple[range, list[MatchupKey]]]:
        matchups, reached = self.run.manifest.matchups, 0
        for games, path in self.kept.items():
            yield from ((gap, matchups) for gap in schedule.blocks(range(reached, games.start)))
            if not self.run.holds_every_matchup(block := Block(path)):
                yield games, [key for key in matchups if key not in block.index]
            reached = games.stop
        yield from ((gap, matchups) for gap in schedule.blocks(range(reached, self.run.manifest.settings.games)))

    def _intact_blocks(self) -> Iterator[Block]:
        """A kill can leave a block beside the one that it was to replace. The fuller one comes first."""
        paths = [block.path for block in self.run.block_files()]
        for block in map(Block, sorted(paths, key=self._order)):
            if block.is_intact():
                yield block
            else:
                self.damaged.append(block.path)

    def _order(self, path: Path) -> tuple[int, bool]:
        return Block(path).games.start, not self.run.holds_every_matchup(Block(path))

    def _keep(self, block: Block) -> None:
        self.kept[block.games] = block.path
        self._files.update(block.paths)
        for key in self.reusable(block):
            self.games_kept += len(block.games)
            for role in block.index[key].stopped:
                self.forfeits.add(role, key, block.games)
