"""A whole request: a config, overridden by keywords, checked, and with its entries found. No entry is run."""

import os
from dataclasses import dataclass, replace
from typing import Any

from arena.entries import roster
from arena.entries.names import told_apart
from arena.entries.resolve import TOO_MANY_MATCHUPS, Resolver
from arena.entries.tree import Entry
from arena.errors import InputError, blame, brief, name_meant, unknown
from arena.files import File, read_files, typed_path
from arena.limits import MAX_MATCHUPS
from arena.settings import options, values
from arena.settings.config import Given, read_config
from arena.settings.options import Options
from arena.settings.values import Settings, listed
from arena.validate import Checks

WHAT_IS_PLAYED = ("wumpuses", "hunters", "nodes", *values.CHECKS)
KEYS = ("description", *WHAT_IS_PLAYED, *options.CHECKS)
MAY_BE_NONE = ("nodes", "maps", "fog", "start", "baseline", "out", "scheduler")


@dataclass(frozen=True)
class Request:
    wumpuses: tuple[Entry, ...]
    hunters: tuple[Entry, ...]
    settings: Settings
    options: Options
    description: str
    resolver: Resolver
    """Finds further entries, with the same node files."""


def make_request(config: str | os.PathLike[str] | None = None, **keywords: object) -> Request:
    """If nothing says what to play, the default config does."""
    given = _merged(config, keywords)
    checks = values.CHECKS | {"maps": lambda value: values.maps(value, given["maps"].folder)}
    chosen = _checked(given, checks)
    # A map that is asked for replaces the default grid, and a config's.
    if chosen.get("maps") and ("grids" not in given or (given["grids"].path and not given["maps"].path)):
        chosen["grids"] = ()
    settings = Settings(**chosen)
    with given.get("start", Given(None)).blamed():
        settings.require_room()
    how = _options(given)
    resolver = Resolver(_node_files(given.get("nodes", Given(()))), no_python=_python_refusal(given.get("python")))
    hunters = _entries("hunters", given.get("hunters", Given("random")), resolver)
    wumpuses = _entries("wumpuses", given.get("wumpuses") or Given(list(roster.wumpuses())), resolver)
    if (matchups := len(wumpuses) * len(hunters) * len(settings.boards) * len(settings.teams)) > MAX_MATCHUPS:
        raise InputError(f"this run has {matchups:,} matchups: {TOO_MANY_MATCHUPS}")
    if settings.baseline is not None:
        with given["baseline"].blamed():
            baseline = name_meant("baseline", settings.baseline, (entry.name for entry in wumpuses))
        settings = replace(settings, baseline=baseline)
    return Request(wumpuses, hunters, settings, how, str(given.get("description", Given("")).value), resolver)


def _merged(config: str | os.PathLike[str] | None, keywords: dict[str, object]) -> dict[str, Given]:
    """None, or the word, lifts a setting that may be none. For any other setting, None counts as not given."""
    for keyword in sorted(keywords.keys() - KEYS):
        raise unknown("setting", keyword, KEYS)
    if config is None and all(keywords.get(key) is None for key in WHAT_IS_PLAYED):
        config = roster.configs()["default"]
    given = {} if config is None else read_config(config, KEYS)
    given |= {key: Given(value) for key, value in keywords.items() if value is not None or key in MAY_BE_NONE}
    return {key: each for key, each in given.items() if not _is_none(key, each.value)}


def _is_none(key: str, value: object) -> bool:
    word = value[0] if isinstance(value, list | tuple) and len(value) == 1 else value
    return value is None or (key in MAY_BE_NONE and key != "out" and isinstance(word, str) and word.lower() == "none")


def _python_refusal(given: Given | None) -> str | None:
    """The setting that refuses Python entries, if one does."""
    if given is None or given.value:
        return None
    if given.path is None:
        return "--no-python (python=False)"
    config = next((name for name, path in roster.configs().items() if str(path) == given.path), given.path)
    return f"`python: false` in the config {config}, which --python overrides"


def _options(given: dict[str, Given]) -> Options:
    how = _checked(given, options.CHECKS)
    if "out" in how:
        with given["out"].blamed():
            how["out"] = typed_path(how["out"], given["out"].folder)
    return Options(**how)


def _checked(given: dict[str, Given], checks: Checks) -> dict[str, Any]:
    checked = {}
    for key, each in given.items():
        if key in checks:
            with each.blamed():
                checked[key] = checks[key](each.value)
    return checked


def _node_files(given: Given) -> tuple[File, ...]:
    paths = listed(given.value)
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError(f"nodes must be paths of Python files, not {brief(given.value)}", given.path, given.line)
    return read_files(paths, given.folder)


def _entries(key: str, given: Given, resolver: Resolver) -> tuple[Entry, ...]:
    resolver, entries = replace(resolver, folder=given.folder), []
    for position, spec in enumerate(listed(given.value)):
        with blame(given.path, given.item_lines[position] if given.item_lines else given.line):
            entries += resolver.entries(spec)
            if len(entries) > MAX_MATCHUPS:
                raise InputError(f"there are over {MAX_MATCHUPS:,} {key}: {TOO_MANY_MATCHUPS}")
    with given.blamed():
        if not entries:
            raise InputError(f"{key} must name at least one entry")
        return tuple(told_apart(entries))
