"""What a run found, in one sentence."""

import pandas as pd

from arena.settings.manifest import OK
from arena.stats.leaderboard import Ranking
from arena.stats.summary import repeats_one_game
from arena.stats.tally import Tally
from arena.stats.wording import UNSEEN_ESCAPES, figures, listing
from arena.text import counted, percent


def headline(tally: Tally, ranking: Ranking) -> str:
    if ranking.obstacle:
        clauses = [f"No Wumpus can be ranked: {ranking.obstacle}"]
    else:
        ranked = ranking.table.dropna(subset="mean_turns")
        clauses = [_result(tally, ranking, ranked), *_exits(tally, ranked), *_caveats(tally, ranking, ranked)]
    if tally.is_partial:
        clauses.append(f"the run is partial, at {tally.games:,} of {counted(tally.settings.games, 'game')}")
    if unfinished := tally.manifest.unfinished:
        clauses.append(f"{listing(unfinished)} {'is' if len(unfinished) == 1 else 'are'} unfinished")
    return "; ".join(clauses) + "."


def _result(tally: Tally, ranking: Ranking, ranked: pd.DataFrame) -> str:
    best, names, means = ranked.iloc[0], ranked["wumpus"].tolist(), ranked["mean_turns"].tolist()
    if not ranked["capture_rate"].any():
        who = f"{names[0]} won no game" if len(ranked) == 1 else "No Wumpus won a game"
        return f"{who} within {counted(tally.max_turns, 'turn')}"
    average = "on average" if len(tally.boards) == 1 else "(geometric mean)"
    if len(ranked) == 1:
        mean, low, high = figures(means[0], best["mean_turns_low"], best["mean_turns_high"])
        won = f"won {percent(best['capture_rate'])} of {counted(best['games'], 'game')}"
        return f"{names[0]} {won} and takes {mean} turns {average}, with a 95% interval of {low} to {high}"
    rivals = (1 + ranking.ties_with_leader[0].nonzero()[0]).tolist()
    if not rivals:
        first, second = _apart(means[0], means[1])
        place = "the faster" if len(ranked) == 2 else f"the fastest of {len(ranked):,}"
        return f"{names[0]} is {place}, at {first} turns {average} against {second} for {names[1]}"
    span = " to ".join(dict.fromkeys(_apart(means[0], means[rivals[-1]])))
    leaders = listing([names[place] for place in (0, *rivals)])
    return f"There is no clear winner after {counted(tally.games, 'game')}: {leaders} take {span} turns {average}"


def _exits(tally: Tally, ranked: pd.DataFrame) -> list[str]:
    if not ranked["exit_rate"].any():
        return []
    hunters = [name for name in tally.names["hunter"] if name not in tally.failures["hunter"]]
    who, best = hunters[0] if len(hunters) == 1 else "the hunters", ranked.iloc[0]
    against = f" against {best['wumpus']}" if len(ranked) > 1 else ""
    return [f"{who} got out in {percent(best['exit_rate'])} of the games{against}"]


def _caveats(tally: Tally, ranking: Ranking, ranked: pd.DataFrame) -> list[str]:
    caveats, best = [], ranked.iloc[0]
    tied, tied_by_t = ranking.ties_with_leader
    if tied.any() and not tied_by_t.any():
        caveats.append(UNSEEN_ESCAPES)
    if best["status"] != OK:
        caveats.append(f"{best['wumpus']} ended some games with an error")
    if repeats_one_game(tally).all():
        caveats.append("every game ended alike from the fixed start, so this may be one game repeated")
    elif tally.settings.start:
        caveats.append("this is for one fixed start")
    return caveats


def _apart(low: float, high: float) -> tuple[str, str]:
    """With enough decimals to show how they differ."""
    return figures(low, low, high)[1:]
