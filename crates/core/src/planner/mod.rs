//! The planner: a map, a rule, and the questions that can be asked of them.

mod batch;
mod check;
mod endpoints;
mod engines;
mod least_k;
mod regions;
mod tour;
mod tradeoff;

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use check::{Fault, Violation};
use engines::Engines;
pub use regions::Regions;
pub use tour::{Tour, TourAnswer, TourOptions};
pub use tradeoff::TradeoffPoint;

use crate::search::Setting;
use crate::{
    Cell, Costs, Error, Grid, Pages, Pos, Progress, Result, Route, Rule, VectorLevel, in_parallel,
};

/// The shortest route from one cell to another, or `None` if `rule` allows none.
/// For costs, other questions or many queries, use a [`Planner`].
///
/// ```
/// use patrol_core::{Grid, Rule, route};
///
/// let grid: Grid = "0111/0110".parse()?;
/// assert_eq!(route(&grid, Rule::new(2)?, (0, 0), (1, 3))?.unwrap().length, 4.0);
/// assert_eq!(route(&grid, Rule::new(1)?, (0, 0), (1, 3))?, None);
/// # Ok::<(), patrol_core::Error>(())
/// ```
pub fn route(
    grid: &Grid,
    rule: Rule,
    from: impl Into<Pos>,
    to: impl Into<Pos>,
) -> Result<Option<Route>> {
    Planner::new(grid.clone(), rule).route(from, to)
}

/// Answers questions about one map, and keeps its working memory between them.
///
/// An answer depends on the map, the rule, the costs and the question alone: never on earlier
/// questions, the number of threads or the processor.
///
/// ```
/// use patrol_core::{Cell, Planner, Rule};
///
/// let mut planner = Planner::new("0110/0000".parse()?, Rule::new(1)?);
/// assert_eq!(planner.distance((0, 0), (0, 3))?, Some(5.0));
/// planner.set_cell((0, 2), Cell::Free)?;
/// assert_eq!(planner.distance((0, 0), (0, 3))?, Some(3.0));
/// # Ok::<(), patrol_core::Error>(())
/// ```
pub struct Planner {
    setting: Setting,
    engines: Engines,
}

impl Planner {
    /// A planner that uses all cores. It takes no memory until the first search.
    pub fn new(grid: Grid, rule: Rule) -> Self {
        Self { setting: Setting::new(grid, rule), engines: Engines::default() }
    }

    /// Makes the best route the cheapest one. Cells without a finite cost become walls of
    /// [`grid`](Self::grid).
    pub fn with_costs(mut self, costs: Costs) -> Result<Self> {
        self.setting.grid = costs.wall_in(self.setting.grid)?;
        self.setting.costs = Some(costs);
        Ok(self)
    }

    /// Uses at most `threads` threads; 0 means all cores.
    pub fn set_threads(&mut self, threads: usize) {
        self.setting.threads = threads;
    }

    /// Reports to `progress`, and stops when it is cancelled.
    pub fn set_progress(&mut self, progress: Progress) {
        self.setting.progress = progress;
    }

    /// Uses these vector instructions in place of the best ones.
    pub fn set_vector_level(&mut self, level: VectorLevel) {
        self.setting.level = level;
    }

    /// Changes the rule.
    pub fn set_rule(&mut self, rule: Rule) {
        self.setting.rule = rule;
    }

    /// Changes one cell. A cell without a finite cost cannot be opened.
    pub fn set_cell(&mut self, at: impl Into<Pos>, cell: Cell) -> Result<()> {
        let at = at.into();
        let index = self.grid().index(at)?;
        if cell != Cell::Wall && self.costs().is_some_and(|c| !c.values()[index].is_finite()) {
            return Err(Error::NoCost { at });
        }
        self.setting.grid.set(at, cell)
    }

    /// The map, with the walls that the costs make.
    pub fn grid(&self) -> &Grid {
        &self.setting.grid
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.setting.rule
    }

    /// The costs, if there are any.
    pub fn costs(&self) -> Option<&Costs> {
        self.setting.costs.as_ref()
    }

    /// The best route from one cell to another, or `None` if the rule allows none.
    pub fn route(&mut self, from: impl Into<Pos>, to: impl Into<Pos>) -> Result<Option<Route>> {
        self.route_among(&[from.into()], &[to.into()])
    }

    /// The best route from any of `starts` to any of `goals`.
    ///
    /// ```
    /// use patrol_core::{Planner, Pos, Rule};
    ///
    /// let mut planner = Planner::new("01000".parse()?, Rule::default());
    /// let route = planner.route_among(&[Pos::new(0, 2)], &[Pos::new(0, 0), Pos::new(0, 4)])?;
    /// assert_eq!(route.unwrap().cells.last(), Some(&Pos::new(0, 4)));
    /// # Ok::<(), patrol_core::Error>(())
    /// ```
    pub fn route_among(&mut self, starts: &[Pos], goals: &[Pos]) -> Result<Option<Route>> {
        self.check_ends(starts, goals)?;
        self.best_route(starts, goals)
    }

    /// The cost of the best route, which is its length if there are no costs.
    pub fn distance(&mut self, from: impl Into<Pos>, to: impl Into<Pos>) -> Result<Option<f64>> {
        let (starts, goals) = ([from.into()], [to.into()]);
        self.check_ends(&starts, &goals)?;
        Ok(Some(self.lone_distance(starts[0], goals[0])?).filter(|cost| cost.is_finite()))
    }

    /// The cost from the nearest of `starts` to every cell as a goal, row by row, with infinity
    /// where there is no route.
    ///
    /// ```
    /// use patrol_core::{Planner, Pos, Rule};
    ///
    /// let field = Planner::new("0110".parse()?, Rule::new(1)?).field(&[Pos::new(0, 0)])?;
    /// assert_eq!(field[..], [0.0, 1.0, f64::INFINITY, f64::INFINITY]);
    /// # Ok::<(), patrol_core::Error>(())
    /// ```
    pub fn field(&mut self, starts: &[Pos]) -> Result<Pages<f64>> {
        self.check_positions(starts, "start")?;
        let mut field = Pages::zeroed(self.setting.cells())?;
        self.engines.field(&self.setting, starts, &mut field)?;
        Ok(field)
    }

    /// The best route between ends that are known to be valid.
    fn best_route(&mut self, starts: &[Pos], goals: &[Pos]) -> Result<Option<Route>> {
        let cells = self.engines.route(&self.setting, starts, goals)?;
        Ok(cells.map(|cells| check::measure_legal(&self.setting, cells)))
    }

    /// Runs `work` under the limit `k` in place of the rule's.
    fn under<R>(&mut self, k: f64, work: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let rule = self.rule();
        self.setting.rule = rule.with_k(k)?;
        let result = work(self);
        self.setting.rule = rule;
        result
    }

    /// Does `work` for each of `0..count` and returns the results in order. The items are shared
    /// out among the threads, each with a planner of its own.
    fn share_out<R: Send>(
        &mut self,
        count: usize,
        work: impl Fn(&mut Self, usize) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        /// With fewer cells than this to search in all, starting a thread does not pay.
        const WORTH_A_THREAD: usize = 1 << 16;
        let small = self.setting.cells().saturating_mul(count) < WORTH_A_THREAD;
        let threads = if small { 1 } else { self.setting.threads().min(count) };
        if threads <= 1 {
            return (0..count).map(|item| work(self, item)).collect();
        }
        let mut engines = std::mem::take(&mut self.engines.spare);
        engines.resize_with(threads, Engines::default);
        let next = AtomicUsize::new(0);
        let shares = in_parallel(engines, |engines| {
            let mut own = Self { setting: Setting { threads: 1, ..self.setting.clone() }, engines };
            let items = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let done: Result<Vec<_>> = (items.take_while(|&item| item < count))
                .map(|item| Ok((item, work(&mut own, item)?)))
                .collect();
            next.store(count, Relaxed);
            (own.engines, done)
        });
        let mut results = Vec::with_capacity(count);
        for (engines, done) in shares {
            self.engines.spare.push(engines);
            results.extend(done?);
        }
        results.sort_unstable_by_key(|&(item, _)| item);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner")
            .field("rows", &self.grid().rows())
            .field("cols", &self.grid().cols())
            .field("rule", &self.rule())
            .finish_non_exhaustive()
    }
}
