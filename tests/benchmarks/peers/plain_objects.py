"""The game of baseline.c as bare Python objects: one class for each node, and nothing counted, checked or recorded."""

import random

GRID, MAX_TURNS = 16, 1000
STEPS = (0, -1), (0, 1), (1, 0), (-1, 0)


class Character:
    x = y = 0
    caught = False

    def search(self):
        x, y = self.x, self.y
        while True:
            dx, dy = STEPS[random.getrandbits(2)]
            if 0 <= x + dx < GRID and 0 <= y + dy < GRID:
                self.x, self.y = x + dx, y + dy
                return

    def move_toward(self, other):
        """Only used along a row or a column."""
        self.x += (other.x > self.x) - (other.x < self.x)
        self.y += (other.y > self.y) - (other.y < self.y)


class Decision:
    def __init__(self, me, target, if_true, if_false):
        self.me, self.target, self.if_true, self.if_false = me, target, if_true, if_false

    def make_decision(self):
        return (self.if_true if self.is_true() else self.if_false).make_decision()


class IsVisible(Decision):
    def is_true(self):
        return self.me.x == self.target.x or self.me.y == self.target.y


class IsColocated(Decision):
    def is_true(self):
        return self.me.x == self.target.x and self.me.y == self.target.y


class Action:
    def __init__(self, me, target):
        self.me, self.target = me, target

    def make_decision(self):
        return self


class Search(Action):
    def perform(self):
        self.me.search()


class MoveToward(Action):
    def perform(self):
        self.me.move_toward(self.target)


class Grab(Action):
    def perform(self):
        self.target.caught = True


def players(wumpus, hunter):
    """The standard Wumpus's turn, and the random hunter's."""
    chase = IsColocated(wumpus, hunter, Grab(wumpus, hunter), MoveToward(wumpus, hunter))
    standard, wanderer = IsVisible(wumpus, hunter, chase, Search(wumpus, hunter)), Search(hunter, wumpus)
    return lambda: standard.make_decision().perform(), lambda: wanderer.make_decision().perform()


def play(games, players=players):
    """The total number of turns."""
    random.seed(0)
    wumpus, hunter = Character(), Character()
    turns = players(wumpus, hunter)
    return sum(_play_one(wumpus, hunter, *turns) for _ in range(games))


def _play_one(wumpus, hunter, wumpus_turn, hunter_turn):
    (wumpus.x, wumpus.y), (hunter.x, hunter.y) = (divmod(cell, GRID) for cell in random.sample(range(GRID**2), 2))
    hunter.caught = False
    for turn in range(1, MAX_TURNS + 1):
        wumpus_turn()
        if hunter.caught:
            return turn
        if wumpus.x != hunter.x or wumpus.y != hunter.y:
            hunter_turn()
    return MAX_TURNS
