"""YAML as items that know their line. Aliases are shared rather than copied, so a bomb stays small."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import yaml

from arena.entries.calls import SWITCHES
from arena.errors import InputError, blame, unknown
from arena.files import File, split_suffix
from arena.limits import MAX_LEVELS
from arena.trees.layout import TOO_MANY_LEVELS

MAX_NESTING = 2 * MAX_LEVELS + 4
_LAYOUT = re.compile(r"^[ \xa0-]*(\w+:[ \xa0]+)?", re.MULTILINE)
_ESCAPE = re.compile(r"(\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})|\\.")
WORDS = {"true": True, "false": False, "null": None, "~": None} | SWITCHES
INDENT = "check the indentation: keys that go together line up, and what belongs to a key is indented below it"
FOREIGN = {
    "```": "remove the lines of backticks around it",
    "//": "a comment starts with #",
    "{\\rtf": "it was saved as rich text; save it as plain text",
}
NO_NOT = "there is no `not`: ask the test itself, and swap `then:` and `else:`"


@dataclass(eq=False)
class Scalar:
    line: int
    text: str
    quoted: bool

    @property
    def value(self) -> str | float | None:
        return self.text if self.quoted else WORDS.get(self.text.lower() or "null", number_or_text(self.text))


def number_or_text(text: str) -> str | float:
    for kind in (int, float) if any(map(str.isdigit, text)) else ():
        with contextlib.suppress(ValueError):
            return kind(text)
    return text


@dataclass(eq=False)
class Sequence:
    line: int
    items: list[Item] = field(default_factory=list)


@dataclass(eq=False)
class Mapping:
    line: int
    items: dict[str, Item] = field(default_factory=dict)
    key_lines: dict[str, int] = field(default_factory=dict)

    def allow_only(self, keys: Iterable[str]) -> None:
        for key, line in self.key_lines.items():
            if key not in keys:
                raise unknown("key", key, keys, line)


Item = Scalar | Sequence | Mapping


def plain_value(name: str, item: Item) -> Any:
    """A single value, or a list of them."""
    if isinstance(item, Scalar):
        return item.value
    if isinstance(item, Sequence) and all(isinstance(part, Scalar) for part in item.items):
        return [plain_value(name, part) for part in item.items]
    raise InputError(f"{name} must be a single value or a list of values", line=item.line)


def plain_text(name: str, item: Item) -> str:
    if not isinstance(item, Scalar):
        raise InputError(f"{name} must be text; if it holds a colon or starts with a bracket, quote it", line=item.line)
    return item.text


def parse(file: File) -> Item:
    builder = _Builder()
    with blame(file.path):
        try:
            for event in yaml.parse(_as_yaml(file), yaml.CSafeLoader):
                builder.take(event)
        except yaml.MarkedYAMLError as error:
            raise _explain(error, file.text) from None
        except yaml.reader.ReaderError as error:
            line = file.text.encode().count(b"\n", 0, error.position) + 1
            raise InputError(f"this is not text: {error.reason}", line=line) from None
        if builder.root is None:
            raise InputError("the file is empty", line=1)
        if isinstance(builder.root, Scalar):
            require_space(builder.root.text, builder.root.line)
    return builder.root


def _as_yaml(file: File) -> str:
    # A tree pasted from a web page is often laid out with no-break spaces.
    text = _LAYOUT.sub(lambda layout: layout[0].replace("\xa0", " "), file.text)
    if split_suffix(file.path)[1] != ".json":
        return text
    # JSON may escape one character as a pair of surrogates, which is all of JSON that libyaml refuses.
    return _ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"') if escape[1] else escape[0], text)


def _explain(error: yaml.MarkedYAMLError, text: str) -> InputError:
    if "nesting depth" in str(error.problem):
        return InputError(TOO_MANY_LEVELS, line=error.problem_mark.line + 1 if error.problem_mark else None)
    number = error.problem_mark.line + 1 if error.problem_mark else 1
    lines = [*text.split("\n"), ""][:number]
    for each, line in enumerate(lines, 1):
        if start := next(filter(line.lstrip().startswith, FOREIGN), None):
            return InputError(f"this is not valid YAML: {FOREIGN[start]}", line=each)
        require_space(line.lstrip(" -"), each)
    context = f", {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
    cause = f"{error.problem}{context}"
    if re.match(r" *\t", lines[-1]) and not text.lstrip().startswith("{"):
        cause = "indent with spaces, not tabs"
    elif {"(", "["} <= set(lines[-1]):
        cause += "; inside [...] or {...}, put quotes around a name with arguments"
    elif two_keys := re.match(r"[ -]*(\w+): +(\w+): ", lines[-1]):
        cause = f"start `{two_keys[2]}:` on a new line, indented below `{two_keys[1]}:`, or put text in quotes"
    elif re.search("mapping values|expected key|expected ':'", cause):
        cause += f"; {INDENT}, and end each key with a colon"
    return InputError(f"this is not valid YAML: {cause}", line=number)


def require_space(text: str, line: int) -> None:
    """Without one after its colon, YAML takes a key and its value for one word."""
    if joined := re.match(r"(\w\w+):(?![/\\])([^\s,}]+)", text):
        raise InputError(f"put a space after the colon: `{joined[1]}: {joined[2][:40]}`", line=line)


class _Builder:
    def __init__(self) -> None:
        self.root: Item | None = None
        self._open: list[Sequence | Mapping] = []
        self._key: str | None = None
        self._anchors: dict[str, Item] = {}

    def take(self, event: yaml.Event) -> None:
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.CollectionEndEvent):
            self._open.pop()
        elif isinstance(event, yaml.AliasEvent):
            self._attach(self._aliased(str(event.anchor), line))
        elif isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent):
            self._start(event, line)

    def _start(self, event: yaml.ScalarEvent | yaml.CollectionStartEvent, line: int) -> None:
        if event.tag:
            hint = f"; {NO_NOT}" if re.fullmatch(r"!([A-Z].*)?", event.tag) else ""
            raise InputError(f"YAML tags such as {event.tag} are not allowed{hint}", line=line)
        item: Item
        if isinstance(event, yaml.ScalarEvent):
            item = Scalar(line, event.value, bool(event.style))
        else:
            item = Sequence(line) if isinstance(event, yaml.SequenceStartEvent) else Mapping(line)
        self._attach(item)
        if event.anchor:
            self._anchors[event.anchor] = item
        if not isinstance(item, Scalar):
            self._open.append(item)
            if len(self._open) > MAX_NESTING:
                raise InputError(TOO_MANY_LEVELS, line=line)

    def _aliased(self, anchor: str, line: int) -> Item:
        if anchor not in self._anchors:
            raise unknown("alias", anchor, self._anchors, line)
        if self._anchors[anchor] in self._open:
            raise InputError(f"the alias *{anchor} makes a cycle: it is inside what it stands for", line=line)
        return self._anchors[anchor]

    def _attach(self, item: Item) -> None:
        parent = self._open[-1] if self._open else None
        if parent is None:
            if self.root is not None and not (isinstance(item, Scalar) and not item.text):
                raise InputError("a second document starts here; a file holds one", line=item.line)
            self.root = self.root or item
        elif isinstance(parent, Sequence):
            parent.items.append(item)
        elif self._key is not None:
            parent.items[self._key], self._key = item, None
        else:
            key = self._key = plain_text("a key", item)
            if isinstance(item, Scalar) and not item.quoted:
                require_space(key, item.line)
            if earlier := parent.key_lines.get(key):
                fix = f"remove one, or {INDENT}"
                raise InputError(f"the key {key!r} is repeated; it is also on line {earlier}: {fix}", line=item.line)
            parent.key_lines[key] = item.line
