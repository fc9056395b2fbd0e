"""The process that runs users' code. It has no terminal, and its supervisor may end it at any moment."""

import io
import os
import pickle
import signal
import sys
import traceback
from collections import Counter
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from types import FrameType
from typing import Any, NamedTuple

import psutil

from arena.errors import InputError
from arena.game.matchup import NONE, SEAT, Matchup, Results
from arena.game.plain import engine
from arena.trees.nodes import DecisionTreeNode

LONGEST_TRANSCRIPT = 100_000


class Spot(NamedTuple):
    """The method of a node that was running."""

    node: str
    path: str
    line: int


class StopReport(NamedTuple):
    spot: Spot | None = None
    heaviest: int = NONE
    """The seat whose code took the most memory, if that was weighed."""
    raised: str = ""


class MemoryMeter:
    """Stands in for the activity, and charges each seat with what memory grew by while its code ran. It is slow."""

    def __init__(self, activity: Any) -> None:
        self._activity, self._process = activity, psutil.Process()
        self._used = self._process.memory_info().rss
        self._grown: Counter[int] = Counter()

    def __setitem__(self, index: int, value: int) -> None:
        if index == SEAT:
            self._charge()
        self._activity[index] = value

    def heaviest(self) -> int:
        self._charge()
        return self._grown.most_common(1)[0][0]

    def _charge(self) -> None:
        before, self._used = self._used, self._process.memory_info().rss
        self._grown[self._activity[SEAT]] += self._used - before


class Transcript(io.BytesIO):
    """Keeps only the start of what is written."""

    def __init__(self) -> None:
        self._kept = bytearray()

    def write(self, data: Any) -> int:
        self._kept += data[: LONGEST_TRANSCRIPT - len(self._kept)]
        return len(data)

    def take(self) -> str:
        kept, self._kept = self._kept, bytearray()
        return kept.decode(errors="replace") + "\n[the rest is not shown]" * (len(kept) == LONGEST_TRANSCRIPT)


_activity: Any = None
_transcript = Transcript()


def play(matchup: Matchup, games: range, record: bool) -> tuple[Results, str]:
    """With the start of what the entries printed."""
    try:
        return engine.play(matchup, games, record, _activity), _transcript.take()
    except InputError as error:
        raise RuntimeError(f"it loaded once, but not again: {error}") from None


def serve(supervisor: Connection, supervisors_end: Connection, shared: Any) -> None:
    global _activity
    supervisors_end.close()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    sys.stdout = sys.stderr = io.TextIOWrapper(_transcript, "utf-8", "backslashreplace", write_through=True)
    activity = memoryview(shared).cast("B").cast("q")
    while True:
        call, weigh = supervisor.recv()
        _transcript.take()
        _activity = MemoryMeter(activity) if weigh else activity
        signal.signal(signal.SIGTERM, partial(_say_last_words, supervisor))
        answer = _answer(pickle.loads(call))
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        supervisor.send(answer)


def _answer(call: Callable[[], object]) -> bytes | StopReport:
    try:
        try:
            return pickle.dumps(call(), pickle.HIGHEST_PROTOCOL)
        except InputError as error:
            return pickle.dumps(InputError(str(error.cause), error.path, error.line))
    except BaseException as error:
        return StopReport(raised=traceback.format_exception_only(error)[-1].strip())


def _say_last_words(supervisor: Connection, _: int, frame: FrameType | None) -> None:
    supervisor.send(StopReport(_spot(frame), _activity.heaviest() if isinstance(_activity, MemoryMeter) else NONE))
    os._exit(1)


def _spot(innermost: FrameType | None) -> Spot | None:
    """The line is the method's first, since the one that a loop has reached differs from run to run."""
    for frame, _ in reversed(list(traceback.walk_stack(innermost))):
        if isinstance(node := frame.f_locals.get("self"), DecisionTreeNode):
            return Spot(type(node).__name__, frame.f_code.co_filename, frame.f_code.co_firstlineno)
    return None
