"""The settings that decide how and where a run is played. None of them changes the rows of an entry that behaves."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from arena import validate
from arena.errors import InputError, brief
from arena.settings.expectations import Expectation, expectations

MAX_WORKERS = 1024
FEWEST_MEGABYTES = 128
ENGINES = ("auto", "python")


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Limits(NamedTuple):
    """What users' code may take."""

    seconds: float = 10
    """To load, to build a tree, or to make one decision."""
    megabytes: float = 1024


@dataclass(frozen=True)
class Options:
    workers: int = field(default_factory=all_cores)
    engine: str = ENGINES[0]
    out: Path | None = None
    report: bool = False
    resume: bool = False
    update: bool = False
    expect: tuple[Expectation, ...] = ()
    scheduler: Any = None
    """A Dask scheduler's address, or a client."""
    python: bool = True
    time_limit: float = Limits().seconds
    memory_limit: float = Limits().megabytes

    @property
    def resumes(self) -> bool:
        return self.resume or self.update

    @property
    def limits(self) -> Limits:
        return Limits(self.time_limit, self.memory_limit)


def _time_limit(value: Any) -> float:
    if not (seconds := validate.number("time_limit", value, 0)):
        raise InputError("time_limit must be more than 0 seconds")
    return seconds


def _scheduler(value: Any) -> Any:
    if not (isinstance(value, str) and value) and not hasattr(value, "get_executor"):
        raise InputError(f"scheduler must be an address such as tcp://host:8786, or a Dask client, not {brief(value)}")
    return value


CHECKS: dict[str, Callable[[Any], Any]] = {
    "workers": partial(validate.whole, "workers", low=1, high=MAX_WORKERS),
    "engine": partial(validate.one_of, "engine", choices=ENGINES),
    "out": lambda value: Path(value if isinstance(value, os.PathLike) else validate.text("out", value)),
    "report": partial(validate.flag, "report"),
    "resume": partial(validate.flag, "resume"),
    "expect": expectations,
    "update": partial(validate.flag, "update"),
    "scheduler": _scheduler,
    "python": partial(validate.flag, "python"),
    "time_limit": _time_limit,
    "memory_limit": partial(validate.number, "memory_limit", low=FEWEST_MEGABYTES),
}
