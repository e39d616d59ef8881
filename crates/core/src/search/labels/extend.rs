//! The inner loop, compiled for each kind of node.
//!
//! A node is one to four words. It begins with the least cost of any label of its cell. If gaps
//! count, [`GAP`] and [`SETTLED`] follow; if not, the cost turns negative once its label is taken.
//! If there are costs, the cell's own comes last.

use std::cell::Cell;
use std::hint::select_unpredictable;

use super::{Search, Sieve};
use crate::search::Setting;
use crate::search::guide::half_costs;
use crate::search::queue::{Label, Queue};
use crate::search::steps::{Exits, LISTS, STEPS, Stepper, Surroundings, each, kind};
use crate::search::tiles::Tiles;
use crate::{Moves, Pos, gap};

pub(super) const COST: usize = 0;
/// The gap of the cheapest label.
pub(super) const GAP: usize = 1;
/// Labels with this gap or more are of no use: it is the shortest one taken so far.
pub(super) const SETTLED: usize = 2;

const SIGN: u64 = 1 << 63;
/// Keys that differ by no more than this factor are the same but for rounding.
const TIE: f64 = 1.0 + 4.0 * f64::EPSILON;
/// Ties are followed depth first, which crosses open ground in one line. In a long gap that would
/// take a cell again and again with ever shorter gaps, so there the shortest goes first.
const SHORT_GAP: u64 = 16 * gap::STRAIGHT;

/// How many labels are extended together.
const BATCH: usize = 64;
/// How many labels before its turn a label's neighbours are fetched into the cache.
pub(super) const AHEAD: usize = 8;

/// Why the inner loop returned.
pub(super) enum Stop {
    Done,
    Exhausted,
    Arrived(Label),
    TrailFull,
    /// The next label is at this slot, beside a tile that has not been read.
    Unread(u32),
}

/// Sets up the nodes from the slot `first` on.
pub(super) fn clear(
    setting: &Setting,
    tiles: &Tiles,
    nodes: &mut [u64],
    words: usize,
    first: usize,
) {
    fn clear<const W: usize>(setting: &Setting, tiles: &Tiles, nodes: &mut [u64], first: usize) {
        let nodes = nodes.as_chunks_mut::<W>().0;
        let unreached = std::array::from_fn(|word| [f64::INFINITY.to_bits(), 0, u64::MAX, 0][word]);
        nodes[first..tiles.len()].fill(unreached);
        if let Some(costs) = &setting.costs {
            for (at, slots) in tiles.runs(first) {
                let costs = &costs.values()[setting.index(at)..];
                for (node, cost) in nodes[slots].iter_mut().zip(costs) {
                    node[W - 1] = cost.to_bits();
                }
            }
        }
    }
    [clear::<1>, clear::<2>, clear::<3>, clear::<4>][words - 1](setting, tiles, nodes, first);
}

/// A node's least cost if one of its labels has been taken, or else infinity.
#[inline]
pub(super) fn settled_cost(node: &[u64]) -> f64 {
    let taken = node.get(SETTLED).map_or(node[COST] >= SIGN, |&settled| settled != u64::MAX);
    if taken { f64::from_bits(node[COST]).abs() } else { f64::INFINITY }
}

/// Whether no other label of its cell is known to be as good as `label`.
#[inline(always)]
pub(super) fn is_useful(node: &[u64], label: &Label) -> bool {
    if node.len() <= SETTLED {
        return node[COST] == label.cost.to_bits();
    }
    let dearer = label.cost.to_bits() > node[COST];
    (label.gap < node[SETTLED]) & (label.gap + u64::from(dearer) <= node[GAP])
}

/// Fetches into the cache the `each` items of `slot` and its neighbours, in tiles of this `width`.
#[inline(always)]
pub(super) fn prefetch<T>(items: &[T], each: usize, slot: usize, width: usize) {
    #[cfg(target_arch = "x86_64")]
    for row in [slot.wrapping_sub(width), slot, slot + width] {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let first =
            items.as_ptr().wrapping_add(row.wrapping_sub(1).wrapping_mul(each)).cast::<i8>();
        for offset in [0, 3 * each * size_of::<T>() - 1] {
            // SAFETY: a prefetch is only a hint, whatever the address, and x86-64 has SSE.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(first.wrapping_add(offset)) };
        }
    }
    let _ = (items, each, slot, width);
}

/// A label that has been taken.
#[derive(Clone, Copy, Default)]
struct Source {
    cost: f64,
    /// Its cell's own cost.
    weight: f64,
    exits: Exits,
    slot: u32,
    /// Its place in the trail.
    entry: u32,
}

/// Room for a batch: its labels, the steps from them that gain, and the labels that those make.
pub(super) struct Batch {
    sources: [Source; BATCH],
    /// Each is 8 times a source's place, plus the step.
    steps: [u16; 8 * BATCH + 8],
    labels: [Label; 8 * BATCH],
}

impl Batch {
    pub fn new() -> Box<Self> {
        let (sources, labels) = ([Source::default(); BATCH], [Label::default(); 8 * BATCH]);
        Box::new(Self { sources, steps: [0; _], labels })
    }
}

/// The nodes, of `W` words, as seen by a search that makes the steps from `FIRST` on.
struct Nodes<'a, const W: usize, const FIRST: usize> {
    nodes: &'a mut [[u64; W]],
    stepper: Stepper,
    halves: [f64; 2],
    /// 0 if no label may follow a cell's first, or else all ones.
    kept_gap: u64,
    /// The steps that would have gained, but for the limit.
    forbidden: Cell<u8>,
}

impl<const W: usize, const FIRST: usize> Nodes<'_, W, FIRST> {
    const HAS_GAPS: bool = W > SETTLED;

    #[inline(always)]
    fn weight(node: &[u64; W]) -> f64 {
        if W.is_multiple_of(2) { f64::from_bits(node[W - 1]) } else { 1.0 }
    }

    #[inline(always)]
    fn take(&mut self, label: &Label, around: Surroundings, entry: u32) -> Source {
        let node = &mut self.nodes[label.slot as usize];
        if Self::HAS_GAPS {
            node[SETTLED] = label.gap & self.kept_gap;
        } else {
            node[COST] |= SIGN;
        }
        let exits = self.stepper.exits(around, label.gap);
        let exits = if Self::HAS_GAPS { exits } else { Exits::open(exits.open) };
        Source { cost: label.cost, weight: Self::weight(node), exits, slot: label.slot, entry }
    }

    /// The cost after a step to `node`, and whether that makes a useful label. A free cell's gaps
    /// are 0, so the gap inside an obstacle serves to judge it too.
    #[inline(always)]
    fn judge(&self, source: &Source, step: usize, node: &[u64; W]) -> (f64, bool) {
        let cost = source.cost + (source.weight + Self::weight(node)) * self.halves[kind(step)];
        // As signed integers, costs sort as they should, and those that are taken lie below all.
        let cheaper = (cost.to_bits() as i64) < node[COST] as i64;
        let gap = source.exits.inside[kind(step)];
        (
            cost,
            if Self::HAS_GAPS {
                (cheaper | (gap < node[GAP])) & (gap < node[SETTLED])
            } else {
                cheaper
            },
        )
    }

    /// The legal steps that gain, found without a branch.
    #[inline(always)]
    fn gains<'n>(&self, source: &Source, node: impl Fn(usize) -> &'n [u64; W]) -> u8 {
        let mut gains = 0;
        for step in (FIRST..8).rev() {
            gains = 2 * gains + u8::from(self.judge(source, step, node(step)).1);
        }
        gains <<= FIRST;
        if Self::HAS_GAPS {
            self.forbidden.update(|steps| steps | gains & source.exits.open & !source.exits.legal);
        }
        gains & source.exits.legal
    }

    /// Makes a step to `slot`. Returns its label, with no bound in the key, and whether it is useful.
    #[inline(always)]
    fn step(&mut self, source: &Source, step: usize, slot: u32) -> (Label, bool) {
        let step = FIRST | step;
        let (cost, useful) = self.judge(source, step, &self.nodes[slot as usize]);
        let gap = if Self::HAS_GAPS { source.exits.gap(step) } else { 0 };
        let node = &mut self.nodes[slot as usize];
        if Self::HAS_GAPS {
            let cheapest = useful & (cost.to_bits() <= node[COST]);
            node[GAP] = select_unpredictable(cheapest, gap, node[GAP]);
            node[COST] = select_unpredictable(cheapest, cost.to_bits(), node[COST]);
        } else {
            node[COST] = select_unpredictable(useful, cost.to_bits(), node[COST]);
        }
        (Label { key: cost, cost, gap, slot, parent: source.entry }, useful)
    }

    /// Makes the first `count` steps of a batch, and queues their labels and the `made` ones.
    #[inline(always)]
    fn finish(
        &mut self,
        batch: &mut Batch,
        count: usize,
        mut made: usize,
        tiles: &Tiles,
        bounds: &[f64],
        queue: &mut Queue,
    ) {
        for &step in &batch.steps[..count] {
            let (source, step) =
                (&batch.sources[usize::from(step) / 8 % BATCH], usize::from(step) % 8);
            let (label, useful) =
                self.step(source, step, source.slot.wrapping_add(tiles.offsets[step]));
            batch.labels[made % (8 * BATCH)] = label;
            made += usize::from(useful);
        }
        for label in &batch.labels[..made] {
            let key = bounds.get(label.slot as usize).map_or(label.key, |bound| label.key + bound);
            queue.push(Label { key, ..*label });
        }
    }
}

impl Search {
    /// Extends up to `count` labels.
    pub(super) fn extend(
        &mut self,
        setting: &Setting,
        sieve: Option<&Sieve>,
        count: usize,
    ) -> Stop {
        let four = [
            Self::extend_as::<1, 4>,
            Self::extend_as::<2, 4>,
            Self::extend_as::<3, 4>,
            Self::extend_as::<4, 4>,
        ];
        let eight = [
            Self::extend_as::<1, 0>,
            Self::extend_as::<2, 0>,
            Self::extend_as::<3, 0>,
            Self::extend_as::<4, 0>,
        ];
        let kinds = if setting.rule.moves == Moves::Four { four } else { eight };
        kinds[self.words - 1](self, setting, sieve, count)
    }

    fn extend_as<const W: usize, const FIRST: usize>(
        &mut self,
        setting: &Setting,
        sieve: Option<&Sieve>,
        count: usize,
    ) -> Stop {
        let Self { tiles, queue, guides: [guide, _], traces, .. } = self;
        let mut nodes = Nodes::<W, FIRST> {
            nodes: self.nodes.as_chunks_mut().0,
            stepper: Stepper::new(setting),
            halves: half_costs(setting.rule.moves),
            kept_gap: if self.cheapest_only { 0 } else { u64::MAX },
            forbidden: Cell::new(0),
        };
        let bounds = if self.has_bounds { &self.bounds[..] } else { &[] };
        let (trail, first_entry) = self.trail.room();
        let (count, trail) =
            if *traces { (count.min(trail.len()), trail) } else { (count, &mut [][..]) };
        let mut batch = self.batch.as_deref_mut().filter(|_| self.in_bulk);
        let (mut done, width) = (0, tiles.width());
        let mut record = |label: &Label, done: &mut usize| {
            if let Some(entry) = trail.get_mut(*done) {
                *entry = [label.slot, label.parent];
            }
            *done += 1;
            first_entry.wrapping_add(*done as u32 - 1)
        };

        let stop = loop {
            // In bulk, no step ends in the open bucket, so the steps of many labels can be judged
            // first and made afterwards, in loops that leave the processor nothing to guess.
            if let (Some(batch), Some(open)) = (&mut batch, queue.undisturbed()) {
                let (mut taken, mut steps, mut made, most) = (0, 0, 0, BATCH.min(count - done));
                while let Some(label) = open.last().filter(|_| taken < most) {
                    let (slot, around) = (label.slot as usize, tiles.surroundings(label.slot));
                    if let Some(soon) = open.get(open.len().wrapping_sub(AHEAD)) {
                        prefetch(nodes.nodes, 1, soon.slot as usize, width);
                        if !bounds.is_empty() {
                            prefetch(bounds, 1, soon.slot as usize, width);
                        }
                    }
                    if !is_useful(&nodes.nodes[slot], label) {
                        // A duplicate.
                    } else if !around.has(Surroundings::RIM | Surroundings::GOAL) {
                        let source = nodes.take(label, around, record(label, &mut done));
                        let row = |slot: usize| {
                            nodes.nodes[slot - 1..slot + 2].first_chunk::<3>().expect("three")
                        };
                        let rows = [row(slot - width), row(slot), row(slot + width)];
                        let gains = nodes.gains(&source, |step| {
                            let (down, right) = STEPS[step];
                            &rows[(down + 1) as usize][(right + 1) as usize]
                        });
                        let (list, length) = LISTS[usize::from(gains)];
                        batch.steps[steps..steps + 8]
                            .copy_from_slice(&list.map(|step| step + 8 * taken as u16));
                        batch.sources[taken % BATCH] = source;
                        (taken, steps) = (taken + 1, steps + length);
                    } else {
                        let slots = tiles.neighbours(label.slot, around);
                        let Some(slots) = slots.filter(|_| !around.has(Surroundings::GOAL)) else {
                            break;
                        };
                        let source = nodes.take(label, around, record(label, &mut done));
                        for step in
                            each(nodes.gains(&source, |step| &nodes.nodes[slots[step] as usize]))
                        {
                            batch.labels[made] = nodes.step(&source, step, slots[step]).0;
                            made += 1;
                        }
                        taken += 1;
                    }
                    open.pop();
                }
                nodes.finish(batch, steps, made, tiles, bounds, queue);
            }

            if done == count {
                break if count == 0 { Stop::TrailFull } else { Stop::Done };
            }
            let Some(label) = queue.pop() else {
                if queue.advance(|label| is_useful(&nodes.nodes[label.slot as usize], label)) {
                    if let Some(sieve) = sieve {
                        queue.sift(|label| sieve.passes(tiles.pos(label.slot), label));
                    }
                    continue;
                }
                break Stop::Exhausted;
            };
            if !is_useful(&nodes.nodes[label.slot as usize], &label) {
                continue;
            }
            let around = tiles.surroundings(label.slot);
            let Some(slots) = tiles.neighbours(label.slot, around) else {
                queue.push_tie(label);
                break Stop::Unread(label.slot);
            };
            let source = nodes.take(&label, around, record(&label, &mut done));
            let at = tiles.pos(label.slot);
            for step in each(nodes.gains(&source, |step| &nodes.nodes[slots[step] as usize])) {
                let (mut next, (down, right)) =
                    (nodes.step(&source, step, slots[step]).0, STEPS[step]);
                let to =
                    Pos::new(at.row.wrapping_add_signed(down), at.col.wrapping_add_signed(right));
                next.key +=
                    bounds.get(next.slot as usize).copied().unwrap_or_else(|| guide.bound(to));
                if next.key <= label.key * TIE && next.gap <= SHORT_GAP {
                    queue.push_tie(next);
                } else {
                    queue.push(next);
                }
            }
            if around.has(Surroundings::GOAL) {
                break Stop::Arrived(label);
            }
        };
        self.limit_met |= nodes.forbidden.get() != 0;
        if *traces {
            self.trail.keep(done);
        }
        self.work += done;
        stop
    }
}
