//! Many queries on one map, and the decision to prepare the map for them.
//!
//! Preparing is bought once the searches so far and those in sight would cost more, which wastes
//! at worst about as much as it could have saved. The clock decides only when: the answers are the
//! same either way.

use std::sync::Arc;
use std::time::Instant;

use crate::prepared::{Prepared, Scratch};
use crate::search::Setting;
use crate::{Error, Grid, Moves, Planner, Pos, Result, Rule};

/// Queries that a batch times before it commits the rest.
const SAMPLES: usize = 24;
/// No search with diagonals is much faster than this, in seconds for each cell between its ends.
const LEAST_PACE: f64 = 20e-9;

/// What the queries have cost, and what has been bought for them.
#[derive(Default)]
pub(super) struct Ledger {
    /// The map and rule that `prepared` is for. While the map is held here, changing a cell makes a
    /// new one, so a stale graph cannot go unnoticed.
    subject: Option<(Grid, Rule)>,
    prepared: Option<Arc<Prepared>>,
    /// Seconds of searching since the last purchase.
    spent: f64,
    /// The price of preparing, once it has been worth asking.
    price: Option<f64>,
    scratch: Scratch,
}

impl Ledger {
    /// Drops what was bought for another map or rule.
    fn review(&mut self, setting: &Setting) {
        let current = |(grid, rule): &(Grid, Rule)| {
            grid.is_clone_of(&setting.grid) && *rule == setting.rule && setting.costs.is_none()
        };
        if !self.subject.as_ref().is_none_or(current) {
            *self = Self::default();
        }
    }

    /// Buys the next stage, if `ahead` more seconds of searching repay it. Says whether it did.
    fn invest(&mut self, setting: &Setting, ahead: f64) -> Result<bool> {
        let stake = self.spent + ahead;
        if let Some(prepared) = self.prepared.as_mut().and_then(Arc::get_mut) {
            // Landmarks save only part of the time.
            if stake < 1.5 * prepared.landmark_price() {
                return Ok(false);
            }
            prepared.add_landmarks(setting)?;
        } else {
            if self.price.is_none()
                && Prepared::least_price(setting).is_some_and(|least| stake >= least)
            {
                self.price = Some(Prepared::price(setting)?);
                self.subject = Some((setting.grid.clone(), setting.rule));
            }
            if self.price.is_none_or(|price| stake < price) {
                return Ok(false);
            }
            match Prepared::new(setting) {
                Err(Error::OutOfMemory { .. }) => self.price = Some(f64::INFINITY),
                prepared => self.prepared = Some(Arc::new(prepared?)),
            }
        }
        self.spent = 0.0;
        Ok(true)
    }
}

impl Planner {
    /// The cost of the best route for each `(from, to)`, or infinity where there is none.
    ///
    /// The queries are shared among the threads, and the map is prepared if they repay it.
    ///
    /// ```
    /// use patrol_core::{Planner, Pos, Rule};
    ///
    /// let mut planner = Planner::new("010110".parse()?, Rule::new(1)?);
    /// let queries = [(Pos::new(0, 0), Pos::new(0, 2)), (Pos::new(0, 0), Pos::new(0, 5))];
    /// assert_eq!(planner.batch(&queries)?, [2.0, f64::INFINITY]);
    /// # Ok::<(), patrol_core::Error>(())
    /// ```
    pub fn batch(&mut self, queries: &[(Pos, Pos)]) -> Result<Vec<f64>> {
        queries.iter().try_for_each(|&(from, to)| self.check_ends(&[from], &[to]))?;
        self.setting.progress.start(queries.len() as u64);
        let mut costs = vec![f64::NAN; queries.len()];
        self.sample(queries, &mut costs)?;

        let (prepared, threads) = (self.engines.ledger.prepared.clone(), self.setting.threads());
        let run = (queries.len() / (64 * threads)).clamp(1, 64);
        let clock = Instant::now();
        let runs = self.share_out(queries.len().div_ceil(run), |planner, index| {
            let some = queries.iter().zip(&costs).skip(index * run).take(run);
            planner.setting.progress.advance(some.len() as u64)?;
            let cost = |(&query, &known): (_, &f64)| {
                if known.is_nan() { planner.answer(prepared.as_deref(), query) } else { Ok(known) }
            };
            some.map(cost).collect::<Result<Vec<_>>>()
        })?;
        self.engines.ledger.spent += clock.elapsed().as_secs_f64();
        Ok(runs.concat())
    }

    /// Answers queries from all over the list, to learn whether the rest repay preparing.
    fn sample(&mut self, queries: &[(Pos, Pos)], costs: &mut [f64]) -> Result<()> {
        self.engines.ledger.review(&self.setting);
        if Prepared::least_price(&self.setting).is_none() {
            return Ok(());
        }
        if self.engines.ledger.prepared.is_none() && self.rule().moves != Moves::Four {
            let cells: f64 = queries.iter().map(|&(from, to)| f64::from(from.manhattan(to))).sum();
            self.engines.ledger.invest(&self.setting, cells * LEAST_PACE)?;
        }
        let (mut seconds, mut slowest, mut timed) = (0.0, 0.0_f64, 0.0);
        for (done, index) in (0..queries.len()).step_by(queries.len() / SAMPLES + 1).enumerate() {
            let (from, to) = queries[index];
            let clock = Instant::now();
            costs[index] = self.lone_distance(from, to)?;
            let took = clock.elapsed().as_secs_f64();
            (seconds, slowest, timed) = (seconds + took, slowest.max(took), timed + 1.0);
            // The first queries meet cold caches, and one pays for the search's fresh memory.
            let ahead = (seconds - slowest) / (timed + 4.0) * (queries.len() - done - 1) as f64;
            if self.engines.ledger.invest(&self.setting, ahead)? {
                (seconds, slowest, timed) = (0.0, 0.0, 0.0);
            }
        }
        Ok(())
    }

    /// The cost between valid ends, or infinity. Enough of these prepare the map too.
    pub(super) fn lone_distance(&mut self, from: Pos, to: Pos) -> Result<f64> {
        self.engines.ledger.review(&self.setting);
        self.engines.ledger.invest(&self.setting, 0.0)?;
        let (prepared, clock) = (self.engines.ledger.prepared.clone(), Instant::now());
        let cost = self.answer(prepared.as_deref(), (from, to));
        self.engines.ledger.spent += clock.elapsed().as_secs_f64();
        cost
    }

    fn answer(&mut self, prepared: Option<&Prepared>, (from, to): (Pos, Pos)) -> Result<f64> {
        let scratch = &mut self.engines.ledger.scratch;
        match prepared.and_then(|prepared| prepared.distance(&self.setting, scratch, from, to)) {
            Some(cost) => Ok(cost),
            None => Ok(self.engines.cost(&self.setting, &[from], &[to])?.unwrap_or(f64::INFINITY)),
        }
    }
}
