"""The scene in a window, where the arrow keys move the player."""

import os
from collections.abc import Iterable, Iterator
from functools import cache

from arena.errors import InputError
from arena.mob.entity import Entity
from arena.mob.player import Directions
from arena.mob.scene import Scene
from arena.mob.screen import BACKGROUND, ENEMY_RADIUS, FRAME_RATE, HEIGHT, PLAYER_RADIUS, SHADES, WIDTH

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
try:
    import pygame
except ImportError:
    raise InputError("the window needs pygame-ce: pip install 'wumpus-arena[play]'") from None

UNSEEN_DRIVERS = ("dummy", "offscreen")


class Keyboard:
    """A pilot that follows the arrow keys."""

    def __init__(self) -> None:
        self.held: set[int] = set()
        self.wants_to_quit = False

    def __call__(self, player: Entity) -> Directions:
        held = self.held
        while True:
            yield (pygame.K_RIGHT in held) - (pygame.K_LEFT in held), (pygame.K_DOWN in held) - (pygame.K_UP in held)

    def read_events(self) -> None:
        for event in pygame.event.get():
            if event.type == pygame.KEYDOWN:
                self.held.add(event.key)
            elif event.type == pygame.KEYUP:
                self.held.discard(event.key)
            self.wants_to_quit |= event.type == pygame.QUIT or pygame.K_ESCAPE in self.held


def shown(scene: Scene, updates: Iterable[int], keyboard: Keyboard) -> Iterator[int]:
    """Pass the updates on at the scene's own pace, drawing each, until the window is closed."""
    try:
        surface, clock = _open(), pygame.time.Clock()
        for number in updates:
            _draw(surface, scene)
            yield number
            clock.tick(FRAME_RATE)
            keyboard.read_events()
            if keyboard.wants_to_quit:
                break
    finally:
        pygame.display.quit()


def _open() -> pygame.Surface:
    try:
        pygame.display.init()
        # With no display SDL draws to nowhere, and nobody could close the window.
        if pygame.display.get_driver() in UNSEEN_DRIVERS and not os.environ.get("SDL_VIDEODRIVER"):
            raise pygame.error("there is no display")
        pygame.display.set_caption("Mob scene: arrow keys move, Esc quits")
        return pygame.display.set_mode((WIDTH, HEIGHT))
    except pygame.error as error:
        raise OSError(f"can't open a window: {error}; without --play, the scene is written as a page") from None


def _draw(surface: pygame.Surface, scene: Scene) -> None:
    surface.fill(BACKGROUND)
    for entities, radius in (scene.enemies, ENEMY_RADIUS), ([scene.player], PLAYER_RADIUS):
        surface.fblits([(_dot(each.colour, radius), (each.x - radius, each.y - radius)) for each in entities])
    pygame.display.flip()


@cache
def _dot(colour: str, radius: int) -> pygame.Surface:
    dot = pygame.Surface((2 * radius + 1,) * 2, pygame.SRCALPHA)
    shade = pygame.Color(SHADES.get(colour, colour))
    dot.fill((shade.r, shade.g, shade.b, 0))  # or the soft edge would blend with black
    pygame.draw.aacircle(dot, shade, (radius, radius), radius)
    return dot
