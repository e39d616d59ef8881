//! A route and its gaps.

use crate::Pos;

/// A legal way across a grid. Lengths are in cell widths.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Every cell from the start to the goal, each one move from the last.
    pub cells: Vec<Pos>,
    /// The sum of the steps' lengths.
    pub length: f64,
    /// The sum of the steps' costs; the length if there are no costs.
    pub cost: f64,
    /// The stretches inside obstacles, in order.
    pub gaps: Vec<Gap>,
}

/// A stretch of a route that lies inside obstacles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    /// Index in [`Route::cells`] of its first obstacle cell.
    pub first: usize,
    /// Index in [`Route::cells`] of its last obstacle cell.
    pub last: usize,
    /// The length that the limit k applies to.
    pub length: f64,
}

impl Route {
    /// The length of the longest gap, or 0 if there is none.
    pub fn longest_gap(&self) -> f64 {
        self.gaps.iter().map(|gap| gap.length).fold(0.0, f64::max)
    }
}
