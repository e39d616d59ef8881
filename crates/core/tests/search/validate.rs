//! The rule, step by step, written without any of the crate's own logic.

use std::f64::consts::SQRT_2;

use patrol_core::{Cell, Moves, Pos, Route};

use crate::maps::Case;

/// How many half steps of length 1, and of length √2, a gap has.
pub type Halves = [u64; 2];

/// Whether a gap is at most `k` long, in whole numbers.
pub fn fits([a, b]: Halves, k: f64) -> bool {
    let rough = (a as f64 + b as f64 * SQRT_2) / 2.0;
    if b == 0 || (rough - k).abs() > 1e-6 {
        return rough <= k;
    }
    assert!(k < 256.0, "the squares would overflow");
    let room = (k * 2f64.powi(54)) as u128 - (u128::from(a) << 53);
    2 * (u128::from(b) << 53).pow(2) <= room * room
}

pub struct Step {
    /// Its place in [`Halves`].
    pub kind: usize,
    pub length: f64,
    pub cost: f64,
}

/// The step from one cell to another, if it is legal apart from gaps.
pub fn step(case: &Case, from: Pos, to: Pos) -> Option<Step> {
    let Case { grid, rule, costs } = case;
    grid.get(to).filter(|&cell| cell != Cell::Wall)?;
    let passable = |at: (u32, u32)| match grid.get(at).unwrap() {
        Cell::Free => true,
        Cell::Obstacle => rule.cut_corners || rule.k() >= 1.0,
        Cell::Wall => rule.cut_corners,
    };
    let kind = match (from.row.abs_diff(to.row), from.col.abs_diff(to.col), rule.moves) {
        (0, 1, _) | (1, 0, _) => 0,
        (1, 1, Moves::Eight | Moves::King) => {
            (passable((from.row, to.col)) && passable((to.row, from.col))).then_some(())?;
            usize::from(rule.moves == Moves::Eight)
        }
        _ => return None,
    };
    let cost = |at| costs.as_ref().map_or(1.0, |costs| costs.values()[case.index(at)]);
    let length = [1.0, SQRT_2][kind];
    Some(Step { kind, length, cost: length * (cost(from) + cost(to)) / 2.0 })
}

/// Whether a route may consist of these cells.
pub fn is_legal(case: &Case, cells: &[Pos]) -> bool {
    case.grid.get(cells[0]) != Some(Cell::Wall)
        && cells.windows(2).all(|pair| step(case, pair[0], pair[1]).is_some())
        && gaps(case, cells).iter().all(|gap| fits(gap.2, case.rule.k()))
}

/// Each gap's first and last index, and its length.
fn gaps(case: &Case, cells: &[Pos]) -> Vec<(usize, usize, Halves)> {
    let mut gaps: Vec<(usize, usize, Halves)> = Vec::new();
    for i in (1..cells.len()).filter(|&i| case.grid.get(cells[i]) == Some(Cell::Obstacle)) {
        if gaps.last().is_none_or(|gap| gap.1 + 1 < i) {
            gaps.push((i, i, [0, 0]));
        }
        let gap = gaps.last_mut().unwrap();
        gap.1 = i;
        gap.2[step(case, cells[i - 1], cells[i]).unwrap().kind] += 1;
        gap.2[cells.get(i + 1).map_or(0, |&next| step(case, cells[i], next).unwrap().kind)] += 1;
    }
    gaps
}

/// Whether two costs differ by rounding alone.
pub fn close(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= 1e-11 * a.min(b)
}

/// Asserts that `route` is legal, joins these ends, and states its own figures truly.
#[track_caller]
pub fn assert_valid(case: &Case, route: &Route, starts: &[Pos], goals: &[Pos]) {
    let cells = &route.cells;
    assert!(starts.contains(&cells[0]), "wrong start: {case} {route:?}");
    assert!(goals.contains(cells.last().unwrap()), "wrong goal: {case} {route:?}");
    assert!(is_legal(case, cells), "illegal: {case} {route:?}");
    let steps = || cells.windows(2).map(|pair| step(case, pair[0], pair[1]).unwrap());
    assert!(close(route.length, steps().map(|step| step.length).sum()), "{case} {route:?}");
    assert!(close(route.cost, steps().map(|step| step.cost).sum()), "{case} {route:?}");
    let gaps = gaps(case, cells);
    assert_eq!(route.gaps.len(), gaps.len(), "{case} {route:?}");
    for (gap, (first, last, [a, b])) in route.gaps.iter().zip(gaps) {
        assert_eq!((gap.first, gap.last), (first, last), "{case} {route:?}");
        assert!(close(gap.length, (a as f64 + b as f64 * SQRT_2) / 2.0), "{case} {route:?}");
        assert!(gap.length <= case.rule.k(), "{case} {route:?}");
    }
}

/// Asserts that both are `None`, or [`close`].
#[track_caller]
pub fn assert_cost(found: Option<f64>, expected: Option<f64>, case: &Case) {
    let [a, b] = [found, expected].map(|cost| cost.unwrap_or(f64::INFINITY));
    assert!(close(a, b), "found {found:?}, expected {expected:?}: {case}");
}
