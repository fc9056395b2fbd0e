"""Python's Mersenne Twister, seeded as `random.seed(text)` seeds it, so that a node draws what it would in Python.

The seed's text and its SHA-512 are the key of the reference `init_by_array`. That is a chain of 1,247 dependent
steps, so the generators of the games that begin in one round are seeded together, as vectors.
"""

from itertools import accumulate
from math import isqrt

import numpy as np
from numba import int64, uint8, uint32, uint64

from arena.game.compiled.addresses import load, store
from arena.game.compiled.beginning import is_new
from arena.game.compiled.primitives import fresh_region, kernel, lanes, per_lane
from arena.game.compiled.tile import NOBODY, UNSEEDED, Player, Tile

WORDS, MIDDLE = 624, 397
BATCH = 32
SCHEDULE_AT, TEXT_AT, STATES_AT, WORK_BYTES = accumulate((4 * WORDS * BATCH, 8 * 80, 128, 8 * BATCH))
"""The parts of the work space, after the words of the batch."""


def _root_bits(prime: int, degree: int) -> int:
    """The first 64 bits after the point, of a square or cube root."""
    scaled = prime << 64 * degree
    root = isqrt(scaled)
    while root**degree > scaled:
        root = ((degree - 1) * root + scaled // root ** (degree - 1)) // degree
    return root % 2**64


def _first_words() -> list[int]:
    words = [19650218]
    for index in range(1, WORDS):
        words.append((1812433253 * (words[-1] ^ words[-1] >> 30) + index) % 2**32)
    return words


_PRIMES = [n for n in range(2, 410) if all(n % factor for factor in range(2, n))]
SHA_START = tuple(np.uint64(_root_bits(prime, 2)) for prime in _PRIMES[:8])
SHA_ROUNDS = np.array([_root_bits(prime, 3) for prime in _PRIMES], np.uint64)
FIRST_WORDS = np.array(_first_words(), np.uint32)
FALSE, TRUE = (np.frombuffer(text, np.uint8) for text in (b"False", b"True"))


def draw_number(state: int, below: int) -> int:
    """As `Random._randbelow(below)`; or for 0, the 53 bits of a `random()`."""
    if below == 0:
        upper = _next_word(state) >> 5
        return upper << 26 | _next_word(state) >> 6
    shift = 32
    while below >> 32 - shift:
        shift -= 1
    drawn = below
    while drawn >= below:
        drawn = _next_word(state) >> shift
    return drawn


@per_lane
def _next_word(state: int) -> int:
    """Each word is renewed just before it is used, which gives the same as renewing all at once."""
    index = _word(state, WORDS) % WORDS
    joined = _word(state, index) & 0x80000000 | _word(state, (index + 1) % WORDS) & 0x7FFFFFFF
    word = _word(state, (index + MIDDLE) % WORDS) ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
    store(uint32, state, index, word, True)
    store(uint32, state, WORDS, index + 1, True)
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18


@per_lane
def _word(state: int, index: int) -> int:
    return int64(load(uint32, state, index))


def seed_generators(tile: Tile, _: Player, __: Player) -> None:
    """Those of the new games."""
    for index in range(tile.fresh_count):
        region, count = fresh_region(tile, index), 0
        if region.seeded_for == UNSEEDED:
            continue
        for lane in lanes(tile):
            if is_new(tile, lane):
                key0, key1, work = int64(tile.key0[lane]), int64(tile.key1[lane]), tile.seeding
                _spread_key(
                    work, count, _hashed(work, _spell(work + TEXT_AT, key0, key1, region.seeded_for, region.number))
                )
                store(int64, work + STATES_AT, count, region.address + tile.home[lane] * region.stride, True)
                count += 1
            if count == BATCH or (count and lane == tile.in_use - 1):
                _hand_out(tile.seeding, count)
                count = 0


@kernel
def _hand_out(work: int, count: int) -> None:
    _mix(work, (count + 7) & -8)
    for lane in range(count):
        state = load(int64, work + STATES_AT, lane)
        for index in range(WORDS):
            store(uint32, state, index, load(uint32, work, index * BATCH + lane), True)
        store(uint32, state, 0, 0x80000000, True)
        store(uint32, state, WORDS, WORDS, True)


@kernel
def _spell(text: int, key0: int, key1: int, who: int, number: int) -> int:
    """The `repr` of the key, followed by `is_hunter, agent` or by the number, if any. Returns its length."""
    length = _digits(text, _comma(text, _digits(text, _put(text, 0, ord("(")), key0)), key1)
    if who != NOBODY:
        length = _comma(text, length)
        for letter in TRUE if who >> 15 else FALSE:
            length = _put(text, length, int64(letter))
        length = _digits(text, _comma(text, length), who & 0x7FFF)
    if number:
        length = _digits(text, _comma(text, length), number)
    return _put(text, length, ord(")"))


@per_lane
def _put(text: int, length: int, byte: int) -> int:
    store(uint8, text, length, byte, True)
    return length + 1


@per_lane
def _comma(text: int, length: int) -> int:
    return _put(text, _put(text, length, ord(",")), ord(" "))


@kernel
def _digits(text: int, start: int, value: int) -> int:
    end, power = start + 1, 10
    while power <= value:
        end, power = end + 1, power * 10
    for place in range(end - 1, start - 1, -1):
        _put(text, place, ord("0") + value % 10)
        value //= 10
    return end


@per_lane
def _rotated(word: int, bits: int) -> int:
    return word >> uint64(bits) | word << uint64(64 - bits)


@kernel
def _hashed(work: int, length: int) -> int:
    """Append the text's SHA-512 to it, and return the new length. The text fits one block."""
    text, schedule = work + TEXT_AT, work + SCHEDULE_AT
    for index in range(16):
        store(uint64, schedule, index, 8 * length * (index == 15), True)
    for place in range(length + 1):
        byte = uint64(load(uint8, text, place) if place < length else 0x80)
        word = load(uint64, schedule, place >> 3) | byte << uint64(56 - 8 * (place & 7))
        store(uint64, schedule, place >> 3, word, True)
    for index in range(16, 80):
        early, late = load(uint64, schedule, index - 15), load(uint64, schedule, index - 2)
        word = load(uint64, schedule, index - 16) + (_rotated(early, 1) ^ _rotated(early, 8) ^ early >> uint64(7))
        word += load(uint64, schedule, index - 7) + (_rotated(late, 19) ^ _rotated(late, 61) ^ late >> uint64(6))
        store(uint64, schedule, index, word, True)
    a, b, c, d, e, f, g, h = SHA_START
    for index in range(80):
        first = h + (_rotated(e, 14) ^ _rotated(e, 18) ^ _rotated(e, 41)) + (e & f ^ ~e & g)
        first += SHA_ROUNDS[index] + load(uint64, schedule, index)
        second = (_rotated(a, 28) ^ _rotated(a, 34) ^ _rotated(a, 39)) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = first + second, a, b, c, d + first, e, f, g
    for index, word in enumerate((a, b, c, d, e, f, g, h)):
        for shift in range(56, -8, -8):
            length = _put(text, length, int64(word + SHA_START[index] >> uint64(shift)))
    return length


@kernel
def _spread_key(work: int, lane: int, length: int) -> None:
    """The key is the text as one big-endian number. Row `i` gets what the step that makes word `i` adds."""
    text, key, words = work + TEXT_AT, work + SCHEDULE_AT, (length + 3) // 4
    for index in range(words):
        word = 0
        for place in range(max(0, length - 4 * index - 4), length - 4 * index):
            word = word << 8 | int64(load(uint8, text, place))
        store(uint32, key, index, word + index, True)
    index = 0
    for row in range(1, WORDS):
        store(uint32, work, row * BATCH + lane, load(uint32, key, index), True)
        index = index + 1 if index + 1 < words else 0
    store(uint32, work, lane, load(uint32, key, index), True)


@kernel
def _mix(work: int, count: int) -> None:
    """Row 0 holds what the last step of the first pass adds, and ends up unused."""
    for row in range(1, WORDS):
        for lane in range(count):
            before = load(uint32, work, (row - 1) * BATCH + lane) if row > 1 else FIRST_WORDS[0]
            word = _stirred(FIRST_WORDS[row], before, 1664525) + load(uint32, work, row * BATCH + lane)
            store(uint32, work, row * BATCH + lane, word, True)
    for lane in range(count):
        word = _stirred(load(uint32, work, BATCH + lane), load(uint32, work, (WORDS - 1) * BATCH + lane), 1664525)
        store(uint32, work, BATCH + lane, word + load(uint32, work, lane), True)
    for step in range(2, WORDS + 1):
        row = step if step < WORDS else 1
        for lane in range(count):
            own, before = load(uint32, work, row * BATCH + lane), load(uint32, work, (step - 1) * BATCH + lane)
            store(uint32, work, row * BATCH + lane, _stirred(own, before, 1566083941) - row, True)


@per_lane
def _stirred(word: int, before: int, factor: int) -> int:
    return uint32(word ^ uint32(uint32(before ^ before >> 30) * uint32(factor)))
