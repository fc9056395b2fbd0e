import pytest

from arena import InputError
from arena.errors import name_meant

NAMES = ["ann/tree", "joanna/tree", "Zoe\u0308/main", "smell", "smell(radius=1)", "smell(radius=10)", "nose(1.5, b=2)"]


@pytest.mark.parametrize(
    "part, name",
    [
        ("ann", "ann/tree"),
        ("joa", "joanna/tree"),
        ("zoë", "Zoe\u0308/main"),
        ("zoe", "Zoe\u0308/main"),
        ("SMELL", "smell"),
        ("radius=1", "smell(radius=1)"),
        ("nose(1.5,b=2)", "nose(1.5, b=2)"),
    ],
)
def test_a_unique_part_selects_a_name(part, name):
    assert name_meant("entry", part, NAMES) == name


@pytest.mark.parametrize(
    "part, words", [("tree", r"2 names \(ann/tree, joanna/tree\)"), ("smel1", "did you mean 'smell'"), ("", "unknown")]
)
def test_any_other_is_refused(part, words):
    with pytest.raises(InputError, match=words):
        name_meant("entry", part, NAMES)


def test_accents_tell_names_apart():
    names = ["zoe/tree", "zoë/tree"]
    assert [name_meant("entry", part, names) for part in ("zoe", "zoë")] == ["zoe/tree", "zoë/tree"]
