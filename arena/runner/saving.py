"""Plays games into a run's folder, and keeps their totals, so that reports never need to read them back."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from arena.game.matchup import MatchupKey, Results
from arena.progress import Progress
from arena.runner.chunk import Played
from arena.runner.disk import Forecast, uncaching
from arena.runner.pipeline import MissingGames, Pipeline
from arena.runner.schedule import Job
from arena.settings.manifest import StoredKey
from arena.stats.totals import Totals
from arena.store.block_file import TURNS
from arena.store.block_writer import GamesFile, TurnsFile, TurnsWriter, games_file
from arena.store.folder import RunFolder

NO_TURNS = TurnsFile(None, {})


class Encoded(NamedTuple):
    games: range
    rows: int
    file: GamesFile
    turns_name: str | None
    totals: Totals


@dataclass(frozen=True)
class Encoder:
    """Plain data, so that a worker can finish the block that it has played."""

    stored_keys: Mapping[MatchupKey, StoredKey]
    max_turns: int

    def __call__(
        self, games: range, keys: list[MatchupKey], results: list[Results], turns: TurnsFile = NO_TURNS
    ) -> Encoded:
        file = games_file(games, [self.stored_keys[key] for key in keys], results, turns)
        return Encoded(games, len(games) * len(keys), file, turns.name, Totals.of(results, self.max_turns))


def save_blocks(
    run: RunFolder,
    missing: Sequence[MissingGames],
    pipeline: Pipeline,
    advance: Callable[[int], object],
    progress: Progress,
) -> Generator[Totals, None, None]:
    """Gives each block's totals once it is saved."""
    folder, manifest = run.absolute_path, run.manifest
    encode, forecast = Encoder(manifest.stored_keys, manifest.settings.max_turns), Forecast(folder, manifest.settings)
    turns, uncache, counted = TurnsWriter(folder), uncaching(), 0

    def watch(job: Job, played: Played, recorded: int) -> None:
        nonlocal counted
        if recorded:
            turns.add(manifest.stored_keys[job.key], recorded, played.moves())
        for stop in played.results.stops:
            progress.note(f"{stop.tree} was stopped in game {stop.game}: {stop.message}")
        counted += len(job.chunk.games)
        advance(len(job.chunk.games))

    def encode_here(games: range, keys: list[MatchupKey], results: list[Results]) -> Encoded:
        return encode(games, keys, results, turns.finish(games))

    with turns, closing(pipeline.blocks(missing, encode, encode_here, watch)) as blocks:
        for block in blocks:
            path = block.file.save(folder)
            uncache(path)
            advance(block.rows - counted)
            counted = 0
            yield block.totals
            forecast.check(path, block.games)
            if block.turns_name:
                forecast.check(folder / TURNS / block.turns_name, block.games)
