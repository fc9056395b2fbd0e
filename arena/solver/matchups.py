"""Many matchups: each is solved, or refused with the reason."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from arena.board.board import Board
from arena.game.compiled.cache import announcing_compilation
from arena.game.matchup import Contender, MatchupKey, key_columns
from arena.game.rules import RULES_VERSION
from arena.progress import Progress
from arena.settings.manifest import OK
from arena.settings.values import Settings
from arena.solver.duel import Duel, DuelSolver
from arena.solver.refusals import Unsolvable, count_states, program_of, require_duel, require_memory
from arena.stats.summary import QUANTILES, setting_columns

Answers = dict[MatchupKey, Duel | str]
"""For a matchup that is not solved, the reason."""

COMPILING = "Compiling the solver and the nodes. This is done once."
FIGURES = {
    "capture_rate": "float64",
    "exit_rate": "float64",
    "mean_turns": "float64",
    **dict.fromkeys(QUANTILES, "Int64"),
    "best_mean_turns": "float64",
    "efficiency": "float64",
}


@dataclass(frozen=True)
class Solver:
    contender: Callable[[str, str, Board], Contender]
    """Given a role, an entry's name and a board, the tree that plays the duel. It may raise Unsolvable."""
    settings: Settings

    def trees(self, key: MatchupKey) -> tuple[Contender, Contender]:
        board = self.settings.board(key)
        return self.contender("wumpus", key.wumpus, board), self.contender("hunter", key.hunter, board)

    def refusals(self, keys: Iterable[MatchupKey]) -> dict[MatchupKey, str]:
        """Those that can be told without any work."""
        reasons = {}
        for key in keys:
            try:
                require_duel(key)
                require_memory(self.settings.board(key), *(count_states(program_of(tree)) for tree in self.trees(key)))
            except Unsolvable as refusal:
                reasons[key] = str(refusal)
        return reasons

    def solve(self, keys: list[MatchupKey], progress: Progress, find_losses: bool) -> Answers:
        """None of the keys may be among the refusals."""
        answers: Answers = {}
        groups, turns = by_hunter_and_board(keys), self.settings.max_turns
        with (
            announcing_compilation(lambda: progress.note(COMPILING)),
            progress.bar((len(groups) + len(keys)) * turns, "turns") as advance,
        ):
            for group in groups:
                best_pass = _PassProgress(advance)
                hunter, board = self.trees(group[0])[1], self.settings.board(group[0])
                solver = DuelSolver(hunter, board, self.settings, best_pass.reach)
                for key in group:
                    own_pass = _PassProgress(advance)
                    try:
                        answers[key] = solver.solve(key, self.trees(key)[0], find_losses, own_pass.reach)
                    except Unsolvable as refusal:
                        answers[key] = str(refusal)
                    own_pass.reach(turns)
                    best_pass.reach(turns)
                del solver  # before the next one takes its memory
        return answers


class _PassProgress:
    """One pass through the turns, on the progress bar. One that starts again counts only what is new."""

    def __init__(self, advance: Callable[[int], object]) -> None:
        self._advance, self._done = advance, 0

    def reach(self, turns: int) -> None:
        if turns > self._done:
            self._advance(turns - self._done)
            self._done = turns


def by_hunter_and_board(keys: Iterable[MatchupKey]) -> list[list[MatchupKey]]:
    """The matchups that share a hunter and a board, and so a best possible Wumpus."""
    groups = defaultdict(list)
    for key in keys:
        groups[key.hunter, key.grid, key.map].append(key)
    return list(groups.values())


def table(keys: Iterable[MatchupKey], answers: Mapping[MatchupKey, Duel | str], settings: Settings) -> pd.DataFrame:
    rows = [(*key, *_figures(answers[key])) for key in keys]
    frame = pd.DataFrame(rows, columns=[*MatchupKey._fields, *FIGURES, "status"]).astype(FIGURES)
    frame = frame[[*key_columns(answers), *FIGURES, "status"]]
    return frame.assign(**setting_columns(settings, RULES_VERSION, len(frame)))


def _figures(duel: Duel | str) -> tuple[object, ...]:
    if isinstance(duel, str):
        return *(None for _ in FIGURES), duel
    quantiles = (duel.quantile(float(share)) for share in QUANTILES.values())
    return duel.capture_rate, duel.exit_rate, duel.mean_turns, *quantiles, duel.best_mean_turns, duel.efficiency, OK
