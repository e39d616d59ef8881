//! The vector kernel: breadth-first waves for four moves at unit cost.
//!
//! This file decides which searches to run. After a [`Dive`], a search keeps to a corridor around
//! the straight line, which is cheap and often yields a route that nothing could beat. Otherwise
//! that route bounds the full search.

mod agenda;
mod field;
mod front;
mod layout;
mod meet;
mod scope;
mod store;
mod tandem;
mod tile;
mod trace;
mod trickle;
mod turn;
mod undo;

use self::field::flood;
use self::front::Front;
use self::meet::{Meeting, WORK_FOR_A_THREAD, meet};
use self::scope::{Corridor, Cover, Scope};
use self::tile::Lane;
use crate::area::Area;
use crate::dive::Dive;
use crate::parallel::in_parallel_if;
use crate::{Cell, Error, Grid, Pos, Progress, Result, VectorLevel};

/// The map, the limit and the means of a search. No start or goal is a wall or off the grid.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub grid: &'a Grid,
    /// The most obstacles in a row; `u32::MAX` for no limit.
    pub k: u32,
    pub threads: usize,
    pub progress: &'a Progress,
    pub level: VectorLevel,
}

impl Job<'_> {
    /// No gap of a best route crosses itself, so none is as long as the grid has cells.
    fn is_unlimited(&self) -> bool {
        self.k as usize >= (self.grid.rows() * self.grid.cols()).min(u32::MAX_K as usize)
    }

    /// The k that the lanes count. With no limit, obstacles are read as free.
    fn fuel(&self) -> u32 {
        if self.is_unlimited() { 0 } else { self.k }
    }
}

/// Calls a function with the narrowest [`Lane`] that holds the job's k.
macro_rules! with_lane {
    ($job:expr, $($function:ident).+($($argument:expr),*)) => {
        match $job.fuel() {
            ..=u8::MAX_K => $($function).+::<u8>($($argument),*),
            k if k <= u16::MAX_K => $($function).+::<u16>($($argument),*),
            _ => $($function).+::<u32>($($argument),*),
        }
    };
}

#[derive(Clone, Copy, PartialEq)]
enum Want {
    Route,
    Length,
    AnyRoute,
}

/// The best route so far; its cells only if they are wanted.
#[derive(Default)]
struct Best {
    length: Option<u64>,
    cells: Vec<Pos>,
}

/// The kernel's scratch memory.
#[derive(Debug, Default)]
pub struct Wave {
    fronts: [Front; 2],
    cover: Cover,
    dive: Dive,
}

impl Wave {
    /// A shortest route from any start to any goal.
    pub fn route(
        &mut self,
        job: &Job<'_>,
        starts: &[Pos],
        goals: &[Pos],
    ) -> Result<Option<Vec<Pos>>> {
        let best = self.search(job, starts, goals, Want::Route)?;
        Ok(best.length.map(|_| best.cells))
    }

    /// The length of [`route`](Self::route).
    pub fn length(&mut self, job: &Job<'_>, starts: &[Pos], goals: &[Pos]) -> Result<Option<u64>> {
        Ok(self.search(job, starts, goals, Want::Length)?.length)
    }

    /// Whether there is a route.
    pub fn connected(&mut self, job: &Job<'_>, starts: &[Pos], goals: &[Pos]) -> Result<bool> {
        Ok(self.search(job, starts, goals, Want::AnyRoute)?.length.is_some())
    }

    /// Sets `out`, in row order, to the distances from the nearest start; infinity where none is.
    pub fn field(&mut self, job: &Job<'_>, starts: &[Pos], out: &mut [f64]) -> Result<()> {
        for (index, starts) in
            by_colour(starts).iter().filter(|starts| !starts.is_empty()).enumerate()
        {
            with_lane!(job, flood(&mut self.fronts[0], job, starts, out, index > 0))?;
        }
        Ok(())
    }

    fn search(&mut self, job: &Job<'_>, starts: &[Pos], goals: &[Pos], want: Want) -> Result<Best> {
        job.progress.check()?;
        // Even a patient dive costs less than the narrowest corridor.
        if let (&[from], &[to]) = (starts, goals)
            && self.dive.reaches(job.grid, job.k, from, to, 8)
        {
            let cells = if want == Want::Route { self.dive.cells(job.grid) } else { Vec::new() };
            return Ok(Best { length: Some(from.manhattan(to).into()), cells });
        }
        let mut least = 0;
        // Wide lanes are slower, and a large k is often no limit at all.
        if job.fuel() > u8::MAX_K {
            let unlimited =
                self.search(&Job { k: u32::MAX, ..*job }, starts, goals, Want::Route)?;
            let steps = unlimited.cells.get(1..).unwrap_or_default();
            let mut gaps = steps.split(|&at| job.grid.get(at) == Some(Cell::Free));
            if gaps.all(|gap| gap.len() <= job.k as usize) {
                return Ok(unlimited);
            }
            least = steps.len() as u64;
        }
        let mut best = Best::default();
        if starts.len() == 1 && goals.len() == 1 {
            with_lane!(job, self.improve(job, [starts, goals], least, want, &mut best))?;
            return Ok(best);
        }
        // A wave starts on one colour.
        let (starts, goals) = (by_colour(starts), by_colour(goals));
        for starts in starts.iter().filter(|starts| !starts.is_empty()) {
            for goals in goals.iter().filter(|goals| !goals.is_empty()) {
                with_lane!(job, self.improve(job, [starts, goals], least, want, &mut best))?;
            }
        }
        Ok(best)
    }

    /// Replaces `best` if these ends have a better route. None is shorter than `least`.
    fn improve<L: Lane>(
        &mut self,
        job: &Job<'_>,
        ends: [&[Pos]; 2],
        least: u64,
        want: Want,
        best: &mut Best,
    ) -> Result<()> {
        let [starts, goals] = ends;
        self.cover.set(goals);
        let nearest = starts.iter().map(|&at| (self.cover.distance(Area::of(at)), at)).min();
        let (apart, from) = nearest.expect("there is a start");
        let to = *goals.iter().min_by_key(|at| at.manhattan(from)).expect("there is a goal");
        let least = least.max(apart.into());
        let enough = if want == Want::AnyRoute { u64::MAX - 1 } else { least };

        let mut corridors = Corridor::widening(from, to, job.grid);
        while best.length.is_none_or(|length| length > enough) {
            // A wider corridor is worth a try while it may hold a route that needs no proof.
            let hopeful = best.length.is_none_or(|length| length - least < least / 32);
            let corridor = corridors.next().filter(|_| hopeful);
            let scope =
                Scope { corridor, longest: best.length.map_or(u64::MAX, |length| length - 1) };
            if let Some(meeting) = meet::<L>(&mut self.fronts, job, ends, &scope, enough)? {
                best.length = Some(meeting.length());
                if want == Want::Route {
                    best.cells = self.cells::<L>(job, ends, meeting)?;
                }
            }
            if corridor.is_none() {
                break;
            }
        }
        Ok(())
    }

    /// The route through a meeting of the last search.
    fn cells<L: Lane>(
        &mut self,
        job: &Job<'_>,
        ends: [&[Pos]; 2],
        meeting: Meeting,
    ) -> Result<Vec<Pos>> {
        let count = meeting.length() as usize + 1;
        let mut cells = bytemuck::try_zeroed_vec(count)
            .map_err(|()| Error::OutOfMemory { bytes: count * size_of::<Pos>() })?;
        cells[meeting.times[0] as usize] = meeting.at;
        let (before, after) = cells.split_at_mut(meeting.times[0] as usize);
        let two_threads = job.threads > 1 && self.fronts[0].work > 4 * WORK_FOR_A_THREAD;
        let [out, back] = &mut self.fronts;
        let halves = [(out, ends[0], before, false), (back, ends[1], &mut after[1..], true)];
        let trace = |(front, seeds, way, backwards)| {
            trace::trace::<L>(front, seeds, meeting.at, way, backwards, job.progress)
        };
        in_parallel_if(two_threads, halves, trace).into_iter().collect::<Result<()>>()?;
        Ok(cells)
    }
}

/// The cells of each colour, sorted.
fn by_colour(cells: &[Pos]) -> [Vec<Pos>; 2] {
    let mut cells = cells.to_vec();
    cells.sort_unstable();
    cells.dedup();
    let (even, odd) = cells.into_iter().partition(|&at| layout::colour(at) == 0);
    [even, odd]
}
