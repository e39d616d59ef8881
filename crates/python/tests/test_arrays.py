"""What may be passed in, and what is refused."""

import numpy as np
import pytest

import patrol_robot as patrol

KINDS = np.random.default_rng(1).integers(3, size=(37, 70))
NUMBERS = np.typecodes["AllInteger"] + np.typecodes["Float"]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("code", NUMBERS)
def test_every_type_and_layout_gives_the_same_cells(code, order):
    array = KINDS.astype(np.dtype(code).newbyteorder(order))
    record = np.zeros(array.shape, [("pad", "u1"), ("value", array.dtype)])
    record["value"] = array
    repeated = np.broadcast_to(array[3], (5, 70))
    views = [
        array,
        array.T,
        array[::-1, ::-3],
        array[5:6],
        array[:, 7:8],
        record["value"],
        repeated,
    ]
    for view in views:
        assert np.array_equal(patrol.load(view).cells, view)
    assert np.array_equal(array, KINDS)


def test_bools_lists_objects_and_buffers():
    assert np.array_equal(patrol.load(KINDS > 0).cells, KINDS > 0)
    for grid in [KINDS.tolist(), list(KINDS), KINDS.astype(object), memoryview(KINDS)]:
        assert np.array_equal(patrol.load(grid).cells, KINDS)


def test_masked_cells_and_nan_are_walls():
    masked = np.ma.masked_equal(KINDS * 7 % 6 + 50 * (KINDS == 2), 52)
    for grid, expected in [(masked, KINDS), (masked.T[::-1], KINDS.T[::-1]), (list(masked), KINDS)]:
        assert np.array_equal(patrol.load(grid).cells, expected)
    assert np.array_equal(patrol.load(np.ma.array(KINDS)).cells, KINDS)
    assert patrol.load([[0, np.nan]]).cells.tolist() == [[0, 2]]


@pytest.mark.parametrize("free", ["3..4", "3,4", [3, 4], range(3, 5), np.array([3.0, 4]), {3, "4"}])
def test_a_legend_in_any_form(free):
    assert patrol.load([[3, 4, 5, 6]], free=free, wall=6).cells.tolist() == [[0, 0, 1, 2]]


def test_layers_on_arrays_and_on_loaded_maps():
    one, other = np.eye(1, 5, 0), np.eye(1, 5, 4)
    np.save("other.npy", other)
    for grid in [np.zeros((1, 5)), patrol.load(np.zeros((1, 5)))]:
        for keep_out in [one + other, (one + other).tolist(), [one, other], (one, "other.npy")]:
            assert patrol.load(grid, keep_out=keep_out).cells.tolist() == [[2, 0, 0, 0, 2]]
        assert patrol.load(grid, keep_out=one, radius=1).cells.tolist() == [[2, 2, 0, 0, 0]]
        assert patrol.route(grid, cost=[[1, 2, 3, 4, 5]]).cost == 12
        assert patrol.route(grid).cost == 4
    with pytest.raises(ValueError, match="has its --radius already"):
        patrol.route(patrol.load([[0, 0]], radius=1), cost=[[1, 1]])


@pytest.mark.parametrize("start", [(0, 1), [0, 1], np.uint8([0, 1]), (0.0, 1.0), [(0, 0), (0, 1)]])
def test_a_position_in_any_form(start):
    assert patrol.route([[0, 0, 0]], start).cells.tolist() == [[0, 1], [0, 2]]


@pytest.mark.parametrize("side", [8, 1100])
def test_results_outlive_later_calls_and_their_planner(side):
    planner = patrol.Planner(np.zeros((side, side), bool))
    field, found = planner.field(), planner.route()
    planner.field((3, 3))[:] = -1
    planner.route((3, 3))
    del planner
    assert np.array_equal(field, np.add.outer(range(side), range(side)))
    assert found.cells[[0, -1]].tolist() == [[0, 0], [side - 1, side - 1]]


@pytest.mark.parametrize(
    ("grid", "options", "error", "words"),
    [
        (None, {}, TypeError, "2-D array or a path, found NoneType"),
        ([0, 1], {}, ValueError, r"the shape \(2,\)"),
        (np.zeros((2, 2, 3)), {}, ValueError, r"the shape \(2, 2, 3\)"),
        ([[0, 1], [0]], {}, ValueError, "rows of equal length"),
        (np.zeros((0, 3)), {}, ValueError, "has no cells"),
        (np.broadcast_to(0, (50000, 50000)), {}, ValueError, "over the limit"),
        ([[1j]], {}, TypeError, "integers, floats or bools"),
        ([["0"]], {}, TypeError, "integers, floats or bools"),
        ([[0, 7]], {}, ValueError, "cell 0,1 is 7"),
        ([[0, 2]], {}, ValueError, "is a wall"),
        ("missing.npy", {}, FileNotFoundError, "missing.npy"),
        ([[0]], {"cost": "missing.npy"}, FileNotFoundError, "missing.npy"),
        ([[0]], {"output": "missing/route.json"}, FileNotFoundError, "its folder"),
        ([[0]], {"output": "route.png"}, ValueError, "must end in .json"),
        ([[0]], {"k": -1}, ValueError, "k must be a number from 0 up"),
        ([[0]], {"k": "3"}, TypeError, "k: expected a number, found str"),
        ([[0]], {"k": 10**400}, ValueError, "too large"),
        ([[0]], {"k": 1, "max_gap": 1}, ValueError, "not both"),
        ([[0]], {"max_gap": 1}, ValueError, "no frame"),
        ([[0]], {"moves": 6}, ValueError, "4, 8 or king"),
        ([[0]], {"threads": -1}, ValueError, "from 1 up"),
        ([[0]], {"open": True}, TypeError, "unexpected keyword argument 'open'"),
        ([[0]], {"free": []}, ValueError, "at least one value"),
        ([[0]], {"free": 5}, ValueError, "matches no cell"),
        (patrol.load([[0]]), {"free": 0}, ValueError, r"give this to load\(\)"),
        ([[0]], {"cost": [[0]]}, ValueError, "cell 0,0 costs 0"),
        ([[0]], {"cost": [[1, 1]]}, ValueError, "1 rows and 2 columns"),
        ([[0, 0]], {"start": (1, 0)}, ValueError, "swapped, 0,1 would fit"),
        ([[0]], {"start": (-1, 0)}, ValueError, "off the map"),
        ([[0]], {"start": (2**70, 0)}, ValueError, "off the map"),
        ([[0]], {"start": (0.5, 0)}, ValueError, "whole numbers"),
        ([[0]], {"start": (np.nan, 0)}, ValueError, "whole numbers"),
        ([[0]], {"start": []}, ValueError, "at least one position"),
        ([[0]], {"start": 3}, TypeError, r"expected \(row, col\)"),
        ([[0]], {"start_xy": (0, 0)}, ValueError, "no frame"),
    ],
)
def test_mistakes_are_named(grid, options, error, words):
    with pytest.raises(error, match=words):
        patrol.route(grid, **options)


def test_warnings_point_at_the_call():
    with pytest.warns(UserWarning, match="--wall 9 matches no cell") as caught:
        patrol.route([[0]], wall=9)
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.warns(UserWarning, match="changes nothing with 4 moves"):
        patrol.route([[0]], cut_corners=True)
