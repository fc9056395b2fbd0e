"""Node classes by name. A class is found by being defined: there is no registry to keep."""

import inspect
from collections.abc import Iterable
from types import ModuleType

from arena.errors import InputError, unknown
from arena.trees import actions, chance, decisions, mob, places, states
from arena.trees.constructors import own_parameters
from arena.trees.nodes import DecisionNode, DecisionTreeNode, Holder, MultiDecision

NodeClass = type[DecisionTreeNode]


def classes_in(module: ModuleType, imported: bool = False) -> dict[str, NodeClass]:
    """The node classes that a module defines itself, or else those that it imports from outside the arena."""
    return {
        name: kind
        for name, kind in vars(module).items()
        if inspect.isclass(kind)
        and issubclass(kind, DecisionTreeNode)
        and not issubclass(kind, Holder | states.StateMachine)
        and (kind.__module__ == module.__name__) != imported
        and not (imported and kind.__module__.startswith("arena."))
    }


_MODULES = decisions, chance, actions, places, states, mob
BUILT_IN = {name: kind for module in _MODULES for name, kind in classes_in(module).items()}
_FOLDED = {name.casefold(): kind for name, kind in BUILT_IN.items()}


class Catalog:
    """The built-in nodes and those of the given modules, found in any letter case."""

    def __init__(self, modules: Iterable[ModuleType] = ()) -> None:
        self.classes, self._folded = BUILT_IN.copy(), _FOLDED.copy()
        modules = list(modules)
        defined: dict[str, NodeClass] = {}
        for module in modules:
            for name, kind in classes_in(module).items():
                if defined.setdefault(name.casefold(), kind) is not kind:
                    raise InputError(f"two node classes are named {name!r}; rename one", module.__file__)
        # A user's class hides a built-in, so that adding a built-in breaks nobody's trees.
        for imported in True, False:
            for module in modules:
                for name, kind in classes_in(module, imported).items():
                    self.classes[name] = self._folded[name.casefold()] = kind

    def __getitem__(self, name: str) -> NodeClass:
        if name.casefold() not in self._folded:
            raise unknown("node", name, self.classes)
        return self._folded[name.casefold()]


def family_of(kind: NodeClass) -> type:
    """Whatever is no decision is a leaf."""
    return next(family for family in (DecisionNode, MultiDecision, DecisionTreeNode) if issubclass(kind, family))


def usage(kind: NodeClass) -> str:
    """The node as a tree file calls it, such as `IsVisible(sight=None)`."""
    parameters = [p.name if p.default is p.empty else f"{p.name}={p.default!r}" for p in own_parameters(kind)]
    return f"{kind.__name__}({', '.join(parameters)})" if parameters else kind.__name__


def first_line(docstring: str | None) -> str:
    return (docstring or "").strip().partition("\n")[0]
