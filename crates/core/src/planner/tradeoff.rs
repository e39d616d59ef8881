//! How the best route improves as k grows.

use crate::{Planner, Pos, Result, Rule};

/// A whole k at which the best route is better than at any smaller one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TradeoffPoint {
    /// The limit.
    pub k: u64,
    /// The length of the best route under it.
    pub length: f64,
    /// The cost of that route.
    pub cost: f64,
}

/// A route that is the best one for every k from `point.k` to `until`.
#[derive(Clone, Copy)]
struct Plateau {
    point: TradeoffPoint,
    until: u64,
}

impl Planner {
    /// Every whole k at which the best route gets better, from the least k with a route to the
    /// first that is as good as no limit, or as far as `up_to`. The rule's own k plays no part.
    ///
    /// ```
    /// use patrol_core::{Planner, Pos, Rule};
    ///
    /// let mut planner = Planner::new("01110/00000".parse()?, Rule::default());
    /// let points = planner.tradeoff(&[Pos::new(0, 0)], &[Pos::new(0, 4)], None)?;
    /// let points: Vec<_> = points.iter().map(|point| (point.k, point.length)).collect();
    /// assert_eq!(points, [(0, 6.0), (3, 4.0)]);
    /// # Ok::<(), patrol_core::Error>(())
    /// ```
    pub fn tradeoff(
        &mut self,
        starts: &[Pos],
        goals: &[Pos],
        up_to: Option<f64>,
    ) -> Result<Vec<TradeoffPoint>> {
        let top = Rule::new(up_to.unwrap_or(f64::INFINITY))?.k() as u64;
        self.setting.progress.start(0);
        let Some(least) = self.least_k(starts, goals)?.filter(|&least| least <= top) else {
            return Ok(Vec::new());
        };
        // With costs, two sums of the same terms may differ in their last digits.
        let noise = if self.costs().is_some() { 1e-13 } else { 0.0 };
        let better = |a: &TradeoffPoint, than: &TradeoffPoint| a.cost < than.cost * (1.0 - noise);

        let (mut known, mut probes) = (Vec::<Plateau>::new(), vec![least, top]);
        let mut unknown = None;
        while !probes.is_empty() {
            probes.dedup();
            known.extend(self.share_out(probes.len(), |planner, probe| {
                planner.plateau(starts, goals, probes[probe])
            })?);
            known.sort_by_key(|plateau| plateau.until);
            // The cost never rises with k, so nothing lies between two plateaus of one height.
            // Elsewhere, halve the range and also try just below the upper end, which is often
            // where the step is.
            probes.clear();
            let mut left = 0;
            for pair in known.windows(2) {
                let (low, high) = (pair[0].until, pair[1].point.k);
                if low + 1 < high && better(&pair[1].point, &pair[0].point) {
                    probes.extend([low.midpoint(high), high - 1]);
                    left += high - low - 1;
                }
            }
            match unknown.replace(left) {
                None => self.setting.progress.start(left),
                Some(before) => self.setting.progress.advance(before.saturating_sub(left))?,
            }
        }
        let mut points: Vec<_> = known.iter().map(|plateau| plateau.point).collect();
        points.dedup_by(|next, last| !better(next, last));
        Ok(points)
    }

    /// The best route under `k`, which must have one.
    fn plateau(&mut self, starts: &[Pos], goals: &[Pos], k: u64) -> Result<Plateau> {
        let route = self.under(k as f64, |planner| planner.best_route(starts, goals))?;
        let route = route.expect("k is at least the least k");
        // Even a route without gaps may need k = 1, to pass the corners of obstacles.
        let needs = (route.longest_gap().ceil() as u64).max(k.min(1));
        let point = TradeoffPoint { k: needs, length: route.length, cost: route.cost };
        Ok(Plateau { point, until: k })
    }
}
