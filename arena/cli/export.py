from pathlib import Path
from typing import Any

import click

from arena.cli import _options, say
from arena.errors import InputError
from arena.progress import Progress
from arena.text import counted


@click.command()
@click.argument("run")
@click.argument("table", type=click.Choice(["games", "captures", "turns"]))
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@_options.matchups
@click.option("--game", "games", multiple=True, type=int, metavar="G", help="A game's number. Can be repeated.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def command(run: str, table: str, file: Path, force: bool, **filters: Any) -> None:
    """Write a table of a run as FILE.csv or FILE.parquet. The options select rows."""
    from arena.store.export import export
    from arena.store.folder import RunFolder
    from arena.store.selection import Selection

    folder = RunFolder.open(run)
    if file.exists() and not force:
        raise InputError("the file exists; choose another name, or replace it with --force", str(file))
    if not file.parent.is_dir():
        raise InputError("no such folder", str(file.parent))
    rows = export(folder, table, file, Selection(**filters))
    say(f"Wrote {counted(rows, 'row')} to {file}")
    settings, played = folder.manifest.settings, folder.games_played
    if played < settings.games:
        Progress().note(f"The run is partial, at {played:,} of {counted(settings.games, 'game')}.")
    for late in folder.manifest.unfinished:
        Progress().note(f"{late} is unfinished, so it has no rows yet.")
    if table == "turns" and min(folder.recorded_games(folder.manifest.matchups)) < played:
        Progress().note(folder.what_was_recorded())
