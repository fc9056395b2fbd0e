"""What a run found, in one sentence."""

from itertools import takewhile
from typing import Any

import pandas as pd

from arena.stats.summary import repeats_one_game
from arena.stats.tally import Tally
from arena.stats.wording import figures, listing
from arena.store.manifest import OK
from arena.text import counted, percent


def headline(tally: Tally, leaderboard: pd.DataFrame, obstacle: str | None) -> str:
    ranked = list(leaderboard.dropna(subset="mean_turns").itertuples())
    clauses = (
        [f"No Wumpus can be ranked: {obstacle}"] if obstacle else [_result(ranked, tally), *_caveats(ranked, tally)]
    )
    if tally.is_partial:
        clauses.append(
            f"the run is partial, at {tally.games:,} of {counted(tally.run.manifest.settings.games, 'game')}"
        )
    return "; ".join(clauses) + "."


def _result(ranked: list[Any], tally: Tally) -> str:
    best, limit = ranked[0], counted(tally.max_turns, "turn")
    if not any(row.capture_rate for row in ranked):
        who = f"{best.wumpus} won no game" if len(ranked) == 1 else "No Wumpus won a game"
        return f"{who} within {limit}"
    average = "on average" if len(tally.boards) == 1 else "(geometric mean)"
    if len(ranked) == 1:
        mean, low, high = figures(best.mean_turns, best.mean_turns_low, best.mean_turns_high)
        won = f"won {percent(best.capture_rate)} of {counted(best.games, 'game')}"
        return f"{best.wumpus} {won} and takes {mean} turns {average}, with a 95% interval of {low} to {high}"
    if not best.tied_with_next:
        return (
            f"{best.wumpus} is {'the faster' if len(ranked) == 2 else f'the fastest of {len(ranked):,}'}, "
            f"at {_mean(best, ranked[1])} turns {average} against {_mean(ranked[1], best)} for {ranked[1].wumpus}"
        )
    leaders = ranked[: 1 + len(list(takewhile(lambda row: row.tied_with_next, ranked)))]
    span = " to ".join(dict.fromkeys([_mean(best, leaders[-1]), _mean(leaders[-1], best)]))
    names = listing([row.wumpus for row in leaders])
    return f"There is no clear winner after {counted(tally.games, 'game')}: {names} take {span} turns {average}"


def _caveats(ranked: list[Any], tally: Tally) -> list[str]:
    caveats = []
    if ranked[0].status != OK:
        caveats.append(f"{ranked[0].wumpus} ended some games with an error")
    if repeats_one_game(tally).all():
        caveats.append("every game ended alike from the fixed start, so this may be one game repeated")
    elif tally.run.manifest.settings.start:
        caveats.append("this is for one fixed start")
    return caveats


def _mean(row: Any, other: Any) -> str:
    """With enough decimals to show how it differs from the other's."""
    return figures(row.mean_turns, *sorted([row.mean_turns, other.mean_turns]))[0]
