"""How long each tree takes on average. The supervisor samples whose code is running, so the games pay nothing."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.game.matchup import EARLIER_TURNS, GAME, NONE, SEAT, TURN

SPARE_SECONDS = 1
"""A tree is slow once it is this far behind the limit, which the noise of sampling doesn't reach."""
DECISIONS_PER_BUILD = 250
"""Building a game's tree may take as long as this many decisions."""

Account = tuple[Hashable, bool]
"""A tree, and whether it is being built."""


class Slow(NamedTuple):
    seat: int
    is_building: bool
    seconds_each: float
    seconds_per_game: float


class Pace:
    """One for each supervisor. It adds up across orders, since one may be too short to judge by."""

    def __init__(self) -> None:
        self._seconds: defaultdict[Account, float] = defaultdict(float)
        self._counts: Counter[Account] = Counter()

    def begin(self, trees: Sequence[Hashable], limit: float) -> None:
        """`trees` has one for each seat, or None where no user's code plays."""
        self._trees, self._seats, self._limit, self._elapsed = trees, Counter(trees), limit, 0.0
        self._longest: defaultdict[Account, float] = defaultdict(float)

    def charge(self, activity: Sequence[int], seconds: float, rested: float) -> Slow | None:
        """`rested` is how long this one call has lasted. An order's longest is free: it may be importing a library."""
        self._elapsed += seconds
        seat, is_building = activity[SEAT], activity[TURN] == 0
        if seat == NONE or not self._trees or self._trees[seat] is None:
            return None
        account = self._trees[seat], is_building
        longest = max(self._longest[account], rested)
        self._seconds[account] += seconds - (longest - self._longest[account])
        self._longest[account] = longest
        spent, count = self._seconds[account], self._counts[account] + self._calls(account, activity)
        if spent <= SPARE_SECONDS + count * self._limit * (DECISIONS_PER_BUILD if is_building else 1):
            return None
        return Slow(seat, is_building, spent / count, self._elapsed / max(1, activity[GAME]))

    def end(self, activity: Sequence[int]) -> None:
        ended = [0 if index == TURN else value for index, value in enumerate(activity)]  # now among the earlier turns
        for tree in self._seats:
            for account in (tree, False), (tree, True):
                self._counts[account] += self._calls(account, ended)

    def _calls(self, account: Account, activity: Sequence[int]) -> int:
        tree, is_building = account
        return self._seats[tree] * (activity[GAME] + 1 if is_building else activity[EARLIER_TURNS] + activity[TURN])


def seconds_queued(pid: int) -> float:
    """How long a process has waited for a core, which is the machine's doing. Only Linux says."""
    with suppress(OSError):
        return int(Path(f"/proc/{pid}/schedstat").read_bytes().split()[1]) / 1e9
    return 0
