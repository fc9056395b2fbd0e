"""What an action can offer, and the geometry of steps. Steps are bits, so `NORTH | EAST` offers both."""

STAY = 0
NORTH = 1
SOUTH = 2
EAST = 4
WEST = 8
ANY_STEP = NORTH | SOUTH | EAST | WEST
GRAB = 16
LEAVE = 32

DIRECTIONS = {"north": NORTH, "south": SOUTH, "east": EAST, "west": WEST}
SHIFTS = {NORTH: (0, -1), SOUTH: (0, 1), EAST: (1, 0), WEST: (-1, 0)}


def toward(dx: float, dy: float) -> int:
    """The step that closes the longer gap: both if the gaps are equal, and none if there is no gap."""
    across = EAST if dx > 0 else WEST if dx < 0 else STAY
    down = SOUTH if dy > 0 else NORTH if dy < 0 else STAY
    return (across if abs(dx) >= abs(dy) else STAY) | (down if abs(dy) >= abs(dx) else STAY)


def away(dx: float, dy: float) -> int:
    """The steps that widen a gap."""
    return NORTH * (dy >= 0) | SOUTH * (dy <= 0) | EAST * (dx <= 0) | WEST * (dx >= 0)


def manhattan(dx: float, dy: float) -> float:
    return abs(dx) + abs(dy)


def aligned(dx: float, dy: float) -> bool:
    """Whether two cells this far apart share a row or a column."""
    return (dx == 0) | (dy == 0)


def room_inside(x: float, y: float, edge: int) -> tuple[float, float, float, float]:
    """To the north, south, east and west, on an open grid. `edge` is its last row and column."""
    return y, edge - y, edge - x, x


def shift(step: int) -> tuple[int, int]:
    """One step, as (dx, dy)."""
    return (step == EAST) - (step == WEST), (step == SOUTH) - (step == NORTH)


def step_of(dx: int, dy: int) -> int:
    return NORTH * (dy < 0) | SOUTH * (dy > 0) | EAST * (dx > 0) | WEST * (dx < 0)


def opposite(step: int) -> int:
    return (step & (NORTH | EAST)) << 1 | (step & (SOUTH | WEST)) >> 1


def left_of(step: int) -> int:
    return WEST if step == NORTH else SOUTH if step == WEST else EAST if step == SOUTH else NORTH
