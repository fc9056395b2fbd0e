"""Any game of a run: played again from what `run.json` holds, or read if that would run untrusted code."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from arena.entries.blueprint import examine
from arena.errors import InputError, located
from arena.game.dealing import deal
from arena.game.log import LogOption, Spool
from arena.game.matchup import ERRORS, NONE, ROLES, Contender, Fault, MatchupKey, Outcome, Results
from arena.game.plain import engine
from arena.game.rules import RULES_VERSION
from arena.runner.chunk import Chunk, Played, play_chunk
from arena.runner.lineup import make_matchup
from arena.sandbox.workers import Workers
from arena.settings.options import CHECKS, Options
from arena.settings.values import Cell, team_sizes
from arena.store.blocks import Block
from arena.store.folder import RunFolder
from arena.store.moves import MOVES_SCHEMA
from arena.store.selection import require_game
from arena.text import counted

MOST_MOVES_IN_PYTHON = 200_000
"""A longer game repays the compiled engine's start, and its moves are kept on disk."""
HOW_TO_TRUST = "give --yes (from Python, trust=True)"


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    turns: int
    captures: tuple[tuple[int, int], ...]
    """For each hunter, its captor and the turn."""
    fault: Fault | None
    """A run stores only the first faults, so this may be None for a stored error."""

    @classmethod
    def of(cls, results: Results, offset: int, game: int) -> "Ending":
        captures = zip(*(column[offset].tolist() for column in results.captures()), strict=True)
        fault = next((fault for fault in results.faults if fault.game == game), None)
        return cls(Outcome(results.outcomes[offset]), int(results.turns[offset]), tuple(captures), fault)

    @property
    def is_error(self) -> bool:
        return self.outcome in ERRORS

    def in_words(self, key: MatchupKey) -> str:
        """Who did what, and when."""
        hunters, when = len(self.captures), f" on turn {self.turns:,}" * bool(self.turns)
        if self.outcome is Outcome.WUMPUS_ERROR:
            return f"{key.wumpus} failed{when}"
        if self.outcome is Outcome.HUNTER_ERROR:
            return f"the hunter's tree, {key.hunter}, failed against {key.wumpus}{when}"
        if self.outcome is Outcome.CAPTURED:
            return f"{key.wumpus} caught {f'the last of {hunters:,} hunters' if hunters > 1 else 'the hunter'}{when}"
        if self.outcome is Outcome.EXITED:
            return f"{'a' if hunters > 1 else 'the'} hunter got away from {key.wumpus} by an exit{when}"
        free = sum(captor == NONE for captor, _ in self.captures)
        who = f"{free:,} of {hunters:,} hunters" if hunters > 1 else "the hunter"
        return f"{who} escaped from {key.wumpus} after {counted(self.turns, 'turn')}"


@dataclass(frozen=True)
class Replay:
    key: MatchupKey
    game: int
    start: list[Cell]
    """Wumpuses first."""
    moves: Callable[[], Iterable[pa.Table]]
    """Reads them as they are stored, in one or more parts."""
    ending: Ending
    stored: Ending | None
    """None for a game that a partial run never reached."""
    was_read: bool

    @property
    def result(self) -> str:
        return self.ending.in_words(self.key)

    @property
    def mismatch(self) -> str | None:
        if self.stored is None or replace(self.stored, fault=None) == replace(self.ending, fault=None):
            return None
        then = self.stored.in_words(self.key)
        now = "other captures" if self.result == then else self.result
        may_be_forfeit = self.stored.is_error and self.stored.turns == 1 and not self.stored.fault
        hint = " An entry that is stopped forfeits its later games unplayed." if may_be_forfeit else ""
        if self.stored.fault and not self.ending.fault:  # as when it was stopped for its average pace
            hint = f" In the run, {self.stored.fault.message}."
        return f"This replay differs from the game that the run stored (then: {then}; now: {now}).{hint}"

    @property
    def warnings(self) -> list[str]:
        found = [self.mismatch] if self.mismatch else []
        if fault := self.ending.fault:
            who = f"{fault.tree} failed in {fault.node}" if fault.node else f"{fault.tree} failed"
            found.append(f"{who}: {located(fault.message, fault.path, fault.line)}")
        elif self.ending.is_error:
            found.append(f"The run did not store this game's error. To play it again and see, {HOW_TO_TRUST}.")
        return found


def runs_code(run: RunFolder, key: MatchupKey) -> bool:
    """Whether playing this matchup would run Python that was stored with the run."""
    return any(tree.runs_code for _, tree in run.manifest.trees(key))


def games_at_hand(run: RunFolder, key: MatchupKey) -> range:
    """The games that were played and can be replayed without running stored Python."""
    return range(run.recorded_games([key])[0] if _obstacle(run, key, 0, trust=False) else run.games_played)


def needs_trust(run: RunFolder, key: MatchupKey, game: int) -> bool:
    require_game(run.manifest, game)
    return runs_code(run, key) and game >= run.recorded_games([key])[0]


def replay_game(run: RunFolder, key: MatchupKey, game: int, trust: bool = False, **limits: float | None) -> Replay:
    """Stored Python is run only with `trust`, in a worker, within a tournament's `time_limit` and `memory_limit`."""
    options = Options(**{name: CHECKS[name](value) for name, value in limits.items() if value is not None})
    require_game(run.manifest, game)
    block = _block_of(run, game)
    stored = Ending.of(block.read([key])[0], game - block.games.start, game) if block else None
    cells = deal(make_matchup((), (), key, run.manifest.settings), range(game, game + 1))
    start = list(zip(cells.xs[:, 0].tolist(), cells.ys[:, 0].tolist(), strict=True))
    obstacle = _obstacle(run, key, game, trust)
    if obstacle is None:
        turns = stored.turns if stored else run.manifest.settings.max_turns
        with Workers(options.limits) as workers:
            results, moves = _play(run, key, game, turns * sum(team_sizes(key.teams)), workers)
        return Replay(key, game, start, moves, Ending.of(results, 0, game), stored, was_read=False)
    if block and stored and game < run.recorded_games([key])[0]:
        return Replay(key, game, start, partial(_read, block, key, game), stored, stored, was_read=True)
    raise InputError(obstacle)


def _read(recording: Block, key: MatchupKey, game: int) -> Iterator[pa.Table]:
    yield MOVES_SCHEMA.empty_table()
    for _, moves in recording.read_turns([key]):
        yield moves.filter(pc.equal(moves["game"], game))


def _obstacle(run: RunFolder, key: MatchupKey, game: int, trust: bool) -> str | None:
    """Why the game can't be played again."""
    if (version := run.manifest.rules_version) != RULES_VERSION:
        return (
            f"game {game} was not recorded; the run has rules version {version}, and this release plays {RULES_VERSION}"
        )
    if runs_code(run, key) and not trust:
        return (
            f"game {game} was not recorded, and playing it would run Python that is stored in the run, with your "
            f"rights; if you trust it, {HOW_TO_TRUST}"
        )
    return None


def _block_of(run: RunFolder, game: int) -> Block | None:
    return next((block for block in run.blocks() if game in block.games), None)


def _play(
    run: RunFolder, key: MatchupKey, game: int, expected_moves: int, workers: Workers
) -> tuple[Results, Callable[[], Iterator[pa.Table]]]:
    settings = run.manifest.settings
    sides: dict[str, tuple[Contender, ...]] = dict.fromkeys(ROLES, ())
    for role, tree in run.manifest.trees(key):
        sides[role] += (
            Contender(tree, workers.call(examine, tree, role, settings.fog is not None, settings.board(key))),
        )
    matchup, games = make_matchup(sides["wumpus"], sides["hunter"], key, settings), range(game, game + 1)
    is_long = expected_moves > MOST_MOVES_IN_PYTHON
    record = Spool() if is_long else True
    if is_long or runs_code(run, key):
        played = play_chunk(Chunk(matchup, games, record, compiled=is_long and matchup.is_compiled), workers)
    else:
        played = Played(engine.play(matchup, games, record))
    return played.results, partial(_recorded, played, record)


def _recorded(played: Played, _spool: LogOption) -> Iterator[pa.Table]:
    """Holding the spool keeps its file."""
    yield MOVES_SCHEMA.empty_table()
    yield from played.moves()
