"""The built-in entries and configs: whatever files the package holds."""

from functools import cache
from importlib.resources import files
from pathlib import Path


@cache
def _yaml_files(package: str, folder: str = "") -> dict[str, Path]:
    paths = sorted(Path(str(files(package)), folder).glob("*.yaml"))
    # The first Wumpus is the default baseline.
    return {
        path.stem: path for path in sorted(paths, key=lambda path: path.stem not in ("standard", "random", "default"))
    }


def wumpuses() -> dict[str, Path]:
    return _yaml_files("arena.agents", "wumpuses")


def hunters() -> dict[str, Path]:
    return _yaml_files("arena.agents", "hunters")


def configs() -> dict[str, Path]:
    return _yaml_files("arena.configs")
