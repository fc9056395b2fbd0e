"""Clocks, cores and child processes, for the benchmarks."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

KNOWN_MEANS = {4: 5.539184, 8: 18.729921, 16: 71.137126}
"""The exact mean turns of the standard tree against the random hunter, by grid."""


@contextmanager
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def cpu_seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: float
    notes: str


def run(*command):
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("usage.py"), *map(str, command)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return Usage(*map(float, done.stdout.split()), done.stderr)


def run_arena(*arguments):
    """The installed command, as a user types it."""
    return run(Path(sys.executable).with_name("arena"), *arguments)


def require_known_mean(turns, games):
    """A game's length has a standard deviation of about its mean, so this allows four standard errors."""
    assert turns / games == pytest.approx(KNOWN_MEANS[16], rel=4 / games**0.5)


def run_peer(command, known_mean):
    """A peer prints its turns per CPU-second and its mean turns, which shows that it plays the same game."""
    output = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout
    turns_per_s, mean = map(float, output.split())
    if known_mean is not None:
        assert mean == pytest.approx(known_mean, rel=0.01)
    return turns_per_s
