"""Race the whole `patrol info` process against `numpy.loadtxt` on each text format.

Usage: python scripts/race_loadtxt.py [--patrol PATH] [--side N] [WORD]
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Case:
    """One way to write a map as text."""

    name: str
    words: list[str]
    """How each value is written; only the first is free."""
    separator: str
    dtype: str
    """The narrowest type that loadtxt can read the cells into."""
    header: str = ""
    flags: tuple[str, ...] = ()


ESRI = "ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize 30\nNODATA_value -9999\n"
MOVING_AI = "type octile\nheight {side}\nwidth {side}\nmap\n"
LEVELS = [f"{-60 - level * 0.001:.3f}" for level in range(60000)]
CASES = [
    Case("digits.txt", ["0", "1"], " ", "u1"),
    Case("digits.csv", ["0", "1"], ",", "u1"),
    Case("savetxt.txt", [f"{value:.18e}" for value in (0, 1)], " ", "f4"),
    Case("decimals.csv", LEVELS, ",", "f4", flags=("--free=-60..",)),
    Case("classes.asc", ["41", "5", "11", "-9999"], " ", "i2", ESRI, ("--free", "41")),
    Case("decimals.asc", LEVELS, " ", "f4", ESRI, ("--free=-60..",)),
    Case("characters.txt", [".", "#"], "", "S{side}"),
    Case("letters.map", [".", "@"], "", "S{side}", MOVING_AI),
]


def write(case: Case, picks: NDArray[np.uint16], path: Path) -> None:
    """Write each cell as the word that `picks` chooses."""
    words = np.array(case.words, dtype=object)
    with path.open("w") as file:
        file.write(case.header.format(side=len(picks)))
        file.writelines(case.separator.join(words[row]) + "\n" for row in picks)


def best(work: Callable[[], object], runs: int) -> float:
    """The shortest time of `runs` calls, in seconds."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def race(case: Case, patrol: str, side: int, path: Path) -> None:
    """Time both readers on one file, and check Patrol's count of free cells."""
    picks = np.random.default_rng(1).integers(len(case.words), size=(side, side), dtype=np.uint16)
    write(case, picks, path)

    def ours() -> None:
        command = [patrol, "info", str(path), "--json", *case.flags]
        info = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        if info["free"] != free:
            raise SystemExit(f"{case.name}: {info['free']} free cells, expected {free}")

    def theirs() -> None:
        # loadtxt cannot split characters, so there it only has to read each line as a string.
        np.loadtxt(
            path,
            dtype=case.dtype.format(side=side),
            delimiter=case.separator or None,
            skiprows=case.header.count("\n"),
            comments=None,
        )

    free = int((picks == 0).sum())
    mine, peer = best(ours, 3), best(theirs, 2)
    print(f"{case.name:16}{mine * 1e3:9.0f} ms{peer * 1e3:9.0f} ms{peer / mine:8.1f}x", flush=True)


def main() -> None:
    """Run the cases whose name has the word."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--patrol", default="target/release/patrol")
    parser.add_argument("--side", type=int, default=4096)
    args = parser.parse_args()
    print(f"{'':16}{'patrol':>12}{'loadtxt':>12}")
    with tempfile.TemporaryDirectory() as folder:
        for case in CASES:
            if args.word in case.name:
                race(case, args.patrol, args.side, Path(folder, case.name))


if __name__ == "__main__":
    main()
