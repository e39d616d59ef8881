//! Floods that know gaps but no costs. A cell keeps only the shortest gap that has reached it, so
//! their work hardly depends on k.

use super::guide::Guide;
use super::steps::{Stepper, each, kind};
use super::tiles::Tiles;
use super::{Seed, Setting};
use crate::{Cell, Moves, Pages, Pos, Result, gap};

/// The gap of a cell that has not been reached. Two of them can be added.
pub(crate) const UNREACHED: u64 = gap::UNLIMITED + 1;
/// In a gap's top bit: the cell has been extended with this gap.
const DONE: u64 = 1 << 63;
/// How many cells are extended between two looks at the progress handle.
const SLICE: usize = 256;

/// Slots by a small whole priority, which may fall as well as rise.
#[derive(Default)]
struct Agenda {
    /// For each priority, 1 + the place of its newest entry, or 0.
    heads: Vec<usize>,
    /// A slot, and the entry before it in the same form.
    entries: Vec<(u32, usize)>,
    spare: usize,
    lowest: usize,
}

impl Agenda {
    fn clear(&mut self) {
        self.heads.clear();
        self.entries.clear();
        (self.spare, self.lowest) = (0, usize::MAX);
    }

    #[inline(always)]
    fn push(&mut self, priority: usize, slot: u32) {
        if priority >= self.heads.len() {
            self.heads.resize(priority + 1, 0);
        }
        if self.spare == 0 {
            self.entries.push((0, 0));
            self.spare = self.entries.len();
        }
        let before = std::mem::replace(&mut self.heads[priority], self.spare);
        self.spare = std::mem::replace(&mut self.entries[self.spare - 1], (slot, before)).1;
        self.lowest = self.lowest.min(priority);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u32> {
        while *self.heads.get(self.lowest)? == 0 {
            self.lowest += 1;
        }
        let head = self.heads[self.lowest];
        let (slot, before) = std::mem::replace(&mut self.entries[head - 1], (0, self.spare));
        (self.heads[self.lowest], self.spare) = (before, head);
        Some(slot)
    }
}

/// A step into a cell.
struct Entry {
    slot: u32,
    /// The gap at the cell's centre, and where the step crosses its edge.
    gap: u64,
    at_edge: u64,
}

/// One flood.
#[derive(Default)]
pub(crate) struct Flood {
    tiles: Tiles,
    ready: usize,
    gaps: Pages<u64>,
    agenda: Agenda,
    guide: Guide,
}

impl Flood {
    fn reset(&mut self, setting: &Setting, towards: &[Pos]) {
        self.tiles.reset(&setting.grid);
        self.ready = 0;
        self.agenda.clear();
        // At most 2^16 priorities for the distance, however large the map.
        let span = (setting.grid.rows() + setting.grid.cols()) as f64;
        self.guide.aim(towards, Moves::Four, (65536.0 / span).min(1.0));
    }

    fn prepare(&mut self) -> Result<()> {
        self.tiles.fit(&mut self.gaps, 1)?;
        let first = std::mem::replace(&mut self.ready, self.tiles.len());
        self.gaps[first..self.ready].fill(UNREACHED);
        Ok(())
    }

    fn seed(&mut self, setting: &Setting, at: Pos, gap: u64) -> Result<()> {
        let slot = self.tiles.read(setting, at);
        self.prepare()?;
        self.gaps[slot as usize] = gap;
        self.agenda.push(0, slot);
        Ok(())
    }

    /// The shortest gap that has reached `at`.
    #[inline(always)]
    fn gap(&self, at: Pos) -> u64 {
        self.tiles.slot(at).map_or(UNREACHED, |slot| self.gaps[slot as usize] & !DONE)
    }

    /// Extends up to `count` cells, taking each step that shortens a gap if `admits` agrees.
    /// False if no cell was left.
    #[inline(always)]
    fn spread(
        &mut self,
        setting: &Setting,
        mut count: usize,
        mut admits: impl FnMut(&Tiles, Entry) -> bool,
    ) -> Result<bool> {
        setting.progress.check()?;
        let (stepper, mut gaps) = (Stepper::new(setting), &mut self.gaps[..]);
        while count > 0 {
            let Some(slot) = self.agenda.pop() else { return Ok(false) };
            let gap = gaps[slot as usize];
            if gap >= DONE {
                continue;
            }
            let slots = loop {
                if let Some(slots) = self.tiles.neighbours(slot) {
                    break slots;
                }
                self.tiles.read_around(setting, slot);
                self.prepare()?;
                gaps = &mut self.gaps[..];
            };
            gaps[slot as usize] |= DONE;
            count -= 1;
            let exits = stepper.exits(self.tiles.surroundings(slot), gap);
            let gain = |step: usize| {
                u8::from(exits.gap(step) < gaps[slots[step] as usize] & !DONE) << step
            };
            for step in each((0..8).fold(0, |gains, step| gains | gain(step)) & exits.legal) {
                let (slot, gap) = (slots[step], exits.gap(step));
                let at_edge = exits.inside[kind(step)] - stepper.halves[kind(step)];
                if admits(&self.tiles, Entry { slot, gap, at_edge }) {
                    gaps[slot as usize] = gap;
                    // A cell of gap weighs as four of distance, so that a cell's shortest gap
                    // tends to reach it first.
                    let far = if self.guide.is_aimed() {
                        self.guide.bound(self.tiles.pos(slot))
                    } else {
                        0.0
                    };
                    self.agenda.push(1 + far as usize + (gap / (gap::STRAIGHT / 2)) as usize, slot);
                }
            }
        }
        Ok(true)
    }

    /// Whether there is a route. A flood makes for the other end from each, in turns, until they
    /// meet or one runs out.
    pub fn connected(
        floods: &mut [Self; 2],
        setting: &Setting,
        starts: &[Pos],
        goals: &[Pos],
    ) -> Result<bool> {
        let [out, back] = floods;
        out.reset(setting, goals);
        back.reset(setting, starts);
        starts.iter().try_for_each(|&at| out.seed(setting, at, 0))?;
        for &at in goals {
            if out.gap(at) == 0 {
                return Ok(true);
            }
            let cell = setting.grid.bits().cell(setting.index(at));
            if cell < setting.closed() {
                let inside = cell == Cell::Obstacle && setting.counts_gaps();
                back.seed(setting, at, gap::STRAIGHT * u64::from(inside))?;
            }
        }
        // A start on an obstacle counts for nothing, which the flood from the goals cannot know.
        // So the first turn takes every first step; seeds are first on the agenda.
        let (limit, mut count) = (gap::limit(setting.rule), SLICE + starts.len());
        let (mut mover, mut other) = (out, back);
        loop {
            let mut met = false;
            let alive = mover.spread(setting, count, |tiles, Entry { slot, gap, .. }| {
                met |= gap + other.gap(tiles.pos(slot)) <= limit;
                true
            })?;
            if met || !alive {
                return Ok(met);
            }
            (mover, other, count) = (other, mover, SLICE);
        }
    }

    /// No route from one of `seeds` reaches the obstacle `goal` with a shorter gap than this.
    pub fn least_gap(&mut self, setting: &Setting, seeds: &[Seed], goal: Pos) -> Result<u64> {
        // The slack lets the flood onto a start that lies on an obstacle.
        let setting = &setting.with_k(setting.rule.k() + 2.0);
        self.reset(setting, &[]);
        self.seed(setting, goal, gap::STRAIGHT)?;
        let start = seeds.iter().find(|seed| seed.gap == 0).map(|seed| seed.at);
        let mut least = UNREACHED;
        let mut admits = |tiles: &Tiles, Entry { slot, gap, at_edge }| {
            if gap == 0 || Some(tiles.pos(slot)) == start {
                least = least.min(at_edge);
            }
            gap > 0 && gap < least
        };
        while self.spread(setting, SLICE, &mut admits)? {}
        let carried = seeds.iter().map(|seed| seed.gap + self.gap(seed.at));
        Ok(carried.fold(least, u64::min) - gap::STRAIGHT)
    }

    /// Finds how deep each cell lies: the shortest gap from its centre to a free cell that is
    /// `wanted`, or to the end of a route on one of the obstacles `inside`. Depths beyond `most`
    /// are left out.
    pub fn measure_depths(
        &mut self,
        setting: &Setting,
        wanted: impl Fn(Pos) -> bool,
        inside: &[Pos],
        most: u64,
    ) -> Result<()> {
        self.reset(setting, &[]);
        self.tiles.read_all(setting)?;
        self.prepare()?;
        let gaps = &mut self.gaps[..];
        for (first, slots) in self.tiles.runs(0) {
            setting.progress.check()?;
            let [mut free, shore] = self.tiles.free_and_shore(slots.start as u32);
            while free != 0 {
                let col = free.trailing_zeros();
                free &= free - 1;
                if wanted(Pos { col: first.col + col, ..first }) {
                    gaps[slots.start + col as usize] = 0;
                    if shore >> col & 1 == 1 {
                        self.agenda.push(0, slots.start as u32 + col);
                    }
                }
            }
        }
        inside.iter().try_for_each(|&at| self.seed(setting, at, gap::STRAIGHT))?;
        while self.spread(setting, SLICE, |_, entry| (1..=most).contains(&entry.gap))? {}
        self.gaps[..self.ready].iter_mut().for_each(|gap| *gap &= !DONE);
        Ok(())
    }

    /// The measured depths from `at` to the end of its tile's row.
    pub fn depths(&self, at: Pos) -> &[u64] {
        let slot = self.tiles.slot(at).expect("all tiles are read") as usize;
        &self.gaps[slot..=slot | (self.tiles.width() - 1)]
    }
}
