"""Small runs, and the entries that they need."""

from pathlib import Path
from xml.etree import ElementTree

import arena

AWKWARD = "<script>alert(1) [bold] $x$ é, \"q\" 'r'"
AWKWARD_DESCRIPTION = "</script><img src=x onerror=alert(1)> $\\frac$ [red]\x1b[31m"
AWKWARD_TREE = """
    description: "</script><img src=x onerror=alert(1)> $\\\\frac$ [red]\\e[31m"
    states: {"</script><b>": {if: IsColocated, then: Grab, else: MoveToward}}
    tree: ChangeState("</script><b>")
"""
TELLTALE = """
    from pathlib import Path
    from arena import Grab, IsColocated, MoveToward

    Path({mark!r}).touch()

    def build(me, target):
        return IsColocated(me, target, if_true=Grab(me, target), if_false=MoveToward(me, target))
"""
BOOM = """
    from arena import ANY_STEP, ActionNode

    class Boom(ActionNode):
        def moves(self):
            return ANY_STEP + 0 * len(str(1 // (self.me.turn - 3)))

    def build(me, target):
        return Boom(me)
"""


def play(*wumpuses, **settings):
    """In the folder `run`. The Python engine spares these few games the compiler's start."""
    defaults = {"hunters": ["random"], "grids": [6], "games": 12, "max_turns": 60, "engine": "python", "out": "run"}
    return arena.tournament(wumpuses=wumpuses, **defaults | {"workers": 1} | settings)


def texts(svg):
    return [element.text or "" for element in ElementTree.fromstring(svg).findall(".//{*}text")]


def figure(name):
    return texts(Path("run/figures", name).read_bytes())


def cut_short(run, games):
    """Make a finished run one that was to have this many games."""
    path = run.path / "run.json"
    path.write_text(path.read_text().replace(f'"games": {run.folder.games_played},', f'"games": {games},'))
    return arena.load(run.path)
