"""The settings that decide how and where a run is played. None of them changes a row."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from arena import validate

MAX_WORKERS = 1024
ENGINES = ("auto", "python")


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Options:
    workers: int = field(default_factory=all_cores)
    engine: str = ENGINES[0]
    out: Path | None = None
    report: bool = False


CHECKS: dict[str, Callable[[Any], Any]] = {
    "workers": partial(validate.whole, "workers", low=1, high=MAX_WORKERS),
    "engine": partial(validate.one_of, "engine", choices=ENGINES),
    "out": lambda value: Path(value if isinstance(value, os.PathLike) else validate.text("out", value)).expanduser(),
    "report": partial(validate.flag, "report"),
}
