"""Notes and the progress bar. Both go to standard error, which leaves standard output to the results."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

from arena.text import printable

SECONDS_BETWEEN_DRAWS_IN_A_LOG = 30


class Unfailing:
    """A stream whose being closed or full stops nothing."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._try("write", text)
        return len(text)

    def flush(self) -> None:
        self._try("flush")

    def isatty(self) -> bool:
        return bool(self._try("isatty"))

    def _try(self, method: str, *arguments: str) -> object:
        with suppress(OSError, ValueError):
            return self._stream and getattr(self._stream, method)(*arguments)
        return None


class Progress:
    is_quiet = False
    """Set by --quiet, for the whole command."""

    def __init__(self, show_bar: bool | None = None) -> None:
        """By default the bar is shown on a terminal or in a notebook only."""
        self._stream: Any = sys.stderr if isinstance(sys.stderr, Unfailing) else Unfailing(sys.stderr)
        self._is_watched = self._stream.isatty() or "ipykernel" in sys.modules
        self._show_bar = self._is_watched if show_bar is None else show_bar

    def note(self, message: str) -> None:
        from tqdm import tqdm

        if not self.is_quiet:
            tqdm.write(printable(message), self._stream)

    @contextmanager
    def bar(self, total: int, unit: str = "games", done: int = 0) -> Iterator[Callable[[int], object]]:
        from tqdm import tqdm

        with tqdm(
            total=total,
            initial=done,
            unit=f" {unit}",
            unit_scale=True,
            miniters=1,
            mininterval=0.1 if self._is_watched else SECONDS_BETWEEN_DRAWS_IN_A_LOG,
            disable=self.is_quiet or not self._show_bar,
            file=self._stream,
            dynamic_ncols=self._stream.isatty(),
        ) as bar:
            yield bar.update
