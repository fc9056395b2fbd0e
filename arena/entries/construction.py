"""Making a node for a tree file, however its class's constructor is written."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from copy import copy
from inspect import BoundArguments, Parameter
from typing import TYPE_CHECKING

from arena.entries.calls import SWITCHES, evaluate, split_call
from arena.entries.document import NO_NOT
from arena.errors import InputError, brief, unknown
from arena.trees.catalog import BUILT_IN, Catalog, NodeClass, family_of, usage
from arena.trees.constructors import constructor_of, own_parameters
from arena.trees.layout import overrides
from arena.trees.nodes import DecisionNode, DecisionTreeNode, MultiDecision
from arena.world import Character

if TYPE_CHECKING:
    from arena.entries.tree_spec import NodeSpec

SETTERS = {"if_true": "set_true", "if_false": "set_false"}
FAMILIES = {"if": DecisionNode, "switch": MultiDecision, "choose": MultiDecision, "action": DecisionTreeNode}
WRITTEN_AS: dict[type, tuple[str, str]] = {
    DecisionNode: ("a decision", "write `if: {name}` with `then:` and `else:`"),
    MultiDecision: ("a many-way decision", "write `switch: {name}` with `cases: [...]`"),
    DecisionTreeNode: ("an action", "it is a leaf, and takes no branches"),
}


def make_node(
    spec: NodeSpec,
    catalog: Catalog,
    me: Character,
    target: Character,
    children: list[DecisionTreeNode],
    params: Mapping[str, object],
) -> DecisionTreeNode:
    kind = _named(split_call(spec.call)[0], catalog)
    family = family_of(kind)
    if family is not FAMILIES[spec.form]:
        what, advice = WRITTEN_AS[family]
        raise InputError(f"{kind.__name__} is {what}: {advice.format(name=kind.__name__)}")
    arguments = _bind(spec, kind, params)
    given_as = {name: copy(value) for name, value in arguments.items()}
    branches: dict[str, object] = {"children": children}
    if family is not MultiDecision:
        branches = dict(zip(("if_true", "if_false"), children, strict=False))
    try:
        node = _construct(kind, me, target, arguments, branches)
    except InputError as error:
        raise InputError(f"{kind.__name__}: {error.cause}") from None
    except Exception as error:
        given = ", ".join(f"{name}={brief(value)}" for name, value in arguments.items())
        raise InputError(f"{kind.__name__}({given}) raised {type(error).__name__}: {error}") from None
    vars(node)["_line_in_file"] = spec.line
    if BUILT_IN.get(kind.__name__) is not kind:
        vars(node)["_arguments_in_file"] = given_as  # for its label, since it may keep them in any form
    return node


def _named(name: str, catalog: Catalog) -> NodeClass:
    """The closest name to `IsNotVisible` is its opposite, so that one is not suggested."""
    try:
        return catalog[name]
    except InputError:
        if negated := re.fullmatch(r"(?i)(?:is_?)?(?:not|n't|nt|un|in(?=vis))_?(?:is)?(\w+)", name):
            for test in catalog.classes:
                if test.lower().removeprefix("is") == negated[1].lower():
                    raise InputError(f"{name} is the opposite of {test}, and {NO_NOT}") from None
        raise


def _bind(spec: NodeSpec, kind: NodeClass, params: Mapping[str, object]) -> dict[str, object]:
    def parameter(word: str) -> object:
        if word not in params and word in ("me", "target"):
            raise InputError(f"leave out `{word}`: a tree file gives only a node's own arguments, as in {usage(kind)}")
        if word not in params and word.lower() in SWITCHES:
            return SWITCHES[word.lower()]
        if word not in params:
            raise InputError(f'{unknown("parameter", word, params)} (for the text itself, write "{word}")')
        return copy(params[word])  # a node may change a list

    own = own_parameters(kind)
    given = [(keyword, evaluate(syntax, parameter)) for keyword, syntax in split_call(spec.call)[1]]
    if isinstance(spec.weights, tuple):
        given.append(("weights", [parameter(each) if isinstance(each, str) else each for each in spec.weights]))
    elif spec.weights is not None:
        given.append(("weights", parameter(spec.weights) if isinstance(spec.weights, str) else spec.weights))
    arguments = name_arguments(usage(kind), [each.name for each in own], given)
    for each in own:
        if each.name not in arguments and each.default is Parameter.empty:
            may_be_target = kind not in BUILT_IN.values() and not constructor_of(kind).target and each is own[0]
            hint = "; if that is the opponent, name the parameter `target`" if may_be_target else ""
            raise InputError(f"{usage(kind)} is missing its argument {each.name!r}{hint}")
    return arguments


def name_arguments(callee: str, names: list[str], given: Sequence[tuple[str | None, object]]) -> dict[str, object]:
    """Match arguments, given by position or keyword, with the parameters' names."""
    arguments: dict[str, object] = {}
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


def _construct(
    kind: NodeClass, me: Character, target: Character, arguments: dict[str, object], branches: dict[str, object]
) -> DecisionTreeNode:
    """What the constructor has no parameter for is given to the node afterwards."""
    bound = _bound(kind, me, target, arguments | branches)
    node = kind(*bound.args, **bound.kwargs)
    if BUILT_IN.get(kind.__name__) is not kind:
        for name, character in ("me", me), ("target", target):
            if getattr(node, name, None) is None:
                vars(node)[name] = character
        for name, setter in SETTERS.items():
            if name in branches and overrides(node, DecisionNode, setter):
                getattr(node, setter)(branches[name])
    vars(node).update(branches)
    return node


def _bound(kind: NodeClass, me: Character, target: Character, given: dict[str, object]) -> BoundArguments:
    constructor = constructor_of(kind)
    parameters = constructor.signature.parameters
    values = {name: value for name, value in given.items() if name in parameters}
    unnamed = []
    for name, character in (constructor.me, me), (constructor.target, target):
        if name:
            values[name] = character
        else:
            unnamed.append(character)
    for name, parameter in parameters.items():
        if parameter.kind is Parameter.VAR_POSITIONAL and not constructor.target:
            values[name] = tuple(unnamed)
        elif parameter.kind is Parameter.VAR_KEYWORD and "children" in given.keys() - parameters.keys():
            values[name] = {"children": given["children"]}
    return BoundArguments(constructor.signature, values)
