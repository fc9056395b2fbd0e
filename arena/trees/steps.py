"""What an action can offer. Steps are bits, so `NORTH | EAST` offers both."""

STAY = 0
NORTH = 1
SOUTH = 2
EAST = 4
WEST = 8
ANY_STEP = NORTH | SOUTH | EAST | WEST
GRAB = 16

DIRECTIONS = {"north": NORTH, "south": SOUTH, "east": EAST, "west": WEST}


def toward(dx: float, dy: float) -> int:
    """The step that closes the longer gap: both if the gaps are equal, and none if there is no gap."""
    across = EAST if dx > 0 else WEST if dx < 0 else STAY
    down = SOUTH if dy > 0 else NORTH if dy < 0 else STAY
    return (across if abs(dx) >= abs(dy) else STAY) | (down if abs(dy) >= abs(dx) else STAY)
