//! Many queries on one map. Most of these batches are long enough that the map is prepared.

use fastrand::Rng;
use patrol_core::{Cell, Grid, Moves, Planner, Pos, Rule, VectorLevel};

use crate::maps::{Case, any_grid, any_rule, for_seeds};
use crate::{oracle, validate};

fn check_batch(rng: &mut Rng, case: &Case, planner: &mut Planner, goals_each: usize) {
    let (mut queries, mut expected) = (Vec::new(), Vec::new());
    for worst in [Cell::Free, Cell::Free, Cell::Obstacle] {
        let start = case.pick(rng, 1, worst)[0];
        let field = oracle::field(case, &[start]);
        for goal in case.pick(rng, goals_each, worst) {
            queries.push((start, goal));
            expected.push(Some(field[case.index(goal)]).filter(|cost| cost.is_finite()));
        }
    }
    let costs = planner.batch(&queries).unwrap();
    for (&cost, expected) in costs.iter().zip(expected) {
        validate::assert_cost(Some(cost).filter(|cost| cost.is_finite()), expected, case);
    }
    // To the last bit, preparing changes nothing.
    for (&(from, to), &cost) in queries.iter().zip(&costs).step_by(goals_each / 2) {
        assert_eq!(case.planner().distance(from, to).unwrap().unwrap_or(f64::INFINITY), cost);
    }
}

#[test]
fn prepared_rules() {
    let levels = VectorLevel::available();
    for_seeds(250, |rng| {
        let mut rule = any_rule(rng);
        if rng.u8(..20) == 0 {
            rule = rule.with_k(rng.f64() * 4.0 + 27.0).unwrap();
        }
        let side = if rule.k() > 20.0 && rule.k().is_finite() { 8 } else { 30 };
        let (rows, cols) = (rng.usize(1..side), rng.usize(1..80));
        let case = Case::new(any_grid(rng, rows, cols), rule);
        let mut planner = case.planner();
        planner.set_threads(rng.usize(1..4));
        planner.set_vector_level(*rng.choice(&levels).unwrap());
        check_batch(rng, &case, &mut planner, 600);
    });
}

#[test]
fn any_rule_and_costs() {
    for_seeds(80, |rng| {
        let case = Case::any(rng, 16);
        check_batch(rng, &case, &mut case.planner(), 100);
    });
}

#[test]
fn a_change_never_leaves_a_stale_answer() {
    for_seeds(20, |rng| {
        let mut case = Case::new(any_grid(rng, 12, 20), Rule::new(2).unwrap());
        let mut planner = case.planner();
        for round in 0..6 {
            check_batch(rng, &case, &mut planner, 500);
            if round % 2 == 0 {
                for at in case.pick(rng, 10, Cell::Wall) {
                    case.grid.set(at, Cell::Free).unwrap();
                    planner.set_cell(at, Cell::Free).unwrap();
                }
            } else {
                case = case.with_k(rng.u8(..4).into());
                planner.set_rule(case.rule);
            }
        }
    });
}

#[test]
fn routes_too_long_for_the_prepared_graph() {
    let mut grid = Grid::new(2, 100_000).unwrap();
    grid.set((0, 1), Cell::Wall).unwrap();
    let mut planner = Planner::new(grid, Rule::default().with_moves(Moves::Eight));
    let goals = [30_000, 44_000, 46_000, 99_999].repeat(3);
    let queries: Vec<_> = goals.iter().map(|&col| (Pos::new(0, 0), Pos::new(0, col))).collect();
    let expected: Vec<_> = goals.iter().map(|&col| f64::from(col) + 2f64.sqrt()).collect();
    assert_eq!(planner.batch(&queries).unwrap(), expected);
}

#[test]
fn bad_and_empty_batches() {
    let mut planner = Planner::new("02".parse().unwrap(), Rule::default());
    assert_eq!(planner.batch(&[]), Ok(vec![]));
    assert!(planner.batch(&[(Pos::new(0, 0), Pos::new(0, 1))]).is_err());
    assert!(planner.batch(&[(Pos::new(1, 0), Pos::new(0, 0))]).is_err());
}

#[test]
fn a_gap_is_measured_from_its_true_first_move() {
    // Half a straight move, then two and a half diagonals: 4.04.
    let grid: Grid = "01222/22122/22212/22220".parse().unwrap();
    let queries = [(Pos::new(0, 0), Pos::new(3, 4)); 5000];
    for (k, expected) in [(4.0, f64::INFINITY), (4.04, 1.0 + 3.0 * 2f64.sqrt())] {
        let rule = Rule::new(k).unwrap().with_moves(Moves::Eight).with_cut_corners(true);
        assert_eq!(Planner::new(grid.clone(), rule).batch(&queries).unwrap()[4999], expected);
    }
}
