"""The process that runs users' code. It has no terminal, and its supervisor may end it at any moment."""

import io
import os
import pickle
import signal
import sys
import traceback
from collections import Counter
from collections.abc import Callable, MutableSequence
from functools import cache
from multiprocessing.connection import Connection
from types import FrameType
from typing import Any, NamedTuple, NoReturn

import numpy.random  # noqa: F401  (now, and not in an entry's time)
import psutil

from arena.entries.blueprint import USUAL_BOARD, examine
from arena.entries.tree import TreeSource
from arena.errors import InputError
from arena.files import File
from arena.game.log import LogOption
from arena.game.matchup import NONE, SEAT, Matchup, Results
from arena.game.plain import engine
from arena.trees.nodes import DecisionTreeNode
from arena.usercode.patches import Originals

LONGEST_TRANSCRIPT = 100_000


class RunningMethod(NamedTuple):
    node: str
    path: str
    line: int


class StopReport(NamedTuple):
    """What a worker says when it can't finish an order."""

    method: RunningMethod | None = None
    heaviest: int = NONE
    """The seat whose code took the most memory, if that was measured."""
    cause: str = ""


class Inspector:
    """Stands in for the activity, and so can look for faults after each call of a seat's code. It is slow."""

    def __init__(self, activity: MutableSequence[int], after_call: Callable[[], object]) -> None:
        self._activity, self._after_call = activity, after_call

    def __getitem__(self, index: int) -> int:
        return self._activity[index]

    def __setitem__(self, index: int, value: int) -> None:
        if self._activity[SEAT] != NONE:
            self._after_call()
        self._activity[index] = value


class MemoryMeter:
    """Charges the running seat with what memory has grown by."""

    def __init__(self, activity: MutableSequence[int]) -> None:
        self._activity, self._process = activity, psutil.Process()
        self._used = self._process.memory_info().rss
        self._grown: Counter[int] = Counter()

    def charge(self) -> None:
        before, self._used = self._used, self._process.memory_info().rss
        self._grown[self._activity[SEAT]] += self._used - before

    def heaviest(self) -> int:
        self.charge()
        return self._grown.most_common(1)[0][0]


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


def play(matchup: Matchup, games: range, record: LogOption) -> tuple[Results, str]:
    """With the start of what the entries printed."""
    try:
        return engine.play(matchup, games, record, _activity), _transcript.take()
    except InputError as error:
        raise RuntimeError(f"it loaded once, but not again: {error}") from None


@cache
def warm_up() -> None:
    """Workers that are forked after this need not each read the source of the built-in nodes again."""
    tree = "tree: {if: IsColocated, then: Grab, else: {if: IsVisible, then: MoveToward, else: Search}}"
    examine(TreeSource("tree", File("tree.yaml", tree)), "wumpus", False, USUAL_BOARD)


def serve(supervisor: Connection, supervisors_end: Connection, shared: Any) -> None:
    supervisors_end.close()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    sys.stdout = sys.stderr = io.TextIOWrapper(_transcript, "utf-8", "backslashreplace", write_through=True)
    while True:
        supervisor.send(_answer(supervisor, memoryview(shared).cast("B").cast("q"), *supervisor.recv()))


def _answer(supervisor: Connection, activity: Any, pickled_call: bytes, seat: int, inspect: bool) -> bytes:
    global _activity

    def give_up(cause: str = "", frame: FrameType | None = None) -> NoReturn:
        supervisor.send(StopReport(_running_method(frame), meter.heaviest() if inspect and frame else NONE, cause))
        os._exit(1)

    def look_for_faults() -> None:
        meter.charge()
        if error := originals.restore():
            give_up(error.cause)

    call = pickle.loads(pickled_call)
    _transcript.take()
    _activity = Inspector(activity, look_for_faults) if inspect else activity
    meter, originals = MemoryMeter(activity), Originals()
    signal.signal(signal.SIGTERM, lambda _, frame: give_up(frame=frame))
    activity[SEAT] = seat  # only now, so that starting the process and importing the arena are charged to no entry
    try:
        try:
            answer = call()
        except InputError as error:
            answer = InputError(str(error.cause), error.path, error.line)
        look_for_faults()
        return pickle.dumps(answer, pickle.HIGHEST_PROTOCOL)
    except BaseException as error:
        give_up(f"it raised {traceback.format_exception_only(error)[-1].strip()}")
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _running_method(innermost: FrameType | None) -> RunningMethod | None:
    """The line is the method's first, since the one that a loop has reached differs from run to run."""
    for frame, _ in reversed(list(traceback.walk_stack(innermost))) if innermost else ():
        if isinstance(node := frame.f_locals.get("self"), DecisionTreeNode):
            return RunningMethod(type(node).__name__, frame.f_code.co_filename, frame.f_code.co_firstlineno)
    return None
