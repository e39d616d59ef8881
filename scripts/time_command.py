"""Time whole runs of the command on large generated inputs, with their peak memory.

Usage, after `cargo build --release`: python scripts/time_command.py
"""

import os
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

PATROL = str(Path(__file__).resolve().parent.parent / "target/release/patrol")


def write_sets(path: Path, count: int) -> None:
    """Contest data sets of 20 by 20 cells."""
    random = np.random.default_rng(1)
    with path.open("w") as out:
        print(count, file=out)
        for _ in range(count):
            cells = np.where(random.random((20, 20)) < random.uniform(0.2, 0.9), "1", "0")
            print("20 20", random.integers(7), *map(" ".join, cells.tolist()), sep="\n", file=out)


def write_noise(path: Path, side: int) -> None:
    """Obstacles so dense that a route at k = 3 must wind, and free patches in the corners."""
    random, patch = np.random.default_rng(1), side // 100
    cells = random.integers(256, size=(side, side), dtype=np.uint8) < 220
    cells[:patch, :patch] = cells[-patch:, -patch:] = False
    np.save(path, cells)


def best_run(command: list[str]) -> tuple[float, float]:
    """The least milliseconds of five runs, and the peak MB of that run."""
    runs = []
    for _ in range(5):
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit(f"{command} ended with status {status}")
        runs.append(((time.perf_counter() - start) * 1e3, usage.ru_maxrss * 1024 / 1e6))
    return min(runs)


def report(name: str, path: Path, arguments: list[str]) -> None:
    milliseconds, megabytes = best_run([PATROL, *arguments])
    alone, _ = best_run([PATROL, *arguments, "--threads", "1"])
    reading, _ = best_run(["cat", str(path)])
    print(f"{name:24}{milliseconds:10.1f}{alone:12.1f}{reading:10.1f}{megabytes:10.0f}", flush=True)


def main() -> None:
    print(f"{'milliseconds':24}{'Patrol':>10}{'one thread':>12}{'cat':>10}{'peak MB':>10}")
    # A child's peak memory starts from its parent's, so another process makes the inputs.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as maker:
        sets, grid = Path(folder, "sets.txt"), Path(folder, "map.npy")
        maker.submit(write_sets, sets, 50_000).result()
        report("50,000 data sets", sets, [str(sets)])
        for side in (4096, 16384, 32768):
            maker.submit(write_noise, grid, side).result()
            report(f"route, {side}², k = 3", grid, ["route", str(grid), "-k", "3", "--json"])


if __name__ == "__main__":
    main()
