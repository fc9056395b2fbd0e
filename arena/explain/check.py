"""`arena check`: what can be said of an entry from its text, and from a few games."""

from __future__ import annotations

import operator
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property
from itertools import cycle, product
from typing import TYPE_CHECKING

from arena.board.board import Board
from arena.entries.blueprint import OPPONENT
from arena.entries.lint import Review, review
from arena.entries.tree import Entry, TreeSource
from arena.errors import InputError, located
from arena.settings.request import Request
from arena.settings.values import team_sizes
from arena.text import counted, percent

if TYPE_CHECKING:
    from arena.game.matchup import Matchup, Results
    from arena.sandbox.workers import Workers

SPARRING = {"wumpuses": ("standard", "chaser"), "hunters": ("random", "coward")}
"""The opponents, unless a config has its own hunters."""
GAMES, MOST_TURNS, SECONDS = 12, 10_000, 2
SHORT_GAMES = (10, 100)
"""Games of these lengths come first, so that a slow entry uses up its seconds before a long one begins."""
FOGGED_OFTEN = 0.05


class RaisedError(InputError):
    """An entry raised an exception in a game, which harms no process."""


class Checker(ExitStack):
    """The request has the rules and the opponents."""

    def __init__(self, request: Request) -> None:
        super().__init__()
        self._request, self._settings = request, request.settings
        self._opponents: dict[tuple[TreeSource, str, Board], Review] = {}

    def check(self, source: TreeSource, role: str) -> list[str]:
        """What to tell its author, with the verdict last. An entry that fails raises `InputError`."""
        reviews = {board: self._review(source, role, board) for board in self._settings.boards}
        first = next(iter(reviews.values()))
        warnings = list(dict.fromkeys(warning for each in reviews.values() for warning in each.warnings))
        notes, engine = [], "for the mob scene"
        if not first.is_for_the_scene:
            notes = [hindrance.reason for each in reviews.values() for hindrance in each.blueprint.hindrances]
            engine = "plays in the Python engine" if notes else "compiled"
            # Built-in nodes never raise, so without fog their games would only make the check slow to start.
            if source.runs_code or self._settings.fog is not None:
                notes += self._try_out(source, role, reviews)
        verdict = counted(len(warnings), "warning") if warnings else "ok"
        return [
            *(f"warning: {warning}" for warning in warnings),
            *(f"note: {note}" for note in dict.fromkeys(notes)),
            f"{source.name}: {verdict} ({counted(len(first.blueprint.outline), 'node')}, {engine})",
        ]

    def screened(self, entries: Iterable[Entry], role: str) -> tuple[Entry, ...]:
        """For play outside a worker. A folder's Python that hangs or crashes in one is refused."""

        def screen(source: TreeSource) -> TreeSource:
            try:
                with suppress(RaisedError):
                    if source.in_folder and source.runs_code:
                        self.check(source, role)
            except InputError as error:
                is_own = error.path == source.file.path
                return replace(source, refusal=(error.cause, error.line) if is_own else (str(error), None))
            return source

        return tuple(Entry.of(map(screen, entry.trees)) for entry in entries)

    @cached_property
    def _workers(self) -> Workers:
        from arena.sandbox.workers import Workers

        return self.enter_context(Workers(self._request.options.limits, quiet=True))

    def _review(self, source: TreeSource, role: str, board: Board) -> Review:
        call = self._workers.call if source.runs_code else operator.call
        return call(review, source, role, self._settings.fog is not None, board)

    def _try_out(self, source: TreeSource, role: str, reviews: dict[Board, Review]) -> Iterator[str]:
        import numpy as np

        from arena.game.matchup import Stop

        outline = next(iter(reviews.values())).blueprint.outline
        own = slice(len(outline)) if role == "wumpus" else slice(-len(outline), None)
        (visits, fogged), began = np.zeros((2, len(outline)), int), time.monotonic()
        for game, (opponent, matchup) in enumerate(self._trials(source, role, reviews)):
            results = self._play(matchup, game)
            for fault in results.faults:
                if fault.role == role:
                    # The message of a stop ends with what a tournament does about it.
                    message = fault.message.rpartition("; ")[0] if isinstance(fault, Stop) else fault.message
                    cause = f"{fault.node}: {message}" if fault.node else message
                    when = f"on turn {fault.turn:,} of a game against {opponent}"
                    kind = InputError if isinstance(fault, Stop) else RaisedError
                    raise kind(f"{cause} ({when})", fault.path, fault.line)
            visits += results.visits[own]
            fogged += 0 if results.fogged is None else results.fogged[own]
            if (seconds := time.monotonic() - began) > SECONDS:
                yield f"{source.name} was tried in only {counted(game + 1, 'game')}, which took over {SECONDS} s"
                pace, limit = 1000 * seconds / max(visits[0], 1), self._request.options.decision_limit
                if pace > limit and source.is_python:
                    yield f"that is {pace:,.1f} ms a decision; in a folder, a tournament stops one over {limit:g} ms"
                break
        parents = {node.parent for node in outline}
        for number, node in enumerate(outline):
            if number not in parents and fogged[number] > FOGGED_OFTEN * visits[number]:
                share = percent(fogged[number] / visits[number])
                note = f"{node.label} stood still on {share} of its moves, as fog hid its target; ask IsKnown first"
                yield located(note, source.file.path, node.line)

    def _trials(self, source: TreeSource, role: str, reviews: dict[Board, Review]) -> list[tuple[str, Matchup]]:
        """One matchup for each game, with the opponent's name."""
        from arena.game.matchup import Contender, Matchup

        settings, other, matchups = self._settings, OPPONENT[role], []
        opponents = self._request.hunters if role == "wumpus" else self._request.wumpuses
        for opponent, board, teams in product(opponents[:GAMES], settings.boards, settings.teams):
            for key in {(tree, other, board) for tree in opponent.trees} - self._opponents.keys():
                self._opponents[key] = self._review(*key)
            sides = {
                role: (Contender(source, reviews[board].blueprint),),
                other: tuple(Contender(tree, self._opponents[tree, other, board].blueprint) for tree in opponent.trees),
            }
            matchup = Matchup(
                sides["wumpus"], sides["hunter"], board, *team_sizes(teams), settings.seed, settings.rules
            )
            matchups.append((opponent.name, matchup))
        lengths = *SHORT_GAMES, *[MOST_TURNS] * max(GAMES, len(matchups))
        return [
            (name, replace(matchup, rules=replace(settings.rules, max_turns=min(turns, settings.max_turns))))
            for (name, matchup), turns in zip(cycle(matchups), lengths, strict=False)
        ]

    def _play(self, matchup: Matchup, game: int) -> Results:
        from arena.game.plain.engine import play

        is_contained = any(contender.source.runs_code for contender in matchup.contenders)
        return (self._workers.play if is_contained else play)(matchup, range(game, game + 1))
