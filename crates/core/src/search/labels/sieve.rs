//! Lower bounds that know of the limit, for routes whose wide limit binds.
//!
//! A search back from the goals measures a gap not along its way, but straight from the block of
//! the map in which it began. That is never too much, and leaves a cell one label for each of a few
//! blocks, where exact gaps would leave hundreds. The exact search then keeps only the labels that
//! one of these completes within a ceiling, which rises until a route fits under it.

use std::cell::Cell;

use super::extend::{AHEAD, COST, GAP, SETTLED, is_useful, prefetch};
use super::{Aim, Search, Seed, Sweep};
use crate::search::Setting;
use crate::search::guide::half_costs;
use crate::search::queue::Label;
use crate::search::steps::{STEPS, Stepper, Surroundings, each, kind};
use crate::{Error, Moves, Pages, Pos, Result, gap};

/// More than two sums of the same costs can differ by.
const ROUNDING: f64 = 1.0 + 1e-9;
const CELL: u64 = 2 * gap::STRAIGHT;

/// A bound on a way from a cell to a goal.
#[derive(Clone, Copy, Default)]
struct Rest {
    cost: f64,
    /// The whole cells in its first gap.
    gap: u32,
    /// The one before it at the same cell, which is cheaper and has a longer gap; or 0.
    before: u32,
}

/// What the search back has found.
pub(super) struct Sieve {
    cols: usize,
    /// For each cell, its newest entry in `rests`, or 0.
    newest: Pages<u32>,
    rests: Vec<Rest>,
    /// The limit, and the two half steps that a gap between two centres does not count.
    reach: u64,
    /// The side of a block is 2 to this power.
    block_bits: u32,
    /// The least cost at which the search back has reached a start.
    least: f64,
    ceiling: f64,
    /// The least total above the ceiling that has been turned away.
    refused: Cell<f64>,
}

impl Sieve {
    fn new(setting: &Setting) -> Result<Self> {
        Ok(Self {
            cols: setting.grid.cols(),
            newest: Pages::zeroed(setting.cells())?,
            rests: vec![Rest::default()],
            reach: gap::limit(setting.rule) + 2 * gap::halves(setting.rule.moves)[1],
            block_bits: ((setting.rule.k() / 16.0) as u32).max(4).ilog2(),
            least: f64::INFINITY,
            ceiling: 0.0,
            refused: Cell::new(f64::INFINITY),
        })
    }

    /// Whether `label`, which is at `at`, may lie on a route under the ceiling.
    #[inline]
    pub fn passes(&self, at: Pos, label: &Label) -> bool {
        let room = (self.reach - label.gap) / CELL;
        let (mut entry, mut total) =
            (self.newest[at.row as usize * self.cols + at.col as usize], f64::INFINITY);
        while entry != 0 && u64::from(self.rests[entry as usize].gap) <= room {
            total = label.cost + self.rests[entry as usize].cost;
            if total <= self.ceiling * ROUNDING {
                return true;
            }
            entry = self.rests[entry as usize].before;
        }
        self.refused.update(|least| least.min(total));
        false
    }

    fn record(&mut self, at: Pos, label: &Label) -> Result<()> {
        let count = self.rests.len();
        if count == u32::MAX as usize || self.rests.try_reserve(1).is_err() {
            return Err(Error::OutOfMemory { bytes: count * size_of::<Rest>() });
        }
        let newest = &mut self.newest[at.row as usize * self.cols + at.col as usize];
        let before = std::mem::replace(newest, count as u32);
        self.rests.push(Rest { cost: label.cost, gap: (label.gap / CELL) as u32, before });
        Ok(())
    }
}

impl Sweep<'_> {
    /// The best route, where there is known to be one.
    pub fn sifted(&self, [exact, back, relaxed]: [&mut Search; 3]) -> Result<Vec<Pos>> {
        let Self { setting, starts, goals } = *self;
        let unlimited = &setting.with_k(f64::INFINITY);
        Sweep { setting: unlimited, ..*self }.one_way(relaxed, None)?;
        back.start(setting, &Seed::starts(goals), Aim::Sweep(starts, &[]), Some(relaxed))?;
        let mut sieve = Sieve::new(setting)?;
        back.sketch(setting, relaxed, &mut sieve)?;
        sieve.ceiling = sieve.least * 1.002;
        let mut before = 0;
        loop {
            let floor = back.sketch(setting, relaxed, &mut sieve)?;
            sieve.refused.set(floor);
            let found = self.best(exact, None, Some(&sieve))?.0;
            if let Some((_, cells)) = found.filter(|found| found.0 <= sieve.ceiling) {
                return Ok(cells);
            }
            // The ceiling rises gently where the work counts and grows steeply with it.
            let steep = exact.work > (2 * before).max(sieve.rests.len() / 16);
            let growth = if steep { 1.3 } else { 1.8 };
            before = exact.work;
            let raised = sieve.least + growth * (sieve.ceiling - sieve.least);
            let refused = sieve.refused.get();
            sieve.ceiling = if refused.is_finite() { raised.max(refused) } else { raised };
        }
    }
}

impl Search {
    /// Runs the search back until it has first reached a start, and from then on until it has passed
    /// the ceiling. Says how low a key it may yet take. In place of a parent, a label has the number
    /// of the cell where its gap began.
    fn sketch(&mut self, setting: &Setting, relaxed: &Self, sieve: &mut Sieve) -> Result<f64> {
        let (stepper, halves, words) =
            (Stepper::new(setting), half_costs(setting.rule.moves), self.words);
        let weight = |node: &[u64]| node.get(SETTLED + 1).map_or(1.0, |&bits| f64::from_bits(bits));
        let across = match setting.rule.moves {
            Moves::Four => CELL,
            _ => 2 * stepper.halves[1] - CELL,
        };
        let (inner, cols) = ((1 << sieve.block_bits) - 1, setting.grid.cols() as u32);
        loop {
            let Some(label) = self.queue.pop() else {
                let (nodes, floor) = (&self.nodes[..], self.queue.floor());
                if sieve.least.is_finite() && floor > sieve.ceiling * ROUNDING {
                    return Ok(floor);
                }
                setting.progress.check()?;
                let node = |label: &Label| &nodes[label.slot as usize * words..][..words];
                if self.queue.advance(|label| is_useful(node(label), label)) {
                    continue;
                }
                return Ok(f64::INFINITY);
            };
            if let Some(soon) =
                self.queue.undisturbed().and_then(|open| open.iter().nth_back(AHEAD / 2))
            {
                let (slot, width) = (soon.slot as usize, self.tiles.width());
                prefetch(&self.nodes, words, slot, width);
                prefetch(&self.bounds, 1, slot, width);
                prefetch(&sieve.newest, 1, setting.index(self.tiles.pos(soon.slot)), 0);
            }
            let (own, around) = (label.slot as usize * words, self.tiles.surroundings(label.slot));
            if !is_useful(&self.nodes[own..own + words], &label) {
                continue;
            }
            let Some(slots) = self.tiles.neighbours(label.slot, around) else {
                self.queue.push_tie(label);
                self.tiles.read_around(setting, label.slot);
                self.prepare(setting, Some(relaxed))?;
                continue;
            };
            let (at, nodes, bounds) =
                (self.tiles.pos(label.slot), &mut self.nodes[..], &self.bounds[..]);
            nodes[own + SETTLED] = label.gap;
            sieve.record(at, &label)?;
            if around.has(Surroundings::GOAL) {
                sieve.least = sieve.least.min(label.cost);
            }
            let parent = if around.is_free() || label.cost == 0.0 {
                setting.index(at) as u32
            } else {
                label.parent
            };
            // How far the three rows and the three columns around the cell are from the block.
            let apart = |x: u32, origin: u32| {
                [x.saturating_sub(1), x, x + 1]
                    .map(|x| (origin & !inner).saturating_sub(x) + x.saturating_sub(origin | inner))
            };
            let (rows, cols) = (apart(at.row, parent / cols), apart(at.col, parent % cols));
            let (exits, own) = (stepper.exits(around, 0), weight(&nodes[own..own + words]));
            for step in each(exits.open) {
                let (slot, (down, right)) = (slots[step], STEPS[step]);
                let (rows, cols) = (rows[(down + 1) as usize], cols[(right + 1) as usize]);
                let gap = u64::from(rows.max(cols)) * CELL + u64::from(rows.min(cols)) * across;
                let gap = if exits.gap(step) > 0 { gap } else { 0 };
                let node = &mut nodes[slot as usize * words..][..words];
                let cost = label.cost + (own + weight(node)) * halves[kind(step)];
                let gains = (cost.to_bits() < node[COST]) | (gap < node[GAP]);
                if gains & (gap < node[SETTLED]) & (gap <= sieve.reach) {
                    if cost.to_bits() <= node[COST] {
                        (node[COST], node[GAP]) = (cost.to_bits(), gap);
                    }
                    let key = cost + bounds[slot as usize];
                    self.queue.push(Label { key, cost, gap, slot, parent });
                }
            }
        }
    }
}
