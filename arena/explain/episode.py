"""One game as it is shown: for one Wumpus, or for two side by side, over a span of turns that a reader can take in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from arena import validate
from arena.errors import InputError
from arena.explain.drawing import path_to
from arena.explain.replay import Replay
from arena.game.matchup import NONE, ROLES
from arena.settings.values import Cell, team_sizes
from arena.stats.failures import entries
from arena.store.manifest import Manifest, StoredTree
from arena.trees.outline import Outline
from arena.views.wording import setting_name

TURNS_BEFORE_A_DIFFERENCE = 3
DECISION = ["turn", "is_hunter", "agent", "action", "to_x", "to_y", "caught"]


class Moment(NamedTuple):
    turn: int
    piece: int
    """The character's place in the order of play, which has the Wumpuses first."""


class Side:
    """One Wumpus entry's play of the game."""

    def __init__(self, manifest: Manifest, replay: Replay) -> None:
        self.replay, self.name = replay, replay.key.wumpus
        self._manifest, self._wumpuses = manifest, team_sizes(replay.key.teams)[0]
        self.moves: pd.DataFrame = replay.moves.drop_columns("game").to_pandas()
        hunter = self.moves["is_hunter"].to_numpy()
        self.moves["piece"] = self.moves["agent"] + hunter * np.int16(self._wumpuses)
        self.moves["opponent"] = self.moves["target"] + ~hunter * np.int16(self._wumpuses)
        if "entered" not in self.moves:
            self.moves["entered"] = np.int16(NONE)

    def tree_of(self, piece: int) -> StoredTree:
        role, agent = (ROLES[0], piece) if piece < self._wumpuses else (ROLES[1], piece - self._wumpuses)
        trees = entries(self._manifest, role)[getattr(self.replay.key, role)].trees
        return trees[agent % len(trees)]

    def during(self, turns: range) -> pd.DataFrame:
        first, last = self.moves["turn"].searchsorted([turns.start, turns.stop])
        return self.moves.iloc[first:last]

    def cells_before(self, turn: int) -> list[Cell | None]:
        """None for a hunter that has been caught."""
        cells: list[Cell | None] = list(self.replay.start)
        earlier = self.during(range(turn))
        for move in earlier.drop_duplicates("piece", keep="last").itertuples():
            cells[move.piece] = move.to_x, move.to_y
        for hunter in earlier["opponent"][earlier["caught"]]:
            cells[hunter] = None
        return cells

    @property
    def provenance(self) -> str:
        if self.replay.was_read:
            return "Read from the run's recorded turns."
        if self.replay.stored is None:
            return "The run stopped before this game, so there is no stored result to check."
        return "Played again." if self.replay.mismatch else "Played again; it ends as the run stored it."


@dataclass
class Episode:
    manifest: Manifest
    replays: Sequence[Replay]

    @cached_property
    def sides(self) -> list[Side]:
        return [Side(self.manifest, replay) for replay in self.replays]

    @property
    def title(self) -> str:
        return f"Game {self.replays[0].game}: {' and '.join(side.name for side in self.sides)}"

    @property
    def setting(self) -> str:
        settings = self.manifest.settings
        rules = [f"fog {settings.fog}"] * (settings.fog is not None) + ["no hold"] * (not settings.hold)
        return ", ".join([f"against {setting_name(*self.replays[0].key[1:])}", *rules, f"seed {settings.seed}"])

    @cached_property
    def pieces(self) -> list[str]:
        sizes = team_sizes(self.replays[0].key.teams)
        return [
            f"{noun} {agent}" if size > 1 else noun
            for noun, size in zip(("Wumpus", "Hunter"), sizes, strict=True)
            for agent in range(size)
        ]

    @property
    def last_turn(self) -> int:
        return max(1, *(replay.ending.turns for replay in self.replays))

    @cached_property
    def difference(self) -> Moment | None:
        """The first decision at which two sides take another action or step, or at which only one goes on."""
        if len(self.sides) < 2:
            return None
        shorter, longer = sorted((side.moves for side in self.sides), key=len)
        differs = np.zeros(len(shorter) + 1, bool)
        differs[-1] = len(longer) > len(shorter)
        for column in DECISION:
            ours, theirs = shorter[column], longer[column][: len(shorter)]
            if column == "action":
                ours = ours.cat.set_categories(theirs.cat.categories)
            differs[:-1] |= (ours != theirs).to_numpy()
        if not differs.any():
            return None
        move = longer.iloc[differs.argmax()]
        return Moment(int(move["turn"]), int(move["piece"]))

    @property
    def contrast(self) -> str | None:
        if len(self.sides) < 2:
            return None
        if self.difference is None:
            return "The two make the same decisions throughout."
        return f"They first differ on turn {self.difference.turn:,}."

    def span(self, first: int | None, most_moves: int) -> range:
        """From the turn `first`; by default from the start, unless the first difference would be out of reach."""
        length = max(2, most_moves // len(self.pieces))
        if first is None:
            wanted = self.difference.turn if self.difference else 1
            first = 1 if wanted <= length * 0.9 else max(1, wanted - min(TURNS_BEFORE_A_DIFFERENCE, length - 1))
        elif validate.whole("--from", first, 1) > self.last_turn:
            raise InputError(f"--from {first} is past the game's end, on turn {self.last_turn:,}")
        return range(first, min(first + length, self.last_turn + 1))

    def omission(self, span: range) -> str | None:
        if len(span) == self.last_turn:
            return None
        shown = f"Turns {span[0]:,} to {span[-1]:,}" if len(span) > 1 else f"Turn {span[0]:,}"
        return f"{shown} of {self.last_turn:,}; --from T shows others."


def lit_path(outline: Outline, node: int, entered: int) -> list[int]:
    """The nodes that a move's decision passed, as far as they are known."""
    return [step for leaf in (entered, node) if 0 <= leaf < len(outline) for step in path_to(outline, leaf)]
