"""The Python examples of each page run in order, as one script. One of them starts Dask."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [*ROOT.glob("README.md"), ROOT / "docs/python.md"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page):
    blocks = BLOCK.findall(page.read_text("utf-8"))
    assert blocks
    Path("example.py").write_text("\n".join(blocks), "utf-8")
    subprocess.run([sys.executable, "example.py"], check=True, timeout=300)
