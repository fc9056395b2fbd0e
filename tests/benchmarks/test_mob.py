import subprocess
import sys
import time
from itertools import count

SECONDS = 10


def test_2000_enemies_run_in_real_time(side_by_side, record):
    folders = map(str, count())

    def seconds_taken():
        command = [sys.executable, "-m", "arena", "mob", "--enemies", "2000", "--seconds", str(SECONDS)]
        began = time.perf_counter()
        output = subprocess.check_output([*command, "--out", next(folders)], text=True)
        assert output.startswith("2,000 enemies, 600 frames.")
        return time.perf_counter() - began

    ratio = side_by_side(lambda: SECONDS, seconds_taken, rounds=2)
    record("arena mob, 2,000 enemies", ratio, at_least=1, of="real time", note="with start-up and both files")
