"""Shortest walks among a map's floor cells, which are numbered in reading order. Numba compiles these as they stand.

`neighbours` has four numbers for each cell: where its steps north, south, east and west lead. One that is blocked
leads to the cell itself.
"""

from collections.abc import MutableSequence, Sequence

UNREACHED = 0xFFFF


def measure_walks(
    neighbours: Sequence[int], goals: int, queue: MutableSequence[int], walks: MutableSequence[int]
) -> int:
    """Breadth first from the first `goals` cells of the queue. `walks` starts UNREACHED. Returns the cells reached."""
    for position in range(goals):
        walks[queue[position]] = 0
    head, tail = 0, goals
    while head < tail:
        cell = queue[head]
        head += 1
        for side in range(4):
            beside = neighbours[4 * cell + side]
            if walks[beside] == UNREACHED:
                walks[beside] = walks[cell] + 1
                queue[tail] = beside
                tail += 1
    return tail


def in_line(dx: float, dy: float, number_gap: int, same_stretch: bool) -> bool:
    """A row has no wall between two cells whose numbers are as far apart as they are. A column has stretches."""
    return ((dy == 0) & (dx == number_gap)) | ((dx == 0) & same_stretch)


def ways(neighbours: Sequence[int], walks: Sequence[int], cell: int, direct: int) -> int:
    """The way to the walks' goal, and four bits above it the steps that lead away. `direct` is what `toward` gives."""
    shorter = longer = 0
    for side in range(4):
        beside = walks[neighbours[4 * cell + side]]
        shorter |= (beside < walks[cell]) << side
        longer |= (beside > walks[cell]) << side
    return (shorter & direct or shorter) | longer << 4
