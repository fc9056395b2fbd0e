"""Entries come, change and go, and what was finished stays finished."""

import random
from pathlib import Path

import pytest

import arena
from arena import InputError
from arena.store.block_writer import GamesFile
from tests.runner.helpers import WANDERER, assert_same_tables, play, scripted, statuses, stored_bytes

RESUME = {"out": "run", "resume": True}
CLASS = {"wumpuses": "class", "games": 100}
MIX = """
params: {slip: 0.1, sight: 3}
tree: {if: RandomDecision(slip), then: Wait, else: {if: IsWithin(sight), then: Grab, else: Search}}
"""
READS_DATA = scripted("if LAZY and self.count % 2: return STAY", "from arena import STAY; LAZY = open('{}').read()")


class Killed(BaseException):
    """Nothing handles it, so only drafts are cleared away, as the next resume would do after a real kill."""


@pytest.fixture
def cut_short(monkeypatch):
    def cut_short(files, how, **settings):
        """Returns whether the run was cut short before it had saved so many files."""
        left, save = iter(range(files)), GamesFile.save

        def save_or_stop(file, folder):
            if next(left, None) is None:
                raise how
            return save(file, folder)

        with monkeypatch.context() as patch:
            patch.setattr(GamesFile, "save", save_or_stop)
            try:
                play(**settings)
            except how:
                return True
        return False

    return cut_short


def chaser(reach):
    return f"tree: {{if: IsColocated, then: Grab, else: {{if: IsWithin({reach}), then: MoveToward, else: Search}}}}"


@pytest.mark.parametrize("how", [KeyboardInterrupt, Killed])
def test_finished_figures_stand_while_a_newcomer_plays(write, cli, cut_short, how):
    write("class/ann.py", scripted())
    write("class/bob.yaml", chaser(2))
    before = play(**CLASS, out="run", report=True)
    games, summary = before.games, Path("run/summary.csv").read_bytes()
    write("class/late.py", scripted("pass  # late"))
    assert cut_short(1, how, **CLASS | {"games": 150, "grids": [5, 6]}, **RESUME)
    run = arena.load("run")
    assert statuses(run) == {"ann": "ok", "bob": "ok", "late": "unfinished"}
    assert run.games.equals(games) and Path("run/summary.csv").read_bytes() == summary
    assert "unfinished" in Path("run/leaderboard.csv").read_text(encoding="utf-8")
    assert "unfinished" in Path("run/report.html").read_text(encoding="utf-8")
    exported = cli("export", "run", "games", "out.csv")
    assert "200 rows" in exported.stdout and "late is unfinished" in exported.stderr
    Path("class/late.py").unlink()
    assert_same_tables(play(**CLASS, **RESUME), before)


@pytest.mark.parametrize("late, words", [({"grids": [5, 6]}, "6×6"), ({"hunters": ["random", "still"]}, "still")])
def test_a_gate_fails_while_any_setting_is_unfinished(cli, cut_short, late, words):
    play(wumpuses=["standard", "chaser"], out="run")
    gate = "compare", "run", "chaser", "standard", "--fail-if-slower"
    assert cli(*gate).exit_code == 0
    assert cut_short(0, Killed, wumpuses=["standard", "chaser"], **late, **RESUME)
    assert (result := cli(*gate)).exit_code == 1 and words in result.stderr


def test_update_plays_what_changed_drops_what_went_and_says_which(write, cli, games_played):
    for reach, name in enumerate(["ann", "bob", "cat"]):
        write(f"class/{name}.yaml", chaser(reach))
    flags = "tournament", "-w", "class", "--games", 50, "--grid", 5, "--out", "run", "--resume"
    cli(*flags)
    before = stored_bytes(arena.load("run"))
    write("class/bob.yaml", chaser(4))
    Path("class/cat.yaml").unlink()
    games_played.clear()
    refused = cli(*flags)
    assert refused.exit_code == 2 and "--update" in refused.stderr and stored_bytes(arena.load("run")) == before
    updated = cli(*flags, "--update")
    for result in refused, updated:
        assert "bob has changed" in result.stderr and "cat is no longer entered" in result.stderr
    assert games_played == {"bob": list(range(50))}
    assert_same_tables(arena.load("run"), arena.tournament(wumpuses="class", games=50, grids=5))


def test_update_never_mixes_rules():
    play(wumpuses="standard", out="run")
    with pytest.raises(InputError, match="fog was not set and is now 2"):
        play(wumpuses="standard", fog=2, update=True, **RESUME)


def test_with_no_folder_named_update_leaves_another_study_alone():
    study, other = play(wumpuses=["standard", "chaser", "smell"]), play(wumpuses=["tracker", "standard"])
    assert play(wumpuses=["standard", "chaser"], update=True).path == study.path
    assert play(wumpuses="smell", update=True).path not in (study.path, other.path)


@pytest.mark.parametrize(
    "first, second",
    [
        ("mix.yaml(slip=0.5)", "mix.yaml(slip=0.50)"),
        ("mix.yaml(slip=0.5, sight=2)", "mix.yaml(sight=2, slip=.5)"),
        ("mix.yaml(slip=0)", "mix.yaml(0.0)"),
        ("mix.yaml", "mix.yaml(sight=3)"),
        ("mix.yaml", "moved/other.yaml"),
        ("raises.py", "moved/fails.py"),
    ],
)
def test_an_entry_keeps_its_games_under_another_name(write, games_played, first, second):
    for name in "mix.yaml", "moved/other.yaml":
        write(name, MIX)
    for name in "raises.py", "moved/fails.py":
        write(name, scripted("assert self.count < 9"))
    play(wumpuses=first, out="run")
    games_played.clear()
    run = play(wumpuses=second, **RESUME)
    assert not games_played
    assert_same_tables(run, play(wumpuses=second))


def test_two_entries_that_swap_names_swap_games(write, games_played):
    for order in (1, 2), (2, 1):
        for name, reach in zip("ab", order, strict=True):
            write(f"class/{name}.yaml", chaser(reach))
        games_played.clear()
        run = play(**CLASS, **RESUME)
    assert not games_played
    assert_same_tables(run, play(**CLASS))


def test_a_run_with_no_games_accepts_any_change(cut_short):
    assert cut_short(0, KeyboardInterrupt, wumpuses="standard", out="run")
    other = {"wumpuses": "chaser", "seed": 4, "fog": 1, "grids": 6, "games": 9, "record": 1}
    assert stored_bytes(play(**other, **RESUME)) == stored_bytes(play(**other))


def test_games_that_were_never_played_can_be_called_off(cut_short):
    before = play(wumpuses="standard", out="run")
    assert cut_short(0, KeyboardInterrupt, wumpuses="standard", games=10**6, **RESUME)
    assert_same_tables(play(wumpuses="standard", **RESUME), before)


def test_a_changed_data_file_is_found_by_replaying(write, games_played):
    data = Path(write("lazy.txt", "")).absolute()
    hunters = ["random", write("prey.py", scripted(hunter=True))]
    settings = {"wumpuses": [write("reads.py", READS_DATA.format(data.as_posix())), write("same.py", scripted())]}
    settings |= {"hunters": hunters}
    before = stored_bytes(play(**settings, out="run"))
    data.write_text("yes")
    with pytest.raises(InputError, match=r"run: the Wumpus reads plays its stored games differently[^;]*--update"):
        play(**settings, games=60, **RESUME)
    assert stored_bytes(arena.load("run")) == before
    games_played.clear()
    run = play(**settings, update=True, **RESUME)
    assert list(games_played) == ["reads"]
    assert_same_tables(run, play(**settings))


@pytest.mark.parametrize("seed", [1, 2])
def test_any_sequence_of_changes_and_kills_ends_as_one_fresh_run(write, cut_short, monkeypatch, games_played, seed):
    monkeypatch.setattr("arena.runner.schedule.FIRST_COMPILED_BLOCK", 16)
    chance, versions, finished = random.Random(seed), iter(range(1000)), set()
    settings = CLASS | {"games": 40}
    write("class/first.yaml", WANDERER)

    def hand_in(path):
        version = next(versions)
        broken = path.suffix == ".yaml" and chance.random() < 0.2
        text = scripted(f"assert self.count < {version + 9}") if path.suffix == ".py" else chaser(version % 5)
        write(str(path), f"{'tree: Serch' if broken else text}\n# version {version}")

    for step in range(12):
        files = sorted(set(Path("class").iterdir()) - {Path("class/first.yaml")})
        change = chance.choice(["add", "add", "mend", "withdraw", "rename", "more"]) if files else "add"
        if change == "add":
            hand_in(Path("class", f"s{step}{chance.choice(['.yaml', '.yaml', '.py'])}"))
        elif change == "mend":
            hand_in(chance.choice(files))
        elif change == "withdraw":
            chance.choice(files).unlink()
        elif change == "rename":
            (path := chance.choice(files)).rename(path.with_stem(f"r{step}"))
        else:
            settings["games"] += 10
        texts = {path.stem: path.read_text() for path in Path("class").iterdir()}
        games_played.clear()
        how = chance.choice([Killed, KeyboardInterrupt])
        cut_short(chance.choice([0, 1, 2, 99]), how, **settings, update=True, **RESUME)
        assert not finished & {(texts[name], game) for name, games in games_played.items() for game in games}
        rows = arena.load("run").games
        standing = {(texts[name], game) for name, game in zip(rows["wumpus"], rows["game"], strict=True)}
        assert {(text, game) for text, game in finished if text in texts.values()} <= standing
        finished |= standing
    assert_same_tables(play(**settings, update=True, **RESUME), play(**settings))
