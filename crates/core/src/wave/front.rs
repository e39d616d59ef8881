//! One breadth-first wave: its tiles, the list of those that may change next, and its time.

use fearless_simd::{Simd, dispatch};

use super::Job;
use super::agenda::Agenda;
use super::layout::{self, Layout, neighbours};
use super::scope::{Cover, Scope};
use super::store::{ALONE, LISTED, OPEN, Shelves, Store};
use super::tile::{self, Around, Clock, FREE, Lane, OBSTACLE};
use crate::{Pos, Result};

/// A step costs about as much as this many tiles, however few it has.
pub const STEP_WORK: u64 = 3;

/// Told of the cells that a wave reaches for the first time.
pub trait Arrivals {
    /// `vector` counts the colours of all slots.
    fn note<S: Simd, L: Lane>(&mut self, simd: S, vector: usize, lanes: u64, time: u64);
}

impl Arrivals for () {
    #[inline(always)]
    fn note<S: Simd, L: Lane>(&mut self, _: S, _: usize, _: u64, _: u64) {}
}

#[derive(Debug, Default)]
#[repr(align(128))]
pub struct Front {
    pub store: Store,
    pub clock: Clock,
    /// Steps taken.
    pub time: u64,
    /// The colour of the cells that the last step reached.
    pub colour: usize,
    /// Tiles stepped so far: a measure of work that is the same on every machine.
    pub visits: u64,
    /// Where the wave is bound.
    pub target: Cover,
    /// The tiles that the opposite wave must be compared with: those opened since the last look,
    /// and those stepped since then that both have open.
    pub news: Vec<u32>,
    agenda: Agenda,
}

impl Front {
    /// Forgets the last search.
    pub fn reset<L: Lane>(&mut self, job: &Job<'_>) -> Result<()> {
        self.agenda.clear();
        self.news.clear();
        (self.clock, self.time, self.visits) = (Clock::new::<L>(job.fuel()), 0, 0);
        self.store.reset(Layout::new::<L>(job.grid))
    }

    /// Makes a cell free for this search.
    pub fn clear<L: Lane>(&mut self, job: &Job<'_>, at: Pos) {
        *self.open_at::<L>(job, at).lane(at) = L::narrow(FREE);
    }

    /// Starts the wave at a cell; on an obstacle, that one counts. All seeds have one colour.
    pub fn seed<L: Lane>(&mut self, job: &Job<'_>, at: Pos) {
        let full = self.clock.full;
        let mut shelves = self.open_at::<L>(job, at);
        let lane = shelves.lane::<L>(at);
        match (*lane).into() {
            FREE => *lane = L::narrow(full),
            OBSTACLE => *lane = L::narrow(full - 1),
            _ => return,
        }
        self.colour = layout::colour(at);
        let shelves = self.store.with_room(0);
        for near in neighbours(at) {
            self.agenda
                .add(shelves.slots[shelves.layout.find::<L>(near).0] as usize, shelves.flags);
        }
    }

    /// Opens the tile of a cell, whatever the scope.
    fn open_at<L: Lane>(&mut self, job: &Job<'_>, at: Pos) -> Shelves<'_> {
        let mut shelves = self.store.with_room(1);
        let tile = shelves.layout.find::<L>(at).0;
        if shelves.opened(tile).is_none() {
            let (slot, corner) = (shelves.claim(tile) as usize, shelves.layout.area::<L>(tile).min);
            dispatch!(job.level.simd(), simd => shelves.open::<_, L>(simd, job, slot, corner));
            self.news.push(tile as u32);
        }
        shelves
    }

    /// The tiles in the next step; 0 once the wave has reached all that it can.
    pub fn breadth(&self) -> u64 {
        self.agenda.len() as u64
    }

    /// Takes `steps` steps, or fewer if the wave is spent or has stepped `visits` more tiles.
    pub fn advance<L: Lane>(
        &mut self,
        job: &Job<'_>,
        scope: &Scope,
        steps: u64,
        visits: u64,
        arrivals: &mut impl Arrivals,
    ) {
        let (last_time, last_visit) = (self.time + steps, self.visits + visits);
        dispatch!(job.level.simd(), simd => self.run::<_, L>(simd, job, scope, last_time, last_visit, arrivals));
    }

    #[inline(always)]
    fn run<S: Simd, L: Lane>(
        &mut self,
        simd: S,
        job: &Job<'_>,
        scope: &Scope,
        last_time: u64,
        last_visit: u64,
        arrivals: &mut impl Arrivals,
    ) {
        let (clock, mut time, mut colour) = (self.clock, self.time, self.colour % 2);
        let mut stamp = clock.stamp(time);
        while self.agenda.len() > 0 && time < last_time && self.visits < last_visit {
            let read = colour;
            (stamp, time, colour) = (clock.after(stamp, time), time + 1, colour ^ 1);
            self.visits += self.breadth() + STEP_WORK;
            let mut shelves = self.store.with_room(self.agenda.len());
            for (&slot, changed) in self.agenda.entries() {
                let slot = slot as usize;
                if shelves.flags[slot] & ALONE == 0 {
                    std::hint::cold_path();
                    if shelves.flags[slot] & OPEN == 0 {
                        let area = shelves.layout.area::<L>(shelves.places[slot] as usize);
                        if job.grid.index(area.min).is_err()
                            || !scope.admits(area, time, &self.target)
                        {
                            *changed = 0;
                            continue;
                        }
                        shelves.open::<S, L>(simd, job, slot, area.min);
                    }
                    self.news.push(shelves.places[slot]);
                }
                shelves.flags[slot] &= !LISTED;

                let (tiles, [above, left, right, below]) =
                    (&mut *shelves.tiles, shelves.links[slot]);
                let around = Around {
                    here: &tiles[slot].0[read],
                    above: &tiles[above as usize].0[read],
                    below: &tiles[below as usize].0[read],
                    left: &tiles[left as usize].0[read],
                    right: &tiles[right as usize].0[read],
                };
                let old = tiles[slot].0[colour];
                (tiles[slot].0[colour], *changed) =
                    tile::step::<S, L>(simd, colour, around, old, clock.full, stamp);
                let first_time = *changed & !tile::at_least::<S, L>(simd, old, OBSTACLE + 1);
                arrivals.note::<S, L>(simd, 2 * slot + colour, first_time, time);
            }
            self.agenda.renew::<S, L>(simd, colour, shelves);
        }
        (self.time, self.colour) = (time, colour);
    }
}
