"""A manifest as the text of `run.json`."""

import ast
import base64
import json
from dataclasses import fields, replace
from typing import Any

from arena.board.eyes import Eyes
from arena.board.map_file import read_map
from arena.errors import InputError
from arena.files import File
from arena.settings.manifest import Manifest, StoredEntry, StoredTree
from arena.settings.values import CHECKS, Settings
from arena.trees.outline import OutlineNode
from arena.usercode.pickling import PickledFunction

FORMAT_VERSION = 2
MOST_INDENTED = 100
"""Past this many entries nobody reads the file, and indenting makes it ten times slower to write."""


def to_json(manifest: Manifest) -> str:
    texts: dict[str, str] = {}
    document = {
        "format_version": FORMAT_VERSION,
        "rules_version": manifest.rules_version,
        "versions": manifest.versions,
        "description": manifest.description,
        "settings": {each.name: getattr(manifest.settings, each.name) for each in fields(Settings)}
        | {"maps": [_file_to_json(board.file, texts) for board in manifest.settings.maps if board.file]},
        "wumpuses": [_entry_to_json(entry, texts) for entry in manifest.wumpuses.values()],
        "hunters": [_entry_to_json(entry, texts) for entry in manifest.hunters.values()],
        "late_settings": manifest.late_settings,
        "texts": {digest: text for text, digest in texts.items()},
    }
    return json.dumps(document, indent=1 if len(manifest.wumpuses) <= MOST_INDENTED else None) + "\n"


def from_json(content: bytes) -> Manifest:
    try:
        document = json.loads(content)
        if (version := document["format_version"]) > FORMAT_VERSION:
            raise InputError(f"the run has format version {version}; upgrade wumpus-arena to open it")
        texts, stored = _checked_texts(document["texts"]), document["settings"]
        stored["maps"] = [read_map(_file_from_json(file, texts)) for file in stored.get("maps", ())]
        settings: dict[str, Any] = {
            key: () if value == [] else CHECKS[key](value) for key, value in stored.items() if value is not None
        }
        wumpuses, hunters = (
            {entry["name"]: _entry_from_json(entry, texts) for entry in document[key]}
            for key in ("wumpuses", "hunters")
        )
        about = document["description"], document["rules_version"], document["versions"]
        return Manifest(Settings(**settings), wumpuses, hunters, *about, tuple(document.get("late_settings", ())))
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, SyntaxError, RecursionError) as error:
        raise InputError(f"it is damaged ({type(error).__name__}: {error})") from None


def _file_to_json(file: File, texts: dict[str, str]) -> dict[str, str]:
    """`texts` gathers each text's hash, so that a text is stored once however many entries use it."""
    if file.text not in texts:
        texts[file.text] = file.sha256
    return {"path": file.path, "sha256": texts[file.text]}


def _file_from_json(file: dict[str, str], texts: dict[str, str]) -> File:
    return File(file["path"], texts[file["sha256"]])


def _checked_texts(texts: dict[str, str]) -> dict[str, str]:
    for digest, text in texts.items():
        if File("", text).sha256 != digest:
            raise ValueError("an entry's text does not match its hash")
    return texts


def _function_to_json(function: PickledFunction) -> dict[str, str]:
    pickled = base64.b64encode(function.pickle).decode()
    return {"fingerprint": function.fingerprint, "python": function.python, "pickle": pickled}


def _function_from_json(function: dict[str, str]) -> PickledFunction:
    return PickledFunction(base64.b64decode(function["pickle"]), function["fingerprint"], function["python"])


def _tree_to_json(tree: StoredTree, texts: dict[str, str]) -> dict[str, Any]:
    return {
        "name": tree.name,
        **_file_to_json(tree.file, texts),
        # As Python literals, because JSON would turn a tuple into a list.
        "arguments": [[keyword, repr(value)] for keyword, value in tree.arguments],
        "node_files": [_file_to_json(file, texts) for file in tree.node_files],
        "neighbours": {module: _file_to_json(file, texts) for module, file in tree.neighbours.items()},
        "function": tree.pickled and _function_to_json(tree.pickled),
        "description": tree.description,
        "params": tree.params,
        "eyes": tree.eyes,
        "outline": [node._asdict() for node in tree.outline],
    }


def _entry_to_json(entry: StoredEntry, texts: dict[str, str]) -> dict[str, Any]:
    return vars(entry) | {"trees": [_tree_to_json(tree, texts) for tree in entry.trees]}


def _entry_from_json(entry: dict[str, Any], texts: dict[str, str]) -> StoredEntry:
    trees = (
        StoredTree(
            name=tree["name"],
            file=_file_from_json(tree, texts),
            arguments=tuple((keyword, ast.literal_eval(value)) for keyword, value in tree["arguments"]),
            node_files=tuple(_file_from_json(file, texts) for file in tree["node_files"]),
            neighbours={module: _file_from_json(file, texts) for module, file in tree["neighbours"].items()},
            pickled=tree["function"] and _function_from_json(tree["function"]),
            has_played=True,
            description=tree["description"],
            params=tree["params"],
            eyes=Eyes(*map(float, tree["eyes"])) if tree.get("eyes") else None,
            outline=tuple(OutlineNode(**node) for node in tree["outline"]),
        )
        for tree in entry["trees"]
    )
    return replace(StoredEntry(**entry), trees=tuple(trees))
