//! How much k a trip needs.

use crate::{Planner, Pos, Result};

impl Planner {
    /// The least whole k with a route from any of `starts` to any of `goals`, or `None` if walls
    /// alone part them. The rule's own k plays no part.
    ///
    /// ```
    /// use patrol_core::{Planner, Pos, Rule};
    ///
    /// let mut planner = Planner::new("0101110".parse()?, Rule::default());
    /// assert_eq!(planner.least_k(&[Pos::new(0, 0)], &[Pos::new(0, 6)])?, Some(3));
    /// # Ok::<(), patrol_core::Error>(())
    /// ```
    pub fn least_k(&mut self, starts: &[Pos], goals: &[Pos]) -> Result<Option<u64>> {
        self.check_ends(starts, goals)?;
        self.engines.least_k(&self.setting, starts, goals)
    }
}

/// The least whole k for which `holds`, which must then hold for every larger k too.
pub(super) fn least_k_where(mut holds: impl FnMut(f64) -> Result<bool>) -> Result<Option<u64>> {
    /// Most answers are small, so k = inf is tried only once this much has failed.
    const SMALL: u64 = 2;
    let (mut low, mut high) = (0, 0);
    while !holds(high as f64)? {
        if high == SMALL && !holds(f64::INFINITY)? {
            return Ok(None);
        }
        (low, high) = (high + 1, (2 * high).max(1));
    }
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle as f64)? {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Ok(Some(high))
}
