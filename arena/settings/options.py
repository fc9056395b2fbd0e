"""The settings that decide how and where a run is played. None of them changes the rows of an entry that behaves."""

import os
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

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
    mean_milliseconds: float = 2
    """For the decisions of an entry in a folder, on average."""


def _path(name: str, value: object) -> Path:
    return Path(value if isinstance(value, os.PathLike) else validate.text(name, value))


def _scheduler(name: str, value: object) -> object:
    if not (isinstance(value, str) and value) and not hasattr(value, "get_executor"):
        raise InputError(f"{name} must be an address such as tcp://host:8786, or a Dask client, not {brief(value)}")
    return value


@dataclass(frozen=True)
class Options:
    workers: Annotated[int, partial(validate.whole, low=1, high=MAX_WORKERS)] = field(default_factory=all_cores)
    engine: Annotated[str, partial(validate.one_of, choices=ENGINES)] = ENGINES[0]
    out: Annotated[Path | None, _path] = None
    report: Annotated[bool, validate.flag] = False
    resume: Annotated[bool, validate.flag] = False
    update: Annotated[bool, validate.flag] = False
    expect: Annotated[tuple[Expectation, ...], lambda _, value: expectations(value)] = ()
    scheduler: Annotated[object, _scheduler] = None
    """A Dask scheduler's address, or a client."""
    python: Annotated[bool, validate.flag] = True
    time_limit: Annotated[float, validate.positive] = Limits().seconds
    memory_limit: Annotated[float, partial(validate.number, low=FEWEST_MEGABYTES)] = Limits().megabytes
    decision_limit: Annotated[float, validate.positive] = Limits().mean_milliseconds

    @property
    def resumes(self) -> bool:
        return self.resume or self.update

    @property
    def limits(self) -> Limits:
        return Limits(self.time_limit, self.memory_limit, self.decision_limit)


CHECKS = validate.checks_of(Options)
