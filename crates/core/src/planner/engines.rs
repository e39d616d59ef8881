//! The one place that chooses which search answers.
//!
//! Four moves at unit cost go to the vector kernel, and so does every test for a route that four
//! moves decide. All else goes to the label search or the flood.

use super::check;
use crate::search::{Aim, Event, Flood, Search, Seed, Setting};
use crate::wave::{Job, Wave};
use crate::{Moves, Pages, Pos, Result};

/// From this k on, a cell can have so many labels that it pays to try without the limit first.
const WIDE: f64 = 4.0;

/// The searches, each with its working memory.
#[derive(Default)]
pub(super) struct Engines {
    wave: Wave,
    search: Search,
    /// The search without the limit that guides `search`.
    relaxed: Search,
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
        // First without the limit, and from the goals back: if that route is not legal, the costs
        // that were found on the way bound what remains. At unit cost the try is mostly cheap.
        let mut relaxed = false;
        if setting.rule.k() >= if setting.costs.is_some() { WIDE } else { 1.0 } {
            let unlimited = setting.with_k(f64::INFINITY);
            let found = self.legs(&unlimited, &seeds(goals), starts, false, u64::MAX)?.pop();
            let Some(Leg { mut cells, .. }) = found else { return Ok(None) };
            cells.reverse();
            if !setting.counts_gaps() || check::is_legal(setting, &cells) {
                return Ok(Some(cells));
            }
            // A search that went straight to its goal has learnt nothing.
            relaxed = self.search.work > 4 * cells.len();
            if relaxed {
                std::mem::swap(&mut self.search, &mut self.relaxed);
            }
        }
        Ok(self.legs(setting, &seeds(starts), goals, relaxed, u64::MAX)?.pop().map(|leg| leg.cells))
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
        Flood::connected(&mut self.floods, setting, starts, goals)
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
        self.legs(setting, seeds, &[to], false, enough)
    }

    /// Runs the label search until it reaches a goal with a gap of at most `enough`.
    fn legs(
        &mut self,
        setting: &Setting,
        seeds: &[Seed],
        goals: &[Pos],
        relaxed: bool,
        enough: u64,
    ) -> Result<Vec<Leg>> {
        self.search.start(setting, seeds, Aim::Routes(goals), relaxed.then_some(&self.relaxed))?;
        // A search that drags on may be after a goal that is sealed off, which a flood from there
        // finds out much sooner. If it drags on far longer, it has many labels a cell.
        let mut doubt = Some(4 * seeds[0].at.manhattan(goals[0]) as usize);
        let (mut crowded, mut legs) = (setting.cells() / 2, Vec::new());
        loop {
            match self.search.run(setting, relaxed.then_some(&self.relaxed))? {
                Event::Exhausted => return Ok(legs),
                Event::Arrived(end) => {
                    let (mut cells, from) = self.search.trace_back();
                    cells.reverse();
                    legs.push(Leg { end, from, cells });
                    if end.gap <= enough {
                        return Ok(legs);
                    }
                }
                Event::Paused if doubt.take_if(|work| self.search.work > *work).is_some() => {
                    let starts: Vec<_> = seeds.iter().map(|seed| seed.at).collect();
                    if !self.connected(setting, &starts, goals)? {
                        return Ok(legs);
                    }
                }
                Event::Paused if is_wide(setting) && self.search.work > crowded => {
                    self.search.drop_stranded(setting, goals, &mut self.floods[0])?;
                    crowded = self.search.work + 2 * setting.cells();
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
        self.survey(setting, starts, &[])?;
        self.search.write_costs(setting, out)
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
        self.survey(setting, &[start], goals)?;
        Ok(goals.iter().map(|&at| self.search.cost(setting, at)).collect())
    }

    /// Runs the label search until it has the costs of all `goals`, or with none, of all cells.
    fn survey(&mut self, setting: &Setting, starts: &[Pos], goals: &[Pos]) -> Result<()> {
        // One label a cell is enough for as long as the limit forbids none of their steps.
        let mut cheapest_only = is_wide(setting);
        'attempt: loop {
            self.search.start(setting, &seeds(starts), Aim::Costs(goals), None)?;
            self.search.cheapest_only = cheapest_only;
            let mut missing: std::collections::BTreeSet<_> = goals.iter().copied().collect();
            loop {
                let event = self.search.run(setting, None)?;
                if cheapest_only && self.search.limit_met {
                    cheapest_only = false;
                    continue 'attempt;
                }
                match event {
                    Event::Arrived(end) if missing.remove(&end.at) && missing.is_empty() => {
                        return Ok(());
                    }
                    Event::Exhausted => return Ok(()),
                    Event::Paused if goals.is_empty() => self.search.report(setting)?,
                    _ => {}
                }
            }
        }
    }

    /// A flood that knows how far each obstacle is from a free cell, up to `most`.
    pub fn depths(&mut self, setting: &Setting, most: u64) -> Result<&Flood> {
        self.floods[0].measure_depths(setting, |_| true, &[], most)?;
        Ok(&self.floods[0])
    }
}

/// Whether the limit is so wide that it is worth trying without.
pub(super) fn is_wide(setting: &Setting) -> bool {
    setting.rule.k() >= WIDE && setting.counts_gaps()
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

fn seeds(starts: &[Pos]) -> Vec<Seed> {
    starts.iter().copied().map(Seed::start).collect()
}
