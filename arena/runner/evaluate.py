"""A tournament in memory: only the totals of its games are kept."""

from contextlib import closing
from dataclasses import replace
from functools import partial

from arena.errors import InputError
from arena.game.matchup import MatchupKey, Results
from arena.progress import Progress
from arena.runner.pipeline import MissingGames
from arena.runner.preparation import ready_to_play
from arena.settings.request import Request
from arena.stats.differences import is_sure
from arena.stats.reports import Reports
from arena.stats.tally import Tally
from arena.stats.totals import MOST_PAIRED, Totals


def play_in_memory(request: Request, progress: Progress, paired: bool = True) -> Reports:
    """Without `paired`, the reports that set one matchup against another can't be asked for."""
    settings = replace(request.settings, record=0)
    paired = paired or settings.until_sure
    with ready_to_play(replace(request, settings=settings), progress) as (manifest, pipeline):
        keys, totals = manifest.matchups, Totals()
        if paired and len(keys) > MOST_PAIRED:
            raise InputError(f"to compare over {MOST_PAIRED:,} matchups, their games must be stored: play a tournament")
        blocks = pipeline.blocks(
            [MissingGames(range(settings.games), keys)], partial(_totals, settings.max_turns, paired)
        )
        with progress.bar(len(keys) * settings.games) as advance, closing(blocks):
            for block in blocks:
                totals += block
                advance(len(keys) * block.games)
                if is_sure(manifest, totals):
                    break
    return Reports(Tally(manifest.ending_at(totals.games), totals))


def _totals(max_turns: int, paired: bool, _games: range, _keys: list[MatchupKey], results: list[Results]) -> Totals:
    return Totals.of(results, max_turns, paired)
