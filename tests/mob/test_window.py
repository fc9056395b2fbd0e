import sys

import pandas as pd
import pygame
import pytest

from arena.mob import Scene
from arena.mob.screen import SHADES
from arena.mob.window import Keyboard, shown

STEP = 100 / 60


@pytest.fixture(autouse=True)
def headless(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


@pytest.fixture
def after_frames(monkeypatch):
    """Post each list of events to the window's queue once another frame has been drawn."""

    def after_frames(*batches):
        waiting, flip = list(batches), pygame.display.flip

        def flip_and_post():
            flip()
            for event in waiting.pop(0):
                pygame.event.post(event)

        monkeypatch.setattr(pygame.display, "flip", flip_and_post)

    return after_frames


def down(key):
    return pygame.event.Event(pygame.KEYDOWN, key=key)


def up(key):
    return pygame.event.Event(pygame.KEYUP, key=key)


def test_arrow_keys_move_the_player_while_they_are_held(cli, after_frames):
    after_frames(
        [down(pygame.K_RIGHT)],
        [],
        [down(pygame.K_UP)],
        [up(pygame.K_RIGHT)],
        [down(pygame.K_DOWN)],
        [up(pygame.K_UP)],
        [up(pygame.K_DOWN), down(pygame.K_LEFT)],
        [up(pygame.K_LEFT)],
        [down(pygame.K_ESCAPE)],
    )
    assert cli("mob", "--play", "--enemies", 1, "--out", "out").exit_code == 0
    moves = pd.read_csv("out/frames.csv")[["player_x", "player_y"]].diff()[1:] / STEP
    slant = 0.5**0.5
    assert list(moves.player_x) == pytest.approx([1, 1, slant, 0, 0, 0, -1, 0])
    assert list(moves.player_y) == pytest.approx([0, 0, -slant, -1, 0, 1, 0, 0])


def test_closing_the_window_ends_the_scene_and_writes_nothing(cli, after_frames, tmp_path):
    after_frames([], [pygame.event.Event(pygame.QUIT)])
    assert cli("mob", "--play").exit_code == 0
    assert not pygame.display.get_init()
    assert list(tmp_path.iterdir()) == []


def test_the_window_draws_everyone_in_their_colour():
    scene = Scene(2, player=(keyboard := Keyboard()))
    scene.enemies[0].position, scene.enemies[1].position = (100, 100), (670, 360)
    seen = []
    for _ in shown(scene, scene.play(1), keyboard):
        surface = pygame.display.get_surface()
        seen += [surface.get_size(), *map(surface.get_at, [(640, 360), (100, 100), (670, 360)])]
    assert seen == [(1280, 720), *(pygame.Color(SHADES[colour]) for colour in ("red", "green", "yellow"))]


def test_without_a_display_it_says_so(cli, monkeypatch):
    monkeypatch.setattr(pygame.display, "init", lambda: None)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "offscreen")
    monkeypatch.delenv("SDL_VIDEODRIVER")
    result = cli("mob", "--play")
    assert result.exit_code == 1
    assert "there is no display" in result.stderr


def test_without_pygame_it_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    monkeypatch.delitem(sys.modules, "arena.mob.window")
    result = cli("mob", "--play")
    assert result.exit_code == 2
    assert "pip install 'wumpus-arena[play]'" in result.stderr
