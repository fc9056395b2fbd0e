"""The last release, unpacked from git, to be timed side by side with this checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.benchmarks.measure import run

COMMIT = "788ca9c"
SERVER = """
import json, os, sys
from functools import cache
from tests.benchmarks import workloads

@cache
def workload(request):
    folder, turns, settings = json.loads(request)
    os.chdir(folder)
    (matchup,) = workloads.matchups(**settings).values()
    return workloads.Workload(matchup, turns, workloads.COMPILED if matchup.is_compiled else workloads.PYTHON)

answers, sys.stdout = sys.stdout, open(os.devnull, "w")
for request in sys.stdin:
    print(workload(request).turns_per_s(), file=answers, flush=True)
"""


class Release:
    def __init__(self, folder):
        archive = subprocess.run(["git", "archive", COMMIT], cwd=Path(__file__).parents[2], capture_output=True)
        if archive.returncode:
            pytest.skip("the release is not in this checkout's history")
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
        for part in "agents", "configs":
            shutil.move(folder / part, folder / "arena")
        self.folder = folder
        self.wumpuses, self.hunters = (
            sorted(path.stem for path in folder.glob(f"arena/agents/{side}/*.yaml")) for side in ("wumpuses", "hunters")
        )
        environment = os.environ | {"PYTHONPATH": str(folder), "ARENA_CACHE_DIR": str(folder / "cache")}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._server = subprocess.Popen([sys.executable, "-P", "-c", SERVER], env=environment, **pipes)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.communicate()

    def turns_per_s(self, turns, **settings):
        """Its engine, on the cores that this process is pinned to."""
        os.sched_setaffinity(self._server.pid, os.sched_getaffinity(0))
        print(json.dumps([str(Path.cwd()), turns, settings]), file=self._server.stdin, flush=True)
        return float(self._server.stdout.readline())

    def run_arena(self, *arguments):
        return run("env", f"PYTHONPATH={self.folder}", sys.executable, "-P", "-m", "arena", *arguments)
