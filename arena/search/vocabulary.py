"""The nodes that a search may use, and the arguments that it may give them."""

import inspect
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from arena.entries.calls import evaluate, split_call
from arena.entries.construction import FAMILIES, name_arguments
from arena.entries.tree import TreeSource
from arena.entries.tree_spec import CHOOSE, NodeSpec
from arena.search.values import Values
from arena.trees.catalog import BUILT_IN, Catalog, NodeClass
from arena.trees.constructors import own_parameters
from arena.trees.ranges import Between, Named, Range
from arena.usercode.modules import run_modules

KEEP, CHANGE, IS_STATE = "KeepState", "ChangeState", "IsState"
LEAF = NodeSpec("Wait")
USUAL = range(1, 9)
Arguments = dict[str, object]


class Kind(NamedTuple):
    """A node class, as plain data."""

    name: str
    form: str
    cases: int | None
    """How many children it takes, if that is fixed."""
    parameters: tuple[str, ...]
    defaults: Arguments
    ranges: dict[str, Range]
    needs_states: bool
    is_users: bool

    def call(self, arguments: Arguments) -> str:
        """As a tree file writes it. Defaults are left out."""
        given = {name: value for name, value in arguments.items() if self.defaults.get(name, ...) != value}
        shown: list[str] = []
        for position, name in enumerate(self.parameters):
            if name in given:
                shown.append(literal(given[name]) if position == len(shown) else f"{name}={literal(given[name])}")
        return f"{self.name}({', '.join(shown)})" if shown else self.name

    def arguments(self, call: str, params: Mapping[str, object]) -> Arguments:
        given = [(keyword, evaluate(syntax, params.__getitem__)) for keyword, syntax in split_call(call)[1]]
        return name_arguments(self.name, list(self.parameters), given)


def kinds_of(source: TreeSource) -> list[Kind]:
    """All the nodes that this tree file could name. It runs the source's node files."""
    classes = Catalog(run_modules(source.node_files, source.neighbours)).classes
    return [_kind(name, kind) for name, kind in classes.items()]


def _kind(name: str, kind: NodeClass) -> Kind:
    form = "choose" if name == CHOOSE else next(form for form, base in FAMILIES.items() if issubclass(kind, base))
    cases = {"action": 0, "if": 2}.get(form, len(getattr(kind, "case_names", ())) or None)
    own, declared = own_parameters(kind), getattr(kind, "ranges", None)
    ranges = {each.name: _guessed(each) for each in own} | (declared if isinstance(declared, dict) else {})
    defaults: Arguments = {
        each.name: each.default for each in own if isinstance(each.default, int | float | str | None)
    }
    names = tuple(each.name for each in own)
    ranges = {name: ranges[name] for name in names if ranges[name]}
    needs_states = name == KEEP or Named.STATE in ranges.values()
    return Kind(name, form, cases, names, defaults, ranges, needs_states, BUILT_IN.get(name) is not kind)


def _guessed(parameter: inspect.Parameter) -> Range:
    """For a parameter that its class says nothing of: up to twice its default, or a small whole number."""
    match parameter.default:
        case bool():
            return [False, True]
        case int(default):
            return range(min(2 * default, 1), max(2 * default + 1, USUAL.stop))
        case float(default):
            return Between(min(2 * default, 0), 1 if 0 <= default <= 1 else max(2 * default, 1))
    return USUAL if parameter.default is parameter.empty else ()


def literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


class Vocabulary:
    def __init__(self, kinds: Iterable[Kind], values: Values, has_choice_of_target: bool) -> None:
        self.values, self.has_choice_of_target = values, has_choice_of_target
        self.kinds = {kind.name: kind for kind in kinds}
        self.has_states = {KEEP, CHANGE} <= self.kinds.keys()
        if not self.has_states:
            self.kinds = {name: kind for name, kind in self.kinds.items() if not kind.needs_states}
        self.actions = [kind for kind in self.kinds.values() if kind.form == "action"]
        self.decisions = [kind for kind in self.kinds.values() if kind.form != "action"]

    def kind(self, call: str) -> Kind:
        return self.kinds[name_of(call)]

    def draw(self, kind: Kind, states: Sequence[str], rng: Random) -> NodeSpec:
        """A node with random arguments. Its children are to be replaced."""
        drawn = [name for name in kind.ranges if name not in kind.defaults or rng.random() < 0.9]
        call = kind.call({name: self.values.near(None, kind.ranges[name], states, rng) for name in drawn})
        return NodeSpec(call, *[LEAF] * (rng.randint(2, 3) if kind.cases is None else kind.cases), form=kind.form)

    def nudge(self, call: str, states: Sequence[str], rng: Random) -> str:
        """The call with one argument changed, most likely by a little."""
        kind = self.kind(call)
        arguments, name = kind.defaults | kind.arguments(call, {}), rng.choice(list(kind.ranges))
        return kind.call(arguments | {name: self.values.near(arguments.get(name), kind.ranges[name], states, rng)})


def name_of(call: str) -> str:
    return call.partition("(")[0]


@lru_cache(maxsize=1024)
def state_of(call: str) -> str | None:
    """The state that a `ChangeState` or an `IsState` names."""
    return next((str(evaluate(syntax, str)) for _, syntax in split_call(call)[1]), None)
