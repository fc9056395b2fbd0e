"""A beginner's slip in a tree file gets its line, and the fix."""

import pytest

from arena import InputError
from arena.entries.blueprint import examine
from arena.entries.resolve import Resolver

GOOD = "tree:\n  if: IsColocated\n  then: Grab\n  else:\n    if: IsVisible\n    then: MoveToward\n    else: Search\n"


@pytest.mark.parametrize(
    "right, wrong, line, fix",
    [
        ("then: Grab", "yes: Grab", 3, "in place of `yes:`, write `then:`"),
        ("else: Search", "no: Search", 7, "write `else:`"),
        ("then: Grab", "True: Grab", 3, "write `then:`"),
        ("else: Search", "false: Search", 7, "write `else:`"),
        ("else: Search", "elif: Search", 7, "another `if:`"),
        ("if: IsColocated", "if IsColocated:", 2, "write `if: IsColocated`"),
        ("if: IsColocated", "if:IsColocated", 2, "space after the colon: `if: IsColocated`"),
        ("then: Grab", "then:Grab", 3, "space after the colon"),
        ("else: Search", "else:Search", 7, "space after the colon"),
        ("Search", "{if:IsKnown, then: Wait, else: Wait}", 7, "space after the colon"),
        (GOOD, f"```yaml\n{GOOD}```", 1, "remove the lines of backticks"),
        ("tree:", "// Ann's tree\nparams:\ntree:", 1, "a comment starts with #"),
        (GOOD, "{\\rtf1\\ansi\n{\\fonttbl}\ntree: Search}", 1, "plain text"),
        (GOOD, "tree:Search", 1, "space after the colon"),
        ("tree:", "params: {radius:3}\ntree:", 1, "`radius: 3`"),
        ("\n    ", "\n  ", 5, "indent"),
        ("  ", "", 5, "indent"),
        (GOOD, "tree:\nif: IsColocated\nthen: Grab\nelse: Search", 2, "indent it below `tree:`"),
        ("  then: Grab", "    then: Grab", 3, "indent"),
        ("    else: Search", "   else: Search", 7, "indent"),
        ("    else: Search", "else: Search", 7, "indent"),
        ("else:\n    if", "else: if", 4, "start `if:` on a new line"),
        ("IsVisible", "not IsVisible", 5, "swap `then:` and `else:`"),
        ("IsVisible", "not(IsWithin(2))", 5, "swap"),
        ("IsVisible", "!IsVisible", 5, "swap"),
        ("IsVisible", "IsVisible == false", 5, "swap"),
        ("IsVisible", "IsNotVisible", 5, "swap"),
        ("IsVisible", "IsInvisible", 5, "swap"),
        ("IsVisible", "IsWithin(2) and IsVisible", 5, "a second `if:`"),
    ],
)
def test_a_slip_gets_its_fix(write, right, wrong, line, fix):
    with pytest.raises(InputError) as caught:
        examine(Resolver().one_tree(write("t.yaml", GOOD.replace(right, wrong))), "wumpus")
    assert fix in caught.value.cause
    assert caught.value.line == line
