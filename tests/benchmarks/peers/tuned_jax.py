"""The fastest peer found: the game of baseline.c, hand-tuned in JAX for a 16x16 grid.

It does less than the arena must: the tree is hard-coded, games have no seed of their own, and only
the number of finished games is kept. Needs `pip install jax`; pin it to one core (taskset -c 0).
Prints turns per CPU-second and the mean number of turns.
"""

import time

import jax
import jax.numpy as jnp

GRID, MAX_TURNS, BATCH, TURNS_PER_CALL, CALLS = 16, 1000, 16384, 256, 60


def mix(x):
    x = (x ^ (x >> 16)) * jnp.uint32(0x7FEB352D)
    x = (x ^ (x >> 15)) * jnp.uint32(0x846CA68B)
    return x ^ (x >> 16)


def ints(flags):
    return flags.astype(jnp.int32)


def search(random, x, y):
    east = ints(x < GRID - 1)
    west = east + ints(x > 0)
    south = west + ints(y < GRID - 1)
    k = (random * (south + ints(y > 0))) >> 16
    return x + ints(k < east) - ints((k >= east) & (k < west)), y + ints((k >= west) & (k < south)) - ints(k >= south)


def step(bits, state):
    wx, wy, hx, hy, turn = state
    low, high = ints(bits & 0xFFFF), ints(bits >> 16)
    visible, grabbed = (wx == hx) | (wy == hy), (wx == hx) & (wy == hy)
    sx, sy = search(low, wx, wy)
    wx, wy = jnp.where(visible, wx + jnp.sign(hx - wx), sx), jnp.where(visible, wy + jnp.sign(hy - wy), sy)
    held = (wx == hx) & (wy == hy)
    sx, sy = search(high, hx, hy)
    after = (wx, wy, jnp.where(held, hx, sx), jnp.where(held, hy, sy), turn + 1)
    done = grabbed | (turn + 1 >= MAX_TURNS)
    w = low & 255  # a finished game's bits place the next one
    h = (w + 1 + ((high * 255) >> 16)) & 255
    fresh = (w >> 4, w & 15, h >> 4, h & 15, 0)
    return tuple(jnp.where(done, new, old) for new, old in zip(fresh, after, strict=True)), done


@jax.jit
def play(key, state):
    def one_turn(carry, salt):
        bits = mix(mix(jnp.arange(BATCH, dtype=jnp.uint32) + salt[0]) ^ salt[1])
        state, done = jax.vmap(step)(bits, carry[0])
        return (state, carry[1] + done), None

    salts = jax.random.bits(key, (TURNS_PER_CALL, 2), jnp.uint32)
    (state, finished), _ = jax.lax.scan(one_turn, (state, jnp.zeros(BATCH, jnp.int32)), salts)
    return state, finished.sum()


if __name__ == "__main__":
    keys = list(jax.random.split(jax.random.key(0), CALLS + 3))
    state = (jnp.zeros(BATCH, jnp.int32),) * 5
    for key in keys[:3]:  # compile, and reach a steady mix of young and old games
        state, finished = play(key, state)
    finished.block_until_ready()
    began, games = time.process_time(), 0
    for key in keys[3:]:
        state, finished = play(key, state)
        games += int(finished)
    turns = CALLS * TURNS_PER_CALL * BATCH
    print(f"{turns / (time.process_time() - began):.0f} {turns / games:.4f}")
