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
pub(super) fn each(steps: u8) -> impl Iterator<Item = usize> {
    crate::bits::ones(steps.into()).map(|step| step as usize % 8)
}

/// The steps in each set, and how many they are.
pub(super) static LISTS: [([u16; 8], usize); 256] = {
    let (mut lists, mut entry) = ([([0; 8], 0); 256], 0);
    while entry < 256 * 8 {
        let (list, step) = (&mut lists[entry / 8], entry % 8);
        list.0[list.1] = step as u16;
        list.1 += entry >> 3 >> step & 1;
        entry += 1;
    }
    lists
};

/// The 3×3 cells around one, as a byte for each column. From the top cell down, bits 0 to 2 tell
/// which can be entered, and bits 3 to 5 which of those count towards a gap.
#[derive(Clone, Copy)]
pub(super) struct Surroundings(pub [u8; 3]);

impl Surroundings {
    /// Flags of the middle cell: it lies on its tile's rim; it is a goal.
    pub const RIM: u8 = 1 << 6;
    pub const GOAL: u8 = 1 << 7;

    #[inline(always)]
    pub fn has(self, flags: u8) -> bool {
        self.0[1] & flags != 0
    }

    /// Whether the middle cell can be entered and ends a gap.
    #[inline(always)]
    pub fn is_free(self) -> bool {
        self.0[1] & 0b010_010 == 0b000_010
    }

    #[inline(always)]
    pub fn has_obstacles(self) -> bool {
        (self.0[0] | self.0[1] | self.0[2]) & 0b111_000 != 0
    }
}

/// For each column and its byte, two sets: the steps that this column lets pass, and above them,
/// those that may end on an obstacle for all it knows.
type Table = [[u16; 256]; 3];
static CUT_CORNERS: Table = table(true);
static KEEP_CORNERS: Table = table(false);

const fn table(cut_corners: bool) -> Table {
    const fn bit(column: usize, down: i32, right: i32) -> usize {
        if column as i32 == right + 1 { 1 << (down + 1) } else { 0 }
    }
    let (mut table, mut entry) = ([[0; 256]; 3], 0);
    while entry < 3 * 256 * 8 {
        let (column, byte, step) = (entry / 2048, entry / 8 % 256, entry % 8);
        let (down, right) = STEPS[step];
        let target = bit(column, down, right);
        let corners = bit(column, down, 0) | bit(column, 0, right);
        let needed = if cut_corners || step >= 4 { target } else { target | corners };
        let (passes, obstacle) = (byte & needed == needed, byte >> 3 & target == target);
        table[column][byte] |= (passes as u16 | (obstacle as u16) << 8) << step;
        entry += 1;
    }
    table
}

/// The rule, in the form that a step needs. Gaps are the integers of [`gap`].
#[derive(Clone, Copy)]
pub(super) struct Stepper {
    table: &'static Table,
    moves: u8,
    pub halves: [u64; 2],
    pub limit: u64,
}

/// The ways to leave a cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Exits {
    /// The steps that are legal if gaps are left aside, and those that are legal.
    pub open: u8,
    pub legal: u8,
    obstacles: u8,
    /// The gap after each kind of step, if it ends on an obstacle.
    pub inside: [u64; 2],
}

impl Exits {
    /// These steps, where gaps do not count.
    #[inline(always)]
    pub fn open(open: u8) -> Self {
        Self { open, legal: open, ..Self::default() }
    }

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
            table: if rule.cut_corners { &CUT_CORNERS } else { &KEEP_CORNERS },
            moves: if rule.moves == Moves::Four { STRAIGHT } else { u8::MAX },
            halves: gap::halves(rule.moves),
            limit: gap::limit(rule),
        }
    }

    /// The steps from a cell's centre with `gap` behind it, which is 0 on a free cell and at a
    /// start. An obstacle is entered only with room for the half cell that any end of a gap adds.
    #[inline(always)]
    pub fn exits(&self, around: Surroundings, gap: u64) -> Exits {
        let sets = (0..3).fold(u16::MAX, |sets, column| {
            sets & self.table[column][usize::from(around.0[column])]
        });
        let (open, obstacles) = (sets as u8 & self.moves, (sets >> 8) as u8);
        let edge = self.halves.map(|half| gap + half * u64::from(gap > 0));
        let inside = [edge[0] + self.halves[0], edge[1] + self.halves[1]];
        let within = |gaps: [u64; 2], more: u64| {
            let fits = gaps.map(|gap| u8::from(gap + more <= self.limit));
            (fits[0] * STRAIGHT) | (fits[1] * !STRAIGHT)
        };
        let fitting = within(edge, 0) & !obstacles | within(inside, gap::STRAIGHT) & obstacles;
        Exits { open, legal: open & fitting, obstacles, inside }
    }
}
