from pathlib import Path

import pytest

from arena import InputError
from tests.entries.test_tree_file import blueprint, labels

NOSE = '''
"""Sniffs."""
from arena import *

def build(me, target, radius=2):
    return IsWithin(me, target, radius, if_true=Grab(me, target), if_false=Search(me))
'''


def test_keywords_of_build_are_the_parameters(write):
    made = blueprint(write("nose.py", NOSE) + "(radius=7)")
    assert (made.description, made.params, made.outline[0].label) == ("Sniffs.", {"radius": 7}, "IsWithin(7)")


def test_a_python_file_saved_on_windows_is_the_same_tree(write):
    Path("windows.py").write_text(NOSE, "utf-16", newline="\r\n")
    assert blueprint("windows.py") == blueprint(write("clean.py", NOSE))


def test_two_entries_may_each_have_a_helper_of_one_name(write):
    for folder, radius in ("ada", 1), ("bob", 5):
        write(f"{folder}/helper.py", f"RADIUS = {radius}")
        write(f"{folder}/entry.py", "from helper import RADIUS" + NOSE.replace("radius=2", "radius=RADIUS"))
    assert [labels(f"{folder}/entry.py")[0] for folder in ("ada", "bob")] == ["IsWithin(1)", "IsWithin(5)"]


BUILD = "from arena import *\ndef build(me, target):\n    {}\n".format
MISTAKES = {
    "syntax": ("def build(me, target)\n    pass", "bad.py:1: SyntaxError"),
    "no build": ("tree = 1", "no function build(me, target)"),
    "wrong parameters": ("def build(me): pass", "must take (me, target)"),
    "no return": (BUILD("Search(me)"), "must return the tree's root node, not None"),
    "class for a node": (BUILD("return IsVisible(me, target, if_true=Grab, if_false=Wait(me))"), "is not a node"),
    "missing branch": (BUILD("return IsVisible(me, target, if_true=Wait(me))"), "IsVisible has no false branch"),
    "bad argument": (BUILD("return Every(me, 0)"), "bad.py:3: turns must be a whole number of at least 1, not 0"),
    "misspelt": (BUILD("return Serch(me)"), "bad.py:3: NameError"),
    "cycle": (BUILD("n = Every(me, 2, if_true=Wait(me)); n.set_false(n); return n"), "cycle"),
    "doubling": (
        BUILD("n = Wait(me)\n    for _ in range(60): n = Every(me, 2, if_true=n, if_false=n)\n    return n"),
        "limit of 10,000 nodes",
    ),
}


@pytest.mark.parametrize(("text", "cause"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_in_python_is_a_plain_error(write, text, cause):
    with pytest.raises(InputError, match=r"^bad\.py") as raised:
        blueprint(write("bad.py", text))
    assert cause in str(raised.value)


def test_checking_a_folder_outlives_an_entry_that_kills_its_process(write, cli):
    write("class/ada.py", "import os\nos._exit(3)")
    write("class/bob.py", NOSE)
    result = cli("check", "class")
    assert (result.exit_code, result.stdout) == (2, "bob: ok (3 nodes, compiled)\n")
    assert "ada.py: while loading, it crashed" in result.stderr


def test_a_link_to_nothing_in_a_folder_is_reported(write, cli):
    write("class/ada.yaml", "tree: Grab")
    Path("class/bob.yaml").symlink_to("gone.yaml")
    result = cli("check", "class")
    assert "ada: ok" in result.stdout
    assert "class/bob.yaml: can't be read" in result.stderr
