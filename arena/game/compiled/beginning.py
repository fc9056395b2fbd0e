"""What gives each new game its memory. These loops run before a round of turns, if some node remembers."""

from numba import int16, int32, int64, uint8, uint64

from arena.game.compiled.addresses import load, store, unaliased
from arena.game.compiled.primitives import call_node_loop, character, fresh_region, lanes, per_lane, select
from arena.game.compiled.tile import IDLE, Player, Record, Tile


@per_lane
def is_new(tile: Tile, lane: int) -> bool:
    return (tile.clock[lane] == 0) & (tile.stop[lane] > 0)


def forget(tile: Tile, _: Player, __: Player) -> None:
    unaliased()
    for index in range(tile.fresh_count):
        region = fresh_region(tile, index)
        if region.stride:
            _fill_arrays(tile, region)
        elif region.item_bytes == 2:
            _fill_column(tile, int16, region)
        elif region.item_bytes == 4:
            _fill_column(tile, int32, region)
        else:
            _fill_column(tile, int64, region)


def set_up(tile: Tile, _: Player, __: Player) -> None:
    """Take what each build() took from the start of the game, in the order in which the trees are built."""
    for seat in range(tile.characters):
        me = character(tile, seat)
        if me.set_up:
            for lane in lanes(tile):
                tile.at[lane] = select(is_new(tile, lane), me.set_up_node, int16(IDLE))
            call_node_loop(me.set_up, (tile, me, me, uint64(0), uint64(0), me.set_up_node))


@per_lane
def move_memory(tile: Tile, source: int, lane: int) -> None:
    """When a game moves to another lane. Its arrays stay where they are."""
    tile.home[lane] = tile.home[source]
    for index in range(tile.fresh_count):
        region = fresh_region(tile, index)
        size = 0 if region.stride else region.item_bytes
        for byte in range(size):
            kept = load(uint8, region.address, int64(source) * size + byte)
            store(uint8, region.address, int64(lane) * size + byte, kept, True)


@per_lane
def _fill_column(tile: Tile, kind: type, region: Record) -> None:
    address, value = region.address, load(kind, region.image, 0)
    for lane in lanes(tile):
        store(kind, address, lane, value, is_new(tile, lane))


@per_lane
def _fill_arrays(tile: Tile, region: Record) -> None:
    address, stride, image, size = region.address, region.stride, region.image, region.image_bytes // 2
    for lane in lanes(tile) if size else range(0):
        if is_new(tile, lane):
            own = address + tile.home[lane] * stride
            for index in range(size):
                store(int16, own, index, load(int16, image, index), True)
