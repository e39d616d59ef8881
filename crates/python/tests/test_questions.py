"""Each question, against known answers, a naive search and the command."""

import json
import math
import pickle
from collections import deque
from pathlib import Path

import numpy as np
import pytest

import patrol_robot as patrol


def naive_field(grid, k, start):
    best = np.full(grid.shape, np.inf)
    seen, queue = {(start, 0)}, deque([(start, 0, 0)])
    while queue:
        (row, col), gap, steps = queue.popleft()
        best[row, col] = min(best[row, col], steps)
        for at in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
            if 0 <= at[0] < grid.shape[0] and 0 <= at[1] < grid.shape[1] and grid[at] != 2:
                state = (at, gap + 1 if grid[at] else 0)
                if state[1] <= k and state not in seen:
                    seen.add(state)
                    queue.append((*state, steps + 1))
    return best


@pytest.mark.parametrize("seed", range(8))
def test_a_changing_planner_agrees_with_a_naive_search(seed):
    random = np.random.default_rng(seed)
    grid, k = random.choice(3, size=(17, 23), p=[0.4, 0.55, 0.05]), seed % 4
    planner = patrol.Planner(grid, k=k)
    for _ in range(10):
        at, kind = random.integers(grid.shape), random.integers(3)
        grid[tuple(at)] = kind
        planner.set_cell(at, kind)
        cells = np.argwhere(grid != 2)
        start, goal = (tuple(cell) for cell in random.choice(cells, 2))
        expected = naive_field(grid, k, start)
        assert np.array_equal(planner.field(start), expected)
        assert planner.distance(start, goal) == expected[goal]
        assert np.array_equal(planner.batch([(start, to) for to in cells]), expected[grid != 2])
        found = planner.route(start, goal)
        assert (found.length if found else math.inf) == expected[goal]
        assert not found or patrol.check(grid, found.cells, k=k).gaps == found.gaps


def test_small_answers():
    grid = [[0, 1, 1, 0, 0], [0, 0, 0, 0, 2]]
    assert patrol.tradeoff(grid, goal=(0, 4)) == [(0, 6, 6), (2, 4, 4)]
    assert patrol.tradeoff(grid, goal=(0, 4), k=1) == [(0, 6, 6)]
    assert patrol.regions([[0, 1, 1, 0, 0]], k=1).tolist() == [[2, 0, 0, 1, 1]]
    assert patrol.least_k([[0, 2, 0]]) is None
    assert patrol.batch(grid, []).shape == (0,)
    diagonal = [[0, 1, 1], [1, 1, 1], [1, 1, 0]]
    assert patrol.distance(diagonal, k=1.5, moves=8) == pytest.approx(2 * math.sqrt(2))
    assert patrol.distance(diagonal, k=1, moves="king") == 2
    assert patrol.distance([[0, 2], [2, 0]], moves="king", cut_corners=True) == 1
    assert patrol.route("examples/contest.txt", set=2).length == 10


def test_tours():
    stops = [(0, 0), (0, 3), (0, 1), (0, 4)]
    assert patrol.tour([[0] * 5], stops).length == 12
    best = patrol.tour([[0] * 5], stops, open=True, any_order=True)
    assert (best.length, best.order, best.optimal) == (4, [0, 2, 1, 3], True)
    assert patrol.tour([[0, 0, 1, 0, 0]], stops) is None
    with pytest.raises(patrol.NoRouteError, match="No route to stop 1") as caught:
        patrol.tour([[0, 0, 1, 0, 0]], stops, or_raise=True)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.stop, error.least_k) == (1, 1)


def test_a_failed_check_names_the_step():
    verdict = patrol.check([[0, 1, 1, 0]], [(0, 0), (0, 1), (0, 2), (0, 3)], k=1)
    assert (bool(verdict), verdict.step, verdict.cell) == (False, 2, (0, 2))
    assert "past the limit" in verdict.reason


def test_tables_from_files():
    Path("stops.csv").write_text("row,col\n0,0\n1,1\n")
    Path("queries.csv").write_text("from_row,from_col,to_row,to_col\n0,0,1,1\n")
    Path("queries.scen").write_text("version 1\n0\tx.map\t2\t2\t0\t0\t1\t1\t1.414\n")
    planner = patrol.Planner(np.zeros((2, 2)))
    assert planner.batch(Path("queries.scen")) == pytest.approx([math.sqrt(2)])
    assert planner.batch("queries.csv").tolist() == [2]
    planner.tour("stops.csv", output="tour.json")
    assert planner.check("tour.json").length == 4
    with pytest.raises(ValueError, match="would replace an input"):
        planner.tour("stops.csv").save("stops.csv")


@pytest.fixture
def framed():
    """A map of 10 m cells, whose top-left corner is at 100,220."""
    header = "ncols 4\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\n"
    Path("map.asc").write_text(header + "0 1 1 0\n0 1 1 2\n")
    return patrol.load("map.asc")


def test_frames(framed):
    assert framed.frame == ((100, 220), (10, 10), 0, "map units", None)
    assert (framed.cell_at(131, 212), framed.xy((0, 3))) == ((0, 3), (135, 215))
    found = patrol.route(framed, start_xy=(101, 219), goal_xy=(131, 212), max_gap=20)
    assert found.xy.tolist() == [[x, 215] for x in (105, 115, 125, 135)]
    assert (found.length, found.map_length, found.map_longest_gap) == (3, 30, 20)
    assert patrol.batch(framed, [[101, 219, 131, 212]], xy=True, k=2).tolist() == [3]
    assert patrol.check(framed, found.xy, xy=True, k=2)
    assert patrol.field(framed, (0, 0), k=2)[0, 3] == 30


@pytest.mark.parametrize(
    ("question", "ends", "flags", "extension"),
    [
        (patrol.route, [(0, 0), (0, 3)], "--from 0,0 --to 0,3", "geojson"),
        (patrol.tradeoff, [(0, 0), (0, 3)], "--from 0,0 --to 0,3", "csv"),
        (patrol.field, [(0, 0)], "--from 0,0", "tif"),
        (patrol.regions, [], "", "asc"),
    ],
)
def test_files_and_text_are_the_commands(framed, command, capsys, question, ends, flags, extension):
    question(framed, *ends, k=2, output=f"ours.{extension}", draw="ours.svg", show=True)
    line = f"{question.__name__} map.asc {flags} -k 2 -o its.{extension} --draw its.svg --show"
    assert capsys.readouterr().out == command(line).stdout
    for kind in [extension, "svg"]:
        assert Path(f"ours.{kind}").read_bytes() == Path(f"its.{kind}").read_bytes()


def test_a_failure_is_drawn_as_the_command_draws_it(framed, command):
    assert patrol.route(framed, (0, 0), (0, 3), k=1, draw="ours.svg") is None
    assert command("route map.asc --from 0,0 --to 0,3 -k 1 --draw its.svg").returncode == 1
    assert Path("ours.svg").read_bytes() == Path("its.svg").read_bytes()


def test_info_is_the_commands(command):
    expected = json.loads(command("info examples/office.yaml --json").stdout)
    assert patrol.info("examples/office.yaml") == expected
    assert patrol.info(pickle.loads(pickle.dumps(patrol.load("examples/office.yaml")))) == expected


def test_notebook_pictures(framed):
    for thing in [framed, patrol.Planner(framed), patrol.route([[0, 0]])]:
        assert thing._repr_png_().startswith(b"\x89PNG")


def test_a_route_keeps_the_map_that_it_was_found_on():
    grid = np.zeros((40, 40), int)
    planner, kept = patrol.Planner(grid, k=1), []
    for col in range(1, 30):
        grid[0, col] = 1
        planner.set_cell((0, col), patrol.OBSTACLE)
        kept.append((planner.route(), patrol.route(grid, k=1)))
    for found, expected in kept[::7]:
        found.draw("found.svg")
        expected.draw("expected.svg")
        assert Path("found.svg").read_bytes() == Path("expected.svg").read_bytes()


def test_a_refused_change_changes_nothing():
    planner = patrol.Planner([[0, 1, 0]], cost=[[1, 1, np.inf]])
    for cells, words in [([(0, 1), (0, 9)], "off the map"), ([(0, 1), (0, 2)], "stay a wall")]:
        with pytest.raises(ValueError, match=words):
            planner.set_cell(cells, patrol.FREE)
    with pytest.raises(ValueError, match="found 3"):
        planner.set_cell((0, 1), 3)
    assert planner.map.cells.tolist() == [[0, 1, 2]]


def test_pickles_need_no_files(framed):
    planner = patrol.Planner(framed, max_gap=10, moves="king", cost=np.full((2, 4), 0.5))
    planner.set_cell((0, 1), patrol.FREE)
    found, tour = planner.route((1, 0), (0, 3)), planner.tour([(0, 0), (0, 3), (1, 0)], open=True)
    stored = pickle.dumps([framed, planner, found, tour])
    Path("map.asc").unlink()
    map_again, planner_again, *routes = pickle.loads(stored)
    assert (map_again.frame, str(map_again)) == (framed.frame, str(framed))
    assert planner_again.route((1, 0), (0, 3)).to_json() == found.to_json()
    for again, route in zip(routes, [found, tour], strict=True):
        assert (again.to_json(), str(again)) == (route.to_json(), str(route))
    large = np.random.default_rng(1).integers(3, size=(101, 103))
    assert np.array_equal(pickle.loads(pickle.dumps(patrol.load(large))).cells, large)
