"""The reports of a run that is in a folder, and their CSV files."""

from concurrent.futures import ThreadPoolExecutor

from arena.stats.reports import Reports
from arena.stats.tally import Tally
from arena.stats.totals import Totals
from arena.store.export import export, write_frame
from arena.store.folder import REPORTS, RunFolder

MAX_CSV_GAMES = 1_000_000


class StoredReports(Reports):
    def __init__(self, run: RunFolder, totals: Totals | None = None) -> None:
        """`totals`, if they were kept while the run was played, save reading its games."""
        super().__init__(Tally(run.manifest, totals, run.blocks) if totals else Tally.read(run))
        self.run = run

    def write(self) -> None:
        with ThreadPoolExecutor(1) as beside:  # Arrow formats the games without the GIL
            games = beside.submit(self._write_games)
            for name in REPORTS:
                write_frame(getattr(self, name), self.run.path / f"{name}.csv")
            games.result()

    def _write_games(self) -> None:
        path = self.run.path / "games.csv"
        if self.tally.games * len(self.tally.keys) <= MAX_CSV_GAMES:
            export(self.run, "games", path)
        else:
            path.unlink(missing_ok=True)  # one from before the run was resumed would be out of date
