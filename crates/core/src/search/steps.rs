//! The rule for one step, as the general searches apply it to all eight at once.

use super::Setting;
use crate::{Moves, gap};

/// Each step as `(down, right)`. A set of steps is a byte, with step `i` as bit `i`.
pub(super) const STEPS: [(i32, i32); 8] =
    [(-1, -1), (-1, 1), (1, -1), (1, 1), (-1, 0), (0, -1), (0, 1), (1, 0)];
const STRAIGHT: u8 = 0xf0;

/// 0 for a straight step and 1 for a diagonal: its index in the pairs that hold a figure for each.
#[inline(always)]
pub(super) fn kind(step: usize) -> usize {
    usize::from(step < 4)
}

/// The steps in a set.
#[inline(always)]
pub(super) fn each(mut steps: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let step = (steps != 0).then(|| steps.trailing_zeros() as usize % 8);
        steps &= steps.wrapping_sub(1);
        step
    })
}

/// The 3×3 cells around one, as nine bits in row order.
#[derive(Clone, Copy)]
pub(super) struct Surroundings {
    /// Those that can be entered.
    pub open: usize,
    /// Those of them that count towards a gap.
    pub obstacles: usize,
}

/// For any nine bits, the steps that end on a one, and those that also pass no zero's corner.
static ONTO: [u8; 512] = table(true);
static CLEAR: [u8; 512] = table(false);

const fn table(cut_corners: bool) -> [u8; 512] {
    const fn bit(down: i32, right: i32) -> usize {
        1 << (3 * down + right + 4)
    }
    let (mut table, mut entry) = ([0; 512], 0);
    while entry < 512 * 8 {
        let (nine, step) = (entry / 8, entry % 8);
        let (down, right) = STEPS[step];
        let corners = if cut_corners || step >= 4 { 0 } else { bit(down, 0) | bit(0, right) };
        let needed = bit(down, right) | corners;
        table[nine] |= ((nine & needed == needed) as u8) << step;
        entry += 1;
    }
    table
}

/// The rule, in the form that a step needs. Gaps are the integers of [`gap`].
#[derive(Clone, Copy)]
pub(super) struct Stepper {
    table: &'static [u8; 512],
    moves: u8,
    pub halves: [u64; 2],
    pub limit: u64,
}

/// The ways to leave a cell.
pub(super) struct Exits {
    pub legal: u8,
    obstacles: u8,
    /// The gap after each kind of step, if it ends on an obstacle.
    pub inside: [u64; 2],
}

impl Exits {
    /// The gap after `step`.
    #[inline(always)]
    pub fn gap(&self, step: usize) -> u64 {
        self.inside[kind(step)] * u64::from(self.obstacles >> step & 1)
    }
}

impl Stepper {
    pub fn new(setting: &Setting) -> Self {
        let rule = setting.rule;
        Self {
            table: if rule.cut_corners { &ONTO } else { &CLEAR },
            moves: if rule.moves == Moves::Four { STRAIGHT } else { u8::MAX },
            halves: gap::halves(rule.moves),
            limit: gap::limit(rule),
        }
    }

    /// The steps that are legal if gaps are left aside.
    #[inline(always)]
    pub fn moves(&self, around: Surroundings) -> u8 {
        self.table[around.open % 512] & self.moves
    }

    /// The steps from a cell's centre with `gap` behind it, which is 0 on a free cell and at a
    /// start. An obstacle is entered only with room for the half cell that any end of a gap adds.
    #[inline(always)]
    pub fn exits(&self, around: Surroundings, gap: u64) -> Exits {
        let obstacles = ONTO[around.obstacles % 512];
        let edge = self.halves.map(|half| gap + half * u64::from(gap > 0));
        let inside = [edge[0] + self.halves[0], edge[1] + self.halves[1]];
        let within = |gaps: [u64; 2], more: u64| {
            let fits = gaps.map(|gap| u8::from(gap + more <= self.limit));
            (fits[0] * STRAIGHT) | (fits[1] * !STRAIGHT)
        };
        let fitting = within(edge, 0) & !obstacles | within(inside, gap::STRAIGHT) & obstacles;
        Exits { legal: self.moves(around) & fitting, obstacles, inside }
    }
}
