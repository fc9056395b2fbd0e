"""A tree as immutable data, which can be edited, played, and written back as a tidy file."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

from arena.board.eyes import Eyes, read_eyes
from arena.entries.construction import make_node, name_arguments
from arena.entries.document import Scalar
from arena.errors import InputError, blame
from arena.trees.catalog import Catalog
from arena.trees.nodes import DecisionTreeNode
from arena.trees.states import StateMachine
from arena.world import Character

TARGET_RULES = ("visible", "nearest")
CHOOSE = "RandomMultiDecision"


@dataclass(frozen=True, init=False)
class NodeSpec:
    """A node as a tree file calls it, with those below it: `NodeSpec("IsWithin(3)", "MoveToward", "Search")`."""

    call: str
    children: tuple[NodeSpec, ...]
    form: str
    """`action`, `if`, `switch` or `choose`. Unless it is given, two children make an `if` and more a `switch`."""
    weights: tuple[float | str, ...] | str | None
    """Those of a `choose`. Text names a parameter."""
    line: int | None = field(compare=False)
    size: int = field(compare=False, repr=False)

    def __init__(
        self,
        call: str,
        *children: NodeSpec | str,
        form: str | None = None,
        weights: Sequence[float | str] | str | None = None,
        line: int | None = None,
    ) -> None:
        usual = "choose" if call == CHOOSE else {0: "action", 2: "if"}.get(len(children), "switch")
        below = tuple(map(_as_node, children))
        vars(self).update(
            call=call.strip(),
            children=below,
            size=1 + sum(child.size for child in below),
            form=form or usual,
            weights=tuple(weights) if isinstance(weights, list) else weights,
            line=line,
        )

    def walk(self) -> Iterator[NodeSpec]:
        """This node and all below it, in preorder."""
        yield self
        for child in self.children:
            yield from child.walk()

    def with_children(self, *children: NodeSpec | str) -> NodeSpec:
        return NodeSpec(self.call, *children, form=self.form, weights=self.weights, line=self.line)

    def replace(self, number: int, node: NodeSpec | str) -> NodeSpec:
        """With `node` in place of the subtree that `walk` gives at `number`."""
        return self.with_children(*_replaced(self.children, number - 1, node)) if number else _as_node(node)

    def lines(self, key: str) -> list[str]:
        """As YAML, after `key`: a name and a colon, or a list's dash."""
        if not self.children:
            return [f"{key} {_scalar(self.call)}"]
        if self.form == "if":
            branches = zip(("then:", "else:"), self.children, strict=True)
            body = [f"if: {_scalar(self.call)}", *(line for word, child in branches for line in child.lines(word))]
        else:
            body = ["choose:"] if self.form == "choose" else [f"switch: {_scalar(self.call)}", "cases:"]
            body += [f"  {line}" for child in self.children for line in child.lines("-")]
            body += [] if self.weights is None else [f"weights: {_flow(self.weights)}"]
        head = f"- {body.pop(0)}" if key == "-" else key
        return [head, *(f"  {line}" for line in body)]


@dataclass(frozen=True, eq=False)
class TreeSpec:
    """What a tree file holds. Each edit returns another, and any of them can be given as an entry."""

    tree: NodeSpec
    states: Mapping[str, NodeSpec] = field(default_factory=dict)
    params: Mapping[str, Any] = field(default_factory=dict)
    target: str = TARGET_RULES[0]
    eyes: Mapping[str, object] | None = None
    description: str = ""
    name: str = "tree"
    """Its name as an entry."""
    path: str = "<tree>"
    """Where mistakes in it are said to be."""
    eyes_line: int | None = None

    def __post_init__(self) -> None:
        states = MappingProxyType({name: _as_node(root) for name, root in self.states.items()})
        vars(self).update(tree=_as_node(self.tree), states=states, params=MappingProxyType(dict(self.params)))

    @property
    def roots(self) -> tuple[NodeSpec, ...]:
        return self.tree, *self.states.values()

    @cached_property
    def nodes(self) -> tuple[NodeSpec, ...]:
        """In the order of their numbers in a run's tables."""
        return tuple(node for root in self.roots for node in root.walk())

    @property
    def size(self) -> int:
        return sum(root.size for root in self.roots)

    def edit(self, **changes: Any) -> TreeSpec:
        """With other values for these fields, such as `name` or `target`."""
        return replace(self, **changes)

    def replace(self, number: int, node: NodeSpec | str) -> TreeSpec:
        """With `node` in place of the subtree at `nodes[number]`."""
        tree, *states = _replaced(self.roots, number, node)
        return self.edit(tree=tree, states=dict(zip(self.states, states, strict=True)))

    def with_params(self, **values: Any) -> TreeSpec:
        return self.edit(params={**self.params, **name_arguments(self.name, list(self.params), list(values.items()))})

    @cached_property
    def text(self) -> str:
        """The tree file."""
        lines = [f"description: {_scalar(self.description)}"] if self.description else []
        lines += [f"params: {_flow(self.params)}"] if self.params else []
        lines += [f"target: {self.target}"] if self.target != TARGET_RULES[0] else []
        lines += [] if self.eyes is None else [f"eyes: {_flow(self.eyes)}"]
        lines += ["states:"] if self.states else []
        lines += [f"  {line}" for name, root in self.states.items() for line in root.lines(f"{_scalar(name)}:")]
        return "\n".join([*lines, *self.tree.lines("tree:"), ""])

    def eyes_with(self, params: Mapping[str, object]) -> Eyes | None:
        with blame(self.path, self.eyes_line):
            return read_eyes(self.eyes, params)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.text, encoding="utf-8")

    def build(self, me: Character, target: Character, catalog: Catalog, params: Mapping[str, Any]) -> DecisionTreeNode:
        def grow(spec: NodeSpec) -> DecisionTreeNode:
            children = [grow(child) for child in spec.children]
            with blame(self.path, spec.line):
                return make_node(spec, catalog, me, target, children, params)

        root = grow(self.tree)
        return StateMachine(me, root, {name: grow(spec) for name, spec in self.states.items()}) if self.states else root

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TreeSpec) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        values = (getattr(self, each.name) for each in fields(self))
        return TreeSpec, tuple(dict(value) if isinstance(value, Mapping) else value for value in values)


def _as_node(node: NodeSpec | str) -> NodeSpec:
    return node if isinstance(node, NodeSpec) else NodeSpec(node)


def _replaced(roots: tuple[NodeSpec, ...], number: int, node: NodeSpec | str) -> tuple[NodeSpec, ...]:
    for index, root in enumerate(roots):
        if 0 <= number < root.size:
            return *roots[:index], root.replace(number, node), *roots[index + 1 :]
        number -= root.size
    raise InputError("the tree has no node of that number")


def _scalar(text: str) -> str:
    """Quoted only if YAML would take it for something else."""
    is_plain = re.fullmatch(r"\w.*(?<![: ])", text) and text.isprintable() and not re.search(r": | #", text)
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def _flow(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, str) and value.isidentifier() and Scalar(0, value, quoted=False).value == value:
        return value
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool | None) else str(value)
