import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Every test runs in a folder of its own, beside a copy of the examples."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def program():
    """The installed `patrol` command."""
    return shutil.which("patrol", path=Path(sys.executable).parent)


@pytest.fixture
def command(program):
    def run(line, **options):
        return subprocess.run([program, *line.split()], capture_output=True, text=True, **options)

    return run
