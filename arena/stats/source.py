"""What statistics need to know of a run, wherever it is kept."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from arena.game.matchup import MatchupKey, Results
from arena.settings.values import Settings
from arena.trees.outline import Outline

OK, UNFINISHED = "ok", "unfinished"
"""An entry's status, unless that is the reason why it could not be loaded."""


class Tree(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def params(self) -> Mapping[str, object]: ...
    @property
    def outline(self) -> Outline: ...


class Entry(Protocol):
    @property
    def trees(self) -> Sequence[Tree]: ...
    @property
    def status(self) -> str: ...
    @property
    def path(self) -> str: ...
    @property
    def submitter(self) -> str: ...
    @property
    def in_folder(self) -> bool: ...


class Manifest(Protocol):
    def side(self, role: str) -> Mapping[str, Entry]: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def matchups(self) -> Sequence[MatchupKey]: ...
    @property
    def rules_version(self) -> int: ...
    @property
    def unfinished(self) -> Sequence[str]: ...


class Block(Protocol):
    """One range of games, in every matchup."""

    @property
    def games(self) -> range: ...
    def read(self, keys: Sequence[MatchupKey], captures: bool) -> Sequence[Results]: ...


class Run(Protocol):
    @property
    def manifest(self) -> Manifest: ...
    def blocks(self) -> Iterable[Block]: ...
