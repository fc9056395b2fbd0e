"""The textbook searches, each given the arena's own evaluator: DEAP's genetic programming, and Optuna's sampler."""

import operator
import random
import time
from functools import partial

import optuna
from deap import algorithms, base, creator, gp, tools

from arena.search.task import Unplayable
from arena.search.vocabulary import name_of

GAMES = 1000
"""Of each matchup, for each candidate."""
POPULATION, CROSSOVER, MUTATION = 300, 0.5, 0.1
"""As in DEAP's own example."""
VARIANTS = 12
"""Each node with arguments is offered in so many, drawn from its declared ranges."""

creator.create("Fitness", base.Fitness, weights=(-1.0,))
creator.create("Individual", gp.PrimitiveTree, fitness=creator.Fitness)


def genetic_programming(setup, words, starts, max_nodes, cpu_seconds, seed):
    """The best tree. The first generation includes the starting trees that have no states."""
    random.seed(seed)
    rng, task, deadline = random.Random(seed), setup.task, time.process_time() + cpu_seconds
    starts = [tree for tree in starts if not tree.states]
    kinds = [kind for kind in words.kinds.values() if not kind.needs_states]
    nodes = [words.draw(kind, [], rng) for kind in kinds for _ in range(VARIANTS)]
    nodes += [node for tree in starts for node in tree.nodes]
    primitives, names = gp.PrimitiveSet("tree", 0), {}
    for number, node in enumerate(nodes):
        names[node.call, len(node.children)] = name = f"{name_of(node.call)}_{number}"
        if node.children:
            primitives.addPrimitive(node.with_children, len(node.children), name)
        else:
            primitives.addTerminal(node, name)

    def as_tree(individual):
        return setup.frame.edit(tree=gp.compile(individual, primitives))

    def evaluate(individual):
        try:
            team = setup.track.assembler.team(as_tree(individual))
            if time.process_time() < deadline:
                return (task.sign * task.play(team, range(GAMES)).turns.mean(),)
        except Unplayable:
            pass
        return (float("inf"),)

    small = gp.staticLimit(operator.methodcaller("__len__"), max_nodes)
    toolbox = base.Toolbox()
    toolbox.evaluate, toolbox.select = evaluate, partial(tools.selTournament, tournsize=3)
    toolbox.mate = small(gp.cxOnePoint)
    toolbox.mutate = small(partial(gp.mutUniform, expr=partial(gp.genFull, min_=0, max_=2), pset=primitives))
    given = [[primitives.mapping[names[node.call, len(node.children)]] for node in tree.nodes] for tree in starts]
    grown = [gp.genHalfAndHalf(primitives, 1, 2) for _ in range(POPULATION - len(given))]
    population, best = list(map(creator.Individual, given + grown)), tools.HallOfFame(1)
    while time.process_time() < deadline:
        algorithms.eaSimple(population, toolbox, CROSSOVER, MUTATION, 1, halloffame=best, verbose=False)
    return as_tree(best[0])


def default_sampler(task, sweep, loss, cpu_seconds, seed, games=10 * GAMES):
    """The best entry. `loss` is a function of a setting's scores."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study, deadline = (
        optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed)),
        time.process_time() + cpu_seconds,
    )

    def objective(trial):
        values = [
            (trial.suggest_int if axis.values.is_whole else trial.suggest_float)(
                str(number), axis.values.low, axis.values.high
            )
            for number, axis in enumerate(sweep.axes)
        ]
        return loss(task.play(task.team(sweep.entry(values).trees), range(games)))

    while time.process_time() < deadline:
        study.optimize(objective, n_trials=1)
    return sweep.entry(study.best_params.values())
