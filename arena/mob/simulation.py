"""Playing the scene for a time, and keeping what happened."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa

from arena.entries.resolve import EntrySpec
from arena.errors import InputError
from arena.files import Paths, typed_path
from arena.mob.animation import Animation
from arena.mob.player import Pilot
from arena.mob.recording import SCHEMA, pieces, snapshot
from arena.mob.scene import ENEMIES, SECONDS, Scene, enemy_count, frames_in
from arena.store.atomic import writing
from arena.store.export import write_csv
from arena.store.outputs import output_folder, require_unused

FILES = FRAMES, PAGE = "frames.csv", "mob.html"
MAX_ROWS = 100_000_000


def simulate(
    enemies: int = ENEMIES,
    seconds: float = SECONDS,
    *,
    seed: int = 0,
    player: str | Pilot = "still",
    tree: EntrySpec | None = None,
    nodes: Paths = (),
    out: str | os.PathLike[str] | None = None,
) -> pd.DataFrame:
    """Play the scene, and return a row for each frame and enemy. Files are written only if `out` names a folder."""
    frames = recordable_frames(enemies, seconds)
    scene = Scene(enemies, seed=seed, player=player, tree=tree, nodes=nodes)
    updates = scene.play(frames)
    if out is None:
        tables = list(pieces((snapshot(scene, number) for number in updates), len(scene.enemies)))
    else:
        record(scene, updates, out, tables := [])
    return pa.concat_tables(tables).to_pandas()


def recordable_frames(enemies: int, seconds: float) -> int:
    """The frames in that time, if their table is within the limit."""
    enemies = enemy_count(enemies)
    frames = frames_in(seconds)
    if frames * enemies > MAX_ROWS:
        raise InputError(
            f"{frames:,} frames of {enemies:,} enemies are past the limit of {MAX_ROWS:,} rows; "
            "ask for fewer seconds or enemies"
        )
    return frames


def record(
    scene: Scene, updates: Iterable[int], out: str | os.PathLike[str] | None, keep: list[pa.Table] | None = None
) -> tuple[Animation, Path]:
    """Write both files, in `out` or a new folder, as `updates` plays the scene. The table also goes to `keep`."""
    animation = Animation(len(scene.enemies))

    def tables() -> Iterator[pa.Table]:
        for table in pieces((animation.add(snapshot(scene, number)) for number in updates), len(scene.enemies)):
            if keep is not None:
                keep.append(table)
            yield table

    path = None if out is None else typed_path(out)
    with output_folder(path, FILES) as folder, writing(folder / FRAMES) as unfinished:
        write_csv(unfinished, SCHEMA, tables())
        require_unused(folder, FILES)
        animation.write(folder / PAGE, scene)
    return animation, folder
