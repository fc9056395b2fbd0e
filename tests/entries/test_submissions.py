"""A class's folder or zip: everyone gets a row."""

import io
import zipfile
from pathlib import Path

import pytest

import arena
from arena import InputError
from arena.entries.resolve import Resolver
from arena.limits import MAX_ZIP_BYTES
from arena.settings.request import make_request

TREE = "tree: {if: IsColocated, then: Grab, else: MoveToward}"
PYTHON = "from arena import Grab\ndef build(me, target): return Grab(me, target)"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def as_zip(files):
    Path("class.zip").write_bytes(zipped(files))
    return "class.zip"


def as_folder(files):
    with zipfile.ZipFile(io.BytesIO(zipped(files))) as archive:
        archive.extractall("class")
    return "class"


def as_macos_zip(files):
    forks = {f"__MACOSX/Homework 3/._{index}.yaml": b"\0\5\26\7" for index in range(2)}
    return as_zip({f"Homework 3/{name}": text for name, text in (files | {".DS_Store": b"\0"}).items()} | forks)


def as_powershell_zip(files):
    return as_zip({name.replace("/", "\\"): text for name, text in files.items()})


def rows(spec, **options):
    return {entry.name: (entry.trees[0].refusal or ["ok"])[0] for entry in Resolver(**options).entries(spec)}


@pytest.mark.parametrize("hand_in", [as_folder, as_zip, as_macos_zip, as_powershell_zip])
def test_entries_are_named_by_their_paths_and_the_rest_is_passed_over(hand_in):
    expected = {
        "Standard.yaml": ("Standard", "Standard"),
        "ann/src/tree.yml": ("ann/src/tree", "ann"),
        "bob/tree.yaml.txt": ("bob/tree", "bob"),
        "cy.json": ("cy.json", "cy"),
        "cy.yaml": ("cy.yaml", "cy"),
        "readman/tree.yaml": ("readman/tree", "readman"),
    }
    litter = "README.md", "index.html", "ann/a.pdf", "ann/package.json", "ann/env/pyvenv.cfg", "ann/env/lib/x.yaml"
    run = "marks/run.json", "marks/games/0.arrow", "results/solved/losses.html", "Thumbs.db", "__init__.py"
    entries = Resolver().entries(
        hand_in(dict.fromkeys(expected, TREE) | dict.fromkeys(litter + run, '{"format_version": 1}'))
    )
    assert [(entry.path, (entry.name, entry.submitter)) for entry in entries] == list(expected.items())


@pytest.mark.parametrize("hand_in", [as_folder, as_zip])
def test_a_submitter_with_nothing_playable_is_told_what_was_found(hand_in):
    files = {"ann/tree.yaml": TREE, "bob/Tree.java": "", "bob/README.md": "", "cy/": "", "di.docx": "", "ed.zip": "?"}
    found = rows(
        hand_in(files | {"flo/work.zip": zipped({"tree.yaml": TREE}), "gus.zip": zipped({"env/pyvenv.cfg": ""})})
    )
    assert found.pop("ann/tree") == found.pop("flo/work/tree") == "ok"
    assert {name: cause.partition(";")[0] for name, cause in found.items()} == {
        "bob": "nothing to play: found README.md, Tree.java",
        "cy": "nothing to play: found no files",
        "di": "nothing to play: found di.docx",
        "ed": "the zip can't be unpacked: File is not a zip file",
        "gus": "nothing to play: found no files",
    }


def test_the_files_that_one_student_uploaded_to_a_flat_zip_go_together():
    canvas = {"ann_10001_900001_t.yaml": TREE, "ann_10001_900002_a.pdf": "", "bob_LATE_10002_900003_a.pdf": ""}
    blackboard = {"hw_cy_attempt_2026-01-02-10-30-00.txt": "", "hw_cy_attempt_2026-01-02-10-30-00_t.yaml": TREE}
    assert [name[:5] for name in rows(as_zip(canvas | blackboard))] == ["ann_1", "bob_L", "hw_cy"]


def test_the_first_submitter_is_not_taken_for_the_zips_own_folder():
    assert list(rows(as_zip({"ann/main.py": PYTHON, "ann/utils.py": "", "ann/notes.pdf": ""}))) == ["ann/main"]


def test_names_from_macos_are_read_as_utf_8():
    Path("class.zip").write_bytes(zipped({"zoe??.yaml": TREE}).replace(b"zoe??", "zoe\u0308".encode()))
    assert list(rows("class.zip")) == ["zoë"]


@pytest.mark.parametrize("no_python", [None, "--no-python"])
def test_helpers_and_data_are_no_entries(no_python):
    files = {
        "ann/main.py": f"import kit\nWEIGHTS = 'weights.yaml'\n{PYTHON}",
        "ann/kit.py": "'Helps to build a tree.'\nclass Kit:\n    def build(self): pass",
        "ann/scratch.py": "",
        "ann/weights.yaml": "a: 1",
        "bob.py": f"from shared import kit\n{PYTHON}",
        "cy/a.py": "import b",
        "cy/b.py": "import a",
        "shared/kit.py": "",
    }
    assert list(rows(as_zip(files), no_python=no_python)) == ["ann/main", "bob", "cy/a", "cy/b"]


@pytest.mark.parametrize(
    "config, python, setting",
    [("contest", None, "`python: false` in the config contest"), (None, False, "--no-python")],
)
def test_the_refusal_of_python_names_its_setting(write, config, python, setting):
    with pytest.raises(InputError, match=f"refused by {setting}"):
        make_request(config, wumpuses=write("a.py", PYTHON), python=python)


def test_a_zip_that_unpacks_past_the_limit_is_refused_unread():
    with zipfile.ZipFile("class.zip", "w") as archive:
        archive.writestr("ann.yaml", TREE)
        archive.getinfo("ann.yaml").file_size = MAX_ZIP_BYTES + 1
    with pytest.raises(InputError, match=r"class\.zip: .* limit of 512 MiB"):
        rows("class.zip")


def test_a_link_is_followed_to_a_submitters_folder_but_not_out_of_it(write):
    write("elsewhere/tree.yaml", TREE)
    Path("class").mkdir()
    Path("class/ann").symlink_to("../elsewhere")
    Path("elsewhere/back").symlink_to("..")
    write("private/tree.yaml", TREE)
    assert list(rows("class")) == ["ann/tree"]


def test_a_zip_of_100_submitters_gives_100_rows():
    kinds = [("tree.yaml", TREE), ("tree.yaml.txt", TREE), ("tree.yaml", "tree: Serch"), ("essay.docx", "")]
    files = {f"s{number:02}/{kinds[number % 4][0]}": kinds[number % 4][1] for number in range(99)}
    reads = "import kit, pathlib\nassert pathlib.Path(__file__).with_name('data.txt').read_text() == kit.WORD\n"
    files |= {"s99/main.py.txt": reads + PYTHON, "s99/kit.py": "WORD = 'here'", "s99/data.txt": "here"}
    run = arena.tournament(wumpuses=as_macos_zip(files), games=2, grids=4, max_turns=9, engine="python", workers=1)
    board = run.leaderboard
    assert sorted(board["submitter"]) == [f"s{number:02}" for number in range(100)]
    assert (board["status"] == "ok").sum() == 51
    assert board.set_index("wumpus")["path"][["s01/tree", "s03"]].tolist() == ["s01/tree.yaml.txt", "s03"]


def test_the_default_baseline_is_an_entry_named_by_itself():
    entries = as_zip({"ann.yaml": TREE, "bob.yaml": TREE}), "chaser"
    run = arena.tournament(wumpuses=entries, games=2, grids=4, max_turns=9, engine="python", workers=1)
    assert set(run.comparisons["baseline"]) == {"chaser"}
