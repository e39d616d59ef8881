//! The label search: Dijkstra or A* over pairs of cost and gap.
//!
//! Labels are taken in order of key, so those of one cell come in order of cost, and a later one is
//! of use only if its gap is shorter than any before. Where gaps do not count, that leaves one
//! label a cell.

mod extend;
mod leap;
mod offshore;
mod ruler;
mod sieve;
mod sweep;

use self::extend::{Batch, COST, GAP, Stop};
use std::collections::BTreeSet;

pub(crate) use self::leap::Shores;
pub(crate) use self::offshore::Offshore;
use self::sieve::Sieve;
pub(crate) use self::sweep::Sweep;
use super::Setting;
use super::guide::{Guide, half_costs};
use super::queue::{Label, Order, Queue};
use super::tiles::{LARGE, SMALL, Tiles};
use super::trail::Trail;
use crate::{Cell, Pages, Pos, Result, gap};

/// A way to be at a cell's centre: what it has cost, and how long the open gap is.
#[derive(Clone, Copy)]
pub(crate) struct Seed {
    pub at: Pos,
    cost: f64,
    pub gap: u64,
}

impl Seed {
    /// A start. It has no gap, even on an obstacle.
    pub fn start(at: Pos) -> Self {
        Self { at, cost: 0.0, gap: 0 }
    }

    pub fn starts(cells: &[Pos]) -> Vec<Self> {
        cells.iter().copied().map(Self::start).collect()
    }

    /// The goals that can be entered, for a search that runs backwards. One on an obstacle has
    /// the half cell that it adds to its gap.
    pub fn goals(setting: &Setting, cells: &[Pos]) -> Vec<Self> {
        let seed = |&at: &Pos| {
            let cell = setting.grid.bits().cell(setting.index(at));
            let gap = gap::STRAIGHT * u64::from(cell == Cell::Obstacle && setting.counts_gaps());
            (cell < setting.closed()).then_some(Self { at, cost: 0.0, gap })
        };
        cells.iter().filter_map(seed).collect()
    }
}

/// What the search counts for a cost of 1.
fn unit(setting: &Setting) -> f64 {
    2.0 * half_costs(setting.rule.moves)[0]
}

/// What a search is for.
#[derive(Clone, Copy)]
pub(crate) enum Aim<'a> {
    /// Routes to these goals, the best first, taking labels strictly in order.
    Dive(&'a [Pos]),
    /// Routes to these goals, in bulk: up to a bucket out of order. If a search comes the other
    /// way, the cells that this one starts from are given too.
    Sweep(&'a [Pos], &'a [Pos]),
    /// The costs of all these goals, or with none, of all cells.
    Costs(&'a [Pos]),
}

/// Why [`Search::run`] returned.
pub(crate) enum Event {
    /// A goal was reached, with a shorter gap than ever before. It stays a goal.
    Arrived(Seed),
    /// A few milliseconds of work are done.
    Paused,
    /// Nothing more can be reached.
    Exhausted,
}

/// A search that can be paused, with its working memory. All calls between two starts must be given
/// the same setting and the same `relaxed` search.
#[derive(Default)]
pub(crate) struct Search {
    tiles: Tiles,
    /// How many slots have their node and their bound.
    ready: usize,
    /// `words` words for each slot; see [`extend`].
    nodes: Pages<u64>,
    words: usize,
    /// The bound is the first guide's, or in a sweep from both ends, half of what that exceeds the
    /// second's. In bulk it is weakened by `strength` and kept for each slot.
    guides: [Guide; 2],
    strength: f64,
    bounds: Pages<f64>,
    has_bounds: bool,
    in_bulk: bool,
    batch: Option<Box<Batch>>,
    queue: Queue,
    trail: Trail,
    traces: bool,
    /// Whether routes will be traced from labels that led nowhere.
    keeps_trail: bool,
    /// Whether each cell extends its cheapest label alone.
    cheapest_only: bool,
    /// Whether the limit has forbidden any step.
    limit_met: bool,
    /// How many labels have been extended.
    pub work: usize,
}

impl Search {
    /// Starts from `seeds`. `relaxed` is one that ran back from the goals with no limit.
    pub fn start(
        &mut self,
        setting: &Setting,
        seeds: &[Seed],
        aim: Aim<'_>,
        relaxed: Option<&Self>,
    ) -> Result<()> {
        let (Aim::Dive(goals) | Aim::Sweep(goals, _) | Aim::Costs(goals)) = aim;
        let traces = !matches!(aim, Aim::Costs(_));
        self.plan(setting, aim, relaxed.is_some());
        self.words =
            1 + usize::from(setting.costs.is_some()) + 2 * usize::from(setting.counts_gaps());
        (self.ready, self.work, self.traces) = (0, 0, traces);
        (self.cheapest_only, self.limit_met, self.keeps_trail) = (false, false, false);
        if traces {
            self.trail.reset(seeds.len(), (setting.cells() * self.words).min(1 << 25) + 1)?;
        }
        for &at in goals {
            let slot = self.tiles.read(setting, at);
            self.tiles.mark_goal(slot);
        }
        self.prepare(setting, relaxed)?;
        for (seed, parent) in seeds.iter().zip(0..) {
            let slot = self.tiles.read(setting, seed.at);
            self.prepare(setting, relaxed)?;
            let node = &mut self.nodes[slot as usize * self.words..];
            if seed.cost < f64::from_bits(node[COST]) {
                node[COST] = seed.cost.to_bits();
                if setting.counts_gaps() {
                    node[GAP] = seed.gap;
                }
            }
            let bound = self.bound(setting, seed.at, relaxed);
            let (cost, gap) = (seed.cost, seed.gap);
            self.queue.push(Label { key: cost + bound, cost, gap, slot, parent });
        }
        Ok(())
    }

    /// Chooses how to steer and how to queue.
    fn plan(&mut self, setting: &Setting, aim: Aim<'_>, relaxed: bool) {
        let [least, typical, most] = setting.cost_spread();
        // If every step adds a bucket's width to the key, no label can better another of its
        // bucket, and they can be taken in bulk. With the full bound a step may add nothing, so a
        // sweep weakens it a little; or drops it, if it lies far below the true cost anyway.
        self.in_bulk = !matches!(aim, Aim::Dive(_)) && typical <= 64.0 * least;
        let (ends, slack) = match aim {
            Aim::Sweep(goals, starts) if self.in_bulk && (relaxed || setting.is_level()) => {
                let slack = if relaxed { 0.0 } else { (typical / least - 1.0) / 2.0 };
                ([goals, starts], slack.max(1.0 / 32.0))
            }
            Aim::Sweep(goals, _) if relaxed => ([goals, &[]], 0.0),
            Aim::Dive(goals) => ([goals, &[]], 0.0),
            _ => ([&[][..]; 2], 1.0),
        };
        for (guide, ends) in self.guides.iter_mut().zip(ends) {
            guide.aim(ends, setting.rule.moves, least);
        }
        self.strength = 1.0 - slack;
        self.has_bounds = self.guides[0].is_aimed() && !matches!(aim, Aim::Dive(_));
        let (width, order) = match (self.in_bulk, setting.counts_gaps()) {
            (false, _) => (typical / 128.0, Order::Full),
            (true, true) => (0.999 * slack * least, Order::EachCell),
            (true, false) => (0.999 * slack * least, Order::None),
        };
        self.queue.reset(width * unit(setting), 3.0 * most * unit(setting), order);
        self.tiles.reset(&setting.grid, if matches!(aim, Aim::Dive(_)) { SMALL } else { LARGE });
        if self.in_bulk {
            self.batch.get_or_insert_with(Batch::new);
        }
    }

    /// What the key adds to the cost at `at`. No step lowers it by more than `strength` times the
    /// step's cost.
    #[inline(always)]
    fn bound(&self, setting: &Setting, at: Pos, relaxed: Option<&Self>) -> f64 {
        let [ahead, behind] = &self.guides;
        let mut bound = ahead.bound(at);
        if let Some(relaxed) = relaxed {
            // A cell that the relaxed search has not taken has a key of at least its floor.
            let beyond = relaxed.queue.floor() - relaxed.strength * relaxed.guides[0].bound(at);
            bound = bound.max(beyond).min(relaxed.settled_cost(at));
        } else if behind.is_aimed() {
            bound = (bound - behind.bound(at) + behind.most(setting.grid.last())) / 2.0;
        }
        self.strength * bound
    }

    /// Gives the slots of newly read tiles their nodes and bounds.
    fn prepare(&mut self, setting: &Setting, relaxed: Option<&Self>) -> Result<()> {
        let (first, words) = (std::mem::replace(&mut self.ready, self.tiles.len()), self.words);
        self.tiles.fit(&mut self.nodes, words)?;
        extend::clear(setting, &self.tiles, &mut self.nodes, words, first);
        if self.has_bounds {
            let mut bounds = std::mem::take(&mut self.bounds);
            self.tiles.fit(&mut bounds, 1)?;
            for (first, slots) in self.tiles.runs(first) {
                for (col, bound) in (first.col..).zip(&mut bounds[slots]) {
                    *bound = self.bound(setting, Pos { col, ..first }, relaxed);
                }
            }
            self.bounds = bounds;
        }
        Ok(())
    }

    /// The cost of a cell that has been taken, or else infinity.
    pub fn cost(&self, setting: &Setting, at: Pos) -> f64 {
        self.settled_cost(at) / unit(setting)
    }

    /// The least cost of `at` if a label of it has been taken, or else infinity.
    fn settled_cost(&self, at: Pos) -> f64 {
        let cost =
            |slot| extend::settled_cost(&self.nodes[slot as usize * self.words..][..self.words]);
        self.tiles.slot(at).map_or(f64::INFINITY, cost)
    }

    /// Goes on until something happens.
    pub fn run(&mut self, setting: &Setting) -> Result<Event> {
        self.run_with(setting, None, None)
    }

    /// The same, steered by `relaxed`, and dropping labels that do not pass the `sieve`.
    fn run_with(
        &mut self,
        setting: &Setting,
        relaxed: Option<&Self>,
        sieve: Option<&Sieve>,
    ) -> Result<Event> {
        const SLICE: usize = 1 << 13;
        setting.progress.check()?;
        let until = (self.work / SLICE + 1) * SLICE;
        while self.work < until {
            match self.extend(setting, sieve, until - self.work) {
                Stop::Done => {}
                Stop::Exhausted => return Ok(Event::Exhausted),
                Stop::Arrived(Label { slot, cost, gap, .. }) => {
                    return Ok(Event::Arrived(Seed { at: self.tiles.pos(slot), cost, gap }));
                }
                Stop::TrailFull => {
                    let crowded = if self.keeps_trail { usize::MAX } else { self.tiles.len() };
                    self.trail.make_room(&mut self.queue, crowded)?;
                }
                Stop::Unread(slot) => {
                    self.tiles.read_around(setting, slot);
                    self.prepare(setting, relaxed)?;
                }
            }
        }
        Ok(Event::Paused)
    }

    /// Finds the costs of all `goals`, or with none, of all cells, and then reports its progress.
    /// One label a cell is enough for as long as the limit forbids none of their steps: with
    /// `cheapest_only` it tries that, and returns false as soon as it fails.
    pub fn survey(
        &mut self,
        setting: &Setting,
        starts: &[Pos],
        goals: &[Pos],
        cheapest_only: bool,
    ) -> Result<bool> {
        self.start(setting, &Seed::starts(starts), Aim::Costs(goals), None)?;
        self.cheapest_only = cheapest_only;
        let mut missing: BTreeSet<_> = goals.iter().copied().collect();
        loop {
            match self.run(setting)? {
                _ if cheapest_only && self.limit_met => return Ok(false),
                Event::Arrived(end) if missing.remove(&end.at) && missing.is_empty() => {
                    return Ok(true);
                }
                Event::Exhausted => return Ok(true),
                Event::Paused if goals.is_empty() => {
                    setting.progress.start(setting.cells() as u64);
                    setting.progress.advance(self.tiles.len() as u64)?;
                }
                _ => {}
            }
        }
    }

    /// The cells of the route that has just arrived, and its seed's number.
    pub fn trace(&self) -> (Vec<Pos>, usize) {
        self.trace_to(self.trail.len() - 1)
    }

    fn trace_to(&self, entry: usize) -> (Vec<Pos>, usize) {
        let mut cells = Vec::new();
        let seed = self.trail.walk_back(entry, |slot| cells.push(self.tiles.pos(slot)));
        cells.reverse();
        (cells, seed)
    }

    /// Writes every cell's cost in row order, once the search is exhausted.
    pub fn write_costs(&self, setting: &Setting, out: &mut [f64]) -> Result<()> {
        let (nodes, words, unit) = (&self.nodes[..], self.words, unit(setting));
        for (row, out) in (0..).zip(out.chunks_mut(setting.grid.cols())) {
            setting.progress.check()?;
            let width = self.tiles.width();
            for (col, out) in (0..).step_by(width).zip(out.chunks_mut(width)) {
                let Some(slot) = self.tiles.slot(Pos { row, col }) else {
                    out.fill(f64::INFINITY);
                    continue;
                };
                for (out, node) in
                    out.iter_mut().zip(nodes[slot as usize * words..].chunks_exact(words))
                {
                    *out = f64::from_bits(node[COST]).abs() / unit;
                }
            }
        }
        Ok(())
    }
}
