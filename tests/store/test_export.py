import codecs
import csv
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.store import export, reports
from arena.store.folder import REPORTS

PLAIN = ['a,"b"', "é猫", "<script>", "[bold]x[red]", "$x$", "NA", "007", "null", ":smile:"]
FORMULAS = ["=1+1", "-2", "@sum", "+x"]


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    settings = {"wumpuses": ["standard", "chaser"], "grids": [5, 6], "games": 300, "max_turns": 9, "record": 10}
    return arena.tournament(**settings, out=tmp_path_factory.mktemp("export") / "run")


@pytest.mark.parametrize("table", ["games", "captures", "turns"])
@pytest.mark.parametrize(("suffix", "read"), [("csv", pd.read_csv), ("parquet", pd.read_parquet)])
def test_an_export_holds_the_table(run, cli, table, suffix, read, monkeypatch):
    monkeypatch.setattr(export, "ROWS_PER_WRITE", 500)
    result, expected = cli("export", run.path, table, f"out.{suffix}"), getattr(run, table)
    assert result.stdout == f"Wrote {len(expected):,} rows to out.{suffix}\n"
    assert read(f"out.{suffix}").convert_dtypes().to_csv() == expected.to_csv()


@pytest.mark.parametrize("folder", ["run-13:14", "s3:", "é %20"])
@pytest.mark.parametrize("name", ["games.parquet", "games.csv"])
def test_a_path_is_never_taken_for_an_address(cli, folder, name):
    arena.tournament(wumpuses="standard", games=3, out=folder)
    assert cli("export", folder, "games", f"{folder}/all_{name}").stdout.startswith("Wrote 3 rows")
    assert Path(folder, f"all_{name}").stat().st_size


def test_filters_select_rows(run, cli):
    cli("export", run.path, "games", "out.csv", "-w", "chaser", "--grid", 6, "--game", 7, "--game", 2)
    found = [(row["wumpus"], row["grid"], row["game"]) for row in rows_of("out.csv")]
    assert found == [("chaser", "6", "2"), ("chaser", "6", "7")]


def test_turns_that_were_not_kept_are_explained(run, cli):
    result = cli("export", run.path, "turns", "out.csv", "--game", 200)
    assert "0 rows" in result.stdout and "first 10 of" in result.stderr
    assert list(pd.read_csv("out.csv")) == list(run.turns)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("out.xlsx", "must end in .csv or .parquet"),
        ("nowhere/out.csv", "no such folder"),
        ("out.csv -w chasr", "did you mean 'chaser'"),
        ("out.csv --game 300", "no game 300"),
    ],
)
def test_bad_input_writes_nothing(run, cli, arguments, message):
    result = cli("export", run.path, "games", *arguments.split())
    assert result.exit_code == 2 and message in result.stderr
    assert not list(Path().iterdir())


def test_a_file_is_replaced_only_by_force(run, cli, write):
    assert cli("export", run.path, "games", write("out.csv", "mine")).exit_code == 2
    assert Path("out.csv").read_text() == "mine"
    assert cli("export", run.path, "games", "out.csv", "--force").exit_code == 0
    assert Path("out.csv").read_bytes() == (run.path / "games.csv").read_bytes()


def test_reports_keep_every_digit(run):
    assert (run.path / "summary.csv").read_bytes().startswith(codecs.BOM_UTF8)
    written = [float(row["mean_turns_low"]) for row in rows_of(run.path / "summary.csv")]
    assert written == run.summary["mean_turns_low"].tolist()


def test_a_run_that_outgrows_games_csv_loses_the_stale_one(monkeypatch):
    run = arena.tournament(wumpuses="standard", games=10)
    monkeypatch.setattr(reports, "MAX_CSV_GAMES", 9)
    run.reports.write()
    assert not (run.path / "games.csv").exists()


def test_names_stay_text(write, cli):
    names = [*PLAIN, *FORMULAS]
    for name in names:
        write(f"class/{name}.yaml", "params: {word: '=2+2'}\ntree: {if: IsColocated, then: Grab, else: MoveToward}")
    printed = cli("tournament", "-w", "class", "--baseline", "=1+1", "--games", 2, "--out", "run").stdout
    assert all(f" {name} " in printed for name in names)
    assert "[bold]x[red] differs from NA" in cli("compare", "run", "[bold]x[red]", "NA").stdout

    run = arena.load("run")
    for table in run.games, run.captures, run.turns, run.summary, run.leaderboard, run.nodes, run.capture_curve:
        assert set(table["wumpus"]) == set(names)
    for table in "games", "summary", "leaderboard", "nodes", "capture_curve":
        assert {row["wumpus"] for row in rows_of(f"run/{table}.csv")} == {*PLAIN, *(f"'{name}" for name in FORMULAS)}
    cells = (cell for table in REPORTS for row in rows_of(f"run/{table}.csv") for cell in row.values())
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]


@pytest.mark.parametrize("text", ["=A1", "  =A1", "\t1", "\r1", "\n+1", "\uff1d1"])
def test_formulas_are_disarmed_in_cells_and_headers_but_numbers_are_not(text):
    export.write_frame(pd.DataFrame({text: [text], "number": [-1.5]}), Path("out.csv"))
    assert rows_of("out.csv") == [{f"'{text}": f"'{text}", "number": "-1.5"}]
