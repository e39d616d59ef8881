//! One breadth-first wave: its tiles, the list of those that may change next, and its time.

use fearless_simd::{Simd, dispatch};

use super::Job;
use super::agenda::Agenda;
use super::layout::{self, Layout, neighbours};
use super::scope::{Bearings, Scope};
use super::store::{Shelves, Store};
use super::tile::{self, Around, Clock, FREE, Lane, OBSTACLE};
use super::trickle::Trickle;
use super::turn::{Span, Turn};
use super::undo::Undo;
use crate::{Pos, Result};

/// A step costs about as much as this many tiles, however few it has.
const STEP_WORK: u64 = 3;

/// Told of the cells that a wave reaches for the first time.
pub trait Arrivals {
    /// If so, the wave keeps to tile steps.
    const WANTED: bool = true;

    /// `vector` counts the colours of all slots.
    fn note<S: Simd, L: Lane>(&mut self, simd: S, vector: usize, lanes: u64, time: u64);
}

impl Arrivals for () {
    const WANTED: bool = false;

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
    /// Tiles stepped so far, or as much in cells: a measure that is the same on every machine.
    pub work: u64,
    pub bearings: Bearings,
    /// The tiles that the opposite wave must be compared with: those opened since the last look,
    /// and those stepped since then that both have open.
    pub news: Vec<u32>,
    agenda: Agenda,
    trickle: Trickle,
    undo: Undo,
}

impl Front {
    /// Forgets the last search.
    pub fn reset<L: Lane>(&mut self, job: &Job<'_>) -> Result<()> {
        self.agenda.clear();
        self.news.clear();
        self.undo.clear();
        (self.clock, self.time, self.work) = (Clock::new::<L>(job.fuel()), 0, 0);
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
        let shelves = self.store.shelves();
        for near in neighbours(at) {
            self.agenda
                .add(shelves.slots[shelves.layout.find::<L>(near).0] as usize, shelves.flags);
        }
    }

    /// Opens the tile of a cell, whatever the scope.
    fn open_at<L: Lane>(&mut self, job: &Job<'_>, at: Pos) -> Shelves<'_> {
        let mut shelves = self.store.shelves();
        let tile = shelves.layout.find::<L>(at).0;
        if shelves.opened(tile).is_none() {
            let (slot, area) = (shelves.claim(tile) as usize, shelves.layout.area::<L>(tile));
            self.bearings.enter(area);
            dispatch!(job.level.simd(), simd => shelves.open::<_, L>(simd, job, slot, area.min));
            self.news.push(tile as u32);
        }
        shelves
    }

    /// The tiles in the next step; 0 once the wave has reached all that it can.
    pub fn breadth(&self) -> u64 {
        self.agenda.len() as u64
    }

    /// Takes a turn, which ends early if the wave is spent.
    pub fn advance<L: Lane>(
        &mut self,
        job: &Job<'_>,
        scope: &Scope,
        span: Span,
        arrivals: &mut impl Arrivals,
    ) {
        let Self { store, agenda, trickle, undo, .. } = self;
        if span.on_trial {
            undo.begin(self.time, agenda, store.shelves().flags);
        }
        let (clock, undo) = (self.clock, span.on_trial.then_some(undo));
        let mut turn = Turn {
            job,
            scope,
            full: clock.full,
            bearings: &mut self.bearings,
            news: &mut self.news,
            undo,
        };
        let mut pace = Pace {
            clock,
            time: self.time,
            stamp: clock.stamp(self.time),
            colour: self.colour,
            work: 0,
            left: span,
        };
        let level = job.level.simd();
        if dispatch!(level, simd => by_tiles::<_, L, _>(simd, store, agenda, &mut turn, &mut pace, arrivals))
        {
            dispatch!(level, simd => by_cells::<_, L>(simd, store, agenda, trickle, &mut turn, &mut pace));
        }
        (self.time, self.colour, self.work) = (pace.time, pace.colour, self.work + pace.work);
    }

    /// Takes back the last turn, which was on trial.
    pub fn take_back(&mut self) {
        let time = self.undo.restore(&mut self.agenda, self.store.shelves());
        (self.time, self.colour) = (time, self.colour ^ ((self.time - time) % 2) as usize);
    }
}

/// The count of steps and work through a turn.
struct Pace {
    clock: Clock,
    time: u64,
    stamp: u32,
    colour: usize,
    work: u64,
    left: Span,
}

impl Pace {
    /// Counts a step of this much work, if the turn has room for it.
    #[inline(always)]
    fn tick(&mut self, work: u64) -> bool {
        if self.left.steps == 0 || self.work >= self.left.work {
            return false;
        }
        self.stamp = self.clock.after(self.stamp, self.time);
        (self.time, self.colour, self.work) = (self.time + 1, self.colour ^ 1, self.work + work);
        self.left.steps -= 1;
        true
    }
}

/// Steps tiles to the end of the turn, or returns true if the first step finds the wave thin.
#[inline(always)]
fn by_tiles<S: Simd, L: Lane, A: Arrivals>(
    simd: S,
    store: &mut Store,
    agenda: &mut Agenda,
    turn: &mut Turn<'_>,
    pace: &mut Pace,
    arrivals: &mut A,
) -> bool {
    let (calm, full, first_time) = (turn.calm(), turn.full, pace.time + 1);
    let mut shelves = store.shelves();
    while agenda.len() > 0 && pace.tick(agenda.len() as u64 + STEP_WORK) {
        let (time, stamp, colour, read) =
            (pace.time, pace.stamp, pace.colour % 2, !pace.colour % 2);
        for (&slot, changed) in agenda.entries() {
            let slot = slot as usize;
            if shelves.flags[slot] & calm != calm {
                std::hint::cold_path();
                if !turn.attend::<S, L>(simd, &mut shelves, slot, time) {
                    *changed = 0;
                    continue;
                }
            }

            let (tiles, [above, left, right, below]) = (&mut *shelves.tiles, shelves.links[slot]);
            let around = Around {
                here: &tiles[slot].0[read],
                above: &tiles[above as usize].0[read],
                below: &tiles[below as usize].0[read],
                left: &tiles[left as usize].0[read],
                right: &tiles[right as usize].0[read],
            };
            let old = tiles[slot].0[colour];
            (tiles[slot].0[colour], *changed) =
                tile::step::<S, L>(simd, colour, around, old, full, stamp);
            let fresh = *changed & !tile::at_least::<S, L>(simd, old, OBSTACLE + 1);
            arrivals.note::<S, L>(simd, 2 * slot + colour, fresh, time);
        }
        if !A::WANTED && time == first_time && Trickle::suits::<L>(agenda, &shelves) {
            return true;
        }
        // SAFETY: the loop above has indexed the shelves, which are of one length, with each slot,
        // and with the links of each that it stepped.
        unsafe { agenda.renew::<S, L>(simd, colour, shelves.links, shelves.flags) };
    }
    false
}

/// Steps cells to the end of the turn.
#[inline(always)]
fn by_cells<S: Simd, L: Lane>(
    simd: S,
    store: &mut Store,
    agenda: &mut Agenda,
    trickle: &mut Trickle,
    turn: &mut Turn<'_>,
    pace: &mut Pace,
) {
    let mut shelves = store.shelves();
    trickle.take_over::<S, L>(simd, agenda, pace.colour, &mut shelves, turn, pace.time);
    while trickle.len() > 0 && pace.tick((2 * trickle.len() as u64 + STEP_WORK) / 3) {
        trickle.step::<S, L>(simd, &mut shelves, pace.stamp, turn, pace.time);
    }
    trickle.hand_back::<L>(agenda, shelves.flags);
}
