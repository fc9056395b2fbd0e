import subprocess
import sys
from pathlib import Path

import psutil

from tests.runner.helpers import is_gone, wait_until

ENDLESS = """
    import time
    from pathlib import Path

    def work(jobs):
        for _ in jobs:
            Path("begun").touch()
            time.sleep(0.01)
"""
PARENT = """
import time, endless
from arena.helpers import helped
with helped(endless.work, range(10**6), helpers=1):
    time.sleep(600)
"""


def test_a_helper_stops_when_its_parent_is_killed(write, monkeypatch):
    write("endless.py", ENDLESS)
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    with subprocess.Popen([sys.executable, "-c", PARENT]) as parent:
        try:
            wait_until(Path("begun").exists)
            (helper,) = psutil.Process(parent.pid).children()
        finally:
            parent.kill()
    try:
        wait_until(lambda: is_gone(helper), patience=10)
    finally:
        if not is_gone(helper):
            helper.kill()
