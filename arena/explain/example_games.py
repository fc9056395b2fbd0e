"""The few games that a page replays. None needs stored Python to be run."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.explain.episode import Episode
from arena.explain.matchups import SETTING, Matchups, key_of
from arena.explain.replay import games_at_hand, replay_game
from arena.game.matchup import MatchupKey, Outcome
from arena.settings.values import team_sizes
from arena.stats.failures import Failure
from arena.stats.wording import replay_command
from arena.store.folder import RunFolder

GAMES_LOOKED_AT, GAMES_SEARCHED, MATCHUPS_SEARCHED = 1_000, 1_000_000, 6
MOST_MOVES = 20_000
LOSSES = {"wumpus": [Outcome.ESCAPED, Outcome.EXITED], "hunter": [Outcome.CAPTURED]}


class ExampleGame(NamedTuple):
    why: str
    episode: Episode
    command: str
    """To be run in the run's folder, whose path is not for a page that may be shared."""


class Pick(NamedTuple):
    why: str
    keys: Sequence[MatchupKey]
    game: int


class Candidates(NamedTuple):
    """The early games of some matchups that are short enough for a page. The arrays have a row for each matchup."""

    keys: Sequence[MatchupKey]
    games: NDArray[np.intp]
    outcomes: NDArray[np.int64]
    turns: NDArray[np.int64]
    """A game without a capture counts as `max_turns`."""


def example_games(matchups: Matchups) -> list[ExampleGame]:
    """For the report: the leader at its best and its worst, and an error."""
    return _replayed(matchups.run, [*_of_the_leader(matchups), *_first_error(matchups.run, matchups.reports.failures)])


def lost_games(run: RunFolder, role: str, rows: pd.DataFrame, failures: Sequence[Failure]) -> list[ExampleGame]:
    """For one entry, whose matchups are `rows`: its first error, and a game that it lost."""
    return _replayed(run, [*_first_error(run, failures), *_a_loss(run, role, rows)])


def _replayed(run: RunFolder, picks: Iterable[Pick]) -> list[ExampleGame]:
    examples: dict[str, ExampleGame] = {}
    for why, keys, game in picks:
        if (command := replay_command(Path(), keys, game)) not in examples:
            episode = Episode(run.manifest, [replay_game(run, key, int(game)) for key in keys])
            examples[command] = ExampleGame(why, episode, command)
    return list(examples.values())


def _of_the_leader(matchups: Matchups) -> Iterator[Pick]:
    if matchups.ranked.empty:
        return
    (leader, *others), baseline = matchups.wumpuses, matchups.reports.baseline
    names = [leader, baseline if baseline in others else others[0]] if others else [leader]
    means = [matchups.ranked[matchups.ranked["wumpus"] == name].set_index(SETTING)["mean_turns"] for name in names]
    # One Wumpus is measured by its turns, and two by the leader's turns less the other's.
    weights = np.array([1, -1][: len(names)])
    standing = means[0] / means[1] if others else means[0]
    best, worst = (
        _candidates(matchups.run, [MatchupKey(name, hunter, int(grid), *rest) for name in names])
        for hunter, grid, *rest in (standing.idxmin(), standing.idxmax())
    )
    if not others and Outcome.EXITED in worst.outcomes:
        for why, outcome in ("is caught", Outcome.CAPTURED), ("gets out", Outcome.EXITED):
            yield from _typical_with(f"A game in which {worst.keys[0].hunter} {why}", worst, [outcome])
        return
    if len(best.games):
        scores = weights @ best.turns
        where = f" where {leader} does best" + f" beside {names[-1]}" * bool(others) if len(standing) > 1 else ""
        why, typical = f"A typical game{where}", _typical(scores)
        if scores[typical] == 0 and scores.any():  # two trees that mostly play alike
            differing = np.flatnonzero(scores)
            why = f"A typical game of those in which {leader} and {names[1]} differ"
            typical = differing[_typical(scores[differing])]
        yield Pick(why, best.keys, best.games[typical])
    if len(worst.games) and (scores := weights @ worst.turns).max() > 0:
        why = f"A game in which {names[1]} beats {leader}" if others else f"One of the longest games of {leader}"
        yield Pick(why, worst.keys, worst.games[scores.argmax()])


def _a_loss(run: RunFolder, role: str, rows: pd.DataFrame) -> list[Pick]:
    """It is sought where losses are commonest. A Wumpus with none to show gets a long game."""
    lost = rows["limit_rate"] + rows["exit_rate"] if role == "wumpus" else rows["capture_rate"]
    worst_first = rows.assign(lost=lost).sort_values(["lost", "mean_turns"], ascending=False, kind="stable")
    for _, row in worst_first[worst_first["lost"] > 0][:MATCHUPS_SEARCHED].iterrows():
        found = _candidates(run, [key_of(row)], min(GAMES_SEARCHED, round(20 / row["lost"])))
        if picks := _typical_with("A game that it lost", found, LOSSES[role]):
            return picks
    for _, row in worst_first[: int(role == "wumpus")].iterrows():
        found = _candidates(run, [key_of(row)])
        if (turns := found.turns[0] * (found.outcomes[0] == Outcome.CAPTURED)).any():
            none = "None of its losses can be shown here" if row["lost"] else "No hunter got away"
            return [Pick(f"{none}, so this is one of its slowest wins", found.keys, found.games[turns.argmax()])]
    return []


def _first_error(run: RunFolder, failures: Iterable[Failure]) -> list[Pick]:
    for failure in failures:
        if failure.key and failure.game in _candidates(run, [failure.key], min(GAMES_SEARCHED, failure.game + 1)).games:
            return [Pick(f"A game in which {failure.entry} fails", [failure.key], failure.game)]
    return []


def _typical(scores: NDArray[np.int64]) -> int:
    return int(np.abs(scores - scores.mean()).argmin())


def _typical_with(why: str, found: Candidates, outcomes: Sequence[Outcome]) -> list[Pick]:
    fits = np.isin(found.outcomes[0], outcomes)
    return [Pick(why, found.keys, found.games[fits][_typical(found.turns[0, fits])])] if fits.any() else []


def _candidates(run: RunFolder, keys: Sequence[MatchupKey], most: int = GAMES_LOOKED_AT) -> Candidates:
    count = min(most, *(len(games_at_hand(run, key)) for key in keys))
    turns, outcomes = np.zeros((2, len(keys), count), np.int64)
    for block in takewhile(lambda block: block.games.start < count, run.blocks()):
        start, stop = block.games.start, min(block.games.stop, count)
        for row, results in enumerate(block.read(keys, captures=False)):
            turns[row, start:stop] = results.turns[: stop - start]
            outcomes[row, start:stop] = results.outcomes[: stop - start]
    games = np.flatnonzero(turns.max(axis=0) * sum(team_sizes(keys[0].teams)) <= MOST_MOVES)
    counted = np.where(outcomes == Outcome.CAPTURED, turns, run.manifest.settings.max_turns)
    return Candidates(keys, games, outcomes[:, games], counted[:, games])
