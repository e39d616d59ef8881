//! A wave from each end, until the best place where they meet is certain.
//!
//! The waves run in turns of equal work, side by side if there is a second thread, and are compared
//! between turns. The turns depend on the question alone, so the answer does too.
//!
//! They meet on free cells only, where a route can be cut and joined with no gap to account for.
//! Among any k + 1 cells in a row of a route one is free, so once the two times add up to k more
//! than a route's length, both waves have reached one of its free cells.

use fearless_simd::{Simd, dispatch};

use super::Job;
use super::front::Front;
use super::layout;
use super::scope::Scope;
use super::store::ALONE;
use super::tandem::Tandem;
use super::tile::{self, Lane};
use super::turn::Span;
use crate::{Cell, Pos, Result, bits};

/// Work that takes about as long as starting a thread.
pub const WORK_FOR_A_THREAD: u64 = 20_000;

/// A free cell on a route, and its distances from the start and the goal.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    pub at: Pos,
    pub times: [u64; 2],
}

impl Meeting {
    pub fn length(self) -> u64 {
        self.times[0] + self.times[1]
    }
}

/// The meeting on the shortest route in `scope`, or on the first that is at most `enough` long.
/// The starts have one colour, and so have the goals.
pub fn meet<L: Lane>(
    fronts: &mut [Front; 2],
    job: &Job<'_>,
    [starts, goals]: [&[Pos]; 2],
    scope: &Scope,
    enough: u64,
) -> Result<Option<Meeting>> {
    let on_obstacle = |at: &&Pos| job.grid.get(**at) == Some(Cell::Obstacle);
    for (front, [seeds, target]) in fronts.iter_mut().zip([[starts, goals], [goals, starts]]) {
        front.reset::<L>(job)?;
        front.bearings.set(seeds, target);
        // A start never counts, and a best route never comes back to one.
        starts.iter().filter(on_obstacle).for_each(|&at| front.clear::<L>(job, at));
        seeds.iter().for_each(|&at| front.seed::<L>(job, at));
    }
    let k = u64::from(job.fuel());
    // The last free cell of a route may lie k steps before a goal on an obstacle.
    let head_start = if goals.iter().any(|at| on_obstacle(&at)) { k } else { 0 };
    // The waves overshoot by less than k and two turns, and their clocks must see that far back.
    let longest_turn = (fronts[0].clock.memory() - k) / 2;

    let turn = |front: &mut Front, span| front.advance::<L>(job, scope, span, &mut ());
    Tandem::with(fronts, turn, |tandem| {
        let (mut best, mut on_trial, mut near_the_end) = (None, false, false);
        loop {
            job.progress.check()?;
            let (out, mut second) = tandem.both();
            let back = &mut *second.work;
            dispatch!(job.level.simd(), simd => compare::<_, L>(simd, [out, back], &mut best));
            near_the_end |= best.is_some();
            if on_trial && best.take().is_some() {
                out.take_back();
                back.take_back();
            }
            let length = best.map_or(u64::MAX, Meeting::length);
            let wanted = length.min(scope.longest);
            let to_go = wanted.saturating_add(k).saturating_sub(out.time + back.time);
            let early = back.time < head_start;
            if length <= enough
                || back.breadth() == 0
                || back.time >= wanted
                || !early && (to_go == 0 || out.breadth() == 0)
            {
                return Ok(best.filter(|_| length <= scope.longest));
            }
            out.bearings.opposite = (back.bearings.reach, back.time);
            back.bearings.opposite = (out.bearings.reach, out.time);
            let done = out.work + back.work;
            let work = (done / 16).clamp(64, 1 << 15);
            if early {
                turn(
                    back,
                    Span { steps: (head_start - back.time).min(longest_turn), work, on_trial },
                );
                continue;
            }
            on_trial = !near_the_end && out.breadth().min(back.breadth()) * longest_turn < work / 2;
            let steps = to_go.div_ceil(2).min(if on_trial { u64::MAX } else { longest_turn });
            drop(second);
            tandem
                .run(Span { steps, work, on_trial }, job.threads > 1 && done >= WORK_FOR_A_THREAD);
        }
    })
}

/// Updates `best` from the tiles that both waves have opened and one has changed since last time.
#[inline(always)]
fn compare<S: Simd, L: Lane>(simd: S, [out, back]: [&mut Front; 2], best: &mut Option<Meeting>) {
    let (clock, latest) = (out.clock, [(out.time, out.colour), (back.time, back.colour)]);
    let (ours, theirs) = (out.store.shelves(), back.store.shelves());
    // The other core has the other wave's tables, so ask this one's first.
    back.news.retain(|&tile| ours.opened(tile as usize).is_some());
    out.news.append(&mut back.news);
    out.news.retain(|&tile| theirs.opened(tile as usize).is_some());
    out.news.sort_unstable();
    out.news.dedup();
    for tile in out.news.drain(..).map(|tile| tile as usize) {
        let slots = [ours.slots[tile] as usize, theirs.slots[tile] as usize];
        ours.flags[slots[0]] &= !ALONE;
        theirs.flags[slots[1]] &= !ALONE;
        for colour in 0..2 {
            let lanes = [&ours.tiles[slots[0]].0[colour], &theirs.tiles[slots[1]].0[colour]];
            let met = tile::at_least::<S, L>(simd, *lanes[0], clock.full)
                & tile::at_least::<S, L>(simd, *lanes[1], clock.full);
            for lane in bits::ones(met) {
                let times = [0, 1].map(|wave| {
                    let (stamp, (time, last_colour)) =
                        (bytemuck::cast_slice::<_, L>(lanes[wave])[lane as usize], latest[wave]);
                    clock.time(stamp.into(), time - u64::from(colour != last_colour))
                });
                if best.is_none_or(|best| times[0] + times[1] < best.length()) {
                    let at = layout::cell::<L>(ours.layout.area::<L>(tile).min, colour, lane);
                    *best = Some(Meeting { at, times });
                }
            }
        }
    }
}
