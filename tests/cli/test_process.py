"""The command under schedulers, redirections and other platforms' shells."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena.text import command_line
from tests.runner.helpers import scripted, start_command, wait_until

SMALL = ["-w", "standard", "--grid", 5, "--games", 20, "--engine", "python", "--workers", 1, "--out", "run"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_to_stop_acts_as_ctrl_c_even_when_sent_twice(number):
    process = start_command("-w", "standard", "--games", 10**7, "--engine", "python", "--workers", 1, "--out", "run")
    wait_until(lambda: any(Path("run").glob("games/*.parquet")))
    process.send_signal(number)
    assert any("Interrupted" in line for line in process.stderr)
    process.send_signal(number)
    process.communicate()
    assert process.returncode == 1 and Path("run/summary.csv").exists()
    assert not list(Path("run").rglob("*unfinished*"))


@pytest.mark.parametrize("how", ["never open", "reader gone"])
def test_a_closed_standard_error_stops_nothing(write, how):
    closing = {"preexec_fn": lambda: os.close(2)} if how == "never open" else {}
    process = start_command(*SMALL, "-w", write("own.py", scripted("self.notes = open(os.devnull)")), **closing)
    process.stderr.close()
    assert "standard" in process.stdout.read() and process.wait() == 0
    assert arena.load("run").summary[["games", "errors"]].to_numpy().tolist() == [[20, 0]] * 2


def test_quiet_leaves_the_results_and_the_errors(cli):
    result = cli("tournament", *SMALL, "--quiet")
    assert result.stderr == "" and "standard" in result.stdout
    assert "error: " in cli("tournament", "-q", "-w", "nobody").stderr
    assert "Resuming" in cli("tournament", *SMALL, "--resume").stderr


@pytest.mark.parametrize(
    ("encoding", "arguments", "sign"), [("cp1252", ["show", "standard"], "├"), ("cp1251", ["--help"], "×")]
)
def test_redirected_output_is_utf_8_whatever_the_code_page(encoding, arguments, sign):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run([sys.executable, "-m", "arena", *arguments], env=environment, capture_output=True, check=True)
    assert sign in done.stdout.decode()


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("results\\a+b-1.yaml", "results\\a+b-1.yaml"),
        ("smell(radius=2, x=1)", '"smell(radius=2, x=1)"'),
        ('go("a&b")', '"go(""a&b"")"'),
        ("my runs\\", '"my runs\\\\"'),
        ("%PATH%", '""^%"PATH"^%""'),
        ("it's", '"it\'s"'),
    ],
)
def test_a_printed_command_is_quoted_for_cmd_on_windows(monkeypatch, word, quoted):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(["arena", word]) == f"arena {quoted}"
