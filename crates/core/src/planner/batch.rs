//! Many queries on one map.

use crate::{Planner, Pos, Result};

impl Planner {
    /// The cost of the best route for each `(from, to)`, or infinity where there is none.
    pub fn batch(&mut self, queries: &[(Pos, Pos)]) -> Result<Vec<f64>> {
        let cost = |&(from, to)| Ok(self.distance(from, to)?.unwrap_or(f64::INFINITY));
        queries.iter().map(cost).collect()
    }
}
