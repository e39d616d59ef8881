//! The best route through cells in a given order.
//!
//! It is not the sum of the best legs: a dearer way to a stop on an obstacle may leave more of the
//! gap for the way on. Only a free stop makes what comes after it independent of what came before.

use std::ops::RangeInclusive;

use crate::planner::check::is_legal;
use crate::planner::engines::{Leg, is_wide};
use crate::planner::least_k::least_k_where;
use crate::search::Seed;
use crate::{Planner, Pos, Result};

/// The cells of a route, or the number of the first visit that cannot be made.
type Chain = Result<Vec<Pos>, usize>;

impl Planner {
    /// The best route through `visits`. Counts each leg as progress.
    pub(super) fn chain(&mut self, visits: &[Pos]) -> Result<Chain> {
        let stretches = self.stretches(visits);
        let parts = self.share_out(stretches.len(), |planner, index| {
            let visits = &visits[stretches[index].clone()];
            planner.setting.progress.advance(visits.len() as u64 - 1)?;
            planner.stretch(visits)
        })?;
        let mut cells = vec![visits[0]];
        for (part, stretch) in parts.into_iter().zip(stretches) {
            match part {
                Ok(part) => cells.extend_from_slice(&part[1..]),
                Err(visit) => return Ok(Err(stretch.start() + visit)),
            }
        }
        Ok(Ok(cells))
    }

    /// Whether any route goes through `visits`.
    fn is_passable(&mut self, visits: &[Pos]) -> Result<bool> {
        for stretch in self.stretches(visits) {
            let passable = match visits[stretch.clone()] {
                [from, to] => self.engines.connected(&self.setting, &[from], &[to])?,
                _ => self.stretch(&visits[stretch])?.is_ok(),
            };
            if !passable {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The least whole k with a route through `visits`, of which the rule allows all but the last.
    pub(super) fn least_k_through(&mut self, visits: &[Pos]) -> Result<Option<u64>> {
        // The answer is above the rule's k, so all up to the last free stop stays possible.
        let before = &visits[..visits.len() - 1];
        let rest = &visits[before.iter().rposition(|&at| self.is_free(at)).unwrap_or(0)..];
        match *rest {
            [from, to] => self.engines.least_k(&self.setting, &[from], &[to]),
            _ => least_k_where(|k| self.under(k, |planner| planner.is_passable(rest))),
        }
    }

    /// `visits` cut at each stop that no gap runs through.
    fn stretches(&self, visits: &[Pos]) -> Vec<RangeInclusive<usize>> {
        let cuts = |&visit: &usize| {
            visit == visits.len() - 1 || self.is_free(visits[visit]) || !self.setting.counts_gaps()
        };
        let ends = (1..visits.len()).filter(cuts);
        ends.scan(0, |start, end| Some(std::mem::replace(start, end)..=end)).collect()
    }

    /// The best route through `visits`, which have obstacles under all but the first and last.
    fn stretch(&mut self, visits: &[Pos]) -> Result<Chain> {
        if let [from, to] = *visits {
            return Ok(self.engines.route(&self.setting, &[from], &[to])?.ok_or(1));
        }
        if is_wide(&self.setting) {
            let unlimited = self.setting.with_k(f64::INFINITY);
            let legs =
                visits.windows(2).map(|leg| self.engines.route(&unlimited, &leg[..1], &leg[1..]));
            if let Some(legs) = legs.collect::<Result<Option<Vec<_>>>>()? {
                let steps = legs.iter().flat_map(|leg| &leg[1..]);
                let cells: Vec<_> = visits[..1].iter().chain(steps).copied().collect();
                if is_legal(&self.setting, &cells) {
                    return Ok(Ok(cells));
                }
            }
        }
        let (mut seeds, mut layers) = (vec![Seed::start(visits[0])], Vec::<Vec<Leg>>::new());
        for (visit, &to) in visits.iter().enumerate().skip(1) {
            let legs = self.engines.ways_to(&self.setting, &seeds, to, visit + 1 < visits.len())?;
            if legs.is_empty() {
                return Ok(Err(visit));
            }
            seeds = legs.iter().map(|leg| leg.end).collect();
            layers.push(legs);
        }
        let (mut cells, mut chosen) = (Vec::new(), 0);
        for legs in layers.iter().rev() {
            cells.extend(legs[chosen].cells[1..].iter().rev());
            chosen = legs[chosen].from;
        }
        cells.push(visits[0]);
        cells.reverse();
        Ok(Ok(cells))
    }
}
