"""A benchmark's folder: its table, and beside it the hardware, versions and settings."""

import json
import os
import platform
import re
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.compute as pc

from arena.bench.changes import KEY, MEASURES, YARDSTICK
from arena.errors import InputError
from arena.game.rules import RULE_NAMES, RULES_VERSION
from arena.settings.manifest import OK
from arena.settings.values import Settings
from arena.store.atomic import writing
from arena.store.export import FORMULA_START, write_frame
from arena.store.outputs import require_unused
from arena.version import VERSION

FILES = SPEEDS, CHANGES, CONDITIONS = "bench.csv", "changes.csv", "bench.json"
LIBRARIES = ("numba", "llvmlite", "numpy")
FIGURES = [YARDSTICK, *(measure + end for measure in MEASURES for end in ("", "_low", "_high"))]

Conditions = dict[str, Any]


def conditions(settings: Settings, rounds: int, tolerance: float) -> Conditions:
    hardware = {
        "cpu": _cpu(),
        "cores": os.cpu_count(),
        "memory_gib": round(psutil.virtual_memory().total / 2**30),
        "system": platform.platform(),
    }
    versions = {"wumpus-arena": VERSION, "rules": RULES_VERSION, "python": platform.python_version()}
    found = {
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "hardware": hardware,
        "versions": versions | {name: version(name) for name in LIBRARIES},
        "settings": {name: getattr(settings, name) for name in RULE_NAMES},
        "method": {"cores_used": 1, "rounds": rounds, "seed": settings.seed, "tolerance_percent": tolerance},
    }
    return json.loads(json.dumps(found))  # type: ignore[no-any-return]


def differences(now: Conditions, earlier: Conditions) -> list[str]:
    """What else has changed, that could explain a change in speed."""
    return [
        f"{name} was {earlier[part][name]} and is now {value}"
        for part in ("hardware", "versions", "settings")
        for name, value in now[part].items()
        if isinstance(earlier.get(part), dict) and earlier[part].get(name, value) != value
    ]


def save(folder: Path, speeds: pd.DataFrame, changes: pd.DataFrame | None, about: Conditions) -> None:
    require_unused(folder, FILES)
    write_frame(speeds, folder / SPEEDS)
    if changes is not None:
        write_frame(changes, folder / CHANGES)
    with writing(folder / CONDITIONS) as path:
        path.write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")


def read(folder: Path) -> tuple[pd.DataFrame, Conditions]:
    try:
        about = dict(json.loads((folder / CONDITIONS).read_bytes()))
        table = pd.read_csv(folder / SPEEDS, dtype=str, keep_default_na=False)
        table = table.assign(map=table.get("map", ""))[[*KEY, *FIGURES, "status"]]
        table = table[table["status"] == OK].astype({"grid": int} | dict.fromkeys(FIGURES, float))
        if not (table[FIGURES] > 0).all(axis=None):
            raise ValueError("a speed is not above 0")
    except OSError as error:
        cause = f"can't read {Path(error.filename).name} ({error.strerror})"
        raise InputError(f"this is not a folder from `arena bench --out`: {cause}", str(folder)) from None
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"the benchmark's files are damaged: {error}", str(folder)) from None
    for column in "wumpus", "hunter", "map":
        table[column] = _unquoted(table[column])
    return table, about


def _unquoted(names: pd.Series) -> list[str]:
    """A name that a spreadsheet would take for a formula was written after an apostrophe."""
    quoted = FORMULA_START.replace("^", "^'", 1)
    return list(pc.replace_substring_regex(pa.array(names, pa.string()), quoted, r"\1").to_pylist())


def _cpu() -> str:
    """On Linux, `platform` names only the architecture."""
    info = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.+)", info.read_text(), re.MULTILINE) if info.exists() else None
    return model[1] if model else platform.processor() or platform.machine()
