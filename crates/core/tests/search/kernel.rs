//! The vector kernel on every level that this processor has.

use fastrand::Rng;
use patrol_core::{Cell, CornerSolver, Grid, Planner, Pos, Rule, VectorLevel};

use crate::maps::{Case, any_grid, for_seeds, noise, patches};
use crate::{oracle, validate};

/// Checks the route on every level, with one thread and two, and that it is always the same one.
fn check(case: &Case, starts: &[Pos], goals: &[Pos], expected: Option<f64>) {
    let (mut planner, mut routes) = (case.planner(), Vec::new());
    for (level, threads) in VectorLevel::available().into_iter().zip([2, 1].into_iter().cycle()) {
        planner.set_vector_level(level);
        planner.set_threads(threads);
        routes.push(planner.route_among(starts, goals).unwrap());
    }
    assert!(routes.iter().all(|route| *route == routes[0]));
    assert_eq!(routes[0].as_ref().map(|route| route.length), expected);
    routes[0].iter().for_each(|route| validate::assert_valid(case, route, starts, goals));
}

fn check_corners(case: &Case) {
    let (starts, goals) = ([Pos::new(0, 0)], [case.grid.last()]);
    check(case, &starts, &goals, oracle::distance(case, &starts, &goals));
}

fn codes(grid: &Grid) -> Vec<u8> {
    let mut codes = vec![0; grid.rows() * grid.cols()];
    grid.read_codes(0, &mut codes);
    codes
}

fn check_corner_solver(solver: &mut CornerSolver, case: &Case) {
    let (grid, ends) = (&case.grid, [Pos::new(0, 0), case.grid.last()]);
    let open = ends.iter().all(|&at| grid.get(at) != Some(Cell::Wall));
    let expected = if open { oracle::distance(case, &ends[..1], &ends[1..]) } else { None };
    for level in VectorLevel::available() {
        solver.set_vector_level(level);
        let moves =
            solver.fewest_moves(grid.rows(), grid.cols(), case.rule.k() as u32, &codes(grid));
        assert_eq!(moves.unwrap().map(|moves| moves as f64), expected, "{case} {level:?}");
    }
}

#[test]
fn every_tiny_grid() {
    let mut solver = CornerSolver::new(1);
    for (rows, cols, kinds) in
        [(1, 1, 3), (1, 6, 3), (6, 1, 3), (2, 4, 3), (3, 3, 3), (3, 4, 2), (4, 3, 2)]
    {
        for number in 0..usize::pow(kinds, rows * cols) {
            let kind = |at: Pos| Cell::ALL[number / kinds.pow(at.row * cols + at.col) % kinds];
            let grid = Grid::from_fn(rows as usize, cols as usize, kind).unwrap();
            let open = grid.get((0, 0)).max(grid.get(grid.last())) != Some(Cell::Wall);
            for k in 0..4 {
                let case = Case::new(grid.clone(), Rule::new(k).unwrap());
                check_corner_solver(&mut solver, &case);
                if open {
                    check_corners(&case);
                }
            }
        }
    }
}

fn side_near_an_edge(rng: &mut Rng) -> usize {
    [2, 4, 8, 16, 22, 32, 48, 64][rng.usize(..8)] + rng.usize(..3) - 1
}

#[test]
fn sides_around_the_tile_edges() {
    let mut solver = CornerSolver::new(1);
    for_seeds(600, |rng| {
        let (rows, cols) = (side_near_an_edge(rng), side_near_an_edge(rng));
        let k = [0.0, 1.0, 2.0, 3.0, 5.0, 9.0, 20.0, f64::INFINITY][rng.usize(..8)];
        let case = Case::new(any_grid(rng, rows, cols), Rule::new(k).unwrap());
        let (starts, goals) = (case.ends(rng), case.ends(rng));
        check(&case, &starts, &goals, oracle::distance(&case, &starts, &goals));
        check_corner_solver(&mut solver, &case);
    });
}

#[test]
fn fields_on_every_level() {
    for_seeds(100, |rng| {
        let (rows, cols) = (side_near_an_edge(rng), side_near_an_edge(rng));
        let case = Case::new(any_grid(rng, rows, cols), Rule::new(rng.u8(..6)).unwrap());
        let (starts, mut planner) = (case.ends(rng), case.planner());
        let expected = oracle::field(&case, &starts);
        for level in VectorLevel::available() {
            planner.set_vector_level(level);
            assert_eq!(planner.field(&starts).unwrap()[..], expected, "{case}");
        }
    });
}

#[test]
fn one_planner_through_changes_of_cells_and_lanes() {
    for_seeds(20, |rng| {
        let mut case = Case::new(noise(rng, 13, 19, 0.8, 0.1), Rule::default());
        let mut planner = case.planner();
        for _ in 0..30 {
            let (at, cell) = (case.pick(rng, 1, Cell::Wall)[0], Cell::ALL[rng.usize(..3)]);
            case.grid.set(at, cell).unwrap();
            planner.set_cell(at, cell).unwrap();
            case = case.with_k([1.0, 3.0, 4.0, 125.0][rng.usize(..4)]);
            planner.set_rule(case.rule);
            let (starts, goals) = (case.ends(rng), case.ends(rng));
            let route = planner.route_among(&starts, &goals).unwrap();
            assert_eq!(route, case.planner().route_among(&starts, &goals).unwrap());
            assert_eq!(route.map(|route| route.length), oracle::distance(&case, &starts, &goals));
            assert_eq!(planner.field(&starts).unwrap()[..], oracle::field(&case, &starts));
        }
    });
}

/// Large enough for corridors, a second thread, and times that wrap the stamps many times over.
#[test]
fn large_maps() {
    for_seeds(16, |rng| {
        let (rows, cols) = (rng.usize(200..400), rng.usize(300..500));
        let (mut grid, k) = match rng.u8(..4) {
            0 => (noise(rng, rows, cols, 0.36, 0.0), 0),
            1 => (noise(rng, rows, cols, 0.86, 0.0), 3),
            2 => (noise(rng, rows, cols, 0.2, 0.33), 1),
            _ => (patches(rng, rows, cols), 4),
        };
        for (down, right) in (0..12).flat_map(|down| (0..12).map(move |right| (down, right))) {
            grid.set((down, right), Cell::Free).unwrap();
            grid.set((grid.last().row - down, grid.last().col - right), Cell::Free).unwrap();
        }
        check_corners(&Case::new(grid, Rule::new(k).unwrap()));
    });
}

/// The top row is a gap of `gap` cells. A free cell under its middle ends the gap for two moves more.
#[test]
fn limits_at_the_edges_of_the_lanes() {
    for gap in [119, 120, 121, 122, 254, 255, 256, 32_000, 32_001, 65_535, 65_536, 70_000] {
        let cell = |Pos { row, col }| match row {
            0 if col == 0 || col == gap + 1 => Cell::Free,
            0 => Cell::Obstacle,
            _ if col == gap / 2 => Cell::Free,
            _ => Cell::Wall,
        };
        let grid = Grid::from_fn(2, gap as usize + 2, cell).unwrap();
        let (start, free_goal, goal_inside) =
            ([Pos::new(0, 0)], [Pos::new(0, gap + 1)], [Pos::new(0, gap)]);
        let second_half = gap - gap / 2 + 1;
        for (k, more) in
            [(gap, Some(0)), (gap - 1, Some(2)), (second_half, Some(2)), (second_half - 1, None)]
        {
            let case = Case::new(grid.clone(), Rule::new(k).unwrap());
            check(&case, &start, &free_goal, more.map(|more| f64::from(gap + 1 + more)));
            check(&case, &start, &goal_inside, more.map(|more| f64::from(gap + more)));
        }
    }
}

#[test]
fn the_corner_solver_on_a_winding_gap() {
    // One passage of 13 rows of 21 cells, joined at alternate ends.
    let cell = |Pos { row, col }| {
        if row % 2 == 0 || col == [20, 0][row as usize / 2 % 2] {
            Cell::Obstacle
        } else {
            Cell::Wall
        }
    };
    let (cells, moves) = (codes(&Grid::from_fn(25, 21, cell).unwrap()), 13 * 20 + 24);
    for k in [126, 127, 128, 255, moves - 1, moves, u32::MAX] {
        let expected = (k >= moves).then_some(moves.into());
        assert_eq!(CornerSolver::new(1).fewest_moves(25, 21, k, &cells), Ok(expected));
    }
}

#[test]
fn the_corner_solver_refuses_bad_cells() {
    let mut solver = CornerSolver::new(1);
    let error = solver.fewest_moves(2, 2, 1, &[0, 0, 7, 0]).unwrap_err();
    assert!(error.to_string().starts_with("cell 1,0 is 7"), "{error}");
    assert!(solver.fewest_moves(2, 2, 1, &[0, 0, 0]).is_err());
    assert_eq!(solver.fewest_moves(1, 3, 255, &[0, 1, 0]), Ok(Some(2)));
}

#[test]
fn a_cancelled_search_leaves_the_planner_sound() {
    let mut planner = Planner::new("000/010/000".parse().unwrap(), Rule::default());
    let progress = patrol_core::Progress::default();
    planner.set_progress(progress.clone());
    progress.cancel();
    assert_eq!(planner.route((0, 0), (2, 2)), Err(patrol_core::Error::Cancelled));
    planner.set_progress(Default::default());
    assert_eq!(planner.distance((0, 1), (2, 1)), Ok(Some(4.0)));
}

/// Passages one or a few cells wide, with loops, and here and there an obstacle.
fn maze(rng: &mut Rng, side: u32) -> Grid {
    let mut grid = Grid::from_fn(side as usize, side as usize, |_| Cell::Wall).unwrap();
    let (mut trail, loops) = (vec![Pos::new(0, 0)], [0.0, 0.002, 0.02][rng.usize(..3)]);
    grid.set((0, 0), Cell::Free).unwrap();
    while let Some(&Pos { row, col }) = trail.last() {
        let mut ways = [
            (row + 2, col),
            (row, col + 2),
            (row.wrapping_sub(2), col),
            (row, col.wrapping_sub(2)),
        ];
        rng.shuffle(&mut ways);
        let Some(to) = ways
            .into_iter()
            .find(|&to| grid.get(to).is_some_and(|cell| cell == Cell::Wall || rng.f64() < loops))
        else {
            trail.pop();
            continue;
        };
        grid.set(to, Cell::Free).unwrap();
        grid.set(
            (row.midpoint(to.0), col.midpoint(to.1)),
            Cell::ALL[usize::from(rng.u8(..9) == 0)],
        )
        .unwrap();
        trail.push(to.into());
    }
    for _ in 0..rng.u8(..6) {
        let (top, left, cell) =
            (rng.u32(..side - 20), rng.u32(..side - 20), Cell::ALL[rng.usize(..2)]);
        (0..rng.u32(..200))
            .for_each(|index| grid.set((top + index / 20, left + index % 20), cell).unwrap());
    }
    grid
}

/// Thin waves go cell by cell, in long turns that are undone when they meet.
#[test]
fn mazes() {
    for_seeds(12, |rng| {
        let k = [1, 2, 5, 120, 121][rng.usize(..5)];
        let case = Case::new(maze(rng, 301), Rule::new(k).unwrap());
        let starts = case.ends(rng);
        let field = oracle::field(&case, &starts);
        for goal in case.pick(rng, 6, Cell::Obstacle) {
            check(
                &case,
                &starts,
                &[goal],
                Some(field[case.index(goal)]).filter(|cost| cost.is_finite()),
            );
        }
    });
}
