"""A finished run, in the terminal."""

from arena.stats.reports import Reports
from arena.views.terminal import print_table, say


def print_standings(reports: Reports) -> None:
    run, settings = reports.run, reports.run.manifest.settings
    rows = [
        (row.rank, row.wumpus, f"{row.capture_rate:.1%}", f"{row.mean_turns:.2f}")
        for row in reports.leaderboard.itertuples()
    ]
    print_table(("rank", "wumpus", "captured", "mean turns"), rows, numeric=("rank", "captured", "mean turns"))
    say()
    say(f"Turns were kept for the first {settings.recorded_games:,} of each matchup's {run.games_played:,} games.")
    say(f"Reports: {run.path}")
