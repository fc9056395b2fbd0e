from arena.runner.lineup import Lineup
from arena.settings.request import make_request
from arena.solver.duel import DuelSolver

NODES = """
    from arena import DecisionNode

    class OnASquareTurn(DecisionNode):
        def is_true(self):
            return self.me.turn in (1, 4, 9, 16, 25, 36)

    class Before(DecisionNode):
        def __init__(self, me, turn, **branches):
            super().__init__(me, **branches)
            self.turn = turn

        def is_true(self):
            return self.me.turn < self.turn

    class InStep(DecisionNode):
        def is_true(self):
            return (self.me.x + self.target.y + self.me.turn) % 3 == 0

    class Steep(DecisionNode):
        def is_true(self):
            return abs(self.dy / self.dx) > 1
"""


def hunting(otherwise):
    return f"tree: {{if: IsColocated, then: Grab, else: {otherwise}}}"


def duel(wumpus="standard", hunter="random", grid=4, **settings):
    """As `arena.solve(...).matchup()`, without its files and worker processes."""
    lineup = Lineup(
        make_request(
            wumpuses=wumpus, hunters=hunter, **{"grids" if isinstance(grid, int) else "maps": grid}, **settings
        )
    )
    (key,) = lineup.manifest.matchups
    matchup = lineup.matchup(key)
    solver = DuelSolver(matchup.hunter_trees[0], matchup.board, lineup.settings)
    return solver.solve(key, matchup.wumpus_trees[0], find_losses=True)
