"""The package as users get it: built into a wheel, and run from an empty folder."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
SHIPPED = {"arena": "arena", "agents": "arena/agents", "configs": "arena/configs"}


def test_a_wheel_holds_everything_and_plays(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in SHIPPED:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, source)
    expected = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in SHIPPED.items()
        for path in (source / folder).rglob("*.*")
    }
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
        wheel.extractall(site)

    program = f"import arena.cli; assert arena.__file__.startswith({str(site)!r}); arena.cli.main()"
    arguments = ["tournament", "default", "--games", "3", "--engine", "python", "--workers", "1"]
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments],
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert len(list(tmp_path.glob("results/*/leaderboard.csv"))) == 1
