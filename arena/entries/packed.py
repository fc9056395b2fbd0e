"""A tree's source with all that it needs, as plain data. It can be sent or stored, and runs nothing until loaded."""

import pickle
import sys
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any

from arena.entries.tree import Tree, TreeSource
from arena.errors import InputError
from arena.files import File
from arena.usercode.modules import user_errors
from arena.usercode.neighbours import Neighbours, importable, neighbours_of, remember_text
from arena.usercode.pickling import PickledFunction, pickle_function


@dataclass(frozen=True)
class PackedSource(TreeSource):
    pickled: PickledFunction | None = field(default=None, compare=False)
    neighbours: Neighbours = field(default_factory=dict, compare=False)

    @property
    def is_python(self) -> bool:
        return self.pickled is not None or super().is_python

    @property
    def runs_code(self) -> bool:
        return bool(self.neighbours) or super().runs_code

    def load(self) -> Tree:
        with importable(self.neighbours):
            return TreeSource(**_plain_fields(self), function=self._function()).load()

    def _function(self) -> Any:
        if self.pickled is None:
            return None
        if self.pickled.python != sys.implementation.cache_tag:
            raise InputError(f"{self.name} was stored by {self.pickled.python}, and no other Python can run it")
        for cell in self.pickled.cells:
            remember_text(cell)
        with user_errors(self.file.path):
            return pickle.loads(self.pickled.pickle)


def pack(source: TreeSource) -> TreeSource:
    """Only a source that runs users' code has anything to pack."""
    if type(source) is not TreeSource or not source.runs_code:
        return source
    if source.function:
        pickled = pickle_function(source.function, source.name)
        return PackedSource(**_plain_fields(source), pickled=pickled)
    files = (source.file,) if source.is_python else source.node_files
    return PackedSource(**_plain_fields(source), neighbours=_neighbours(files, source.reading))


@lru_cache(maxsize=1)
def _neighbours(files: tuple[File, ...], reading: object) -> Neighbours:
    """The variants of a sweep share one reading."""
    return neighbours_of(files)


def _plain_fields(source: TreeSource) -> dict[str, Any]:
    return {each.name: getattr(source, each.name) for each in fields(TreeSource) if each.name != "function"}
