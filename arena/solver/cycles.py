"""Noticing that an array has come back to what it was some turns ago, so that whole cycles can be passed over."""

from collections.abc import Callable, Iterable

from arena.solver.phases import Phases
from arena.solver.positions import Floats

LEAST_GAP = 8
PROBE_STRIDE = 101


class CycleDetector:
    """Brent's method: each turn is compared with one snapshot, which is renewed at ever longer gaps."""

    def __init__(self, phases: Iterable[Phases], horizon: int) -> None:
        self._phases = tuple(phases)
        for each in self._phases:
            each.cover(horizon)
        self.lag = 0
        """The turns since the snapshot."""
        self._turns = 0
        self._snapshot: Floats | None = None

    def turns_to_skip(self, now: Floats, ahead: range, is_same: Callable[[Floats, Floats], bool]) -> int:
        """How many of the turns ahead would only repeat the last `lag`: a whole number of cycles, or none.

        A skip must save as many turns as were worked, or short ones would keep a longer cycle from being found.
        """
        if self._snapshot is None or len(ahead) < self._turns:
            return 0
        then = self._snapshot
        if not (is_same(now[..., ::PROBE_STRIDE], then[..., ::PROBE_STRIDE]) and is_same(now, then)):
            return 0
        turns = min(each.repeating(ahead, self.lag) for each in self._phases) // self.lag * self.lag
        return turns if turns >= self._turns else 0

    def end_turn(self, now: Floats) -> None:
        """Call it after each turn. The next turn is then `lag` turns from the snapshot."""
        self._turns += 1
        if self.lag >= LEAST_GAP + self._turns // 4:
            self._snapshot, self.lag = now.copy(), 0
        self.lag += 1

    def forget(self) -> None:
        self._snapshot, self.lag = None, 0
