"""A solved matchup in words, for the terminal and for losses.html."""

from collections import Counter

from arena.explain.drawing import path_to
from arena.solver.duel import Duel
from arena.stats.wording import setting_name
from arena.views.wording import amount

ABOUT_THE_BEST = (
    "The best possible Wumpus sees everything, through fog too, and knows the hunter's tree and state, though not its "
    "luck. No tree can beat it, and a short-sighted tree may owe all of its gap to its eyes."
)
POSITION_HEADERS = ("Wumpus at", "hunter at", "visits", "turns lost", "leaf", "best move")
POSITION_FIGURES = POSITION_HEADERS[2:4]
UNNOTICEABLE = 1e-9


def title(duel: Duel) -> str:
    return f"{duel.key.wumpus} against {setting_name(*duel.key[1:])}"


def loses_time(duel: Duel) -> bool:
    return duel.turns_lost > UNNOTICEABLE


def verdict(duel: Duel) -> str:
    if not loses_time(duel):
        return f"It takes {duel.mean_turns:,.3f} turns, which is the best possible."
    return (
        f"It takes {duel.mean_turns:,.3f} turns where {duel.best_mean_turns:,.3f} are possible, "
        f"so it loses {amount(duel.turns_lost)} a game."
    )


def leaf_names(duel: Duel) -> dict[int, str]:
    """By node, each leaf's label, after as many of the answers that lead to it as tell it from the others."""
    outline = duel.wumpus.blueprint.outline

    def answer(number: int) -> str:
        parent, branch = outline[number].parent, outline[number].branch
        return f"state {branch}" if parent is None else f"{outline[parent].label}: {branch}"

    paths = {
        leaf: [*(answer(number) for number in path_to(outline, leaf) if number), outline[leaf].label]
        for leaf in duel.losses.leaves["node"]
    }
    uses = Counter(tuple(path[start:]) for path in paths.values() for start in range(len(path)))
    starts = {
        leaf: max((start for start in range(len(path)) if uses[tuple(path[start:])] == 1), default=0)
        for leaf, path in paths.items()
    }
    return {leaf: " → ".join(paths[leaf][start:]) for leaf, start in starts.items()}


def position_rows(duel: Duel, count: int) -> list[tuple[str, ...]]:
    names = leaf_names(duel)
    return [
        (
            f"{row.wumpus_x},{row.wumpus_y}",
            f"{row.hunter_x},{row.hunter_y}",
            amount(row.visits),
            amount(row.turns_lost),
            names[row.node],
            row.best_move,
        )
        for row in duel.losses.positions.head(count).itertuples()
    ]
