"""What mob.html shows. It keeps fewer frames as a scene grows, so that the page stays small."""

import base64
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.mob import screen
from arena.mob.recording import NO_STATE, SceneFrame
from arena.mob.scene import Scene
from arena.mob.states import FleeState, SeekState, StationaryState
from arena.views.pages.rendering import write_page
from arena.views.terminal.tree import tree_lines

MAX_DRAWN = 2_000
MAX_DOTS = 800_000
MAX_KEPT = 8_000
STEPS_PER_PIXEL = 16
LEGEND = {"stationary": StationaryState.colour, "seek": SeekState.colour, "flee": FleeState.colour, "none": "grey"}


class Animation:
    """Every `stride`th frame and the last, for the first `drawn` enemies; and the states of all, in every frame."""

    def __init__(self, enemies: int) -> None:
        self.drawn = min(enemies, MAX_DRAWN)
        self.stride = 1
        self.kept: list[SceneFrame] = []
        self.counts: list[NDArray[np.intp]] = []
        """How often each state was held, from each kept frame up to the next."""

    def add(self, frame: SceneFrame) -> SceneFrame:
        if len(self.kept) == 2 * (min(MAX_KEPT, MAX_DOTS // self.drawn) // 2) and frame.number % self.stride == 0:
            self._halve()
        counts, drawn = np.bincount(frame.states, minlength=len(LEGEND)), slice(self.drawn)
        self.last = frame._replace(x=frame.x[drawn].copy(), y=frame.y[drawn].copy(), states=frame.states[drawn].copy())
        if frame.number % self.stride == 0:
            self.kept.append(self.last)
            self.counts.append(counts)
        else:
            self.counts[-1] += counts
        return frame

    def _halve(self) -> None:
        self.stride *= 2
        self.kept = self.kept[::2]
        self.counts = [first + second for first, second in zip(self.counts[::2], self.counts[1::2], strict=True)]

    def write(self, path: Path, scene: Scene) -> None:
        frames = [*self.kept, self.last]
        places = np.array([np.vstack([frame.player, np.column_stack([frame.x, frame.y])]) for frame in frames])
        limits = np.iinfo(np.int16)  # only enemies far off the screen are clipped
        steps = np.clip(np.rint(places * STEPS_PER_PIXEL), limits.min, limits.max)
        held = np.sum(self.counts, axis=0)
        write_page(
            path,
            "mob.html",
            title=f"Mob scene: {scene.source.name}",
            scene=scene,
            screen=screen,
            tree=[line.plain for line in tree_lines(scene.outline)],
            states=[
                {"name": name, "shade": screen.SHADES[str(colour)]}
                for number, (name, colour) in enumerate(LEGEND.items())
                if number != NO_STATE or held[NO_STATE]
            ],
            animation={
                "last": self.last.number,
                "stride": self.stride,
                "drawn": self.drawn,
                "stepsPerPixel": STEPS_PER_PIXEL,
                "places": _packed(steps, "<i2"),
                "states": _packed([frame.states for frame in frames], "u1"),
                "counts": np.array(self.counts).tolist(),
            },
        )


def _packed(values: ArrayLike, dtype: str) -> str:
    return base64.b64encode(np.asarray(values).astype(dtype).tobytes()).decode()
