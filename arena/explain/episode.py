"""One game as it is shown: for one Wumpus, or for two side by side, over a span of turns that a reader can take in."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from arena import validate
from arena.errors import InputError
from arena.explain.drawing import path_to
from arena.explain.replay import Replay
from arena.explain.tracks import Tracks
from arena.game.matchup import NONE, ROLES, Outcome
from arena.game.rules import sees
from arena.settings.manifest import Manifest, StoredTree
from arena.settings.values import Cell, team_sizes
from arena.stats.wording import setting_name
from arena.trees.outline import Outline

MOVES_ON_A_PAGE = 50_000
TURNS_BEFORE_A_DIFFERENCE = 3
DECISION = ["turn", "piece", "action", "to_x", "to_y", "caught"]


class Moment(NamedTuple):
    turn: int
    piece: int
    """The character's place in the order of play, which has the Wumpuses first."""


class Side:
    """One Wumpus entry's play of the game. Only the moves of the span are held."""

    def __init__(self, manifest: Manifest, replay: Replay, span: range) -> None:
        self.replay, self.name = replay, replay.key.wumpus
        self._board, self._fog = manifest.settings.board(replay.key), manifest.settings.fog
        self.trees: list[StoredTree] = []
        """One for each character."""
        for role, size in zip(ROLES, team_sizes(replay.key.teams), strict=True):
            trees = manifest.side(role)[getattr(replay.key, role)].trees
            self.trees += (trees[agent % len(trees)] for agent in range(size))
        self.opening = self._tracks_before(span.start)
        self.moves: pd.DataFrame = pd.concat(_batches(replay, span), ignore_index=True)
        is_last = self.moves.index == len(self.moves) - 1
        self.moves["left"] = is_last & (replay.ending.outcome is Outcome.EXITED and replay.ending.turns in span)

    @cached_property
    def closing(self) -> Tracks:
        return self._tracks_before(self.replay.ending.turns + 1)

    def sees(self, tracks: Tracks, piece: int, cell: Cell) -> bool:
        board, here, eyes = self._board, tracks.cells[piece], self.trees[piece].eyes
        return bool(
            here and board.is_floor(*cell) and sees(board, self._fog, eyes, tracks.headings[piece], *here, *cell)
        )

    def _tracks_before(self, turn: int) -> Tracks:
        tracks = Tracks(self.replay.start, self.replay.key.grid)
        if turn > 1:  # even a table of no moves takes pandas milliseconds
            for moves in _batches(self.replay, range(turn)):
                tracks.add(moves)
        return tracks

    @property
    def provenance(self) -> str:
        if self.replay.was_read:
            return "Read from the run's recorded turns."
        if self.replay.stored is None:
            return "The run stopped before this game, so there is no stored result to check."
        return "Played again." if self.replay.mismatch else "Played again; it ends as the run stored it."


class Episode:
    def __init__(
        self, manifest: Manifest, replays: Sequence[Replay], first: int | None = None, most_moves: int = MOVES_ON_A_PAGE
    ) -> None:
        """The span begins on the turn `first`: by default at the start, unless the first difference is out of reach."""
        self.manifest, self.replays, self.first = manifest, replays, first
        self.board = manifest.settings.board(replays[0].key)
        self.wumpuses, hunters = team_sizes(replays[0].key.teams)
        self.pieces = [
            f"{noun} {agent}" if size > 1 else noun
            for noun, size in (("Wumpus", self.wumpuses), ("Hunter", hunters))
            for agent in range(size)
        ]
        self.last_turn = max(1, *(replay.ending.turns for replay in replays))
        self.difference = _first_difference(*replays) if len(replays) > 1 else None
        length = max(2, most_moves // len(self.pieces))
        if first is None:
            wanted = self.difference.turn if self.difference and self.last_turn > length else 1
            first = 1 if wanted <= length / 2 else max(1, wanted - min(TURNS_BEFORE_A_DIFFERENCE, length - 1))
        elif validate.whole("--from", first, 1) > self.last_turn:
            raise InputError(f"--from {first} is past the game's end, on turn {self.last_turn:,}")
        self.span = range(first, min(first + length, self.last_turn + 1))
        self.sides = [Side(manifest, replay, self.span) for replay in replays]

    @property
    def title(self) -> str:
        return f"Game {self.replays[0].game}: {' and '.join(side.name for side in self.sides)}"

    @property
    def setting(self) -> str:
        settings = self.manifest.settings
        rules = [f"fog {settings.fog}"] * (settings.fog is not None) + ["no hold"] * (not settings.hold)
        return ", ".join([f"against {setting_name(*self.replays[0].key[1:])}", *rules, f"seed {settings.seed}"])

    @property
    def contrast(self) -> str | None:
        if len(self.sides) < 2:
            return None
        if self.difference is None:
            return "The two make the same decisions throughout."
        return f"They first differ on turn {self.difference.turn:,}."

    def omission(self, shown: range) -> str | None:
        if len(shown) == self.last_turn:
            return None
        turns = f"Turns {shown[0]:,} to {shown[-1]:,}" if len(shown) > 1 else f"Turn {shown[0]:,}"
        return f"{turns} of {self.last_turn:,}; --from T shows others."


def lit_path(outline: Outline, node: int, entered: int) -> list[int]:
    """The nodes that a move's decision passed, as far as they are known."""
    return [step for leaf in (entered, node) if 0 <= leaf < len(outline) for step in path_to(outline, leaf)]


def _batches(replay: Replay, turns: range) -> Iterator[pd.DataFrame]:
    """The moves of these turns, a bounded number at a time. There is at least one batch, which may be empty."""
    wumpuses = np.int16(team_sizes(replay.key.teams)[0])
    for number, table in enumerate(replay.moves()):
        first, stop = np.searchsorted(table["turn"], [turns.start, turns.stop])
        if first < stop or not number:
            moves = table[first:stop].to_pandas()
            hunter = moves["is_hunter"].to_numpy()
            moves["piece"], moves["opponent"] = moves["agent"] + hunter * wumpuses, moves["target"] + ~hunter * wumpuses
            if "entered" not in moves:  # format 1 did not store it
                moves["entered"] = np.int16(NONE)
            yield moves
        if stop < len(table):
            return


def _first_difference(*replays: Replay) -> Moment | None:
    """The first decision at which two sides take another action or step, or at which only one goes on."""
    streams = [filter(len, _batches(replay, range(replay.ending.turns + 1))) for replay in replays]
    pending = [pd.DataFrame(), pd.DataFrame()]
    while True:
        pending = [moves if len(moves) else next(stream, moves) for moves, stream in zip(pending, streams, strict=True)]
        shorter, longer = sorted(pending, key=len)
        if longer.empty:
            return None
        differs = [True] if shorter.empty else _differ(shorter, longer[: len(shorter)])
        if np.any(differs):
            rows = (moves.iloc[np.argmax(differs)] for moves in pending if len(moves))
            return min(Moment(int(row["turn"]), int(row["piece"])) for row in rows)
        pending = [moves[len(shorter) :] for moves in pending]


def _differ(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.Series:
    ours = ours.assign(action=ours["action"].cat.set_categories(theirs["action"].cat.categories))
    return (ours[DECISION].set_axis(theirs.index) != theirs[DECISION]).any(axis="columns")
