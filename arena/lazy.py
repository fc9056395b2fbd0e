"""Exports that are imported on first use, so that a game that only embeds a tree starts quickly."""

import sys
from collections.abc import Callable
from importlib import import_module

from arena.spellings import CLASSES, advice


def lazy_exports(package: str, names: dict[str, list[str]]) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The package's `__getattr__` and `__dir__`. `names` has what each of its modules exports, which may be itself."""
    homes = {name: module for module in names for name in names[module]}

    def find(name: str) -> object:
        if name in CLASSES:
            raise ImportError(advice(name, CLASSES[name]))  # an import would drop the words of an AttributeError
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(f"{package}.{homes[name]}")
        return module if name == homes[name] else getattr(module, name)

    return find, lambda: sorted({*sys.modules[package].__all__, *homes})
