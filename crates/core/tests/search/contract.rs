//! Cases with known answers, and input that must be refused.

use std::f64::consts::SQRT_2;

use patrol_core::Moves::{Eight, Four, King};
use patrol_core::{
    Cell, Costs, Error, Fault, Gap, Grid, Planner, Pos, Progress, Rule, TourOptions, Violation,
};

use crate::maps::{Case, MOVES};
use crate::oracle;
use crate::validate::{assert_cost, assert_valid};

fn planner(grid: &str, k: f64) -> Planner {
    Planner::new(grid.parse().unwrap(), Rule::new(k).unwrap().with_moves(Eight))
}

fn costs(rows: usize, values: &[f64]) -> Result<Costs, Error> {
    Costs::new(rows, values.len() / rows, values.to_vec().into())
}

#[test]
fn known_routes() {
    let table = [
        ("0111/0110", 2.0, Four, None, Some(4.0)),
        ("00/11/11/10", 2.0, Four, None, Some(4.0)),
        ("01010", 1.0, Four, None, Some(4.0)),
        ("01110/22022", 2.0, Four, Some(Pos::new(0, 4)), Some(6.0)),
        ("0", 0.0, Four, None, Some(0.0)),
        ("1", 0.0, Eight, None, Some(0.0)),
        ("10", 0.0, Four, None, Some(1.0)),
        ("01", 0.0, Four, None, None),
        ("011/111/110", 1.5, Eight, None, Some(2.0 * SQRT_2)),
        ("011/111/110", SQRT_2, Eight, None, Some(2.0 * SQRT_2)),
        ("011/111/110", SQRT_2.next_down(), Eight, None, None),
        ("011/111/110", 1.0, Eight, None, None),
        ("011/111/110", 1.0, King, None, Some(2.0)),
        ("01/10", 0.9, Eight, None, None),
        ("01/10", 1.0, Eight, None, Some(SQRT_2)),
        ("02/00", 1.0, King, None, Some(2.0)),
    ];
    for (grid, k, moves, goal, length) in table {
        let plain = Case::new(grid.parse().unwrap(), Rule::new(k).unwrap().with_moves(moves));
        let ones = costs(plain.grid.rows(), &vec![1.0; plain.positions().count()]).ok();
        for case in [Case { costs: ones, ..plain.clone() }, plain] {
            let (from, to) = (Pos::new(0, 0), goal.unwrap_or(case.grid.last()));
            let route = case.planner().route(from, to).unwrap();
            assert_eq!(route.as_ref().map(|route| route.length), length, "{case}");
            assert_cost(oracle::distance(&case, &[from], &[to]), length, &case);
            route.inspect(|route| assert_valid(&case, route, &[from], &[to]));
        }
    }
}

#[test]
fn an_end_on_a_wall_names_the_nearest_open_cell() {
    crate::maps::for_seeds(200, |rng| {
        let (rows, cols) = (rng.usize(1..20), rng.usize(1..150));
        let case = Case::new(crate::maps::noise(rng, rows, cols, 0.5, 0.995), Rule::default());
        let at = case.pick(rng, 1, Cell::Wall)[0];
        let square = |to: &Pos| to.row.abs_diff(at.row).pow(2) + to.col.abs_diff(at.col).pow(2);
        let open = case.positions().filter(|&to| case.grid.get(to) != Some(Cell::Wall));
        let nearest = open.min_by_key(square);
        let expected = (nearest != Some(at)).then_some(Error::OnWall { at, nearest });
        assert_eq!(case.planner().route(at, at).err(), expected, "{case}");
    });
}

#[test]
fn bad_input_is_refused() {
    let (mut planner, origin) = (planner("10/00", 1.0), Pos::new(0, 0));
    assert!(matches!(planner.distance(origin, (2, 0)), Err(Error::OffMap { .. })));
    assert!(matches!(planner.check(&[origin, Pos::new(0, 2)]), Err(Error::OffMap { .. })));
    assert_eq!(planner.route_among(&[origin], &[]), Err(Error::NoPositions("goal")));
    assert_eq!(planner.check(&[]), Err(Error::NoPositions("cell")));
    assert_eq!(planner.tradeoff(&[origin], &[origin], Some(-1.0)), Err(Error::BadLimit(-1.0)));
    let closed = TourOptions::default();
    assert_eq!(planner.tour(&[origin], closed), Err(Error::TourStart { at: origin }));
    for found in [0.0, -1.0, f64::NEG_INFINITY, f64::MAX, 1e-300] {
        let error = costs(2, &[1.0, f64::NAN, found, 1.0]).unwrap_err();
        assert_eq!(error, Error::BadCost { at: Pos::new(1, 0), found });
    }
    let error = planner.with_costs(costs(1, &[1.0; 4]).unwrap()).unwrap_err();
    assert_eq!(error, Error::CostShape { costs: (1, 4), map: (2, 2) });
}

#[test]
fn costs_that_are_not_finite_make_walls() {
    let costs = costs(2, &[1.0, f64::NAN, 1.0, 1.0, 1.0, f64::INFINITY]).unwrap();
    let mut planner = planner("010/000", 1.0).with_costs(costs).unwrap();
    assert_eq!(planner.grid().to_string(), "020/002");
    assert_eq!(planner.distance((0, 0), (1, 1)), Ok(Some(2.0)));
    assert_eq!(planner.set_cell((0, 1), Cell::Free), Err(Error::NoCost { at: Pos::new(0, 1) }));
}

#[test]
fn check_names_the_first_fault() {
    let fault = |k, cells: &[(u32, u32)]| {
        let cells: Vec<_> = cells.iter().copied().map(Pos::from).collect();
        let Violation { step, fault, .. } =
            planner("01110/00200", k).check(&cells).unwrap().unwrap_err();
        (step, fault)
    };
    let corner = |row, col, cell| Fault::Corner { of: Pos { row, col }, cell };
    assert_eq!(fault(9.0, &[(1, 2)]), (0, Fault::Wall));
    assert_eq!(fault(9.0, &[(1, 1), (1, 2)]), (1, Fault::Wall));
    assert_eq!(fault(9.0, &[(0, 0), (0, 0)]), (1, Fault::NotAMove { from: Pos::new(0, 0) }));
    assert_eq!(fault(9.0, &[(1, 1), (0, 2)]), (1, corner(1, 2, Cell::Wall)));
    assert_eq!(fault(0.5, &[(0, 0), (1, 1)]), (1, corner(0, 1, Cell::Obstacle)));
    let gap = Fault::Gap(Gap { first: 1, last: 3, length: 3.0 });
    assert_eq!(fault(1.0, &[(0, 0), (0, 1), (0, 2), (0, 3), (0, 4), (1, 0)]), (2, gap));
    // The cell itself is within the limit; the diagonal that leaves it is not.
    assert_eq!(fault(1.0, &[(0, 0), (0, 1), (1, 0)]).0, 2);
}

#[test]
fn every_question_stops_when_cancelled() {
    let grid = crate::maps::noise(&mut fastrand::Rng::with_seed(1), 300, 300, 0.7, 0.0);
    let (starts, goals) = ([Pos::new(0, 0)], [Grid::last(&grid)]);
    for moves in MOVES {
        let mut planner = Planner::new(grid.clone(), Rule::new(2).unwrap().with_moves(moves));
        let before = planner.route_among(&starts, &goals);
        let progress = Progress::default();
        progress.cancel();
        planner.set_progress(progress);
        let errors = [
            planner.route_among(&starts, &goals).err(),
            planner.least_k(&starts, &goals).err(),
            planner.tradeoff(&starts, &goals, None).err(),
            planner.field(&starts).err(),
            planner.regions().err(),
            planner.tour(&[starts[0], goals[0]], TourOptions { open: true, any_order: true }).err(),
        ];
        assert_eq!(errors, [const { Some(Error::Cancelled) }; 6]);
        planner.set_progress(Progress::default());
        assert_eq!(planner.route_among(&starts, &goals), before);
    }
}
