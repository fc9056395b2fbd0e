from pathlib import Path

import pytest

from arena import InputError, Search
from arena.entries.names import told_apart
from arena.entries.resolve import Resolver
from arena.entries.sweeps import Span
from arena.files import read_file, read_files
from arena.usercode.neighbours import neighbours_of

TREE = "tree: Search"


def names(*specs, **options):
    resolver = Resolver(**options)
    return [entry.name for entry in told_apart([entry for spec in specs for entry in resolver.entries(spec)])]


@pytest.mark.parametrize(
    "spec, expected",
    [
        ("Standard", ["standard"]),
        ("smell(radius=[1, 2])", ["smell(radius=1)", "smell(radius=2)"]),
        ("smell(radius=1..3)", ["smell(radius=1)", "smell(radius=2)", "smell(radius=3)"]),
        ("coward(-1 .. 0, slip=.5)", ["coward(-1, slip=.5)", "coward(0, slip=.5)"]),
        ("smell([1..2, 8])", ["smell(1)", "smell(2)", "smell(8)"]),
        ("patrol('1..2')", ["patrol('1..2')"]),
        ("driver + blocker", ["driver+blocker"]),
        ("smell([1,2])+standard", ["smell(1)+standard", "smell(2)+standard"]),
        ("patrol('N+S')", ["patrol('N+S')"]),
    ],
)
def test_names_sweeps_and_teams(spec, expected):
    assert names(spec) == expected


@pytest.mark.parametrize(
    "arguments, words",
    [("0.0..0.9", "only `arena tune`"), ("8..1", "is empty"), ("1..9999999999", "limit"), ("1...3", "can't read")],
)
def test_a_range_that_cannot_be_listed_is_refused(arguments, words):
    with pytest.raises(InputError, match=words):
        names(f"smell({arguments})")


def test_a_sweep_keeps_its_lists_and_ranges_open():
    sweep = Resolver().sweep("coward(4, slip=0.0..0.9)+smell([1, 2])")
    assert [(axis.parameter, axis.is_swept) for axis in sweep.axes] == [("slip", True), ("radius", True)]
    assert sweep.axes[0].values == Span(0, 0.9)
    entry = sweep.entry([0.25, 2])
    assert entry.name == "coward(4, slip=0.25)+smell(2)"
    assert entry.trees[0].load().params == {"radius": 4, "slip": 0.25}


@pytest.mark.parametrize("suffix", ["py", "yaml"])
@pytest.mark.parametrize(
    "parameter, typed, values",
    [
        ("bold", "no", [False]),
        ("bold", "[On, OFF]", [True, False]),
        ("mode", "off", ["off"]),
        ("odds", "[1, 5]", [[1, 5]]),
        ("odds", "[[1, 5], [2, 2]]", [[1, 5], [2, 2]]),
    ],
)
def test_a_default_says_how_an_argument_is_meant(write, suffix, parameter, typed, values):
    write("mix.py", "EVEN = [1, 1]\ndef build(me, target, bold=True, mode='calm', *, odds=EVEN): pass")
    write("mix.yaml", "params: {bold: yes, mode: calm, odds: [1, 1]}\ntree: Wait")
    entries = Resolver().entries(f"mix.{suffix}({parameter}={typed})")
    assert [entry.trees[0].load().params[parameter] for entry in entries] == values


def test_an_existing_path_is_taken_whole(write):
    write("c++/a+b (1).yaml", TREE)
    assert names("c++/a+b (1).yaml", "c++/a+b (1).yaml+standard") == ["a+b (1)", "a+b (1)+standard"]


def test_a_function_is_named_by_its_name():
    def prowl(me, target):
        return Search(me)

    assert names(prowl) == ["prowl"]


@pytest.mark.parametrize(
    "specs, expected",
    [
        ("old/guard.yaml new/guard.yaml", "old/guard new/guard"),
        ("old new", "old/guard new/guard"),
        ("old new/guard.yaml", "old/guard guard"),
        ("guard.yaml old/guard.yaml", "guard old/guard"),
        ("guard.yaml guard.py", "guard.yaml guard.py"),
        ("old/guard.yaml a/old/guard.yaml", "old/guard a/old/guard"),
        ("standard standard.yaml", "standard standard.yaml"),
        (
            "old/guard.yaml(1)+smell new/guard.yaml(1..2)+smell",
            "old/guard(1)+smell new/guard(1)+smell new/guard(2)+smell",
        ),
    ],
)
def test_namesakes_take_more_of_their_paths(write, specs, expected):
    for name in "old/guard.yaml", "a/old/guard.yaml", "new/guard.yaml", "guard.yaml", "guard.py", "standard.yaml":
        write(name, TREE)
    assert names(*specs.split()) == expected.split()


def test_one_file_given_twice_is_a_mistake(write):
    with pytest.raises(InputError, match="two entries are named 'tree'"):
        names(write("a/tree.yaml", TREE), "./a/tree.yaml")


def test_accents_are_composed_and_can_be_typed(write):
    write("class/zoe\u0308.yaml", TREE)
    assert names("class") == names("class/zoë.yaml") == ["zoë"]


def test_text_is_refused_for_a_flag(write):
    write("flag.py", "def build(me, target, bold=True): pass")
    with pytest.raises(InputError, match="bold must be true or false, not 'nope'"):
        Resolver().one_tree("flag.py(bold=nope)").load()


def test_helpers_and_node_files_in_a_folder_are_not_entries(write):
    files = {"a.py": "import kit, b\nbuild = 1", "b.py": "build = 2", "kit.py": "", "lone.py": "", "course.py": ""}
    for name, text in files.items():
        write(f"class/{name}", text)
    assert names("class", node_files=read_files("class/course.py")) == ["a", "b", "lone"]


def test_a_name_is_printable(write):
    write("class/bell\a.yaml", TREE)
    assert names("class") == [r"bell\x07"]


def test_an_unreadable_file_fails_when_loaded_if_it_is_in_a_folder_and_else_at_once(write):
    Path(write("class/x.yaml", "")).write_bytes(b"\n\xff\xd8\xff")
    [entry] = Resolver().entries("class")
    for action in entry.trees[0].load, lambda: Resolver().entries("class/x.yaml"):
        with pytest.raises(InputError, match=r"x\.yaml:2: this is not UTF-8"):
            action()


def test_neighbours_are_followed_through_packages_but_not_into_libraries(write):
    files = {"a.py": "", "lib/b.py": "from . import c", "lib/c.py": "", "lib/unused.py": "", "random.py": ""}
    for name, text in files.items():
        write(f"here/{name}", text)
    entry = read_file(Path(write("here/entry.py", "import a, random, numpy\nfrom lib.b import c")))
    assert neighbours_of([entry]).keys() == {"a", "lib", "lib.b", "lib.c"}


def test_a_packed_entry_loads_its_neighbours_as_they_were(write):
    write("lib/kit.py", "WORDS = 'then'")
    write("entry.py", "from lib import kit\ndef build(me, target, words=kit.WORDS): pass")
    packed = Resolver().one_tree("entry.py").packed()
    write("lib/kit.py", "WORDS = 'now'")
    assert packed.load().params == {"words": "then"}
    assert Resolver().one_tree("entry.py").packed().load().params == {"words": "now"}
