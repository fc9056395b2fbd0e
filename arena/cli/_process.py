"""The command as a process: its streams, and the signals that end it."""

import io
import math
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO, cast

from arena.progress import Unfailing

STOP_SIGNALS = ("SIGTERM", "SIGHUP", "SIGBREAK")
SECONDS_OF_REPEATS = 1
"""`timeout` and a closing terminal each signal twice, and the second must not cut the tidying short."""


def prepare_streams() -> None:
    """What is redirected is UTF-8, as the files are. Standard error may be closed, now or later."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    # Opening it also takes the free descriptor, through which a library's warning could land in one of the run's files.
    sys.stderr = cast(TextIO, Unfailing(sys.stderr or open(os.devnull, "w", encoding="utf-8")))  # noqa: PTH123, SIM115


@contextmanager
def stop_signals_as_ctrl_c() -> Iterator[None]:
    latest = -math.inf

    def interrupt(*_: object) -> None:
        nonlocal latest
        if time.monotonic() > latest + SECONDS_OF_REPEATS:
            latest = time.monotonic()
            raise KeyboardInterrupt

    with ExitStack() as afterwards:
        for name in STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ():
            # One that is ignored, as under nohup, stays so.
            if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:
                afterwards.callback(signal.signal, number, signal.signal(number, interrupt))
        yield
