//! Floods that know gaps but no costs. A cell keeps only the shortest gap that has reached it, so
//! their work hardly depends on k.

use super::guide::Guide;
use super::steps::{Stepper, each, kind};
use super::tiles::{LARGE, SMALL, Tiles};
use super::{Seed, Setting};
use crate::{Moves, Pages, Pos, Result, gap};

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

    fn is_empty(&self) -> bool {
        self.heads.iter().skip(self.lowest).all(|&head| head == 0)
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
    seeds: usize,
    gaps: Pages<u64>,
    agenda: Agenda,
    guide: Guide,
    /// The cells from which the limit has forbidden a step that would have gained.
    stopped: Vec<u32>,
}

impl Flood {
    fn reset(&mut self, setting: &Setting, towards: &[Pos], side: usize) {
        self.tiles.reset(&setting.grid, side);
        self.stopped.clear();
        (self.ready, self.seeds) = (0, 0);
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
        self.seeds += 1;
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
    fn spread<const RISES: bool>(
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
            let around = self.tiles.surroundings(slot);
            let slots = loop {
                if let Some(slots) = self.tiles.neighbours(slot, around) {
                    break slots;
                }
                self.tiles.read_around(setting, slot);
                self.prepare()?;
                gaps = &mut self.gaps[..];
            };
            gaps[slot as usize] |= DONE;
            count -= 1;
            let exits = stepper.exits(around, gap);
            let mut gains = 0;
            for step in (0..8).rev() {
                // A free cell's gap is 0 once it is reached, so the gap inside serves for it too.
                gains = 2 * gains
                    + u8::from(exits.inside[kind(step)] < gaps[slots[step] as usize] & !DONE);
            }
            if RISES && gains & exits.open & !exits.legal != 0 {
                self.stopped.push(slot);
            }
            for step in each(gains & exits.legal) {
                let (slot, gap) = (slots[step], exits.gap(step));
                let at_edge = exits.inside[kind(step)] - stepper.halves[kind(step)];
                if admits(&self.tiles, Entry { slot, gap, at_edge }) {
                    gaps[slot as usize] = gap;
                    self.agenda.push(priority(&self.guide, &self.tiles, slot, gap), slot);
                }
            }
        }
        Ok(true)
    }

    /// Whether there is a route, if `budget` cells of work can tell.
    pub fn connected(
        floods: &mut [Self; 2],
        setting: &Setting,
        ends: [&[Pos]; 2],
        budget: usize,
    ) -> Result<Option<bool>> {
        let mut shortest = Self::begin(floods, setting, ends)?;
        Self::meet::<false>(floods, setting, &mut shortest, budget)
    }

    /// The least whole k from 1 up with a route. Each time a flood runs out, k rises by one and
    /// both go on from where the limit stopped them.
    pub fn least_k(
        floods: &mut [Self; 2],
        setting: &Setting,
        ends: [&[Pos]; 2],
    ) -> Result<Option<u64>> {
        let mut shortest = Self::begin(floods, &setting.with_k(1.0), ends)?;
        for k in 1.. {
            if Self::meet::<true>(floods, &setting.with_k(k as f64), &mut shortest, usize::MAX)?
                == Some(true)
            {
                return Ok(Some(k));
            }
            let spent = |flood: &Self| flood.stopped.is_empty() && flood.agenda.is_empty();
            if shortest >= UNREACHED && floods.iter().any(spent) {
                break;
            }
            for flood in floods.iter_mut() {
                while let Some(slot) = flood.stopped.pop() {
                    let gap = &mut flood.gaps[slot as usize];
                    *gap &= !DONE;
                    // Only from k = 2 on is every first step legal, and those must come first.
                    let priority =
                        if k == 1 { 0 } else { priority(&flood.guide, &flood.tiles, slot, *gap) };
                    flood.agenda.push(priority, slot);
                    flood.seeds += usize::from(k == 1);
                }
            }
        }
        Ok(None)
    }

    /// Starts a flood at each end. Returns 0 if a start is a goal, or else [`UNREACHED`].
    fn begin(
        floods: &mut [Self; 2],
        setting: &Setting,
        [starts, goals]: [&[Pos]; 2],
    ) -> Result<u64> {
        let [out, back] = floods;
        out.reset(setting, goals, SMALL);
        back.reset(setting, starts, SMALL);
        starts.iter().try_for_each(|&at| out.seed(setting, at, 0))?;
        Seed::goals(setting, goals)
            .iter()
            .try_for_each(|goal| back.seed(setting, goal.at, goal.gap))?;
        Ok(goals.iter().map(|&at| out.gap(at)).fold(UNREACHED, u64::min))
    }

    /// Lets each flood make for the other's end, in turns, until one runs out or the `shortest` gap
    /// in which they have met is legal.
    fn meet<const RISES: bool>(
        floods: &mut [Self; 2],
        setting: &Setting,
        shortest: &mut u64,
        budget: usize,
    ) -> Result<Option<bool>> {
        let (limit, [mut mover, mut other]) = (gap::limit(setting.rule), floods.each_mut());
        // A start on an obstacle counts for nothing, which the flood from the goals cannot know.
        // So the first turn takes every first step; seeds are first on the agenda.

        for _ in 0..=budget / SLICE {
            let count = SLICE + std::mem::take(&mut mover.seeds);
            let alive =
                mover.spread::<RISES>(setting, count, |tiles, Entry { slot, gap, .. }| {
                    *shortest = (gap + other.gap(tiles.pos(slot))).min(*shortest);
                    true
                })?;
            if *shortest <= limit || !alive {
                return Ok(Some(*shortest <= limit));
            }
            (mover, other) = (other, mover);
        }
        Ok(None)
    }

    /// No route from one of `seeds` reaches the obstacle `goal` with a shorter gap than this.
    pub fn least_gap(&mut self, setting: &Setting, seeds: &[Seed], goal: Pos) -> Result<u64> {
        // The slack lets the flood onto a start that lies on an obstacle.
        let setting = &setting.with_k(setting.rule.k() + 2.0);
        self.reset(setting, &[], SMALL);
        self.seed(setting, goal, gap::STRAIGHT)?;
        let start = seeds.iter().find(|seed| seed.gap == 0).map(|seed| seed.at);
        let mut least = UNREACHED;
        let mut admits = |tiles: &Tiles, Entry { slot, gap, at_edge }| {
            if gap == 0 || Some(tiles.pos(slot)) == start {
                least = least.min(at_edge);
            }
            gap > 0 && gap < least
        };
        while self.spread::<false>(setting, SLICE, &mut admits)? {}
        let carried = seeds.iter().map(|seed| seed.gap + self.gap(seed.at));
        Ok(carried.fold(least, u64::min) - gap::STRAIGHT)
    }

    /// What the way from the obstacle `from` to each of `places` adds to a gap, over obstacles alone.
    /// Tells `lands` the same for the free cells in reach.
    pub fn look_out(
        &mut self,
        setting: &Setting,
        from: Pos,
        is_start: bool,
        places: &[Pos],
        mut lands: impl FnMut(Pos, u64),
    ) -> Result<Vec<u64>> {
        let least = if is_start { 0 } else { gap::STRAIGHT };
        self.reset(setting, &[], SMALL);
        self.seed(setting, from, least)?;
        let mut admits = |tiles: &Tiles, Entry { slot, gap, at_edge }| {
            if gap == 0 {
                lands(tiles.pos(slot), at_edge - least);
            }
            gap > 0
        };
        while self.spread::<false>(setting, SLICE, &mut admits)? {}
        Ok(places.iter().map(|&at| self.gap(at) - least).collect())
    }

    /// Finds how deep each cell lies: the shortest gap from its centre to a free cell. Depths beyond
    /// `most` are left out.
    pub fn measure_depths(&mut self, setting: &Setting, most: u64) -> Result<()> {
        self.reset(setting, &[], LARGE);
        self.tiles.read_all(setting)?;
        self.prepare()?;
        let (gaps, mut shore) = (&mut self.gaps[..], [0; LARGE]);
        for (_, slots) in self.tiles.runs(0) {
            setting.progress.check()?;
            let mut count = 0;
            let cells = self.tiles.surroundings_along(slots.clone()).zip(&mut gaps[slots.clone()]);
            for (slot, (around, gap)) in slots.zip(cells) {
                let source = around.is_free();
                *gap = if source { 0 } else { UNREACHED };
                shore[count % LARGE] = slot as u32;
                count += usize::from(source & around.has_obstacles());
            }
            shore[..count].iter().for_each(|&slot| self.agenda.push(0, slot));
        }
        while self.spread::<false>(setting, SLICE, |_, entry| (1..=most).contains(&entry.gap))? {}
        self.gaps[..self.ready].iter_mut().for_each(|gap| *gap &= !DONE);
        Ok(())
    }

    /// The measured depths from `at` to the end of its tile's row.
    pub fn depths(&self, at: Pos) -> &[u64] {
        let slot = self.tiles.slot(at).expect("all tiles are read") as usize;
        &self.gaps[slot..=slot | (self.tiles.width() - 1)]
    }
}

/// A cell of gap weighs as four of distance, so that a cell's shortest gap tends to reach it first.
#[inline(always)]
fn priority(guide: &Guide, tiles: &Tiles, slot: u32, gap: u64) -> usize {
    let far = if guide.is_aimed() { guide.bound(tiles.pos(slot)) as u32 } else { 0 };
    1 + far as usize + (gap / (gap::STRAIGHT / 2)) as usize
}
