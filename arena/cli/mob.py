from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from arena.cli import _options, say
from arena.progress import Progress
from arena.text import counted

if TYPE_CHECKING:
    from arena.mob.scene import Scene


@click.command()
@click.option("--enemies", type=int, metavar="N", help="[default: 100]")
@click.option("--seconds", type=float, metavar="S", help="[default: 20; with --play, until the window is closed]")
@_options.seed
@click.option("--player", metavar="still|circle|wander", help="How the player moves. [default: still]")
@click.option("--tree", metavar="FILE", help="The enemies' tree: a tree file or a .py entry.")
@_options.nodes
@click.option("--out", metavar="DIR", help="Where the files go. [default: a new folder under results/]")
@click.option("--play", is_flag=True, help="Move the player with the arrow keys, in a window. Records only with --out.")
def command(seconds: float | None, out: str | None, play: bool, **flags: Any) -> None:
    """Play the mob scene, and write frames.csv and the animation mob.html.

    Enemies seek, stand or flee around a player, as their tree decides, at 60 frames a second.
    """
    from arena.mob.scene import ENEMIES, SECONDS, Scene
    from arena.mob.simulation import recordable_frames

    options = _options.given(flags)
    options.setdefault("enemies", ENEMIES)
    if play:
        _play(options, seconds, out)
    else:
        frames = recordable_frames(options["enemies"], SECONDS if seconds is None else seconds)
        scene = Scene(**options)
        _record(scene, scene.play(frames), frames, out)


def _play(options: dict[str, Any], seconds: float | None, out: str | None) -> None:
    if "player" in options:
        raise click.UsageError("--player does not go with --play, in which the arrow keys move the player")

    from arena.mob.scene import MAX_SECONDS, Scene, enemy_count, frames_in
    from arena.mob.simulation import MAX_ROWS, recordable_frames
    from arena.mob.window import Keyboard, shown

    if not out:
        frames = frames_in(MAX_SECONDS if seconds is None else seconds)
    elif seconds is None:
        frames = MAX_ROWS // enemy_count(options["enemies"])
    else:
        frames = recordable_frames(options["enemies"], seconds)
    scene = Scene(player=(keyboard := Keyboard()), **options)
    updates = shown(scene, scene.play(frames), keyboard)
    if out:
        _record(scene, updates, None, out)
    else:
        for _ in updates:
            pass


def _record(scene: "Scene", updates: Iterable[int], frames: int | None, out: str | None) -> None:
    from tqdm import tqdm

    from arena.mob.simulation import FILES, record

    with tqdm(updates, total=frames, unit=" frames", disable=Progress.is_quiet or None, leave=False) as bar:
        animation, folder = record(scene, bar, out or None)
    states = Counter(enemy.state or "no state" for enemy in scene.enemies).most_common()
    click.echo(
        f"{counted(len(scene.enemies), 'enemy', 'enemies')}, {counted(animation.last.number + 1, 'frame')}. "
        f"In the last: {', '.join(f'{count:,} {state}' for state, count in states)}."
    )
    for name in FILES:
        say(folder / name)
