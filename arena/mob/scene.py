"""The mob scene: a player, and enemies that each have a state machine and a tree."""

import random
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.resources import files

from arena import validate
from arena.entries.resolve import EntrySpec, Resolver
from arena.errors import InputError
from arena.files import Paths, read_files
from arena.limits import MAX_SEED
from arena.mob.components import DecisionTreeComponent, StateMachineComponent
from arena.mob.entity import Entity
from arena.mob.player import PILOTS, Pilot, PlayerComponent
from arena.mob.screen import FRAME_RATE, HEIGHT, WIDTH
from arena.mob.states import FleeState, SeekState, StationaryState
from arena.trees.layout import Layout
from arena.trees.nodes import DecisionTreeNode
from arena.trees.outline import outline_of
from arena.usercode.generators import seed_generators, seeded_generators
from arena.usercode.modules import last_line_in, user_errors
from arena.world import WorldState

TREE_FILE = str(files("arena.mob") / "mob.yaml")
ENEMIES, SECONDS = 100, 20
MAX_SECONDS = 86_400
MAX_ENEMIES = 100_000
MAX_NODES_IN_ALL = 2_000_000


def enemy_count(enemies: int) -> int:
    return validate.whole("enemies", enemies, 1, MAX_ENEMIES)


def frames_in(seconds: float) -> int:
    frames = round(validate.number("seconds", seconds, 0, MAX_SECONDS) * FRAME_RATE)
    if frames == 0:
        raise InputError(f"seconds must be long enough for one frame (1/{FRAME_RATE}), not {seconds}")
    return frames


class Scene:
    """`player` is `still`, `circle`, `wander`, or a pilot of your own; `tree` is any entry."""

    def __init__(
        self,
        enemies: int = ENEMIES,
        *,
        seed: int = 0,
        player: str | Pilot = "still",
        tree: EntrySpec | None = None,
        nodes: Paths = (),
    ) -> None:
        count = enemy_count(enemies)
        self.seed = validate.whole("seed", seed, 0, MAX_SEED)
        pilot = player if callable(player) else PILOTS[validate.one_of("player", player, PILOTS)]
        self.pilot_name: str = getattr(pilot, "__name__", type(pilot).__name__.lower())
        self.source = Resolver(read_files(nodes)).one_tree(TREE_FILE if tree is None else tree)
        self.tree = self.source.load()
        self.world = WorldState()
        self.player = self._add("Player", WIDTH / 2, HEIGHT / 2, "red")
        self.player.add_component(PlayerComponent(pilot(self.player)))
        with self._running_trees(0):
            self.enemies = [self._enemy(index, count) for index in range(count)]

    def update(self) -> None:
        """Play one frame: first the player, then each enemy."""
        dt = 1 / FRAME_RATE
        self.player.update(dt)
        with self._running_trees(self.player.turn):
            for enemy in self.enemies:
                enemy.update(dt)

    def play(self, frames: int) -> Iterator[int]:
        """Yields each frame's number, from 0, after its update."""
        for number in range(frames):
            self.update()
            yield number

    def _running_trees(self, moment: int) -> AbstractContextManager[None]:
        return self._running_users_code(moment) if self.source.runs_code else nullcontext()

    @contextmanager
    def _running_users_code(self, moment: int) -> Iterator[None]:
        """Seed the process-wide generators, and report what a tree raises at its line."""
        with seeded_generators():
            seed_generators(*divmod(self.seed, 2**32), moment)
            try:
                yield
            except (Exception, SystemExit) as error:
                paths = [file.path for file in (self.source.file, *self.source.node_files)]
                with user_errors(next((path for path in paths if last_line_in(path, error)), paths[0])):
                    raise

    def _add(self, name: str, x: float = 0, y: float = 0, colour: str = "grey") -> Entity:
        entity = Entity(name, x, y, colour)
        # A generator each, so that adding enemies changes nothing for those already there.
        entity.rng = random.Random(f"{self.seed} {name}")
        self.world.add_character(entity)
        return entity

    def _enemy(self, index: int, count: int) -> Entity:
        enemy = self._add(f"Enemy {index}")
        enemy.index, enemy.position = index, (enemy.rng.uniform(0, WIDTH), enemy.rng.uniform(0, HEIGHT))
        machine = enemy.add_component(StateMachineComponent())
        machine.add_state("stationary", StationaryState())
        machine.add_state("seek", SeekState(enemy, self.player))
        machine.add_state("flee", FleeState(enemy, self.player))
        root = self.tree.build(enemy, self.player)
        if index == 0:
            self.outline = outline_of(self._checked(root, count))
        elif self.source.is_python:  # build() may give each enemy another tree
            self._checked(root, count)
        enemy.add_component(DecisionTreeComponent(root))
        return enemy

    def _checked(self, root: DecisionTreeNode, count: int) -> Layout:
        path = self.tree.path
        layout = Layout(root, path)
        for state in layout.states.values():
            raise InputError("the mob scene has its own states, so its tree can't have `states`", path, state.line)
        layout.check_playable(in_scene=True)
        if count * len(layout.places) > MAX_NODES_IN_ALL:
            raise InputError(
                f"{count:,} trees of {len(layout.places):,} nodes are past the limit of {MAX_NODES_IN_ALL:,} in all",
                path,
            )
        return layout
