import math
import random
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena import ChangeState, Character, InputError, IsState, KeepState, Search, mob
from arena.mob import (
    Component,
    DecisionTreeComponent,
    Entity,
    Flee,
    FleeDecision,
    FleeState,
    RandomMultiDecision,
    Seek,
    SeekDecision,
    SeekState,
    State,
    StateMachineComponent,
    StationaryDecision,
    StationaryState,
)

coordinates = st.integers(-(10**6), 10**6).map(lambda thousandths: thousandths / 1000)


def enemy_and_machine():
    """30 px east and 40 px south of its target."""
    enemy, player = Entity("Enemy", 30, 40), Entity("Player", 0, 0)
    machine = enemy.add_component(StateMachineComponent())
    machine.add_state("stationary", StationaryState())
    machine.add_state("seek", SeekState(enemy, player))
    machine.add_state("flee", FleeState(enemy, player))
    return enemy, machine


def test_time_in_a_state_counts_from_the_last_change():
    enemy, _ = enemy_and_machine()
    change = IsState(enemy, "seek", if_true=FleeDecision(enemy), if_false=SeekDecision(enemy))
    enemy.add_component(DecisionTreeComponent(arena.InStateFor(enemy, 2, if_true=change, if_false=KeepState(enemy))))
    states = [enemy.update(0) or enemy.state for _ in range(6)]
    assert states == [None, "seek", "seek", "flee", "flee", "seek"]


def test_the_parts_load_nothing_heavy():
    code = "import sys; from arena.mob import *; print({'numba', 'numpy', 'pandas', 'pygame'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("name", ["DistanceDecision", "RandomDecision", "MultiDecision", "RandomMultiDecision"])
def test_the_decisions_are_those_of_the_grid(name):
    assert getattr(mob, name) is getattr(arena, name)


def test_an_entity_is_a_character_that_may_leave_the_screen():
    entity = Entity("Enemy", -0.5, 2)
    entity.y -= 10
    assert isinstance(entity, Character)
    assert entity.position == (-0.5, -8)


@pytest.mark.parametrize("x", ["1", None, math.nan, math.inf])
def test_a_position_must_be_finite(x):
    with pytest.raises(InputError, match="finite numbers"):
        Entity("Enemy", x, 0)


def test_components_are_updated_in_the_order_added():
    class Note(Component):
        def update(self, dt):
            notes.append((self, self.entity.turn, dt))

    notes, entity = [], Entity("Enemy")
    first, second = entity.add_component(Note()), entity.add_component(Note())
    entity.update(0.5)
    entity.update(0.25)
    assert notes == [(first, 1, 0.5), (second, 1, 0.5), (first, 2, 0.25), (second, 2, 0.25)]
    assert entity.get_component(Note) is first


@given(coordinates, coordinates, coordinates, coordinates)
def test_steering_is_straight_and_at_full_speed(x, y, target_x, target_y):
    me, target = Entity("Enemy", x, y), Entity("Player", target_x, target_y)
    east, south = Seek(me, target, 70).get_steering()
    time_to_arrive = math.dist(me.position, target.position) / 70
    assert (x + east * time_to_arrive, y + south * time_to_arrive) == pytest.approx(target.position, abs=1e-9)
    assert Flee(me, target, 70).get_steering() == (-east, -south)


@pytest.mark.parametrize("steering", [Seek, Flee])
def test_steering_does_nothing_at_zero_distance(steering):
    assert steering(Entity("Enemy", 3, 4), Entity("Player", 3, 4)).get_steering() == (0, 0)


def test_a_machine_starts_in_no_state():
    enemy, machine = enemy_and_machine()
    enemy.update(1)
    assert (machine.current_state, enemy.state, enemy.position) == (None, None, (30, 40))


@pytest.mark.parametrize(
    ("leaf", "state", "colour", "position"),
    [
        (StationaryDecision, "stationary", "blue", (30, 40)),
        (SeekDecision, "seek", "green", (27, 36)),
        (FleeDecision, "flee", "yellow", (33, 44)),
    ],
)
def test_a_leaf_changes_the_state_which_acts_on_the_next_update(leaf, state, colour, position):
    enemy, machine = enemy_and_machine()
    enemy.add_component(DecisionTreeComponent(leaf(enemy)))
    enemy.update(0.1)
    assert (machine.current_state, enemy.colour, enemy.position) == (state, colour, (30, 40))
    enemy.update(0.1)
    assert enemy.position == pytest.approx(position)


@pytest.mark.parametrize("before", [None, "flee"])
@pytest.mark.parametrize("name", ["sek", None])
def test_an_unknown_state_is_an_error_that_changes_nothing(before, name):
    _, machine = enemy_and_machine()
    if before:
        machine.change_state(before)
    with pytest.raises(InputError, match=f"unknown state '{name}'"):
        machine.change_state(name)
    assert machine.current_state == before


def test_a_state_of_ones_own_is_entered_and_left_once():
    class Dizzy(State):
        def enter(self, entity):
            calls.append("enter")

        def execute(self, entity, dt):
            calls.append("execute")

        def exit(self, entity):
            calls.append("exit")

    calls = []
    enemy, machine = enemy_and_machine()
    machine.add_state("dizzy", Dizzy())
    tree = IsState(enemy, "dizzy", if_true=KeepState(enemy), if_false=ChangeState(enemy, "dizzy"))
    enemy.add_component(DecisionTreeComponent(tree))
    enemy.update(1)
    enemy.update(1)
    machine.change_state("dizzy")
    machine.change_state("seek")
    assert calls == ["enter", "execute", "exit"]


def deciding(entity, leaf):
    entity.add_component(DecisionTreeComponent(leaf))
    entity.update(1)


def changing_alone():
    machine = StateMachineComponent()
    machine.add_state("stationary", StationaryState())
    machine.change_state("stationary")


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda enemy, machine: machine.add_state("seek", StationaryState()), "already a state named 'seek'"),
        (lambda enemy, machine: machine.add_state("rest", StationaryState), "an instance of State"),
        (lambda enemy, machine: enemy.add_component(StateMachineComponent), "an instance of Component"),
        (lambda enemy, machine: Entity("Other").add_component(machine), "belongs to Enemy"),
        (lambda enemy, machine: DecisionTreeComponent(enemy), "the root node of a tree"),
        (lambda enemy, machine: deciding(enemy, Search(enemy)), "Search is an action for the grid"),
        (lambda enemy, machine: deciding(Entity("Bare"), SeekDecision()), "Bare has no StateMachineComponent"),
        (lambda enemy, machine: changing_alone(), "add the state machine to an entity"),
        (lambda enemy, machine: Seek(enemy, enemy, -1), "max_speed must be"),
    ],
)
def test_a_mistake_names_its_cause(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake(*enemy_and_machine())


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_a_random_pick_reaches_every_child_evenly_and_no_other(count):
    enemy, draws = Entity("Enemy"), 7000
    enemy.rng = random.Random(count)
    children = [SeekDecision(enemy) for _ in range(count)]
    node = RandomMultiDecision(enemy, children=children)
    assert {node.branch_index() for _ in range(draws)} == set(range(count))
    reached = Counter(node.make_decision() for _ in range(draws))
    deviation = math.sqrt(draws / count * (1 - 1 / count))
    assert [reached[child] for child in children] == pytest.approx([draws / count] * count, abs=4 * deviation)
