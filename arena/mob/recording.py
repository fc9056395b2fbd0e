"""A scene's frames as a table, a piece at a time, so that a long scene takes no more memory than a short one."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.mob.scene import Scene
from arena.trees.mob import SCENE_STATES

ROWS_PER_PIECE = 1 << 16
NO_STATE = len(SCENE_STATES)
STATE_NUMBERS = {name: number for number, name in enumerate((*SCENE_STATES, None))}
SCHEMA = pa.schema(
    {
        "frame": pa.int32(),
        "enemy": pa.int32(),
        "x": pa.float64(),
        "y": pa.float64(),
        "state": pa.dictionary(pa.int8(), pa.string()),
        "player_x": pa.float64(),
        "player_y": pa.float64(),
    }
)


class SceneFrame(NamedTuple):
    """The scene after one update."""

    number: int
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    states: NDArray[np.int8]
    player: tuple[float, float]


def snapshot(scene: Scene, number: int) -> SceneFrame:
    enemies = scene.enemies
    return SceneFrame(
        number,
        np.array([enemy.x for enemy in enemies], np.float64),
        np.array([enemy.y for enemy in enemies], np.float64),
        np.frombuffer(bytes([STATE_NUMBERS.get(enemy.state, NO_STATE) for enemy in enemies]), np.int8),
        scene.player.position,
    )


def pieces(frames: Iterable[SceneFrame], enemies: int) -> Iterator[pa.Table]:
    remaining = iter(frames)
    while some := list(itertools.islice(remaining, 1 + ROWS_PER_PIECE // max(enemies, 16))):
        yield _table(some, enemies)


def _table(frames: list[SceneFrame], enemies: int) -> pa.Table:
    numbers, xs, ys, states, players = zip(*frames, strict=True)
    state, player = np.concatenate(states), np.repeat(players, enemies, axis=0)
    columns: list[Any] = [
        np.repeat(numbers, enemies),
        np.tile(np.arange(enemies), len(frames)),
        np.concatenate(xs),
        np.concatenate(ys),
        pa.DictionaryArray.from_arrays(pa.array(state, mask=state == NO_STATE), SCENE_STATES),
        player[:, 0],
        player[:, 1],
    ]
    return pa.table(columns, schema=SCHEMA)
