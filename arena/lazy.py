"""Exports that are imported on first use, so that a game that only embeds a tree starts quickly."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module

from arena.spellings import CLASSES, advice


def lazy_exports(package: str, homes: Mapping[str, str]) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The package's `__getattr__` and `__dir__`. `homes` has the module that holds each name, or is it."""

    def find(name: str) -> object:
        if name in CLASSES:
            raise ImportError(advice(name, CLASSES[name]))  # an import would drop the words of an AttributeError
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(homes[name])
        return module if module.__name__ == f"{package}.{name}" else getattr(module, name)

    return find, lambda: sorted({*sys.modules[package].__all__, *homes})
