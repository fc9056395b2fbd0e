"""Runs nodes' generated loops as Python, on the engine's own records. They then need no compiling, every cast checks
that its value fits, and every index checks that it is inside its region."""

import ctypes
import ctypes.util
import math
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from arena.board import steps
from arena.game.compiled import calls, engine, memory
from arena.game.compiled.tile import CHARACTER, TILE
from arena.game.compiled.unsure import UNSETTLED
from arena.game.rules import shows_through_fog
from tests.game.harness import assert_engines_agree, matchup

NODE_LOOP = ctypes.CFUNCTYPE(ctypes.c_int16, *[ctypes.c_void_p] * 5, ctypes.c_int16)
DRAW = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 3)
C_LIBRARY = ctypes.CDLL(ctypes.util.find_library("m") or "ucrtbase")
REGIONS = {}
"""The bytes of each, by its address."""


class Record:
    def __init__(self, kind, address):
        vars(self).update(_record=np.frombuffer((ctypes.c_byte * kind.itemsize).from_address(address), kind))

    def __getattr__(self, field):
        value = self._record[field]
        if value.dtype.names:
            return vars(self).setdefault(field, Record(value.dtype, value.ctypes.data))
        return (
            value.item()
            if value.ndim == 1
            else vars(self).setdefault(field, value[0].data.cast("B").cast(value.dtype.char))
        )

    def __setattr__(self, field, value):
        self._record[field] = value


def _whole(bits, signed=True):
    low, high = (-(2 ** (bits - 1)), 2 ** (bits - 1)) if signed else (0, 2**bits)

    def cast(value):
        assert value == int(value) and low <= value < high, f"{value} does not fit {bits} bits"
        return int(value)

    cast.c_type = getattr(ctypes, f"c_{'' if signed else 'u'}int{bits}")
    return cast


def float64(value):
    return float(value)


float64.c_type = ctypes.c_double


def _item(kind, address, index):
    offset = index * ctypes.sizeof(kind.c_type)
    assert 0 <= offset < REGIONS.get(address, math.inf), "an index is outside its region"
    return kind.c_type.from_address(address + offset)


def _store(kind, address, index, value, when):
    item = _item(kind, address, index)
    item.value = kind(value) if when else item.value


def _c_function(name, arguments):
    return ctypes.CFUNCTYPE(*[ctypes.c_double] * (len(arguments) + 1))((name, C_LIBRARY))(*arguments)


GLOBALS = {
    **{f"int{bits}": _whole(bits) for bits in (16, 32, 64)},
    **{f"uint{bits}": _whole(bits, signed=False) for bits in (8, 16, 32)},
    **{name: getattr(np, name) for name in ("float32", "floor", "ceil", "trunc", "rint")},
    **{name: getattr(math, name) for name in ("inf", "nan", "sqrt")},
    **dict.fromkeys(("load", "look_up"), lambda *where: _item(*where).value),
    "store": _store,
    "boolean": bool,
    "float64": float64,
    "steps": steps,
    "shows_through_fog": shows_through_fog,
    "c_function": _c_function,
    "opaque": lambda value: value,
    "unaliased": lambda: None,
    "select": lambda condition, yes, no: yes if condition else no,
    "call_draw": lambda address, arguments: DRAW(address)(*arguments),
    "character": cache(lambda tile, seat: Record(CHARACTER, tile.everyone + seat * CHARACTER.itemsize)),
}


def as_python(source, lanes):
    """Its arguments are addresses, as those of the compiled loop are."""
    names = GLOBALS | {"lanes": lambda tile: range(lanes)}
    exec(source, names)

    def loop(tile, me, target, integers, reals, node):
        records = Record(TILE, tile), Record(CHARACTER, me), Record(CHARACTER, target)
        pointers = (
            ctypes.cast(integers, ctypes.POINTER(ctypes.c_int32)),
            ctypes.cast(reals, ctypes.POINTER(ctypes.c_double)),
        )
        with np.errstate(all="ignore"):
            return names["loop"](*records, *pointers, node)

    return loop


@contextmanager
def loops_in_python(lanes):
    """Within it, the compiled engine may play up to this many games at once."""
    failures, give_to = [], memory.GameMemory.give_to

    @cache
    def node_loop(source):
        loop = as_python(source, lanes)

        def guarded(*arguments):
            try:
                return loop(*arguments)
            except Exception as failure:
                failures.append(failure)
                return 0

        callback = NODE_LOOP(guarded)
        return SimpleNamespace(callback=callback, address=ctypes.cast(callback, ctypes.c_void_p).value)

    def noting_sizes(self, *records):
        REGIONS.clear()
        for key, (_, region) in self._regions.items():
            REGIONS[self._addresses[key]] = self._size(region) or len(region.image.data) - 3
        give_to(self, *records)

    calls.call_table.cache_clear()
    try:
        with (
            patch.object(calls, "node_loop", node_loop),
            patch.object(engine, "node_loop", node_loop),
            patch.object(memory.GameMemory, "give_to", noting_sizes),
        ):
            yield
    finally:
        calls.call_table.cache_clear()
        GLOBALS["character"].cache_clear()
        REGIONS.clear()
        if failures:
            raise failures[0]


def unsettled(played, games):
    """How many games the compiled engine leaves to Python."""
    return (engine.CompiledMatch(played, games, np.zeros(1, bool)).play().outcomes == UNSETTLED).sum()


def assert_compiled_alike(wumpus, hunter="random", games=range(2), **settings):
    played = matchup(wumpus, hunter, **{"grid": 6, "max_turns": 12, "teams": (2, 2)} | settings)
    assert [each.blueprint.hindrances for each in played.contenders] == [()] * len(played.contenders)
    with loops_in_python(len(games)):
        assert not unsettled(played, games)
        assert not assert_engines_agree(played, games).faults
