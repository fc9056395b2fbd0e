import random

import pytest

from arena.board.eyes import Eyes
from arena.board.map_file import find_map
from arena.board.steps import SHIFTS
from arena.game.rules import sees
from tests.browser import NARROW, overflows
from tests.views.runs import AWKWARD, AWKWARD_TREE, BOOM, play

WUMPUS_COLOUR = [0xC2, 0x41, 0x0C]
CENTRE_OF_COLOUR = """(canvas, colour) => {
    const {data, width} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const found = [];
    for (let i = 0; i < data.length; i += 4) if ([...colour, 255].every((v, k) => data[i + k] === v)) found.push(i / 4);
    const mean = (values) => values.reduce((sum, value) => sum + value) / values.length / width;
    return [mean(found.map((i) => i % width)), mean(found.map((i) => Math.floor(i / width)))];
}"""


@pytest.fixture
def replayed(cli, open_page):
    def replayed(*arguments, **view):
        assert cli("replay", "run", "--game", 0, "--html", "game.html", *arguments).exit_code == 0
        return open_page("game.html", **view)

    return replayed


def lit(page, side=0):
    return set(page.locator(".side").nth(side).locator(".tree:visible .lit .label").all_text_contents())


def test_the_controls_move_through_the_game(replayed):
    play("stalker", hunters=["still"], grids=[8], start="0,7 5,7")
    page = replayed()
    assert page.inner_text("output") == "Turn 1 of 6"
    assert lit(page) == {"IsVisible", 'ChangeState("chase")', "IsColocated", "MoveToward"}
    x, y = page.locator("canvas").evaluate(CENTRE_OF_COLOUR, WUMPUS_COLOUR)
    assert x < 0.15 < 0.85 < y
    page.click(".forward")
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".doing") == "Wumpus at 2,7, Hunter at 5,7. MoveToward, in state chase: steps to 3,7."
    assert page.locator("canvas").evaluate(CENTRE_OF_COLOUR, WUMPUS_COLOUR)[0] == pytest.approx(x + 2 / 8, abs=0.03)
    page.fill("input[type=range]", "5")
    assert "Grab" in lit(page)
    page.click(".back")
    page.select_option(".follow", "Hunter")
    assert page.inner_text(".doing") == "Hunter at 5,7, Wumpus at 5,7. Held: stays at 5,7."
    page.click(".play")
    page.wait_for_selector("output:text('End')")
    assert page.inner_text(".doing") == "The game is over: stalker caught the hunter on turn 6."


def test_two_wumpuses_open_at_their_first_difference_even_in_a_long_game(replayed, write, monkeypatch):
    monkeypatch.setattr("arena.explain.episode.MOVES_ON_A_PAGE", 20)
    write("idler.yaml", "tree: {if: Every(25), then: Wait, else: MoveToward}")
    play("chaser", "idler.yaml", hunters=["still"], grids=[10_000], start="0,0 9999,0", games=1)
    page = replayed("-w", "chaser", "-w", "idler", width=NARROW)
    assert page.inner_text("output") == "Turn 25 of 60"
    assert (lit(page, 0), lit(page, 1)) == ({"IsColocated", "MoveToward"}, {"Every(25)", "Wait"})
    assert page.inner_text(".doing").startswith("Wumpus at 24,0, Hunter at 9999,0.")
    assert "Turns 22 to 31" in page.inner_text(".notice")
    assert not overflows(page)


def test_any_member_of_a_mixed_team_can_be_followed_in_the_fog(replayed):
    play("driver+blocker", hunters=["still"], teams=["2v2"], grids=[9], start="0,0 8,7 1,0 4,4", fog=2)
    page = replayed()
    page.select_option(".follow", "Wumpus 1")
    assert page.inner_text(".tree:visible .owner") == "blocker"
    assert "Hunter 1 at 4,4, hidden by the fog" in page.inner_text(".doing")
    page.select_option(".follow", "Hunter 0")
    page.click(".forward")
    assert page.inner_text(".doing") == "Wumpus 0 caught Hunter 0 at 1,0 on turn 2."


def test_a_fault_is_shown_and_names_stay_text(replayed, write):
    play(write(f"{AWKWARD}.yaml", AWKWARD_TREE), write("boom.py", BOOM.replace("- 3", "- 1")))
    page = replayed("-w", AWKWARD, "-w", "boom")
    assert page.inner_text("h1") == f"Game 0: {AWKWARD} and boom"
    assert "in state </script><b>" in page.inner_text(".doing")
    assert "ZeroDivisionError" in page.inner_text(".notice.bad")


def test_keys_mean_the_same_wherever_the_focus_is(replayed):
    play("wanderer", grids=[30], start="0,0 29,29")
    page = replayed()
    for turn, control in enumerate([".follow", ".controls select", "input[type=range]", ".back"], 2):
        page.focus(control)
        page.keyboard.press("ArrowRight")
        assert page.inner_text("output") == f"Turn {turn} of 60"
    assert (page.input_value(".follow"), page.input_value(".controls select")) == ("Wumpus", "1")
    page.keyboard.press("Space")
    assert page.inner_text(".play") == "Pause"


def test_after_back_the_controls_agree_with_the_picture(replayed):
    play("wanderer", grids=[30], start="0,0 29,29")
    page = replayed()
    page.fill("input[type=range]", "20")
    page.select_option(".follow", "Hunter")
    page.goto("about:blank")
    page.go_back()
    assert page.inner_text("output") == f"Turn {int(page.input_value('input[type=range]')) + 1} of 60"
    assert page.inner_text(".doing").startswith(page.input_value(".follow"))


def test_a_capture_by_another_is_put_into_words(replayed):
    play("chaser", hunters=["still"], teams=["2v2"], grids=[9], start="0,0 8,7 0,6 8,8")
    page = replayed()
    told = []
    for _ in range(4):
        told.append(page.inner_text(".doing").startswith("Wumpus 1 caught Hunter 1 at 8,8 on turn 2. Wumpus 0 at"))
        page.click(".forward")
    assert told == [False, False, True, False]


def test_on_a_phone_both_boards_are_in_view_and_nothing_covers_them(replayed):
    play("chaser", "standard", grids=[100], games=1)
    page = replayed("-w", "chaser", "-w", "standard", width=NARROW)
    left, right, overview = (
        each.bounding_box() for each in [*page.locator(".board").all(), page.locator(".overview").first]
    )
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] <= right["x"] < right["x"] + right["width"] <= NARROW
    assert overview["y"] >= left["y"] + left["height"]


def test_the_page_shades_the_cells_that_the_rules_put_in_view(replayed):
    play("guard", hunters=["thief"], grids=None, maps=["vault"], games=1, max_turns=3)
    board, page = find_map("vault"), replayed()
    seen = """([fog, eyes, heading, here, floor]) => {
        const game = {...JSON.parse(document.querySelector(".episode script").textContent), fog};
        return floor.map(sightFrom(game, here, heading, eyes).inView);
    }"""
    chance = random.Random(0)
    for _ in range(40):
        fog, heading, here = chance.choice([None, 3]), chance.choice(list(SHIFTS)), chance.choice(board.floor)
        eyes = chance.choice([None, Eyes.of(), Eyes.of(5, 90), Eyes.of(None, 270)])
        expected = [bool(sees(board, fog, eyes, heading, *here, *cell)) for cell in board.floor]
        arguments = [fog, eyes and list(eyes), list(SHIFTS[heading]), list(here), list(map(list, board.floor))]
        assert page.evaluate(seen, arguments) == expected
