"""The few games that the report replays. None needs stored Python to be run."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.explain.episode import Episode
from arena.explain.matchups import SETTING, Matchups
from arena.explain.replay import games_at_hand, replay_game
from arena.game.matchup import Outcome
from arena.settings.values import team_sizes
from arena.stats.wording import replay_command
from arena.store.folder import RunFolder
from arena.store.manifest import MatchupKey

GAMES_LOOKED_AT = 1_000
MOST_MOVES = 20_000


class ExampleGame(NamedTuple):
    why: str
    episode: Episode
    command: str
    """To be run in the run's folder, whose path is not for a page that may be shared."""


class Candidates(NamedTuple):
    """The early games of some matchups that are short enough for a page."""

    keys: Sequence[MatchupKey]
    games: NDArray[np.intp]
    turns: NDArray[np.int64]
    """A row for each matchup. A game without a capture counts as `max_turns`."""


def example_games(matchups: Matchups) -> list[ExampleGame]:
    run = matchups.reports.run
    reasons: dict[tuple[tuple[MatchupKey, ...], int], str] = {}
    for why, keys, game in *_of_the_leader(matchups), *_first_error(matchups):
        reasons.setdefault((tuple(keys), int(game)), why)
    return [
        ExampleGame(
            why,
            Episode(run.manifest, [replay_game(run, key, game) for key in keys]),
            replay_command(Path(), keys, game),
        )
        for (keys, game), why in reasons.items()
    ]


def _of_the_leader(matchups: Matchups) -> Iterator[tuple[str, Sequence[MatchupKey], int]]:
    if matchups.ranked.empty:
        return
    run, (leader, *others), baseline = matchups.reports.run, matchups.wumpuses, matchups.reports.baseline
    names = [leader, baseline if baseline in others else others[0]] if others else [leader]
    means = [matchups.ranked[matchups.ranked["wumpus"] == name].set_index(SETTING)["mean_turns"] for name in names]
    # One Wumpus is measured by its turns, and two by the leader's turns less the other's.
    weights = np.array([1, -1][: len(names)])
    standing = means[0] / means[1] if others else means[0]
    best, worst = (
        _candidates(run, [MatchupKey(name, hunter, int(grid), teams, map) for name in names])
        for hunter, grid, teams, map in (standing.idxmin(), standing.idxmax())
    )
    if len(best.games):
        scores = weights @ best.turns
        where = f" where {leader} does best" + f" beside {names[-1]}" * bool(others) if len(standing) > 1 else ""
        why, typical = f"A typical game{where}", _typical(scores)
        if scores[typical] == 0 and scores.any():  # two trees that mostly play alike
            differing = np.flatnonzero(scores)
            why = f"A typical game of those in which {leader} and {names[1]} differ"
            typical = differing[_typical(scores[differing])]
        yield why, best.keys, best.games[typical]
    if len(worst.games) and (scores := weights @ worst.turns).max() > 0:
        why = f"A game in which {names[1]} beats {leader}" if others else f"One of the longest games of {leader}"
        yield why, worst.keys, worst.games[scores.argmax()]


def _typical(scores: NDArray[np.int64]) -> int:
    return int(np.abs(scores - scores.mean()).argmin())


def _first_error(matchups: Matchups) -> Iterator[tuple[str, Sequence[MatchupKey], int]]:
    for failure in matchups.reports.failures:
        if failure.key and failure.game in _candidates(matchups.reports.run, [failure.key]).games:
            yield f"A game in which {failure.entry} fails", [failure.key], failure.game
            return


def _candidates(run: RunFolder, keys: Sequence[MatchupKey]) -> Candidates:
    count = min(GAMES_LOOKED_AT, *(len(games_at_hand(run, key)) for key in keys))
    parts = [
        block.read(keys, captures=False) for block in takewhile(lambda block: block.games.start < count, run.blocks())
    ]
    turns, outcomes = (
        np.hstack([np.zeros((len(keys), 0), int), *([getattr(each, name) for each in part] for part in parts)])[
            :, :count
        ]
        for name in ("turns", "outcomes")
    )
    games = np.flatnonzero(turns.max(axis=0) * sum(team_sizes(keys[0].teams)) <= MOST_MOVES)
    counted = np.where(outcomes == Outcome.CAPTURED, turns, run.manifest.settings.max_turns)
    return Candidates(keys, games, counted[:, games])
