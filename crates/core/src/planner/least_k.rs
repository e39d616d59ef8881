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
        self.least_k_where(|planner| planner.engines.connected(&planner.setting, starts, goals))
    }

    /// The least whole k under which `holds`, which must then hold for every larger k too.
    pub(super) fn least_k_where(
        &mut self,
        holds: impl Fn(&mut Self) -> Result<bool>,
    ) -> Result<Option<u64>> {
        /// Most answers are small, so k = inf is tried only once this much has failed.
        const SMALL: u64 = 2;
        let (mut low, mut high) = (0, 0);
        while !self.under(high as f64, &holds)? {
            if high == SMALL && !self.under(f64::INFINITY, &holds)? {
                return Ok(None);
            }
            (low, high) = (high + 1, (2 * high).max(1));
        }
        while low < high {
            let middle = low.midpoint(high);
            if self.under(middle as f64, &holds)? {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        Ok(Some(high))
    }
}
