"""Making a node for a tree file, however its class's constructor is written."""

from inspect import BoundArguments, Parameter
from typing import Any

from arena.trees.catalog import BUILT_IN, NodeClass
from arena.trees.layout import overrides
from arena.trees.nodes import DecisionNode, DecisionTreeNode, constructor_of
from arena.world import Character

SETTERS = {"if_true": "set_true", "if_false": "set_false"}


def construct(
    kind: NodeClass, me: Character, target: Character, arguments: dict[str, Any], branches: dict[str, Any]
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


def _bound(kind: NodeClass, me: Character, target: Character, given: dict[str, Any]) -> BoundArguments:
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
