import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.cli import FAILED, complain
from arena.cli._output import OutputFile, write_output
from arena.errors import InputError
from arena.progress import Progress
from arena.text import printable

if TYPE_CHECKING:
    from arena.game.matchup import MatchupKey
    from arena.store.folder import RunFolder


@click.command()
@click.argument("run")
@click.option("--game", type=int, required=True, metavar="G", help="The game's number, counted from 0.")
@click.option(
    "-w", "--wumpus", "wumpuses", multiple=True, metavar="NAME", help="Give two to see both. [default: the first]"
)
@click.option("-H", "--hunter", metavar="NAME", help="[default: the first]")
@click.option("--grid", type=int, metavar="N", help="[default: the first]")
@click.option("--map", metavar="NAME", help="[default: the first]")
@click.option("--teams", metavar="WvH", help="[default: the first]")
@click.option("--from", "first", type=int, metavar="T", help="Begin at this turn; a long game is shown in parts.")
@click.option("--html", type=OutputFile(".html"), metavar="FILE", help="Write a page that plays the game.")
@click.option("-y", "--yes", is_flag=True, help="Run the Python entries stored in the run, without asking.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="As for `arena tournament`.")
@click.option("--memory-limit", type=float, metavar="MB", help="As for `arena tournament`.")
def command(run: str, game: int, first: int | None, html: Path | None, yes: bool, **flags: Any) -> None:
    """Play any game of a run again, from the entries that the run stored.

    The exit status is 1 if the game does not end as it did in the run.
    """
    from arena.explain.episode import MOVES_ON_A_PAGE, Episode
    from arena.explain.replay import needs_trust, replay_game
    from arena.store.folder import RunFolder
    from arena.views.pages.replay import replay_page
    from arena.views.terminal.replay import MOST_MOVES, print_replay

    folder = RunFolder.open(run)
    limits = {name: flags.pop(name) for name in ("time_limit", "memory_limit")}
    keys = _choose(folder, **flags)
    if not yes and (untrusted := [key for key in keys if needs_trust(folder, key, game)]):
        yes = _ask(folder, untrusted)
    replays = [replay_game(folder, key, game, yes, **limits) for key in keys]
    episode = Episode(folder.manifest, replays, first, MOVES_ON_A_PAGE if html else MOST_MOVES)
    if html:
        write_output(html, replay_page(episode))
        for warning in (warning for replay in replays for warning in replay.warnings):
            complain(warning, "warning")
    else:
        print_replay(episode)
    if any(replay.mismatch for replay in replays):
        sys.exit(FAILED)


def _choose(run: "RunFolder", wumpuses: tuple[str, ...], **setting: object) -> list["MatchupKey"]:
    from arena.store.selection import Selection

    if len(wumpuses) > 2:
        raise InputError("give one Wumpus, or two to see them side by side")
    selection = Selection.of(wumpus=wumpuses, **setting).in_full(run.manifest)
    keys = selection.matchups(run.manifest)
    if not keys:
        raise InputError("the run has no matchup, since a whole side failed to load", str(run.path))
    chosen = [keys[0]._replace(wumpus=name) for name in dict.fromkeys(selection.wumpuses)] or keys[:1]
    if len(keys) > len(chosen):
        Progress().note(f"{len(keys):,} matchups fit; -w, -H, --grid, --map and --teams choose another than the first.")
    return chosen


def _ask(run: "RunFolder", keys: list["MatchupKey"]) -> bool:
    """Without a terminal nobody can answer, and the replay is refused."""
    names = dict.fromkeys(tree.name for key in keys for _, tree in run.manifest.trees(key) if tree.runs_code)
    question = f"This runs the Python that the run stored for {', '.join(names)}, with your rights. Go on?"
    return sys.stdin.isatty() and click.confirm(printable(question), abort=True, err=True)
