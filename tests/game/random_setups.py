"""Random trees and settings for the naive game."""

from tests.game.naive import Node, Setup, Tree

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
}
ACTIONS = {
    **{kind: [None] for kind in ("Search", "MoveToward", "Grab", "MoveAway", "Wait", "MoveToLastSeen")},
    **{kind: [None] for kind in ("MoveToCentre", "CutOff", "Hide", "FollowWall", "Sweep")},
    "Step": ["north", "south", "east", "west"],
    "Patrol": ["NE.SW", "EESS.", "NNEEESSSS.WWWNNE.W"],
}
OTHERS = ("Bearing", "RandomMultiDecision", "IsState", "ChangeState", "KeepState")


def random_node(rng, role, states, depth, picks_state):
    def children(count):
        return tuple(random_node(rng, role, states, depth - 1, picks_state) for _ in range(count))

    if depth == 0 or rng.random() < 0.15:
        if picks_state and rng.random() < 0.7:
            return rng.choice([Node("KeepState"), Node("ChangeState", rng.choice(states))])
        kind = rng.choice([kind for kind in [*ACTIONS, "Search", "MoveToward"] if (kind, role) != ("Grab", "hunter")])
        return Node(kind, rng.choice(ACTIONS[kind]))
    kind = rng.choice([*DECISIONS, "Bearing", "RandomMultiDecision", *["IsState"] * bool(states)])
    if kind == "Bearing":
        return Node(kind, None, children(5))
    if kind == "RandomMultiDecision":
        weights = [rng.choice([0, 1, 2, 0.5]) for _ in range(rng.randint(1, 4))]
        return Node(kind, weights if any(weights) and rng.random() < 0.7 else None, children(len(weights)))
    return Node(kind, rng.choice(states if kind == "IsState" else DECISIONS[kind]), children(2))


def random_tree(rng, role):
    names = rng.sample(["roam", "chase", "rest"], rng.choice([0, 0, 1, 2, 3]))
    root = random_node(rng, role, names, rng.randint(1, 4), picks_state=bool(names))
    if role == "wumpus" and rng.random() < 0.7:
        root = Node("IsColocated", None, (Node("Grab"), root))
    states = {name: random_node(rng, role, names, 2, picks_state=False) for name in names}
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
