//! All that a search needs to know besides its ends.

use crate::{Cell, Costs, Grid, Pos, Progress, Rule, VectorLevel, gap, thread_count, vector_level};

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

    /// The place in row order of `at`, which is on the map.
    #[inline(always)]
    pub fn index(&self, at: Pos) -> usize {
        at.row as usize * self.grid.cols() + at.col as usize
    }

    /// The same setting with another limit, which must be valid.
    pub fn with_k(&self, k: f64) -> Self {
        Self { rule: self.rule.with_k(k).expect("a valid limit"), ..self.clone() }
    }

    /// Whether obstacles differ from both walls and free cells.
    pub fn counts_gaps(&self) -> bool {
        (1..gap::UNLIMITED).contains(&gap::limit(self.rule))
    }

    /// The least, a typical and the greatest cost of a cell.
    pub fn cost_spread(&self) -> [f64; 3] {
        self.costs
            .as_ref()
            .map_or([1.0; 3], |costs| [costs.range().0, costs.typical(), costs.range().1])
    }

    /// Whether the costs are so even that distance says much about them.
    pub fn is_level(&self) -> bool {
        let [least, typical, _] = self.cost_spread();
        typical < 2.0 * least
    }

    /// How many threads may run.
    pub fn threads(&self) -> usize {
        thread_count(self.threads)
    }

    /// The best kind of cell that cannot be entered; no gap is shorter than 1. These are also the
    /// cells whose corners a diagonal may not pass.
    pub fn closed(&self) -> Cell {
        if self.rule.k() < 1.0 { Cell::Obstacle } else { Cell::Wall }
    }
}
