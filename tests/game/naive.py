"""The game of docs/rules.md, written as plainly as it can be. It shares no code with the arena."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from tests.game.naive_board import Level, moved

LEFT, BACK = dict(zip("NWSE", "WSEN", strict=True)), dict(zip("NSEW", "SNWE", strict=True))
RANDOM_NODES = ("RandomDecision", "RandomMultiDecision")


@dataclass(eq=False)
class Node:
    """A decision's children are its true branch, then its false one."""

    kind: str
    argument: object = None
    children: tuple = ()


@dataclass(eq=False)
class Tree:
    root: Node
    states: dict = field(default_factory=dict)
    nearest: bool = False
    eyes: dict | None = None

    def __post_init__(self):
        self.nodes = [node for root in (self.root, *self.states.values()) for node in preorder(root)]
        self.numbers = {node: number for number, node in enumerate(self.nodes)}


def preorder(node):
    yield node
    for child in node.children:
        yield from preorder(child)


@dataclass
class Setup:
    wumpus_trees: list
    hunter_trees: list
    grid: int = 8
    wumpuses: int = 1
    hunters: int = 1
    seed: int = 0
    max_turns: int = 1000
    hold: bool = True
    fog: int | None = None
    start: tuple | None = None
    rows: tuple | None = None
    """A map, in place of the grid. All its floor is connected."""


@dataclass(eq=False)
class Agent:
    role: str
    index: int
    tree: Tree
    cell: tuple | None = None
    sighting: tuple | None = None
    seen_on: int | None = None
    state: str | None = None
    state_since: int = 0
    heading: str = "S"
    stops_made: Counter = field(default_factory=Counter)

    @property
    def identity(self):
        return self.index + (32768 if self.role == "hunter" else 0)


class InTheFog(Exception):
    pass


def threefry(key, counter):
    keys = (*key, key[0] ^ key[1] ^ 0x1BD11BDA)
    a, b = (counter[0] + keys[0]) % 2**32, (counter[1] + keys[1]) % 2**32
    for done in range(1, 14):
        turn = (13, 15, 26, 6, 17, 29, 16, 24)[(done - 1) % 8]
        a = (a + b) % 2**32
        b = (b * 2**turn % 2**32 + b // 2 ** (32 - turn)) ^ a
        if done % 4 == 0:
            a, b = (a + keys[done // 4 % 3]) % 2**32, (b + keys[(done // 4 + 1) % 3] + done // 4) % 2**32
    return a, b


def closing(cell, goal):
    gaps = {"EW": goal[0] - cell[0], "SN": goal[1] - cell[1]}
    return [axis[gap < 0] for axis, gap in gaps.items() if abs(gap) == max(map(abs, gaps.values())) > 0]


class Game:
    """Plays on being made. `rows` is its log, and `visits` counts by (role, which of the side's trees, node)."""

    def __init__(self, setup, number):
        self.setup, self.level, self.exited = setup, Level.of(setup.rows, setup.grid), False
        self.key = threefry((setup.seed % 2**32, setup.seed // 2**32), (number % 2**32, number // 2**32))
        self.agents = [
            Agent(role, index, trees[index % len(trees)])
            for role, count, trees in (
                ("wumpus", setup.wumpuses, setup.wumpus_trees),
                ("hunter", setup.hunters, setup.hunter_trees),
            )
            for index in range(count)
        ]
        taken = set()
        for position, agent in enumerate(self.agents):
            agent.cell = setup.start[position] if setup.start else self.free_cell(agent, taken)
            agent.state = next(iter(agent.tree.states), None)
            taken.add(agent.cell)
        self.fogged = Counter()
        self.start = [agent.cell for agent in self.agents]
        self.rows, self.captures, self.visits, self.turn = [], [], Counter(), 0
        while self.turn < setup.max_turns and self.side("hunter") and not self.exited:
            self.turn += 1
            for agent in list(self.agents):
                if agent in self.agents and len(self.captures) < setup.hunters and not self.exited:
                    self.act(agent)
        self.outcome = "exited" if self.exited else "escaped" if self.side("hunter") else "captured"

    def side(self, role):
        return [agent for agent in self.agents if agent.role == role]

    def free_cell(self, agent, taken):
        attempt = 0
        while True:
            words = threefry(self.key, (attempt, 0xFFFF * 2**16 + agent.identity))
            cell = tuple(word * self.level.width // 2**32 for word in words)
            if cells := self.level.starts(agent.role):
                cell = cells[words[0] * len(cells) // 2**32]
            if cell not in taken:
                return cell
            attempt += 1

    def step_digit(self, agent):
        block, place = divmod(self.turn - 1, 4)
        word = threefry(self.key, (block, agent.index))[agent.role == "hunter"]
        return word // 16 * 12 ** (place + 1) // 2**28 % 12

    def draw(self, agent, slot):
        block, place = divmod(self.turn - 1, 4)
        upper, lower = (
            threefry(self.key, (block, stream * 2**16 + agent.identity))[place // 2] // 2 ** (place % 2 * 16) % 2**16
            for stream in (2 * slot + 1, 2 * slot + 2)
        )
        return upper // 2 * 2**16 + lower

    def act(self, me):
        opponents = self.side("hunter" if me.role == "wumpus" else "wumpus")
        in_view = [] if me.tree.nearest else [other for other in opponents if self.sees(me, other.cell)]
        self.target = self.nearest(me, in_view or opponents)
        before, action, number, caught = me.cell, "Held", None, False
        if not (me.role == "hunter" and self.setup.hold and any(other.cell == me.cell for other in opponents)):
            if self.sees(me, self.target.cell):
                me.sighting, me.seen_on = self.target.cell, self.turn
            leaf = self.decide(me)
            action, number = leaf.kind, me.tree.numbers[leaf]
            if action == "Grab" and self.target.cell == me.cell:
                caught = True
                self.agents.remove(self.target)
                self.captures.append((self.turn, me.index, self.target.index))
            self.exited = action == "Leave" and me.cell in self.level.marked("E")
            self.move(me, leaf)
        self.rows.append(
            (self.turn, me.role, me.index, self.target.index, *before, action, number, *me.cell, caught, me.state)
        )

    def decide(self, me):
        leaf = self.walk(me, me.tree.root, 0)
        if leaf.kind == "ChangeState" and leaf.argument != me.state:
            me.state, me.state_since = leaf.argument, self.turn
        return self.walk(me, me.tree.states[me.state], 200) if leaf.kind in ("ChangeState", "KeepState") else leaf

    def walk(self, me, node, slot):
        trees = self.setup.wumpus_trees if me.role == "wumpus" else self.setup.hunter_trees
        while True:
            self.visits[me.role, me.index % len(trees), me.tree.numbers[node]] += 1
            if not node.children:
                return node
            try:
                branch = self.branch(me, node, slot)
            except InTheFog:
                self.fogged[me.role] += 1
                branch = -1
            node, slot = node.children[branch], slot + (node.kind in RANDOM_NODES)

    def move(self, me, leaf):
        try:
            offered = self.offer(me, leaf)
        except InTheFog:
            self.fogged[me.role] += 1
            offered = ""
        if letters := [letter for letter in self.level.open(me.cell) if letter in offered]:
            me.heading = letters[self.step_digit(me) * len(letters) // 12]
            me.cell = moved(me.cell, me.heading)

    def shows(self, me, cell):
        fog = self.setup.fog
        return fog is None or self.level.in_line(me.cell, cell) or self.level.distance(me.cell, cell) <= fog

    def knows(self, me):
        return self.shows(me, self.target.cell)

    def sees(self, me, cell):
        if me.tree.eyes is None:
            return self.level.in_line(me.cell, cell)
        return self.level.in_view(me.cell, cell, me.heading, **me.tree.eyes) and self.shows(me, cell)

    def nearest(self, me, others):
        return min(others, key=lambda other: (self.level.distance(me.cell, other.cell), other.index), default=None)

    def way(self, cell, goal):
        shorter = self.level.shorter(cell, goal)
        return [letter for letter in shorter if letter in closing(cell, goal)] or shorter

    def place(self, me, place):
        if not isinstance(place, str):
            return tuple(place)
        return min(self.level.marked(place), key=lambda cell: (self.level.distance(me.cell, cell), cell[::-1]))

    def look(self, me):
        if not self.knows(me):
            raise InTheFog
        return self.target.cell

    def ally(self, me):
        return self.nearest(me, [other for other in self.side(me.role) if other is not me])

    def branch(self, me, node, slot):
        if node.kind in RANDOM_NODES:
            if node.kind == "RandomDecision":
                weights = [Fraction(node.argument), 1 - Fraction(node.argument)]
            else:
                weights = [Fraction(weight) for weight in node.argument or [1] * len(node.children)]
            draw, total, so_far = self.draw(me, slot), sum(weights), 0
            for index, weight in enumerate(weights):
                so_far += weight
                if draw < round(so_far / total * 2**31):
                    return index
        if node.kind == "Bearing":
            return "NSEW.".index([*closing(me.cell, self.look(me)), "."][0])
        return 0 if self.is_true(me, node.kind, node.argument) else 1

    def is_true(self, me, kind, argument):
        distance = self.level.distance
        match kind:
            case "IsVisible":
                there = self.target.cell
                return self.sees(me, there) and (argument is None or distance(me.cell, there) <= argument)
            case "IsColocated":
                return me.cell == self.look(me)
            case "IsWithin":
                return distance(me.cell, self.look(me)) <= argument
            case "DistanceDecision":
                return sum((a - b) ** 2 for a, b in zip(me.cell, self.look(me), strict=True)) ** 0.5 < argument
            case "Every":
                return self.turn % argument == 0
            case "SawRecently":
                return me.seen_on is not None and me.seen_on > self.turn - argument
            case "AtLastSeen":
                return me.cell == me.sighting
            case "IsKnown":
                return self.knows(me)
            case "AllyIsCloser":
                ally = self.ally(me)
                return ally is not None and distance(ally.cell, self.look(me)) < distance(me.cell, self.look(me))
            case "AtWall":
                return len(self.level.open(me.cell)) < 4
            case "IsState":
                return me.state == argument
            case "InStateFor":
                return self.turn >= me.state_since + argument
            case "At":
                return me.cell in (self.level.marked(argument) if isinstance(argument, str) else [tuple(argument)])
            case "AtExit":
                return me.cell in self.level.marked("E")
        raise NotImplementedError(kind)

    def offer(self, me, leaf):
        cell, level = me.cell, self.level
        match leaf.kind:
            case "Search":
                return "NSEW"
            case "Grab" | "Wait" | "Leave":
                return ""
            case "Roam":
                return [letter for letter in level.open(cell) if letter != BACK[me.heading]] or BACK[me.heading]
            case "MoveToward":
                return self.way(cell, self.look(me))
            case "MoveAway":
                return level.longer(cell, self.look(me))
            case "Step":
                return leaf.argument[0].upper()
            case "Patrol":
                return leaf.argument[(self.turn - 1) % len(leaf.argument)]
            case "MoveToLastSeen":
                return self.way(cell, me.sighting or cell)
            case "MoveToCentre":
                return self.way(cell, level.centre())
            case "MoveTo":
                return self.way(cell, self.place(me, leaf.argument))
            case "MoveToExit":
                return self.way(cell, self.place(me, "E")) if level.marked("E") else "NSEW"
            case "Tour":
                me.stops_made[leaf] += cell == self.place(me, leaf.argument[me.stops_made[leaf] % len(leaf.argument)])
                return self.way(cell, self.place(me, leaf.argument[me.stops_made[leaf] % len(leaf.argument)]))
            case "Hide":
                there = self.look(me)
                aside = ("EW" if cell[0] == there[0] else "") + ("NS" if cell[1] == there[1] else "")
                aside = [letter for letter in level.open(cell) if letter in aside]
                return (aside or level.longer(cell, there)) if level.in_line(cell, there) else ""
            case "CutOff":
                there, ally = self.look(me), self.ally(me)
                if ally is None:
                    return self.way(cell, there)
                axis = "NS" if abs(there[0] - ally.cell[0]) >= abs(there[1] - ally.cell[1]) else "EW"
                return [letter for letter in level.shorter(cell, there) if letter in axis] or level.shorter(cell, there)
            case "FollowWall" | "Sweep" if not level.is_open_square:
                left = LEFT[me.heading]
                order = [left, me.heading, BACK[left], BACK[me.heading]]
                if leaf.kind == "FollowWall" and level.is_floor(moved(moved(cell, left), BACK[me.heading])):
                    order = [*order[1:], left]
                ways = level.open(cell) if leaf.kind == "FollowWall" else level.passages[cell]
                return next(letter for letter in order if letter in ways)
            case "FollowWall":
                walls = {"E": cell[1] == 0, "S": cell[0] == level.width - 1, "W": cell[1] == level.width - 1}
                return [way for way, on in walls.items() if on and way in level.open(cell)] or "N"
            case "Sweep":
                return tour(level.width, cell)
        raise NotImplementedError(leaf.kind)


def tour(grid, cell):
    """Column 0 leads back to the top. An odd grid's last two rows are woven together from east to west."""
    x, y = cell
    if x == 0:
        return "N" if y else "E"
    if grid % 2 and y >= grid - 2:
        return "NW" if cell == (1, grid - 1) else {(0, 1): "S", (1, 1): "W", (0, 0): "W", (1, 0): "N"}[x % 2, y % 2]
    row_ends = x == (1 if y % 2 else grid - 1)
    return "S" if row_ends and y < grid - 1 else "W" if y % 2 else "E"
