//! All that a search needs to know besides its ends.

use crate::{Cell, Costs, Grid, Progress, Rule, VectorLevel, all_cores, vector_level};

/// The map, the rule and the means.
#[derive(Clone)]
pub(crate) struct Setting {
    pub grid: Grid,
    pub rule: Rule,
    /// Finite wherever `grid` has no wall.
    pub costs: Option<Costs>,
    /// 0 for all cores.
    pub threads: usize,
    pub progress: Progress,
    pub level: VectorLevel,
}

impl Setting {
    pub fn new(grid: Grid, rule: Rule) -> Self {
        let (progress, level) = (Progress::default(), vector_level());
        Self { grid, rule, costs: None, threads: 0, progress, level }
    }

    pub fn cells(&self) -> usize {
        self.grid.rows() * self.grid.cols()
    }

    /// How many threads may run.
    pub fn threads(&self) -> usize {
        if self.threads == 0 { all_cores() } else { self.threads }
    }

    /// The best kind of cell that cannot be entered; no gap is shorter than 1. These are also the
    /// cells whose corners a diagonal may not pass.
    pub fn closed(&self) -> Cell {
        if self.rule.k() < 1.0 { Cell::Obstacle } else { Cell::Wall }
    }
}
