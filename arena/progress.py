"""Notes and the progress bar. Both go to standard error, which leaves standard output to the results."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from arena.text import printable

SECONDS_BETWEEN_DRAWS_IN_A_LOG = 30


class Progress:
    def __init__(self, show_bar: bool | None = None) -> None:
        """By default the bar is shown on a terminal or in a notebook only."""
        self._is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._show_bar = self._is_watched if show_bar is None else show_bar

    def note(self, message: str) -> None:
        tqdm.write(printable(message), sys.stderr)

    @contextmanager
    def bar(self, total: int, unit: str = "games", done: int = 0) -> Iterator[Callable[[int], object]]:
        with tqdm(
            total=total,
            initial=done,
            unit=f" {unit}",
            unit_scale=True,
            miniters=1,
            mininterval=0.1 if self._is_watched else SECONDS_BETWEEN_DRAWS_IN_A_LOG,
            disable=not self._show_bar,
            file=sys.stderr,
        ) as bar:
            yield bar.update
