"""Plays one tournament into several folders, and kills each with SIGKILL at a seeded line of the code that stores it.

Each is a fork of this process, which saves starting Python and Numba again.
"""

import json
import os
import random
import signal
import sys

from arena.api.tournament import tournament
from arena.runner.chunk import Chunk, play_chunk
from arena.runner.lineup import Lineup
from arena.sandbox.workers import Workers
from arena.settings.request import make_request

WATCHED = ("runner/tournament.py", "store/atomic.py", "store/block_writer.py", "runner/saving.py", "store/folder.py")


def play_in_a_fork(settings, folder, fatal_line=None):
    """Returns how many watched lines were run, if it lived."""
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status == (0 if fatal_line is None else -signal.SIGKILL)
        return int(os.read(reading, 20) or 0)
    lines = 0

    def trace(frame, event, _):
        nonlocal lines
        lines += event == "line"
        if lines == fatal_line:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace if frame.f_code.co_filename.endswith(WATCHED) else None

    sys.settrace(trace)
    tournament(**settings, out=folder, resume=True)
    os.write(writing, str(lines).encode())
    os._exit(0)


def main():
    settings, groups = json.loads(sys.argv[1])
    lineup = Lineup(make_request(**settings))
    for key in lineup.manifest.matchups:
        play_chunk(Chunk(lineup.matchup(key), range(1), record=False, compiled=True), Workers())
    moments = random.Random(6)
    for spare, *folders in groups:
        share = play_in_a_fork(settings, spare) // len(folders)
        for number, folder in enumerate(folders):
            play_in_a_fork(settings, folder, number * share + moments.randint(1, share))


if __name__ == "__main__":
    main()
