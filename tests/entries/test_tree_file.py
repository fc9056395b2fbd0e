import json
from pathlib import Path

import pytest

from arena.entries.blueprint import examine
from arena.entries.resolve import Resolver
from arena.files import read_files

NOSE = """\
description: Suit son nez, à l'affût.
params: {radius: 3}
tree:
  if: IsColocated
  then: Grab
  else:
    if: IsWithin(radius)
    then: MoveToward
    else:
      choose: [Search, Step("east")]
      weights: [3, 1]
"""


def blueprint(spec, nodes=()):
    return examine(Resolver(read_files(nodes)).one_tree(spec), "wumpus")


def labels(spec, nodes=()):
    return [node.label for node in blueprint(spec, nodes).outline]


def test_nodes_are_numbered_in_preorder(write):
    assert labels(write("nose.yaml", NOSE) + "(radius=5)") == [
        *("IsColocated", "Grab", "IsWithin(5)", "MoveToward"),
        *("RandomMultiDecision([3, 1])", "Search", 'Step("east")'),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_saved_on_windows_is_the_same_tree(write, encoding, newline):
    Path("windows.yaml").write_text(NOSE, encoding, newline=newline)
    assert blueprint("windows.yaml") == blueprint(write("clean.yaml", NOSE))


def test_a_tree_pasted_with_no_break_spaces_is_the_same_tree(write):
    pasted = NOSE.replace("  ", "\xa0\xa0").replace("then: ", "then:\xa0")
    assert blueprint(write("pasted.yaml", pasted)) == blueprint(write("clean.yaml", NOSE))


def test_names_may_be_in_any_letter_case(write):
    shouted = NOSE.replace("IsColocated", "ISCOLOCATED").replace("MoveToward", "movetoward").replace("east", "East")
    assert blueprint(write("shouted.yaml", shouted)) == blueprint(write("clean.yaml", NOSE))


@pytest.mark.parametrize("indent", [None, "\t"])
def test_json_is_a_tree_file(write, indent):
    tree = {"description": "Hungry 😋", "tree": {"if": "IsWithin(radius=2)", "then": "Grab", "else": "Search"}}
    name = write("tree.json", json.dumps(tree, indent=indent))
    assert labels(name) == ["IsWithin(2)", "Grab", "Search"]
    assert blueprint(name).description == "Hungry 😋"


def test_an_alias_counts_at_each_position(write):
    text = "tree: {if: IsVisible, then: &near {if: IsColocated, then: Grab, else: Wait}, else: *near}"
    assert labels(write("shared.yaml", text)) == ["IsVisible", *["IsColocated", "Grab", "Wait"] * 2]


def chain(levels):
    return (
        "tree: " + "{switch: Bearing, cases: [Wait, Wait, Wait, Grab, " * (levels - 1) + "Search" + "]}" * (levels - 1)
    )


def test_the_deepest_tree_allowed_loads(write):
    assert len(labels(write("deep.yaml", chain(200)))) == 5 * 199 + 1


COURSE = """
from arena import NORTH, ActionNode, DecisionNode, MultiDecision

class Beyond(DecisionNode):
    def __init__(self, me, target, gap, axis="x"):
        if gap > 99:
            raise ValueError("too far")
        self.me, self.target, self.gap, self.axis = me, target, gap, axis

    def is_true(self):
        return (self.dx if self.axis == "x" else self.dy) > self.gap

class ByTurn(MultiDecision):
    def branch_index(self):
        return self.me.turn % len(self.children)

class Climb(ActionNode):
    def moves(self):
        return NORTH

class Roar(ActionNode):
    def get_action(self):
        return "Roar!"
"""


def test_users_nodes_of_every_kind_work_in_a_tree_file(write):
    text = """
        tree:
          if: Beyond(2, axis="y")
          then: {switch: byturn, cases: [Climb, Search]}
          else: Grab
    """
    arguments = write("tree.yaml", text), [write("course.py", COURSE)]
    assert labels(*arguments) == ['Beyond(2, "y")', "ByTurn", "Climb", "Search", "Grab"]
    assert blueprint(*arguments).hindrances == ()


BOMB = "states:\n  s0: &s0 Wait\n" + "".join(
    f"  s{n + 1}: &s{n + 1} {{choose: [{f'*s{n},' * 9}]}}\n" for n in range(30)
)
IF = "tree:\n  if: {}\n  then: Grab\n  else: Search\n".format
MISTAKES = {
    "misspelt node": (IF("IsVisble"), 2, "unknown node 'IsVisble'; did you mean 'IsVisible'?"),
    "misspelt key": ("tree:\n  if: IsVisible\n  then: Grab\n  esle: Search", 4, "did you mean 'else'?"),
    "misspelt top key": ("descripton: x\ntree: Grab", 1, "did you mean 'description'?"),
    "missing branch": ("tree:\n  if: IsVisible\n  then: Grab", 2, "missing its `else:` branch"),
    "empty branch": ("tree:\n  if: IsVisible\n  then:\n  else: Grab", 3, "name is missing"),
    "repeated key": (IF("IsVisible") + "  then: Wait", 5, "'then' is repeated; it is also on line 3"),
    "mixed forms": (IF("IsVisible") + "  cases: [Wait]", 5, "`cases:` does not go with `if:`"),
    "negative": (IF("IsWithin(-2)"), 2, "radius must be a number of at least 0, not -2"),
    "text for a number": (IF('IsWithin("far")'), 2, "radius must be a number of at least 0, not 'far'"),
    "fraction of a turn": (IF("Every(1.5)"), 2, "turns must be a whole number, not 1.5"),
    "probability": (IF("RandomDecision(50)"), 2, "p must be a number from 0 to 1, not 50"),
    "missing argument": (IF("IsWithin"), 2, "missing its argument 'radius'"),
    "extra argument": (IF("IsColocated(3)"), 2, "3 is one too many"),
    "misspelt keyword": (IF("IsWithin(raduis=3)"), 2, "did you mean 'radius'?"),
    "argument twice": (IF("IsWithin(3, radius=4)"), 2, "given radius twice"),
    "misspelt parameter": ("params: {radius: 3}\n" + IF("IsWithin(radus)"), 3, "did you mean 'radius'?"),
    "code": (IF("IsWithin(__import__('os').getpid())"), 2, "not an expression"),
    "open bracket": (IF("IsWithin(3"), 2, "a ) is missing"),
    "curly quotes": ("tree: Step(“east”)", 1, "straight quotes"),
    "direction": ('tree: Step("eats")', 1, "unknown direction 'eats'; did you mean 'east'?"),
    "route": ('tree: Patrol("NNX")', 1, "route must be made of N, S, E, W and '.', not 'NNX'"),
    "action as a test": (IF("Search"), 2, "Search is an action"),
    "test as an action": ("tree: IsVisible", 1, "IsVisible is a decision: write `if: IsVisible`"),
    "too few cases": ("tree:\n  switch: Bearing\n  cases: [Wait, Grab]", 2, "needs 5 cases"),
    "too few weights": ("tree:\n  choose: [Wait, Grab]\n  weights: [1]", 2, "one number for each of 2 children"),
    "zero weights": ("tree:\n  choose: [Wait, Grab]\n  weights: [0, 0]", 2, "not all zero"),
    "target": ("target: closest\ntree: Grab", 1, "unknown target 'closest'"),
    "no tree": ("description: x", 1, "no `tree:`"),
    "bare tree": ("if: IsVisible\nthen: Grab\nelse: Search", 1, "needs a `tree:` key"),
    "empty": ("# nothing yet", 1, "empty"),
    "tab": ("tree:\n\tif: IsVisible", 2, "spaces, not tabs"),
    "two documents": ("tree: Grab\n---\ntree: Wait", 3, "second document"),
    "tag": ("tree: !!python/object/apply:os.getpid []", 1, "tags"),
    "cycle": ("tree: &top\n  if: IsVisible\n  then: Grab\n  else: *top", 4, "cycle"),
    "alias bomb": (BOMB + "tree: *s30", 2, "limit of 10,000 nodes"),
    "too deep": (chain(201), 1, "limit of 200 levels"),
    "brackets": ("tree: " + "[" * 500_000, 1, "limit of 200 levels"),
    "unknown state": ('states: {roam: Search}\ntree: ChangeState("rome")', 2, "did you mean 'roam'?"),
    "change in a state": ('states:\n  roam: ChangeState("roam")\ntree: KeepState', 2, "inside a state"),
    "no states": ("tree: KeepState", 1, "needs a tree with states"),
    "user's constructor": (IF("Beyond(100)"), 2, "Beyond(gap=100) raised ValueError: too far"),
    "only speaks": ("tree: Roar", 1, "add a moves() method"),
}


@pytest.mark.parametrize(("text", "line", "cause"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_gets_file_line_and_cause(write, cli, text, line, cause):
    nodes = ["--nodes", write("course.py", COURSE)] if "Beyond" in text or "Roar" in text else []
    result = cli("check", write("bad.yaml", text), *nodes)
    assert result.exit_code == 2
    assert result.stderr.startswith(f"error: bad.yaml:{line}: ")
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("tree: Grab\ndescription: café".encode("cp1252"), "bad.yaml:2: this is not UTF-8"),
        (b"tree: Grab # \x01\x02", "bad.yaml:1: this is not text"),
        (b"tree: Grab\n" + b"#" * (1 << 20), "limit of 1 MiB"),
    ],
    ids=["cp1252", "binary", "large"],
)
def test_bytes_that_are_no_tree_file_are_refused(cli, content, cause):
    Path("bad.yaml").write_bytes(content)
    result = cli("check", "bad.yaml")
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_tournament_stops_at_a_mistake_before_it_makes_a_folder(write, cli):
    result = cli("tournament", "-w", "standard", "-H", write("grabber.yaml", IF("IsVisible")), "--out", "run")
    assert result.exit_code == 2
    assert "grabber.yaml:3: a hunter can't Grab" in result.stderr
    assert not Path("run").exists()
