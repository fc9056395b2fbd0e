"""Reading a tree file: its form is checked here, and its nodes when the tree is built."""

import re
from functools import lru_cache
from pathlib import PurePath

from arena import validate
from arena.entries.calls import split_call
from arena.entries.document import (
    NO_NOT,
    Item,
    Mapping,
    Scalar,
    Sequence,
    parse,
    plain_text,
    plain_value,
    require_space,
)
from arena.entries.tree_spec import CHOOSE, TARGET_RULES, NodeSpec, TreeSpec
from arena.errors import InputError, blame
from arena.files import File
from arena.limits import MAX_LEVELS, MAX_NODES
from arena.trees.layout import TOO_MANY_LEVELS, TOO_MANY_NODES

FILE_KEYS = ("description", "params", "target", "eyes", "states", "tree")
FORMS = {"if": ("then", "else"), "switch": ("cases",), "choose": ("weights",)}
ALL_NODE_KEYS = [key for head, rest in FORMS.items() for key in (head, *rest)]


@lru_cache(maxsize=256)
def read_tree_file(file: File) -> TreeSpec:
    document = parse(file)
    with blame(file.path):
        if not isinstance(document, Mapping) or ("tree" not in document.items and document.items.keys() & FORMS):
            raise InputError("a tree file needs a `tree:` key, with the tree indented below it", line=document.line)
        for key, line in document.key_lines.items():
            if key in ALL_NODE_KEYS:
                raise InputError(f"`{key}:` is part of the tree, so indent it below `tree:`", line=line)
        document.allow_only(FILE_KEYS)
        items, reader = document.items, _NodeReader()
        if "tree" not in items:
            raise InputError("the file has no `tree:`", line=document.line)
        with blame(file.path, document.key_lines.get("target")):
            target = validate.one_of("target", _text(items, "target") or TARGET_RULES[0], TARGET_RULES)
        return TreeSpec(
            name=PurePath(file.path).stem,
            path=file.path,
            description=_text(items, "description").strip(),
            params=_values(items, "params"),
            eyes=_values(items, "eyes") if "eyes" in items else None,
            eyes_line=document.key_lines.get("eyes"),
            target=target,
            tree=reader.read(items["tree"], 1),
            states={name: reader.read(item, 1) for name, item in _section(items, "states").items()},
        )


def _text(items: dict[str, Item], key: str) -> str:
    return plain_text(key, items[key]) if key in items else ""


def _values(items: dict[str, Item], key: str) -> dict[str, object]:
    return {name: plain_value(name, item) for name, item in _section(items, key).items()}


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
            return _call(item, "action")
        spec, branches = _decision(item)
        return spec.with_children(*[self.read(branch, level + 1) for branch in branches])


def _decision(item: Mapping) -> tuple[NodeSpec, list[Item]]:
    for key, line in item.key_lines.items():
        if fix := _spelling_meant(key):
            raise InputError(f"in place of `{key}:`, write {fix}", line=line)
    item.allow_only(ALL_NODE_KEYS)
    form = next((key for key in item.items if key in FORMS), None)
    if form is None:
        raise InputError("a decision needs `if:`, `switch:` or `choose:`", line=item.line)
    for key, line in item.key_lines.items():
        if key != form and key not in FORMS[form]:
            raise InputError(f"`{key}:` does not go with `{form}:`", line=line)
    if form == "choose":
        weights = plain_value("weights", item.items["weights"]) if "weights" in item.items else None
        return NodeSpec(CHOOSE, weights=weights, line=item.line), _listed(item, "choose")
    for key in FORMS[form]:
        if key not in item.items:
            raise InputError(f"this `{form}:` is missing its `{key}:` branch", line=item.key_lines[form])
    if form == "switch":
        return _call(item.items[form], form), _listed(item, "cases")
    return _call(item.items[form], form), [item.items["then"], item.items["else"]]


def _spelling_meant(key: str) -> str | None:
    word, _, test = key.partition(" ")
    if word.lower() == "elif" or key.lower().startswith("else if"):
        return "`else:`, with another `if:` indented below it"
    if word == "if" and test:
        return f"`if: {test}`, with `then:` and `else:` lined up below it"
    return {"yes": "`then:`", "true": "`then:`", "no": "`else:`", "false": "`else:`"}.get(key.lower())


def _listed(item: Mapping, key: str) -> list[Item]:
    listed = item.items[key]
    if not isinstance(listed, Sequence) or not listed.items:
        raise InputError(f"`{key}:` needs a list of at least one node", line=listed.line)
    return listed.items


def _call(item: Item, form: str) -> NodeSpec:
    if not isinstance(item, Scalar) or not item.text.strip():
        raise InputError("a node's name is missing here; if the node is on the next line, indent it", line=item.line)
    require_space(item.text, item.line)
    with blame(None, item.line):
        outside_quotes = re.sub(r""""[^"]*"|'[^']*'""", "", item.text)
        if re.search(r"^(not\b|(?i:not) |[~!])|(== *|\bis +)(?i:false)$", outside_quotes):
            raise InputError(NO_NOT)
        if re.search(r"(?i) (and|or) |&&|\|\|", outside_quotes):
            raise InputError("there is no `and` or `or`: put a second `if:` below `then:` or `else:`")
        split_call(item.text)
    return NodeSpec(item.text, form=form, line=item.line)
