"""Random trees and settings for the naive game."""

from dataclasses import replace

from tests.game.naive import Node, Setup, Tree
from tests.game.naive_board import STEPS, moved

# Few shapes of argument, because each shape of each node is one more loop to compile.
DECISIONS = {
    "IsVisible": [None, 2, 3],
    "IsColocated": [None],
    "IsWithin": [1, 2, 5],
    "DistanceDecision": [1.0, 2.5, 5.0],
    "RandomDecision": [0, 0.1, 0.5, 0.75, 1],
    "Every": [1, 2, 3, 7],
    "SawRecently": [1, 2, 6],
    "AtLastSeen": [None],
    "IsKnown": [None],
    "AllyIsCloser": [None],
    "AtWall": [None],
    "InStateFor": [1, 2, 4],
}
ACTIONS = {
    **{kind: [None] for kind in ("Search", "MoveToward", "Grab", "MoveAway", "Wait", "MoveToLastSeen")},
    **{kind: [None] for kind in ("MoveToCentre", "CutOff", "Hide", "FollowWall", "Sweep", "Roam")},
    "Step": ["north", "south", "east", "west"],
    "Patrol": ["NE.SW", "EESS.", "NNEEESSSS.WWWNNE.W"],
}
FORBIDDEN = {"wumpus": "Leave", "hunter": "Grab"}
EYES = [None, None, {}, {"range": 3}, {"range": 2.5, "angle": 90}, {"angle": 180}, {"angle": 270}, {"angle": 45}]
OTHERS = ("Bearing", "RandomMultiDecision", "IsState", "ChangeState", "KeepState")


def random_node(rng, role, states, depth, picks_state, decisions, actions):
    def children(count):
        return tuple(random_node(rng, role, states, depth - 1, picks_state, decisions, actions) for _ in range(count))

    if depth == 0 or rng.random() < 0.15:
        if picks_state and rng.random() < 0.7:
            return rng.choice([Node("KeepState"), Node("ChangeState", rng.choice(states))])
        kind = rng.choice([kind for kind in [*actions, "Search", "MoveToward"] if kind != FORBIDDEN[role]])
        return Node(kind, rng.choice(actions[kind]))
    kind = rng.choice([*decisions, "Bearing", "RandomMultiDecision", *["IsState"] * bool(states)])
    if kind == "Bearing":
        return Node(kind, None, children(5))
    if kind == "RandomMultiDecision":
        weights = [rng.choice([0, 1, 2, 0.5]) for _ in range(rng.randint(1, 4))]
        return Node(kind, weights if any(weights) and rng.random() < 0.7 else None, children(len(weights)))
    return Node(kind, rng.choice(states if kind == "IsState" else decisions[kind]), children(2))


def random_tree(rng, role, decisions=DECISIONS, actions=ACTIONS):
    names = rng.sample(["roam", "chase", "rest"], rng.choice([0, 0, 1, 2, 3]))
    root = random_node(rng, role, names, rng.randint(1, 4), bool(names), decisions, actions)
    if role == "wumpus" and rng.random() < 0.7:
        root = Node("IsColocated", None, (Node("Grab"), root))
    states = {name: random_node(rng, role, names, 2, False, decisions, actions) for name in names}
    return Tree(root, states, nearest=rng.random() < 0.3)


def random_setup(rng):
    grid = rng.choice([2, 3, 3, 4, 5, 6, 9])
    wumpuses, hunters = (rng.choice([1, 1, 2, 3, 4] if grid > 2 else [1, 2]) for _ in range(2))
    start = tuple((rng.randrange(grid), rng.randrange(grid)) for _ in range(wumpuses + hunters))
    return Setup(
        *([random_tree(rng, role) for _ in range(rng.choice([1, 1, 2, 3]))] for role in ("wumpus", "hunter")),
        grid,
        wumpuses,
        hunters,
        seed=rng.choice([0, 1, rng.getrandbits(64)]),
        max_turns=rng.choice([1, 2, 3, 4, 5, 8, 13, 30, 30]),
        hold=rng.random() < 0.7,
        fog=rng.choice([None, None, 0, 2, 3]),
        start=start if rng.random() < 0.2 else None,
    )


def random_map(rng, marks="AABEE"):
    """Connected floor, dug by a random walk."""
    width, height = rng.randint(4, 9), rng.randint(4, 8)
    cell, size = (0, rng.randrange(height)), rng.choice([14, max(14, width * height * 3 // 4), width * height])
    floor = {cell: "."}
    while len(floor) < size:
        x, y = moved(cell, rng.choice(list(STEPS)))
        floor[cell := (x, y) if 0 <= x < width and 0 <= y < height else cell] = "."
    floor |= dict(zip(rng.sample(sorted(floor), len(marks)), marks, strict=True))
    return tuple("".join(floor.get((x, y), "#") for x in range(width)) for y in range(height))


def random_map_setup(rng):
    rows = random_map(rng, "AABEE" + rng.choice(["", "HHHH", "WWWW", "HHHHWWWW"]))
    floor = [[x, y] for y, row in enumerate(rows) for x, sign in enumerate(row) if sign != "#"]
    places = ["A", "E", rng.choice(floor)]
    decisions = DECISIONS | {"At": places, "AtExit": [None]}
    actions = ACTIONS | {"MoveTo": places, "Tour": ["ABE", rng.sample(floor, 3)], "MoveToExit": [None], "Leave": [None]}

    def tree(role):
        made = random_tree(rng, role, decisions, actions)
        if role == "hunter" and rng.random() < 0.3:
            made = replace(made, root=Node("AtExit", None, (Node("Leave"), made.root)))
        return replace(made, eyes=rng.choice(EYES))

    setup = random_setup(rng)
    return replace(
        setup,
        wumpus_trees=[tree("wumpus") for _ in setup.wumpus_trees],
        hunter_trees=[tree("hunter") for _ in setup.hunter_trees],
        rows=rows,
        start=setup.start and tuple(tuple(rng.choice(floor)) for _ in setup.start),
    )
