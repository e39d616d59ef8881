//! The label search: Dijkstra or A* over pairs of cost and gap.
//!
//! Labels are taken in order of key, so those of one cell come in order of cost, and a later one is
//! of use only if its gap is shorter than any before. Where gaps do not count, that leaves one
//! label a cell.

mod extend;

use self::extend::{COST, GAP, SETTLED, Stop};
use super::guide::{Guide, half_costs};
use super::queue::{Label, Queue};
use super::tiles::Tiles;
use super::trail::Trail;
use super::{Flood, Setting};
use crate::{Cell, Costs, Pages, Pos, Result};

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
}

/// What the search counts for a cost of 1.
fn unit(setting: &Setting) -> f64 {
    2.0 * half_costs(setting.rule.moves)[0]
}

/// What a search is for.
#[derive(Clone, Copy)]
pub(crate) enum Aim<'a> {
    /// Routes to these goals, the best first.
    Routes(&'a [Pos]),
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
    guide: Guide,
    /// For each slot, a lower bound on the cost that remains, if a relaxed search gave them.
    bounds: Pages<f64>,
    has_bounds: bool,
    queue: Queue,
    trail: Trail,
    traces: bool,
    /// Whether each cell extends its cheapest label alone.
    pub cheapest_only: bool,
    /// Whether the limit has forbidden any step.
    pub limit_met: bool,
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
        let (goals, traces) = match aim {
            Aim::Routes(goals) => (goals, true),
            Aim::Costs(goals) => (goals, false),
        };
        self.plan(setting, if traces { goals } else { &[] });
        self.tiles.reset(&setting.grid);
        self.words =
            1 + usize::from(setting.costs.is_some()) + 2 * usize::from(setting.counts_gaps());
        (self.ready, self.work, self.traces, self.has_bounds) = (0, 0, traces, relaxed.is_some());
        (self.cheapest_only, self.limit_met) = (false, false);
        if traces {
            self.trail.reset(seeds.len(), setting.cells().min(1 << 25) + 1)?;
        }
        for &at in goals {
            let slot = self.tiles.read(setting, at);
            self.tiles.mark(slot);
        }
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
            let bound = if self.has_bounds {
                self.bounds[slot as usize]
            } else {
                self.guide.bound(seed.at)
            };
            let (cost, gap) = (seed.cost, seed.gap);
            self.queue.push(Label { key: cost + bound, cost, gap, slot, parent });
        }
        Ok(())
    }

    /// Chooses whether to steer towards `goals`, and how to queue.
    fn plan(&mut self, setting: &Setting, goals: &[Pos]) {
        let costs = setting.costs.as_ref();
        let ((least, most), typical) =
            (costs.map_or((1.0, 1.0), Costs::range), costs.map_or(1.0, Costs::typical));
        // If no step is cheaper than a bucket is wide, no label can better another of its bucket,
        // and their order is of no account. Steering or counting gaps takes the true order, and
        // steering by a bound far below the true cost does not repay that.
        let steers = !goals.is_empty() && typical < 2.0 * least;
        let sorted = steers || goals.len() > 1 || setting.counts_gaps() || typical > 64.0 * least;
        self.guide.aim(if sorted { goals } else { &[] }, setting.rule.moves, least);
        let width = if sorted { typical / 128.0 } else { least };
        self.queue.reset(width * unit(setting), 3.0 * most * unit(setting), sorted);
    }

    /// Gives the slots of newly read tiles their nodes and bounds.
    fn prepare(&mut self, setting: &Setting, relaxed: Option<&Self>) -> Result<()> {
        let (first, words) = (std::mem::replace(&mut self.ready, self.tiles.len()), self.words);
        self.tiles.fit(&mut self.nodes, words)?;
        extend::clear(setting, &self.tiles, &mut self.nodes, words, first);
        if let Some(relaxed) = relaxed {
            self.tiles.fit(&mut self.bounds, 1)?;
            let (bounds, floor) = (&mut self.bounds[..], relaxed.queue.floor());
            for (first, slots) in self.tiles.runs(first) {
                for (col, bound) in (first.col..).zip(&mut bounds[slots]) {
                    // A cell that the relaxed search has not taken has a key of at least `floor`.
                    let at = Pos { col, ..first };
                    let least = self.guide.bound(at).max(floor - relaxed.guide.bound(at));
                    *bound = least.min(relaxed.settled_cost(at));
                }
            }
        }
        Ok(())
    }

    /// The cost of a cell that has been taken, or else infinity.
    pub fn cost(&self, setting: &Setting, at: Pos) -> f64 {
        self.settled_cost(at) / unit(setting)
    }

    /// Reports how much of the map has been read.
    pub fn report(&self, setting: &Setting) -> Result<()> {
        setting.progress.start(setting.cells() as u64);
        setting.progress.advance(self.tiles.len() as u64)
    }

    /// The least cost of `at` if a label of it has been taken, or else infinity.
    fn settled_cost(&self, at: Pos) -> f64 {
        let cost =
            |slot| extend::settled_cost(&self.nodes[slot as usize * self.words..][..self.words]);
        self.tiles.slot(at).map_or(f64::INFINITY, cost)
    }

    /// Goes on until something happens.
    pub fn run(&mut self, setting: &Setting, relaxed: Option<&Self>) -> Result<Event> {
        const SLICE: usize = 1 << 13;
        setting.progress.check()?;
        let until = (self.work / SLICE + 1) * SLICE;
        while self.work < until {
            match self.extend(setting, until - self.work) {
                Stop::Done => {}
                Stop::Exhausted => return Ok(Event::Exhausted),
                Stop::Arrived(Label { slot, cost, gap, .. }) => {
                    return Ok(Event::Arrived(Seed { at: self.tiles.pos(slot), cost, gap }));
                }
                Stop::TrailFull => self.trail.make_room(&mut self.queue, self.tiles.len())?,
                Stop::Unread(slot) => {
                    self.tiles.read_around(setting, slot);
                    self.prepare(setting, relaxed)?;
                }
            }
        }
        Ok(Event::Paused)
    }

    /// The cells of the route that has just arrived, from its goal back, and its seed's number.
    pub fn trace_back(&self) -> (Vec<Pos>, usize) {
        let mut cells = Vec::new();
        let seed = self.trail.walk_back(|slot| cells.push(self.tiles.pos(slot)));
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

    /// From now on, drops the labels whose gap is too long to end on one of `goals` or on a free
    /// cell that has yet to be taken. Takes time in step with the whole map.
    pub fn drop_stranded(
        &mut self,
        setting: &Setting,
        goals: &[Pos],
        flood: &mut Flood,
    ) -> Result<()> {
        let wanted = |at| self.settled_cost(at) == f64::INFINITY;
        let inside: Vec<_> = goals
            .iter()
            .copied()
            .filter(|&at| setting.grid.get(at) == Some(Cell::Obstacle))
            .collect();
        let limit = crate::gap::limit(setting.rule);
        flood.measure_depths(setting, wanted, &inside, limit)?;
        let nodes = &mut self.nodes[..];
        for (at, slots) in self.tiles.runs(0) {
            // Free cells have a depth of 0, or have been taken.
            for (slot, &depth) in slots.zip(flood.depths(at)).filter(|(_, depth)| **depth > 0) {
                let settled = &mut nodes[slot * self.words + SETTLED];
                *settled = (limit.saturating_sub(depth) + 1).min(*settled);
            }
        }
        Ok(())
    }
}
