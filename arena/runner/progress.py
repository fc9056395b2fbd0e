"""Notes and the progress bar. Both go to standard error, which leaves standard output to the results."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from arena.text import printable


class Progress:
    def __init__(self, show_bar: bool | None = None) -> None:
        """By default the bar is shown on a terminal only."""
        self._disable = None if show_bar is None else not show_bar

    def note(self, message: str) -> None:
        tqdm.write(printable(message), sys.stderr)

    @contextmanager
    def bar(self, total: int, unit: str = "games") -> Iterator[Callable[[int], object]]:
        with tqdm(total=total, unit=f" {unit}", unit_scale=True, disable=self._disable, file=sys.stderr) as bar:
            yield bar.update
