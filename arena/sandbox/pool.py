"""The command's end of the supervisors: starts them as they are needed, gives them orders, and ends them."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

from arena import zips
from arena.sandbox.pace import Slow
from arena.sandbox.supervisor import Heartbeat, Order, Stopped, kill_with_descendants

Halt = NDArray[np.bool_]
"""One flag, which another thread sets to end some games early. Their results are then of no use."""

# Not multiprocessing, which would run the user's script again in each process.
COMMAND = (sys.executable, "-P", "-c", "from arena.sandbox.supervisor import main; main()")
SECONDS_TO_LEAVE = 1
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # a set of strings has the same order in every worker
    "OPENBLAS_NUM_THREADS": "1",
}


class Supervisor:
    def __init__(self) -> None:
        paths = os.pathsep.join(str(Path(path).absolute()) for path in sys.path)
        self._process: Any = subprocess.Popen(
            COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if sys.__stderr__ else subprocess.DEVNULL,  # left closed, its number would go to a pipe
            env=os.environ | ENVIRONMENT | {"PYTHONPATH": paths, zips.SHARED_AS: str(zips.unzip_folder())},
            start_new_session=True,  # away from the terminal, and from its Ctrl-C
        )
        self._family = psutil.Process(self._process.pid)

    def carry_out(self, order: Order, halt: Halt | None, on_slow: Callable[[Slow], object]) -> bytes | Stopped:
        try:
            pickle.dump(order, self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()
            while isinstance(answer := pickle.load(self._process.stdout), Heartbeat):
                if answer.slow:
                    on_slow(answer.slow)
                if halt is not None and halt[0]:
                    raise CancelledError
        except (EOFError, OSError, pickle.UnpicklingError):
            raise ChildProcessError("a worker process was ended from outside") from None
        return answer  # type: ignore[no-any-return]

    def dismiss(self) -> None:
        """An idle supervisor ends its worker and waits for it, which leaves no zombie and counts its CPU time."""
        self._process.stdin.close()

    def kill(self) -> None:
        kill_with_descendants(self._family)
        self._process.wait()

    def end(self) -> None:
        if self._process.stdin.closed:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(SECONDS_TO_LEAVE)
        self.kill()
        for stream in self._process.stdin, self._process.stdout:
            with suppress(OSError):
                stream.close()


class Pool:
    """There are as many as there have been threads giving orders at once."""

    def __init__(self) -> None:
        self._idle: list[Supervisor] = []
        self._busy: set[Supervisor] = set()
        self._lock, self._closed = threading.Lock(), False

    def carry_out(self, order: Order, halt: Halt | None, on_slow: Callable[[Slow], object]) -> bytes | Stopped:
        with self._lock:
            if self._closed:
                raise CancelledError
            supervisor = self._idle.pop() if self._idle else Supervisor()
            self._busy.add(supervisor)
        try:
            answer = supervisor.carry_out(order, halt, on_slow)
        except BaseException:
            supervisor.end()
            with self._lock:
                self._busy.remove(supervisor)
            raise
        with self._lock:
            self._busy.remove(supervisor)
            self._idle.append(supervisor)
        return answer

    def end_idle(self) -> None:
        with self._lock:
            for supervisor in self._idle:
                supervisor.dismiss()
            while self._idle:
                self._idle.pop().end()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for supervisor in self._busy:
                supervisor.kill()
        self.end_idle()
