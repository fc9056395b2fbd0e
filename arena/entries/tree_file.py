"""The tree file format: a document, checked once, from which trees of real nodes are built."""

from __future__ import annotations

import inspect
from collections import abc
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from arena import validate
from arena.entries.calls import Argument, evaluate, split_call
from arena.entries.construction import construct
from arena.entries.document import Item, Mapping, Scalar, Sequence, parse, plain_text, plain_value
from arena.errors import InputError, blame, brief, unknown
from arena.files import File
from arena.limits import MAX_LEVELS, MAX_NODES
from arena.trees.catalog import BUILT_IN, Catalog, NodeClass, usage
from arena.trees.layout import TOO_MANY_LEVELS, TOO_MANY_NODES
from arena.trees.nodes import ActionNode, DecisionNode, DecisionTreeNode, MultiDecision, constructor_of, own_parameters
from arena.trees.states import StateMachine
from arena.world import Character

FILE_KEYS = ("description", "params", "target", "states", "tree")
TARGET_RULES = ("visible", "nearest")
FORMS = {"if": ("then", "else"), "switch": ("cases",), "choose": ("weights",)}
ALL_NODE_KEYS = [key for head, rest in FORMS.items() for key in (head, *rest)]
WRITTEN_AS: dict[type, tuple[str, str]] = {
    DecisionNode: ("a decision", "write `if: {name}` with `then:` and `else:`"),
    MultiDecision: ("a many-way decision", "write `switch: {name}` with `cases: [...]`"),
    ActionNode: ("an action", "it is a leaf, and takes no branches"),
}


@dataclass
class NodeSpec:
    name: str
    arguments: list[Argument]
    family: type
    line: int
    children: list[NodeSpec] = field(default_factory=list)
    weights: Item | None = None


@dataclass
class TreeFile:
    path: str
    description: str
    params: dict[str, Any]
    target: str
    tree: NodeSpec
    states: dict[str, NodeSpec]

    def build(self, me: Character, target: Character, catalog: Catalog, params: dict[str, Any]) -> DecisionTreeNode:
        def grow(spec: NodeSpec) -> DecisionTreeNode:
            children = [grow(child) for child in spec.children]
            with blame(self.path, spec.line):
                return _make_node(spec, catalog[spec.name], me, target, children, params)

        root = grow(self.tree)
        return StateMachine(me, root, {name: grow(spec) for name, spec in self.states.items()}) if self.states else root


@lru_cache(maxsize=256)
def read_tree_file(file: File) -> TreeFile:
    document = parse(file)
    with blame(file.path):
        if not isinstance(document, Mapping) or document.items.keys() & FORMS.keys():
            raise InputError("a tree file needs a `tree:` key, with the tree indented below it", line=document.line)
        document.allow_only(FILE_KEYS)
        items, reader = document.items, _NodeReader()
        if "tree" not in items:
            raise InputError("the file has no `tree:`", line=document.line)
        with blame(file.path, document.key_lines.get("target")):
            target = validate.one_of("target", _text(items, "target") or TARGET_RULES[0], TARGET_RULES)
        return TreeFile(
            path=file.path,
            description=_text(items, "description").strip(),
            params={name: plain_value(name, item) for name, item in _section(items, "params").items()},
            target=target,
            tree=reader.read(items["tree"], 1),
            states={name: reader.read(item, 1) for name, item in _section(items, "states").items()},
        )


def _text(items: dict[str, Item], key: str) -> str:
    return plain_text(key, items[key]) if key in items else ""


def _section(items: dict[str, Item], key: str) -> dict[str, Item]:
    section = items.get(key)
    if isinstance(section, Mapping):
        return section.items
    if section is None or (isinstance(section, Scalar) and section.value is None):
        return {}
    raise InputError(f"{key} must hold `name: value` pairs", line=section.line)


class _NodeReader:
    """Counts nodes as it expands aliases, and stops at the limits."""

    def __init__(self) -> None:
        self.count = 0

    def read(self, item: Item, level: int) -> NodeSpec:
        self.count += 1
        if self.count > MAX_NODES:
            raise InputError(f"{TOO_MANY_NODES}, counting each alias in full", line=item.line)
        if level > MAX_LEVELS:
            raise InputError(TOO_MANY_LEVELS, line=item.line)
        if isinstance(item, Sequence):
            raise InputError("expected one node, not a list; for a random pick, write `choose: [...]`", line=item.line)
        if isinstance(item, Scalar):
            return _call(item, ActionNode)
        spec, branches = _decision(item)
        for branch in branches:
            spec.children.append(self.read(branch, level + 1))
        return spec


def _decision(item: Mapping) -> tuple[NodeSpec, list[Item]]:
    item.allow_only(ALL_NODE_KEYS)
    form = next((key for key in item.items if key in FORMS), None)
    if form is None:
        raise InputError("a decision needs `if:`, `switch:` or `choose:`", line=item.line)
    for key, line in item.key_lines.items():
        if key != form and key not in FORMS[form]:
            raise InputError(f"`{key}:` does not go with `{form}:`", line=line)
    if form == "choose":
        spec = NodeSpec("RandomMultiDecision", [], MultiDecision, item.line, weights=item.items.get("weights"))
        return spec, _listed(item, "choose")
    for key in FORMS[form]:
        if key not in item.items:
            raise InputError(f"this `{form}:` is missing its `{key}:` branch", line=item.key_lines[form])
    if form == "switch":
        return _call(item.items[form], MultiDecision), _listed(item, "cases")
    return _call(item.items[form], DecisionNode), [item.items["then"], item.items["else"]]


def _listed(item: Mapping, key: str) -> list[Item]:
    listed = item.items[key]
    if not isinstance(listed, Sequence) or not listed.items:
        raise InputError(f"`{key}:` needs a list of at least one node", line=listed.line)
    return listed.items


def _call(item: Item, family: type) -> NodeSpec:
    if not isinstance(item, Scalar) or not item.text.strip():
        raise InputError("a node's name is missing here", line=item.line)
    with blame(None, item.line):
        name, arguments = split_call(item.text)
    return NodeSpec(name, arguments, family, item.line)


def _make_node(
    spec: NodeSpec,
    kind: NodeClass,
    me: Character,
    target: Character,
    children: list[DecisionTreeNode],
    params: dict[str, Any],
) -> DecisionTreeNode:
    if not issubclass(kind, spec.family):
        what, advice = next(words for family, words in WRITTEN_AS.items() if issubclass(kind, family))
        raise InputError(f"{kind.__name__} is {what}: {advice.format(name=kind.__name__)}")
    arguments = _bind(spec, kind, params)
    branches: dict[str, Any] = {"children": children}
    if spec.family is not MultiDecision:
        branches = dict(zip(("if_true", "if_false"), children, strict=False))
    try:
        node = construct(kind, me, target, arguments, branches)
    except InputError as error:
        raise InputError(f"{kind.__name__}: {error.cause}") from None
    except Exception as error:
        given = ", ".join(f"{name}={brief(value)}" for name, value in arguments.items())
        raise InputError(f"{kind.__name__}({given}) raised {type(error).__name__}: {error}") from None
    vars(node)["_line_in_file"] = spec.line
    return node


def _bind(spec: NodeSpec, kind: NodeClass, params: dict[str, Any]) -> dict[str, Any]:
    def parameter(word: str) -> Any:
        if word not in params and word in ("me", "target"):
            raise InputError(f"leave out `{word}`: a tree file gives only a node's own arguments, as in {usage(kind)}")
        if word not in params:
            raise InputError(f'{unknown("parameter", word, params)} (for the text itself, write "{word}")')
        return copy(params[word])  # a node may change a list

    own = own_parameters(kind)
    given = [(argument.keyword, evaluate(argument.syntax, parameter)) for argument in spec.arguments]
    if spec.weights is not None:
        weights = plain_value("weights", spec.weights)
        if isinstance(weights, list):
            weights = [parameter(weight) if isinstance(weight, str) else weight for weight in weights]
        given.append(("weights", parameter(weights) if isinstance(weights, str) else weights))
    arguments = name_arguments(usage(kind), [each.name for each in own], given)
    for each in own:
        if each.name not in arguments and each.default is inspect.Parameter.empty:
            may_be_target = kind not in BUILT_IN.values() and not constructor_of(kind).target and each is own[0]
            hint = "; if that is the opponent, name the parameter `target`" if may_be_target else ""
            raise InputError(f"{usage(kind)} is missing its argument {each.name!r}{hint}")
    return arguments


def name_arguments(callee: str, names: list[str], given: abc.Sequence[tuple[str | None, Any]]) -> dict[str, Any]:
    """Match arguments, given by position or keyword, with the parameters' names."""
    arguments: dict[str, Any] = {}
    for position, (keyword, value) in enumerate(given):
        if keyword is None and position >= len(names):
            raise InputError(f"{callee} takes {len(names) or 'no'} argument(s), so {brief(value)} is one too many")
        name = keyword or names[position]
        if name not in names:
            raise InputError(f"{callee}: {unknown('parameter', name, names)}")
        if name in arguments:
            raise InputError(f"{callee} is given {name} twice")
        arguments[name] = value
    return arguments
