//! The inner loop, compiled for each kind of node.
//!
//! A node is one to four words. It begins with the least cost of any label of its cell. If gaps
//! count, [`GAP`] and [`SETTLED`] follow; if not, the cost turns negative once its label is taken.
//! If there are costs, the cell's own comes last.

use super::Search;
use crate::search::Setting;
use crate::search::guide::half_costs;
use crate::search::queue::Label;
use crate::search::steps::{STEPS, Stepper, each, kind};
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

/// A node's least cost if one of its labels has been taken, or else infinity. After
/// [`Search::drop_stranded`] that holds for free cells only.
#[inline]
pub(super) fn settled_cost(node: &[u64]) -> f64 {
    let taken = node.get(SETTLED).map_or(node[COST] >= SIGN, |&settled| settled <= node[GAP]);
    if taken { f64::from_bits(node[COST]).abs() } else { f64::INFINITY }
}

/// Whether no other label of its cell is known to be as good as `label`.
#[inline(always)]
fn is_useful(node: &[u64], label: &Label) -> bool {
    if node.len() <= SETTLED {
        return node[COST] == label.cost.to_bits();
    }
    let dearer = label.cost.to_bits() > node[COST];
    (label.gap < node[SETTLED]) & (label.gap + u64::from(dearer) <= node[GAP])
}

impl Search {
    /// Extends up to `count` labels.
    pub(super) fn extend(&mut self, setting: &Setting, count: usize) -> Stop {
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
        kinds[self.words - 1](self, setting, count)
    }

    /// For nodes of `W` words, and the steps from `FIRST` on.
    fn extend_as<const W: usize, const FIRST: usize>(
        &mut self,
        setting: &Setting,
        count: usize,
    ) -> Stop {
        let (has_costs, has_gaps) = (W.is_multiple_of(2), W > SETTLED);
        let (stepper, halves) = (Stepper::new(setting), half_costs(setting.rule.moves));
        let Self { tiles, queue, guide, traces, has_bounds, .. } = self;
        let (nodes, bounds) = (self.nodes.as_chunks_mut::<W>().0, &self.bounds[..]);
        let (trail, first_entry) = self.trail.room();
        let count = if *traces { count.min(trail.len()) } else { count };
        let (steers, kept_gap) = (guide.is_aimed(), if self.cheapest_only { 0 } else { u64::MAX });
        let weight = |node: &[u64; W]| if has_costs { f64::from_bits(node[W - 1]) } else { 1.0 };
        let (mut done, mut forbidden) = (0, 0);

        let stop = loop {
            if done == count {
                break if count == 0 { Stop::TrailFull } else { Stop::Done };
            }
            let Some(label) = queue.pop() else {
                if queue.advance(|label| is_useful(&nodes[label.slot as usize], label)) {
                    continue;
                }
                break Stop::Exhausted;
            };
            let node = &mut nodes[label.slot as usize];
            if !is_useful(node, &label) {
                continue;
            }
            let Some(slots) = tiles.neighbours(label.slot) else {
                queue.push_tie(label);
                break Stop::Unread(label.slot);
            };
            if has_gaps {
                node[SETTLED] = label.gap & kept_gap;
            } else {
                node[COST] |= SIGN;
            }
            let (own, parent) = (weight(node), first_entry.wrapping_add(done as u32));
            if *traces {
                trail[done] = [label.slot, label.parent];
            }
            done += 1;

            // Judge all steps without a branch, then queue the few that gain something. A free
            // cell's gaps are 0, so the gap inside an obstacle serves to judge it too.
            let around = tiles.surroundings(label.slot);
            let exits = stepper.exits(around, label.gap);
            let (mut costs, mut gains) = ([0.0; 8], 0);
            for step in FIRST..8 {
                let node = &nodes[slots[step] as usize];
                costs[step] = label.cost + (own + weight(node)) * halves[kind(step)];
                let mut gain = costs[step] < f64::from_bits(node[COST]);
                if has_gaps {
                    let gap = exits.inside[kind(step)];
                    gain = (gain | (gap < node[GAP])) & (gap < node[SETTLED]);
                }
                gains |= u8::from(gain) << step;
            }
            gains &= stepper.moves(around);
            if has_gaps {
                forbidden |= gains & !exits.legal;
                gains &= exits.legal;
            }
            let at = if steers { tiles.pos(label.slot) } else { Pos::default() };
            for step in each(gains) {
                let (slot, cost) = (slots[step], costs[step]);
                let gap = if has_gaps { exits.gap(step) } else { 0 };
                let node = &mut nodes[slot as usize];
                if has_gaps {
                    let cheapest = cost.to_bits() <= node[COST];
                    node[GAP] = std::hint::select_unpredictable(cheapest, gap, node[GAP]);
                    node[COST] = cost.to_bits().min(node[COST]);
                } else {
                    node[COST] = cost.to_bits();
                }
                let mut next = Label { key: cost, cost, gap, slot, parent };
                if steers {
                    let (down, right) = STEPS[step];
                    let to = Pos::new(
                        at.row.wrapping_add_signed(down),
                        at.col.wrapping_add_signed(right),
                    );
                    next.key += if *has_bounds { bounds[slot as usize] } else { guide.bound(to) };
                    if next.key <= label.key * TIE && gap <= SHORT_GAP {
                        queue.push_tie(next);
                        continue;
                    }
                }
                queue.push(next);
            }
            if tiles.is_marked(label.slot) {
                break Stop::Arrived(label);
            }
        };
        if *traces {
            self.trail.keep(done);
        }
        self.work += done;
        self.limit_met |= forbidden != 0;
        stop
    }
}
