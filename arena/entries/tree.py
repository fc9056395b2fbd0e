"""A tree's source, which is plain data, and the tree that loading it gives."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from types import ModuleType
from typing import NamedTuple
from uuid import UUID, uuid4

from arena import spellings, validate
from arena.board.eyes import Eyes, read_eyes
from arena.entries.construction import name_arguments
from arena.entries.tree_file import read_tree_file
from arena.entries.tree_spec import TARGET_RULES
from arena.errors import InputError, blame
from arena.files import File, split_suffix
from arena.trees.catalog import Catalog, first_line
from arena.trees.constructors import signature_of
from arena.trees.nodes import DecisionTreeNode
from arena.usercode.modules import run_modules, user_errors
from arena.usercode.neighbours import Neighbours, neighbours_of
from arena.usercode.patches import patches_refused
from arena.usercode.pickling import PickledFunction, pickle_function
from arena.world import Character

Build = Callable[..., DecisionTreeNode]


@dataclass(frozen=True)
class Tree:
    path: str
    description: str
    params: dict[str, object]
    nearest: bool
    """Whether its target is simply the nearest opponent, in line or not."""
    eyes: Eyes | None
    build: Callable[[Character, Character], DecisionTreeNode]
    code: tuple[Build | ModuleType, ...]
    """The users' code that building and playing it may run."""


class Origin(NamedTuple):
    """Where a user's file was found."""

    names: tuple[str, ...] = ()
    """Its usual name, and longer and longer ones."""
    path: str = ""
    """Below the folder, if it was found in one."""
    submitter: str = ""
    in_folder: bool = False


@dataclass(frozen=True)
class TreeSource:
    """A file or a function, with its arguments."""

    name: str
    file: File = field(compare=False)
    arguments: tuple[tuple[str | None, object], ...] = field(default=(), compare=False)
    node_files: tuple[File, ...] = field(default=(), compare=False)
    function: Build | None = field(default=None, compare=False)
    reading: UUID = field(default_factory=uuid4)
    """With the name, what identifies this source in a worker's cache. Reading a file again makes another."""
    neighbours: Neighbours = field(default_factory=dict, compare=False)
    pickled: PickledFunction | None = field(default=None, compare=False)
    origin: Origin = field(default=Origin(), compare=False)
    refusal: tuple[str, int | None] | None = field(default=None, compare=False)
    """Why a folder's file can't be read or may not be run, and at which line. Loading it says so."""
    has_played: bool = field(default=False, compare=False)
    """A stored run has its text, which is therefore not refused for a Java spelling that was once let pass."""

    @property
    def in_folder(self) -> bool:
        return self.origin.in_folder

    @property
    def is_python(self) -> bool:
        return self.function is not None or self.pickled is not None or split_suffix(self.file.path)[1] == ".py"

    @property
    def runs_code(self) -> bool:
        return not self.refusal and (self.is_python or bool(self.node_files or self.neighbours))

    def packed(self) -> "TreeSource":
        """With all that it needs, as plain data: it can be sent or stored, and runs nothing until it is loaded."""
        if self.pickled or self.neighbours or not self.runs_code:
            return self
        if self.function:
            return replace(self, function=None, pickled=pickle_function(self.function, self.name))
        files = (self.file,) if self.is_python else self.node_files
        return replace(self, neighbours=_neighbours(files, self.reading))

    def load(self) -> Tree:
        """Read the tree. This runs users' code if `runs_code`."""
        if self.refusal:
            raise InputError(self.refusal[0], self.file.path, self.refusal[1])
        patches = patches_refused() if self.runs_code else nullcontext()
        with blame(self.file.path), patches, spellings.unchecked() if self.has_played else nullcontext():
            return self._load_python() if self.is_python else self._load_tree_file()

    def _load_tree_file(self) -> Tree:
        file = read_tree_file(self.file)
        modules = run_modules(self.node_files, self.neighbours)
        params = self._params(file.params)
        build = partial(file.build, catalog=Catalog(modules), params=params)
        return Tree(
            file.path, file.description, params, file.target == "nearest", file.eyes_with(params), build, modules
        )

    def _load_python(self) -> Tree:
        with user_errors(self.file.path):
            function = self.pickled.load(self.name) if self.pickled else self.function
            module = run_modules([self.file], self.neighbours)[0] if function is None else None
            if not callable(function := getattr(module, "build", function)):
                raise InputError("it has no function build(me, target) that returns a tree")
            signature = signature_of(function)
            defaults = {p.name: p.default for p in list(signature.parameters.values())[2:] if p.default is not p.empty}
            params = self._params(defaults)
            try:
                signature.bind(None, None, **params)
            except TypeError:
                raise InputError(f"build{signature} must take (me, target), and give any more a default") from None
            rule = validate.one_of("target", getattr(function, "target", TARGET_RULES[0]), TARGET_RULES)
            eyes = read_eyes(getattr(function, "eyes", None), params)
        description = first_line(getattr(function, "func", function).__doc__ or (module.__doc__ if module else None))
        # Defaults are left to the function, so that a mutable one is reset with its other state.
        build = partial(
            _call_build, function, {name: params[name] for name in params if params[name] is not defaults[name]}
        )
        return Tree(self.file.path, description, params, rule == "nearest", eyes, build, (function,))

    def _params(self, defaults: Mapping[str, object]) -> dict[str, object]:
        given = name_arguments(self.name, list(defaults), self.arguments)
        for name, value in given.items():
            if isinstance(defaults[name], bool) and isinstance(value, str):  # any text would play as true
                validate.flag(name, value)
        return {**defaults, **given}


@dataclass(frozen=True, eq=False)
class Entry:
    """One side of a matchup. Its trees are dealt to the side's characters in rotation."""

    name: str
    trees: tuple[TreeSource, ...]

    @classmethod
    def of(cls, trees: Iterable[TreeSource]) -> "Entry":
        team = tuple(trees)
        return cls("+".join(tree.name for tree in team), team)

    @property
    def in_folder(self) -> bool:
        """If such an entry won't load, the others go on without it."""
        return any(tree.in_folder for tree in self.trees)

    @property
    def path(self) -> str:
        return "+".join(dict.fromkeys(tree.origin.path for tree in self.trees if tree.origin.path))

    @property
    def submitter(self) -> str:
        return "+".join(dict.fromkeys(tree.origin.submitter or tree.name.partition("(")[0] for tree in self.trees))


@lru_cache(maxsize=16)
def _neighbours(files: tuple[File, ...], reading: UUID) -> Neighbours:
    """The variants of a sweep share one reading."""
    return neighbours_of(files)


def _call_build(function: Build, arguments: dict[str, object], me: Character, target: Character) -> DecisionTreeNode:
    """Each tree gets its own copy of a list, since a node may change it."""
    return function(me, target, **deepcopy(arguments))
