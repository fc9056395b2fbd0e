import pytest

import arena
from arena import EAST, GRAB, NORTH, SOUTH, STAY, WEST, Character, Sighting
from arena.trees.constructors import constructor_of


def node(name, *arguments, me=(5, 5), target=(5, 5), **situation):
    kind, wumpus = getattr(arena, name), Character("Wumpus", *me)
    for attribute, value in situation.items():
        setattr(wumpus, attribute, value)
    takes_target = "target" in constructor_of(kind).signature.parameters
    return kind(wumpus, *[Character("Player", *target)] * takes_target, *arguments)


@pytest.mark.parametrize(
    ("made", "expected"),
    [
        (node("IsVisible"), True),
        (node("IsVisible", target=(5, 99)), True),
        (node("IsVisible", target=(6, 6)), False),
        (node("IsVisible", 3, target=(8, 5)), True),
        (node("IsVisible", 3, target=(9, 5)), False),
        (node("IsVisible", 0, target=(6, 5)), False),
        (node("IsColocated", target=(5, 6)), False),
        (node("IsWithin", 3, target=(7, 4)), True),
        (node("IsWithin", 3, target=(7, 3)), False),
        (node("DistanceDecision", 5, target=(8, 9)), False),
        (node("DistanceDecision", 5.01, target=(8, 9)), True),
        (node("Every", 3, turn=6), True),
        (node("Every", 3, turn=7), False),
        (node("SawRecently", 2), False),
        (node("SawRecently", 2, turn=5, sighting=Sighting(0, 0, 4)), True),
        (node("SawRecently", 2, turn=6, sighting=Sighting(0, 0, 4)), False),
        (node("AtLastSeen", sighting=Sighting(5, 5, 1)), True),
        (node("IsKnown"), True),
        (node("AllyIsCloser", target=(9, 5)), False),
        (node("AllyIsCloser", target=(9, 5), ally=Character("Ally", 9, 1)), False),
        (node("AllyIsCloser", target=(9, 5), ally=Character("Ally", 9, 2)), True),
        (node("AtWall", grid=6), True),
        (node("AtWall", grid=7), False),
        (node("RandomDecision", 0), False),
        (node("RandomDecision", 1), True),
    ],
    ids=repr,
)
def test_decisions(made, expected):
    assert made.is_true() is expected


@pytest.mark.parametrize(
    ("target", "case"),
    [((6, 2), "north"), ((4, 8), "south"), ((7, 3), "east"), ((3, 7), "west"), ((5, 5), "here")],
)
def test_bearing_takes_x_on_a_tie(target, case):
    bearing = node("Bearing", target=target)
    assert bearing.case_names[bearing.branch_index()] == case


@pytest.mark.parametrize(
    ("made", "expected"),
    [
        (node("Search"), NORTH | SOUTH | EAST | WEST),
        (node("Grab"), GRAB),
        (node("Wait"), STAY),
        (node("Step", "West"), WEST),
        (node("MoveToward"), STAY),
        (node("MoveToward", target=(8, 4)), EAST),
        (node("MoveToward", target=(3, 3)), NORTH | WEST),
        (node("MoveAway"), NORTH | SOUTH | EAST | WEST),
        (node("MoveAway", target=(8, 5)), NORTH | SOUTH | WEST),
        (node("MoveAway", target=(8, 1)), SOUTH | WEST),
        (node("Patrol", "NE.", turn=2), EAST),
        (node("Patrol", "NE.", turn=3), STAY),
        (node("Patrol", "ne.", turn=4), NORTH),
        (node("MoveToLastSeen"), STAY),
        (node("MoveToLastSeen", sighting=Sighting(5, 9, 1)), SOUTH),
        (node("MoveToCentre", grid=16), SOUTH | EAST),
        (node("Hide", target=(5, 0)), EAST | WEST),
        (node("Hide", target=(4, 0)), STAY),
        (node("CutOff", target=(9, 6), ally=Character("Ally", 7, 6)), SOUTH),
        (node("CutOff", target=(9, 6), ally=Character("Ally", 9, 8)), EAST),
    ],
    ids=repr,
)
def test_actions(made, expected):
    assert made.moves() == expected


def reachable(name, grid, start):
    steps = {NORTH: (0, -1), SOUTH: (0, 1), EAST: (1, 0), WEST: (-1, 0)}
    seen, frontier = set(), [start]
    while frontier:
        x, y = frontier.pop()
        offered = node(name, me=(x, y), grid=grid).moves()
        cells = {(x + dx, y + dy) for step, (dx, dy) in steps.items() if offered & step}
        frontier += cells - seen
        seen |= cells
    return seen


@pytest.mark.parametrize("grid", range(2, 10))
def test_the_sweep_comes_to_every_cell_from_every_cell(grid):
    cells = {(x, y) for x in range(grid) for y in range(grid)}
    assert all(reachable("Sweep", grid, start) == cells for start in cells)


@pytest.mark.parametrize("grid", [2, 3, 6])
def test_following_the_wall_goes_all_the_way_round(grid):
    border = {(x, y) for x in range(grid) for y in range(grid) if {x, y} & {0, grid - 1}}
    assert reachable("FollowWall", grid, (0, 0)) == border
