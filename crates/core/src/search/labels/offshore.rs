//! The costs of obstacles as goals, each one leap from a shore.

use super::Seed;
use super::ruler::{Ruler, Steps};
use crate::search::Setting;
use crate::{Cell, Pos, Result};

/// The starts and the shore cells that a search has reached, with their costs.
pub(crate) struct Offshore {
    pub(super) shores: Vec<Seed>,
    pub(super) ruler: Ruler,
    pub(super) unit: f64,
}

impl Offshore {
    /// The cost of the obstacle `at`, or infinity.
    pub fn cost(&self, at: Pos) -> f64 {
        self.best(&self.shores, at)
    }

    #[inline(always)]
    fn best(&self, shores: &[Seed], at: Pos) -> f64 {
        let mut best = f64::INFINITY;
        for shore in shores {
            let steps = Steps::between(shore.at, at);
            let cost = shore.cost + self.ruler.cost(steps);
            if cost < best && self.ruler.allows(steps, true) {
                best = cost;
            }
        }
        best / self.unit
    }

    /// Writes the cost of every obstacle into `out`, which is in row order.
    pub fn write_costs(&self, setting: &Setting, out: &mut [f64]) -> Result<()> {
        setting.progress.start(setting.cells() as u64);
        self.fill(setting, [Pos::default(), setting.grid.last()], &self.shores, out)
    }

    /// Halves `area` again and again, keeping for each part the shores that may be the best for
    /// some cell of it.
    fn fill(
        &self,
        setting: &Setting,
        area: [Pos; 2],
        shores: &[Seed],
        out: &mut [f64],
    ) -> Result<()> {
        let (ruler, [first, last]) = (self.ruler, area);
        let centre = Pos::new(first.row.midpoint(last.row), first.col.midpoint(last.col));
        let cost = |shore: &Seed, at: Pos| shore.cost + ruler.cost(Steps::between(shore.at, at));
        // Take the best shore for the centre of those that reach all of the area. Its costs are convex,
        // so it beats a plane everywhere if it does at the corners.
        let reaches_all = |shore: &&Seed| ruler.surely_reaches(Steps::to_farthest(shore.at, area));
        let safe = shores.iter().filter(reaches_all).map(|shore| (cost(shore, centre), shore));
        let safe = safe.reduce(|a, b| if b.0 < a.0 { b } else { a }).map(|best| best.1);
        let corners = [first, Pos { col: last.col, ..first }, Pos { row: last.row, ..first }, last];
        let ceilings = corners.map(|at| (at, safe.map_or(f64::INFINITY, |safe| cost(safe, at))));
        let may_win = |shore: &&Seed| {
            let plane = ruler.plane_below(shore.at, centre);
            ruler.may_reach(Steps::to_nearest(shore.at, area))
                && ceilings.iter().any(|&(at, ceiling)| shore.cost + plane(at) < ceiling)
        };
        let others = shores.iter().filter(|shore| safe.is_none_or(|safe| safe.at != shore.at));
        let shores: Vec<_> = safe.into_iter().chain(others.filter(may_win)).copied().collect();

        let (rows, cols) = (last.row - first.row + 1, last.col - first.col + 1);
        if rows * cols > 16 && shores.len() > 2 {
            let halves = if rows > cols {
                let row = first.row + rows / 2;
                [[first, Pos { row: row - 1, ..last }], [Pos { row, ..first }, last]]
            } else {
                let col = first.col + cols / 2;
                [[first, Pos { col: col - 1, ..last }], [Pos { col, ..first }, last]]
            };
            return halves.into_iter().try_for_each(|half| self.fill(setting, half, &shores, out));
        }
        for at in (first.row..=last.row)
            .flat_map(|row| (first.col..=last.col).map(move |col| Pos { row, col }))
        {
            if setting.grid.get(at) == Some(Cell::Obstacle) {
                out[setting.index(at)] = self.best(&shores, at);
            }
        }
        setting.progress.advance(u64::from(rows * cols))
    }
}
