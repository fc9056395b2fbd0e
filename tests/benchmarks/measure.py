"""Clocks, cores and child processes, for the benchmarks."""

import os
import subprocess
import time
from contextlib import contextmanager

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


def run_peer(command, known_mean):
    """A peer prints its turns per CPU-second and its mean turns, which shows that it plays the same game."""
    output = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout
    turns_per_s, mean = map(float, output.split())
    if known_mean is not None:
        assert mean == pytest.approx(known_mean, rel=0.01)
    return turns_per_s
