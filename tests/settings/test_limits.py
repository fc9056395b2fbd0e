"""Input past a limit is refused by name, in one process whose memory and CPU time are capped."""

import json
import resource
import subprocess
import sys

from arena.settings.request import make_request

REFUSE_EACH = """
import json, sys, arena
for settings in json.load(sys.stdin):
    try:
        arena.tournament(**{"wumpuses": "standard"} | eval(settings))
    except arena.InputError as error:
        print(str(error)[-300:])
"""
SWEEP = "str(list(range(400)))"
CASES = {
    "dict(grids=10_001)": "from 2 to 10,000",
    "dict(grids=1)": "from 2 to 10,000",
    "dict(grids=range(2, 10**12))": "100,000",
    "dict(teams='1001v1', grids=100)": "from 1 to 1,000",
    "dict(teams='3v2', grids=2)": "one character per cell",
    "dict(max_turns=10**7 + 1)": "10,000,000",
    "dict(start='0,0   ' * 100 + 'x')": "start must be",
    f"dict(wumpuses=f'smell({{{SWEEP}}})', grids=range(2, 300))": "100,000 matchups",
    f"dict(wumpuses='+'.join([f'smell({{{SWEEP}}})'] * 900))": "100,000 matchups",
    "dict(wumpuses='smell(' + '[1, 2], ' * 20_000 + ')')": "100,000 matchups",
    "dict(wumpuses='+'.join(['chaser'] * 100_000))": "1,000 characters",
    "dict(wumpuses='bomb.yaml')": "10,000 nodes",
    "dict(wumpuses='deep.yaml')": "200 levels",
    "dict(wumpuses='large.yaml')": "1 MiB",
    "dict(config='large.yaml')": "1 MiB",
    "dict(games=10**15)": "can't fit on the disk",
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def test_each_limit_is_refused_under_a_cap(write, tmp_path):
    bomb = "Search"
    for level in range(40):
        bomb = f"{{choose: [&n{level} {bomb}, *n{level}]}}"
    write("bomb.yaml", f"tree: {bomb}")
    write("deep.yaml", "tree: " + "{choose: [" * 5000 + "Search" + "]}" * 5000)
    with (tmp_path / "large.yaml").open("wb") as sparse:
        sparse.truncate(1 << 33)
    command = [sys.executable, "-c", REFUSE_EACH]
    done = subprocess.run(command, input=json.dumps(list(CASES)), text=True, capture_output=True, preexec_fn=cap)
    assert done.returncode == 0, done.stderr
    for (case, words), refusal in zip(CASES.items(), done.stdout.splitlines(), strict=True):
        assert words in refusal, case
    assert not (tmp_path / "results").exists()


def test_the_limits_themselves_are_allowed():
    request = make_request(wumpuses="standard", grids=10_000, teams="1000v1000", max_turns=10**7)
    assert request.settings.teams == ("1000v1000",)
