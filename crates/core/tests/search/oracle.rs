//! The textbook method: Dijkstra over every (cell, gap), with nothing pruned.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use patrol_core::{Cell, Pos};

use crate::maps::Case;
use crate::validate::{Halves, fits, step};

/// The least cost of ending at each cell, in row order, after visiting `stops` in turn.
fn costs_after(case: &Case, starts: &[Pos], stops: &[Pos]) -> Vec<f64> {
    let (grid, k) = (&case.grid, case.rule.k());
    let mut best = vec![f64::INFINITY; grid.rows() * grid.cols()];
    let mut seen = HashSet::new();
    // The gap is `None` on a free cell and at the start. Costs are positive, so their bits sort.
    let mut queue: BinaryHeap<_> =
        starts.iter().map(|&at| Reverse((0, 0, at, None::<Halves>))).collect();
    while let Some(Reverse((cost, mut visited, at, gap))) = queue.pop() {
        while stops.get(visited) == Some(&at) {
            visited += 1;
        }
        if !seen.insert((visited, at, gap)) {
            continue;
        }
        let cost = f64::from_bits(cost);
        if visited == stops.len() && gap.is_none_or(|[a, b]| fits([a + 1, b], k)) {
            best[case.index(at)] = best[case.index(at)].min(cost);
        }
        for (down, across) in (-1..=1).flat_map(|down| (-1..=1).map(move |across| (down, across))) {
            let to = Pos::new(at.row.wrapping_add_signed(down), at.col.wrapping_add_signed(across));
            let Some(step) = step(case, at, to) else { continue };
            let enters = grid.get(to) == Some(Cell::Obstacle);
            let mut next = gap.unwrap_or_default();
            next[step.kind] += u64::from(gap.is_some()) + u64::from(enters);
            if fits(next, k) {
                let next = (enters && k.is_finite()).then_some(next);
                if !seen.contains(&(visited, to, next)) {
                    queue.push(Reverse(((cost + step.cost).to_bits(), visited, to, next)));
                }
            }
        }
    }
    best
}

/// The cost from the nearest start to each cell as a goal; infinity where there is no route.
pub fn field(case: &Case, starts: &[Pos]) -> Vec<f64> {
    costs_after(case, starts, &[])
}

/// The cost of the best route from any start to any goal.
pub fn distance(case: &Case, starts: &[Pos], goals: &[Pos]) -> Option<f64> {
    let field = field(case, starts);
    goals.iter().map(|&at| field[case.index(at)]).filter(|cost| cost.is_finite()).reduce(f64::min)
}

/// The cost of the best route through `visits` in turn.
pub fn chain(case: &Case, visits: &[Pos]) -> Option<f64> {
    let costs = costs_after(case, &visits[..1], visits);
    Some(costs[case.index(*visits.last().unwrap())]).filter(|cost| cost.is_finite())
}

/// The least whole k for which `answer` finds something.
pub fn least_k(case: &Case, answer: impl Fn(&Case) -> Option<f64>) -> Option<u64> {
    answer(&case.with_k(f64::INFINITY))?;
    (0..).find(|&k| answer(&case.with_k(k as f64)).is_some())
}
