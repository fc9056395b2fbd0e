from pathlib import Path

import pytest

from arena import InputError
from arena.entries import roster
from arena.settings.options import Limits
from arena.settings.request import make_request
from arena.settings.values import Settings


def test_what_is_not_given_has_its_default():
    request = make_request(seed=0)
    assert request.settings == Settings(grids=(16,), teams=("1v1",), games=10_000, seed=0, max_turns=1000, hold=True)
    assert [entry.name for entry in request.wumpuses] == list(roster.wumpuses())
    assert [entry.name for entry in request.hunters] == ["random"]
    assert request.options.limits == Limits(seconds=10, megabytes=1024)


@pytest.mark.parametrize("config", roster.configs())
def test_every_built_in_config_is_a_request(config):
    assert make_request(config).description


def test_keywords_override_a_config_whose_paths_are_relative_to_it(write):
    write("class/mine.yaml", "tree: Search")
    text = "{wumpuses: mine.yaml, games: 5, seed: 1, out: run, resume: yes, time_limit: 0.5, python: no, report: on}"
    request = make_request(write("class/config.yaml", text), games=7)
    options = request.options
    assert (request.settings.games, request.settings.seed, request.wumpuses[0].name) == (7, 1, "mine")
    assert (options.out, options.time_limit) == (Path("class/run"), 0.5)
    assert (options.resume, options.python, options.report) == (True, False, True)


def test_quotes_change_nothing_and_null_is_not_given(write):
    settings = make_request(write("c.yaml", 'games: "12"\nhold: "false"\ngrids: ["4"]\nfog: null')).settings
    assert (settings.games, settings.hold, settings.grids, settings.fog) == (12, False, (4,), None)


@pytest.mark.parametrize("none", [None, "none"])
def test_none_lifts_a_setting_that_may_be_none(write, none):
    config = write("c.yaml", "{fog: 2, start: '0,0 1,1', baseline: chaser, games: 7}")
    assert make_request(config, fog=none, start=none, baseline=none, games=None).settings == Settings(games=7)


def test_paths_may_name_environment_variables(write, monkeypatch):
    config = write("course/c.yaml", "wumpuses: $HERE/a.yaml\nnodes: ${HERE}/n.py\nout: $SCRATCH/run")
    write("files/a.yaml", "tree: Wait")
    write("files/n.py", "")
    monkeypatch.setenv("HERE", str(Path("files").absolute()))
    monkeypatch.setenv("SCRATCH", "")
    with pytest.raises(InputError, match=r"c\.yaml:3: .* variable SCRATCH, which is not set"):
        make_request(config)
    monkeypatch.setenv("SCRATCH", "/scratch")
    assert make_request(config).options.out == Path("/scratch/run")


@pytest.mark.parametrize(
    "line, words",
    [
        ("seed:", "seed has no value"),
        ("gmaes: 3", "did you mean 'games'"),
        ("teams: 2 on 3", "written like 2v3"),
        ("wumpuses: [standrad]", "did you mean 'standard'"),
        ("wumpuses: []", "at least one entry"),
        ("baseline: nobody", "unknown baseline"),
        ("start: 0,0", "start has 1 cells"),
        ("start: 0,0 16,0", "outside the 16×16 grid"),
        ("record: some", "a number of games, or all"),
        ("time_limit: 0", "more than 0"),
        ("memory_limit: 1", "at least 128"),
        ("scheduler: [a]", "an address"),
    ],
)
def test_a_mistake_in_a_config_gets_its_line(write, line, words):
    with pytest.raises(InputError, match=rf"^c\.yaml:2: .*{words}"):
        make_request(write("c.yaml", f"games: 5\n{line}\n"))
