//! The one place that chooses which search answers.
//!
//! Four moves at unit cost go to the vector kernel, and so does every test for a route that four
//! moves decide. All else goes to the label search or the flood.

use super::check;
use super::least_k::least_k_where;
use crate::search::{Aim, Event, Flood, Offshore, Search, Seed, Setting, Shores, Sweep};
use crate::wave::{Job, Wave};
use crate::{Cell, Moves, Pages, Pos, Result};

/// From this k on, a cell can have so many labels that it pays to try without the limit first.
const WIDE: f64 = 4.0;
/// From this k on, it can have so many that leaps replace them, or a looser search sifts them.
const VERY_WIDE: f64 = 16.0;
/// Below this k, two plain searches on two threads are still quicker than sifting.
const WIDEST_BOTH_WAYS: f64 = 32.0;

/// The searches, each with its working memory.
#[derive(Default)]
pub(super) struct Engines {
    wave: Wave,
    searches: [Search; 2],
    sketch: Search,
    floods: [Flood; 2],
    field: Pages<f64>,
    pub ledger: super::batch::Ledger,
    /// Those of other threads, kept for the next question.
    pub spare: Vec<Engines>,
}

/// A way to a stop, and the number of the seed that it goes on from.
pub(super) struct Leg {
    pub end: Seed,
    pub from: usize,
    pub cells: Vec<Pos>,
}

impl Engines {
    /// The cells of the best route.
    pub fn route(
        &mut self,
        setting: &Setting,
        starts: &[Pos],
        goals: &[Pos],
    ) -> Result<Option<Vec<Pos>>> {
        if suits_wave(setting) {
            return self.wave.route(&job(setting), starts, goals);
        }
        if is_wide(setting) {
            let Some(cells) = self.route(&setting.with_k(f64::INFINITY), starts, goals)? else {
                return Ok(None);
            };
            if check::is_legal(setting, &cells) {
                return Ok(Some(cells));
            }
        }
        // Many routes are found by a dive along the straight line. It gets a small part of the work
        // that a sweep of the area would take, and a flood from the goals a small part of that.
        let apart = starts[0].manhattan(goals[0]) as usize;
        if setting.is_level() || apart < 128 {
            let budget = 8 * apart + apart * apart / 256;
            if let Some(mut legs) =
                self.dive(setting, &Seed::starts(starts), goals, u64::MAX, budget)?
            {
                return Ok(legs.pop().map(|leg| leg.cells));
            }
        }
        let very_wide = is_very_wide(setting);
        if very_wide && let Some(shores) = Shores::new(setting, goals)? {
            let found = shores.route(&mut self.searches[0], setting, starts, goals)?;
            if found.as_ref().is_none_or(|cells| check::is_legal(setting, cells)) {
                return Ok(found);
            }
        }
        let sweep = Sweep { setting, starts, goals };
        if (!very_wide || setting.rule.k() < WIDEST_BOTH_WAYS) && sweep.suits_both_ways() {
            return sweep.both_ways(&mut self.searches);
        }
        if !self.connected(setting, starts, goals)? {
            return Ok(None);
        }
        let [search, relaxed] = &mut self.searches;
        if very_wide {
            return sweep.sifted([search, &mut self.sketch, relaxed]).map(Some);
        }
        let guided =
            is_wide(setting) && (setting.costs.is_some() || setting.grid.counts().wall > 0);
        if guided {
            let back =
                Sweep { setting: &setting.with_k(f64::INFINITY), starts: goals, goals: starts };
            back.one_way(relaxed, None)?;
        }
        sweep.one_way(search, guided.then_some(relaxed))
    }

    /// The cost of the best route.
    pub fn cost(
        &mut self,
        setting: &Setting,
        starts: &[Pos],
        goals: &[Pos],
    ) -> Result<Option<f64>> {
        if suits_wave(setting) {
            return Ok(self.wave.length(&job(setting), starts, goals)?.map(|length| length as f64));
        }
        let cells = self.route(setting, starts, goals)?;
        Ok(cells.map(|cells| check::measure_legal(setting, cells).cost))
    }

    /// Whether there is any route.
    pub fn connected(&mut self, setting: &Setting, starts: &[Pos], goals: &[Pos]) -> Result<bool> {
        // Where gaps do not count, a diagonal that cuts no corner can be made as two straight steps.
        let rule = setting.rule;
        if rule.moves == Moves::Four || !(rule.cut_corners || setting.counts_gaps()) {
            return self.wave.connected(&job(setting), starts, goals);
        }
        Ok(Flood::connected(&mut self.floods, setting, [starts, goals], usize::MAX)? == Some(true))
    }

    /// The least whole k with a route.
    pub fn least_k(
        &mut self,
        setting: &Setting,
        starts: &[Pos],
        goals: &[Pos],
    ) -> Result<Option<u64>> {
        if setting.rule.moves == Moves::Four {
            return least_k_where(|k| self.connected(&setting.with_k(k), starts, goals));
        }
        if self.connected(&setting.with_k(0.0), starts, goals)? {
            return Ok(Some(0));
        }
        Flood::least_k(&mut self.floods, setting, [starts, goals])
    }

    /// The ways from `seeds` to the stop `to`, by rising cost and falling gap. Only the cheapest,
    /// unless the route `goes_on` in the same gap.
    pub fn ways_to(
        &mut self,
        setting: &Setting,
        seeds: &[Seed],
        to: Pos,
        goes_on: bool,
    ) -> Result<Vec<Leg>> {
        let enough = if goes_on { self.floods[0].least_gap(setting, seeds, to)? } else { u64::MAX };
        Ok(self.dive(setting, seeds, &[to], enough, usize::MAX)?.unwrap_or_default())
    }

    /// Takes labels in order until one reaches a goal with a gap of at most `enough`.
    /// `None` if that is more work than `budget`.
    fn dive(
        &mut self,
        setting: &Setting,
        seeds: &[Seed],
        goals: &[Pos],
        enough: u64,
        budget: usize,
    ) -> Result<Option<Vec<Leg>>> {
        let [search, _] = &mut self.searches;
        search.start(setting, seeds, Aim::Dive(goals), None)?;
        let (mut legs, mut doubted) = (Vec::new(), false);
        loop {
            match search.run(setting)? {
                Event::Exhausted => return Ok(Some(legs)),
                Event::Arrived(end) => {
                    let (cells, from) = search.trace();
                    legs.push(Leg { end, from, cells });
                    if end.gap <= enough {
                        return Ok(Some(legs));
                    }
                }
                Event::Paused if search.work > budget => return Ok(None),
                Event::Paused
                    if !doubted && search.work > 2 * seeds[0].at.manhattan(goals[0]) as usize =>
                {
                    doubted = true;
                    let starts: Vec<_> = seeds.iter().map(|seed| seed.at).collect();
                    if Flood::connected(&mut self.floods, setting, [&starts, goals], budget / 4)?
                        == Some(false)
                    {
                        return Ok(Some(legs));
                    }
                }
                Event::Paused => {}
            }
        }
    }

    /// Writes the cost of the best route to every cell, and counts the cells as progress.
    pub fn field(&mut self, setting: &Setting, starts: &[Pos], out: &mut [f64]) -> Result<()> {
        if suits_wave(setting) {
            return self.wave.field(&job(setting), starts, out);
        }
        let offshore = self.survey(setting, starts, &[])?;
        self.searches[0].write_costs(setting, out)?;
        offshore.map_or(Ok(()), |offshore| offshore.write_costs(setting, out))
    }

    /// The cost from `start` to each of `goals`, or infinity.
    pub fn costs(&mut self, setting: &Setting, start: Pos, goals: &[Pos]) -> Result<Vec<f64>> {
        if suits_wave(setting) {
            if self.field.is_empty() {
                self.field = Pages::zeroed(setting.cells())?;
            }
            self.wave.field(&job(setting), &[start], &mut self.field)?;
            return Ok(goals.iter().map(|&at| self.field[setting.index(at)]).collect());
        }
        let offshore = self.survey(setting, &[start], goals)?;
        let cost = |&at: &Pos| match &offshore {
            Some(offshore) if setting.grid.get(at) == Some(Cell::Obstacle) => offshore.cost(at),
            _ => self.searches[0].cost(setting, at),
        };
        Ok(goals.iter().map(cost).collect())
    }

    /// Searches until the costs of all `goals` are known, or with none, of all cells. The search
    /// has them, except for those of the obstacles if these are returned.
    fn survey(
        &mut self,
        setting: &Setting,
        starts: &[Pos],
        goals: &[Pos],
    ) -> Result<Option<Offshore>> {
        let [search, _] = &mut self.searches;
        if is_wide(setting) && search.survey(setting, starts, goals, true)? {
            return Ok(None);
        }
        if is_very_wide(setting)
            && setting.grid.counts().wall == 0
            && let Some(shores) = Shores::new(setting, &[])?
        {
            return shores.survey(search, setting, starts).map(Some);
        }
        search.survey(setting, starts, goals, false)?;
        Ok(None)
    }

    pub fn flood(&mut self) -> &mut Flood {
        &mut self.floods[0]
    }
}

/// Whether the limit is so wide that it is worth trying without.
pub(super) fn is_wide(setting: &Setting) -> bool {
    setting.rule.k() >= WIDE && setting.counts_gaps()
}

fn is_very_wide(setting: &Setting) -> bool {
    setting.rule.k() >= VERY_WIDE && setting.counts_gaps()
}

fn suits_wave(setting: &Setting) -> bool {
    setting.rule.moves == Moves::Four && setting.costs.is_none()
}

fn job(setting: &Setting) -> Job<'_> {
    Job {
        grid: &setting.grid,
        k: setting.rule.k() as u32,
        threads: setting.threads(),
        progress: &setting.progress,
        level: setting.level,
    }
}
