"""Says early what a slow entry will cost. One that was named by itself is waited for, however slow it is."""

import time
from threading import Lock

from arena.game.matchup import Matchup
from arena.progress import Progress
from arena.settings.manifest import Manifest

SECONDS_WATCHED = 2
"""After an entry is found slow, so that a whole game is likely to have been seen."""
UNITS = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}


class SlowEntries:
    def __init__(self, manifest: Manifest, workers: int, progress: Progress) -> None:
        self._manifest, self._workers, self._progress = manifest, workers, progress
        self._due: dict[tuple[str, str], float] = {}
        self._lock = Lock()

    def __call__(self, matchup: Matchup, role: str, seconds_each: float, seconds_per_game: float) -> None:
        name = "+".join(source.name for source, _ in getattr(matchup, f"{role}_trees"))
        with self._lock:
            if time.monotonic() < self._due.setdefault((role, name), time.monotonic() + SECONDS_WATCHED):
                return
            self._due[role, name] = float("inf")
        games = self._manifest.settings.games * sum(getattr(key, role) == name for key in self._manifest.matchups)
        team = matchup.wumpuses if role == "wumpus" else matchup.hunters
        longest_game = max(seconds_per_game, seconds_each * team * matchup.rules.max_turns)
        games_per_worker = games / min(games, self._workers)
        likely, most = _duration(games_per_worker * seconds_per_game), _duration(games_per_worker * longest_game)
        at_worst = f", or {most} if they last to the turn limit" if most != likely else ""
        self._progress.note(
            f"{name} is slow: it takes {seconds_each * 1000:,.1f} ms a decision, so its {games:,} games will take "
            f"about {likely}{at_worst}. Ctrl-C stops the run, and loses no finished result."
        )


def _duration(seconds: float) -> str:
    unit = next((unit for unit, length in UNITS.items() if seconds >= 2 * length), "seconds")
    return f"{seconds / UNITS[unit]:,.0f} {unit}"
