"""Race the Python package against other planners on the same work, and check every answer.

Usage: pip install --group bench . && python scripts/race_python.py [--side N] [--seed N] [WORD]

Patrol's times include reading the array. Each peer gets its own kind of array ready made, and
counts with the fastest of its exact modes. Only SciPy's time includes building a graph.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import dijkstra3d
import numpy as np
import pyastar2d
import tcod.path
from numpy.typing import NDArray
from scipy import ndimage, sparse
from skimage.graph import MCP_Geometric

import patrol_robot as patrol

Mask = NDArray[np.bool_]
Costs = NDArray[np.float64]
Work = Callable[[], Any]
START = (0, 0)


@dataclass(frozen=True)
class Race:
    """Entrants by name, Patrol first, and how to turn what one returns into the answer."""

    entrants: dict[str, Work]
    answer: Callable[[Any], Any]


def noise(random: np.random.Generator, side: int, share: float, k: int = 0) -> Mask:
    """Scattered obstacles, drawn again until a route joins the corners."""
    while True:
        blocked = random.random((side, side)) < share
        clear = min(8, side // 10)
        blocked[:clear, :clear] = blocked[-clear:, -clear:] = False
        if patrol.route(blocked, k=k):
            return blocked


def hills(random: np.random.Generator, side: int) -> Costs:
    """Smooth ground from 0 to 1."""
    ground: Costs = ndimage.zoom(random.random((32, 32)), side / 32, order=1)
    return ground


def lakes(random: np.random.Generator, side: int) -> Mask:
    """Large obstacles, drawn again until a route joins the corners."""
    while True:
        blocked = hills(random, side) > 0.55
        if not blocked[START] and patrol.route(blocked):
            return blocked


def route_race(blocked: Mask, costs: Costs | None = None) -> Race:
    """Corner to corner with four moves at k = 0.

    The peers charge for the cell that a step enters, and Patrol for half of each of the two. With
    four moves those sums differ by a constant, so the best routes are the same.
    """
    goal = (len(blocked) - 1, len(blocked) - 1)
    exact = np.where(blocked, np.inf, 1 if costs is None else costs)
    weights, whole = exact.astype(np.float32), np.where(blocked, 0, exact).astype(np.int8)
    columns, free = np.asfortranarray(weights), np.asfortranarray(~blocked)

    def ours() -> Any:
        found = patrol.route(blocked, cost=costs)
        return found and found.cells

    def with_tcod() -> Any:
        graph = tcod.path.SimpleGraph(cost=whole, cardinal=1, diagonal=0)
        finder = tcod.path.Pathfinder(graph)
        finder.add_root(START)
        return finder.path_to(goal)

    def with_skimage() -> Any:
        search = MCP_Geometric(exact, fully_connected=False)
        search.find_costs([START], [goal])
        return search.traceback(goal)

    def cost_of(path: Any) -> float:
        cells = np.asarray(path, dtype=np.int64)[:, :2]
        steps = np.abs(np.diff(cells, axis=0)).sum(axis=1)
        if (steps != 1).any() or {tuple(cells[0]), tuple(cells[-1])} != {START, goal}:
            return np.nan
        return float(exact[tuple(cells.T)].sum())

    dijkstra = partial(dijkstra3d.dijkstra, columns, START, goal, connectivity=4)
    entrants: dict[str, Work] = {
        "patrol": ours,
        "pyastar2d": partial(pyastar2d.astar_path, weights, START, goal),
        "dijkstra3d": dijkstra,
        "dijkstra3d, compass": partial(dijkstra, compass=True),
        "dijkstra3d, both ends": partial(dijkstra, bidirectional=True),
        "tcod": with_tcod,
        "skimage": with_skimage,
    }
    if costs is None:
        binary = partial(dijkstra3d.binary_dijkstra, free, START, goal, connectivity=4)
        entrants["dijkstra3d, binary"] = binary
    return Race(entrants, cost_of)


def field_race(blocked: Mask, costs: Costs | None = None) -> Race:
    """All distances from a corner with eight moves at k = 0. The peers cut corners, so all do."""
    exact = np.where(blocked, np.inf, 1 if costs is None else costs)
    free, whole = np.asfortranarray(~blocked), (~blocked).astype(np.int8)

    def with_tcod() -> Any:
        # Its lengths are whole numbers, so a step is 408 and a diagonal 577.
        field = tcod.path.maxarray(blocked.shape, dtype=np.int32)
        field[START] = 0
        return tcod.path.dijkstra2d(field, whole, 408, 577, out=field)

    def distances(field: Any) -> Any:
        if field.dtype == np.int32:
            field = np.where(field == np.iinfo(np.int32).max, np.inf, field / 408)
        return np.where(blocked, np.inf, field)

    entrants: dict[str, Work] = {
        "patrol": partial(patrol.field, blocked, START, cost=costs, moves=8, cut_corners=True),
        "skimage": lambda: MCP_Geometric(exact).find_costs([START])[0],
    }
    # With costs, the other two would weigh a diagonal differently. pyastar2d has no fields.
    if costs is None:
        entrants["dijkstra3d"] = partial(dijkstra3d.euclidean_distance_field, free, START)
        entrants["tcod"] = with_tcod
    return Race(entrants, distances)


def with_scipy(blocked: Mask, k: int) -> float:
    """The fewest moves between two free corners, on a graph with a node for each cell and gap."""
    cells = np.arange(blocked.size, dtype=np.int32).reshape(blocked.shape)
    first = np.concatenate([cells[:, :-1].ravel(), cells[:-1].ravel()])
    second = np.concatenate([cells[:, 1:].ravel(), cells[1:].ravel()])
    tails, heads = np.concatenate([first, second]), np.concatenate([second, first])
    leaves, enters = blocked.ravel()[tails], blocked.ravel()[heads]
    sources, targets = [], []
    for gap in range(k + 1):
        legal = (leaves == (gap > 0)) & (~enters | (gap < k))
        sources.append(tails[legal] + gap * blocked.size)
        targets.append(heads[legal] + enters[legal] * np.int32((gap + 1) * blocked.size))
    edges, nodes = (np.concatenate(sources), np.concatenate(targets)), (k + 1) * blocked.size
    graph = sparse.csr_array((np.ones(len(edges[0])), edges), shape=(nodes, nodes))
    _, parents = sparse.csgraph.breadth_first_order(graph, 0)
    node, moves = blocked.size - 1, 0
    while node > 0:
        node, moves = parents[node], moves + 1
    return moves if node == 0 else np.inf


def gap_race(blocked: Mask, k: int) -> Race:
    """Corner to corner with four moves and gaps."""

    def ours() -> float:
        found = patrol.route(blocked, k=k)
        return len(found.cells) - 1 if found else np.inf

    return Race({"patrol": ours, "scipy": partial(with_scipy, blocked, k)}, float)


def races(side: int, seed: int) -> Iterator[tuple[str, Callable[[], Race]]]:
    """Each race's name, and what sets it up."""
    random = partial(np.random.default_rng, seed)

    def rough() -> Costs:
        return random().spawn(1)[0].integers(1, 10, (side, side)).astype(float)

    def smooth() -> Costs:
        return np.round(1 + 19 * hills(random(), side))

    yield "small: 20 by 20, noise 0.25", lambda: route_race(noise(random(), 20, 0.25))
    yield "route: noise 0.38", lambda: route_race(noise(random(), side, 0.38))
    yield "route: noise 0.2", lambda: route_race(noise(random(), side, 0.2))
    yield "route: lakes", lambda: route_race(lakes(random(), side))
    yield "gaps: noise 0.87, k = 3", lambda: gap_race(noise(random(), side, 0.87, 3), 3)
    yield "costs: rough, noise 0.2", lambda: route_race(noise(random(), side, 0.2), rough())
    yield "costs: smooth", lambda: route_race(np.zeros((side, side), bool), smooth())
    yield "field: noise 0.2", lambda: field_race(noise(random(), side, 0.2))
    yield "field: lakes", lambda: field_race(lakes(random(), side))
    yield "field: smooth costs", lambda: field_race(np.zeros((side, side), bool), smooth())


def best(work: Work) -> tuple[float, Any]:
    """The shortest time, in seconds, of at least two calls over half a second, and the result."""
    times: list[float] = []
    while len(times) < 2 or sum(times) < 0.5:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def run(race: Race) -> None:
    """Time each entrant. One whose answer is worse than Patrol's does not count."""
    (_, ours), *peers = race.entrants.items()
    mine, result = best(ours)
    expected, ratios = race.answer(result), []
    print(f"  {'patrol':24}{mine * 1e3:12.4f} ms")
    for name, work in peers:
        seconds, result = best(work)
        answer = race.answer(result)
        # Single precision drifts along a field's long sums. Routes have whole costs.
        agrees = np.allclose(answer, expected, rtol=1e-3 if np.ndim(answer) else 0)
        if not agrees and not np.all(answer > expected):
            raise SystemExit(f"{name} and Patrol disagree")
        verdict = f"{seconds / mine:8.1f}x" if agrees else "  not the best route"
        print(f"  {name:24}{seconds * 1e3:12.4f} ms{verdict}", flush=True)
        ratios += [seconds / mine] * agrees
    print(f"  {'against the fastest':39}{min(ratios):8.1f}x")


def main() -> None:
    """Run the races whose name has the word."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--side", type=int, default=2048)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for name, set_up in races(args.side, args.seed):
        if args.word in name:
            print(name)
            run(set_up())


if __name__ == "__main__":
    main()
