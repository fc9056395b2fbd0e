"""The built-in entries and configs: whatever files the package holds."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from arena.board.board import EXIT
from arena.board.map_file import built_in_maps, read_map
from arena.entries.document import Mapping, parse, plain_text
from arena.entries.tree_file import read_tree_file
from arena.files import read_file
from arena.trees.catalog import Catalog, family_of, first_line, usage
from arena.trees.nodes import DecisionNode, DecisionTreeNode, MultiDecision

FAMILIES = {"Decisions": DecisionNode, "Many-way decisions": MultiDecision, "Actions": DecisionTreeNode}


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


def listing(catalog: Catalog) -> dict[str, list[tuple[str, str]]]:
    """Everything that can be named, with its description: what `arena list` prints and the docs' tables hold."""
    classes = catalog.classes.values()
    return {
        "Wumpuses": list(map(_tree, wumpuses().values())),
        "Hunters": list(map(_tree, hunters().values())),
        **{
            title: [(usage(kind), first_line(kind.__doc__)) for kind in classes if family_of(kind) is family]
            for title, family in FAMILIES.items()
        },
        "Maps": list(map(_map, built_in_maps().values())),
        "Configs": list(map(_config, configs().values())),
    }


def _tree(path: Path) -> tuple[str, str]:
    tree = read_tree_file(read_file(path))
    params = ", ".join(f"{name}={value}" for name, value in tree.params.items())
    return f"{path.stem}({params})" if params else path.stem, tree.description


def _map(path: Path) -> tuple[str, str]:
    board = read_map(read_file(path))
    an_exit = " and an exit" * (EXIT in board.marks)
    return board.name, f"{board.width}×{board.height}, with {board.floor_count} floor cells{an_exit}."


def _config(path: Path) -> tuple[str, str]:
    document = parse(read_file(path))
    assert isinstance(document, Mapping)
    return path.stem, plain_text("description", document.items["description"])
