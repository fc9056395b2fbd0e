"""Every random value of a game, as a function of the seed, the game's number and what the value is for.

The generator is Threefry-2x32 with 13 rounds, from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3"
(2011). These functions run as they stand on Python's numbers and on NumPy's arrays, and under Numba.
"""

from functools import lru_cache
from itertools import accumulate
from typing import Any

TURNS_PER_ROUND = 4
"""A round is the turns that one output of the generator serves."""

ROLLS = 12
"""One, two, three and four all divide it, so one digit in this base settles any pick among steps."""

STEP_STREAM = 0
START_STREAM = 0xFFFF
DRAW_BITS = 31


def word(value: Any) -> Any:
    """An array of 32-bit numbers needs no cutting."""
    return value if getattr(value, "itemsize", 0) == 4 else value & 0xFFFFFFFF


def half_word(value: Any) -> Any:
    return value & 0xFFFF


def _mix(a: Any, b: Any, rotation: int) -> tuple[Any, Any]:
    a = word(a + b)
    return a, word(word(word(b << rotation) | word(b >> 32 - rotation)) ^ a)


def _four_mixes(a: Any, b: Any, rotations: tuple[int, int, int, int], key_a: Any, key_b: Any) -> tuple[Any, Any]:
    a, b = _mix(a, b, rotations[0])
    a, b = _mix(a, b, rotations[1])
    a, b = _mix(a, b, rotations[2])
    a, b = _mix(a, b, rotations[3])
    return word(a + key_a), word(b + key_b)


def threefry(key0: Any, key1: Any, counter0: Any, counter1: Any) -> tuple[Any, Any]:
    key2 = word(key0 ^ key1 ^ 0x1BD11BDA)
    a, b = word(counter0 + key0), word(counter1 + key1)
    a, b = _four_mixes(a, b, (13, 15, 26, 6), key1, word(key2 + 1))
    a, b = _four_mixes(a, b, (17, 29, 16, 24), key2, word(key0 + 2))
    a, b = _four_mixes(a, b, (13, 15, 26, 6), key0, word(key1 + 3))
    return _mix(a, b, 17)


def identity(is_hunter: bool, index: int) -> int:
    """A character's number in the generator. A hunter's does not depend on how many Wumpuses there are."""
    return is_hunter * 0x8000 + index


def step_words(key0: Any, key1: Any, round_: Any, agent: int) -> tuple[Any, Any]:
    """The words for a round's steps: that of the Wumpus with this index, and that of the hunter."""
    return threefry(key0, key1, round_, word(STEP_STREAM << 16 | agent))


def step_fraction(step_word: Any) -> Any:
    """A round's rolls are the first four digits, in base ROLLS, of the word's upper 28 bits as a fraction.

    This is a fraction of 16 bits that starts with the same four digits.
    """
    ninefold = word(word(step_word >> 4) * 9)
    digits = half_word(word(ninefold + word(ninefold >> 3)) >> 17)  # times ROLLS**4 / 2**28, without overflow
    return half_word(half_word(digits * 3) + half_word(word(word(digits) * 10519) >> 16) + 1)  # times 2**16 / ROLLS**4


def step_rolls(step_word: Any) -> list[Any]:
    """One for each turn of the round."""
    fraction = step_fraction(step_word)
    return [half_word(fraction * ROLLS**phase) * ROLLS >> 16 for phase in range(TURNS_PER_ROUND)]


def draw_luck(key0: Any, key1: Any, round_: Any, who: int, stream: int) -> tuple[Any, Any, Any, Any]:
    """16 bits for each turn of a round, from one of a character's streams for random nodes."""
    a, b = threefry(key0, key1, round_, word(stream << 16 | who))
    return a & 0xFFFF, a >> 16, b & 0xFFFF, b >> 16


def draw_streams(slot: int) -> tuple[int, int]:
    """A random node's draw takes its upper 15 bits from the first of these streams, and 16 more from the second."""
    return 2 * slot + 1, 2 * slot + 2


@lru_cache(maxsize=4096)
def cuts(odds: tuple[float, ...]) -> tuple[int, ...]:
    """A random node takes the first child whose cut is above its draw, or else the last child."""
    *running, total = accumulate(odds)
    return tuple(round(part / total * 2**DRAW_BITS) for part in running)


def game_key(seed_low: int, seed_high: int, game: Any) -> tuple[Any, Any]:
    return threefry(word(seed_low), word(seed_high), word(game), word(game >> 32))


def start_cell(key0: Any, key1: Any, who: int, attempt: int, grid: int) -> tuple[Any, Any]:
    a, b = threefry(word(key0), word(key1), word(attempt), word(START_STREAM << 16 | who))
    return a * word(grid) >> 32, b * word(grid) >> 32
