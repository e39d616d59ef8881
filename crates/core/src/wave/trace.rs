//! The way back from a free cell to where its wave began.
//!
//! Only free cells know their time, and a route may enter an obstacle twice, so obstacles have no
//! parent. Each gap is found again by a small search, out to a free cell of the right time.

use super::front::Front;
use super::layout::neighbours;
use super::store::Shelves;
use super::tile::{Clock, Lane, OBSTACLE, WALL};
use crate::{Pos, Progress, Result};

/// Fills `way` with the cells from the seed up to, but without, `from`, which the wave reached at
/// time `way.len()`. With `backwards` the seed comes last. `seeds` is sorted.
pub fn trace<L: Lane>(
    front: &mut Front,
    seeds: &[Pos],
    from: Pos,
    way: &mut [Pos],
    backwards: bool,
    progress: &Progress,
) -> Result<()> {
    let (clock, last, mut shelves) =
        (front.clock, way.len().wrapping_sub(1), front.store.shelves());
    let (mut at, mut time, mut heading) = (from, way.len(), [1, 0]);
    let mut stamp = clock.stamp(time as u64);
    let mut put = |time: usize, at: Pos| way[if backwards { last - time } else { time }] = at;
    let mut gap = GapSearch::<L> { clock, seeds, queue: Vec::new() };
    while time > 0 {
        // Of equal ways, go straight on.
        let earlier = clock.before(stamp, time as u64);
        let ahead = |[down, right]: [u32; 2]| {
            Pos::new(at.row.wrapping_add(down), at.col.wrapping_add(right))
        };
        let [down, right]: [u32; 2] = heading;
        let turns = [
            heading,
            [right, down],
            [right.wrapping_neg(), down.wrapping_neg()],
            [down.wrapping_neg(), right.wrapping_neg()],
        ];
        if let Some(turn) =
            turns.into_iter().find(|&turn| (*shelves.lane::<L>(ahead(turn))).into() == earlier)
        {
            (at, heading, time, stamp) = (ahead(turn), turn, time - 1, earlier);
            put(time, at);
        } else {
            progress.check()?;
            (at, time) = gap.cross(&mut shelves, at, time, &mut put);
            stamp = clock.stamp(time as u64);
        }
    }
    Ok(())
}

struct GapSearch<'a, L> {
    clock: Clock,
    seeds: &'a [Pos],
    queue: Vec<Visit<L>>,
}

struct Visit<L> {
    at: Pos,
    parent: u32,
    value: L,
}

impl<L: Lane> GapSearch<'_, L> {
    /// Puts down the gap before the free cell `from` and the cell before the gap, and returns that
    /// cell and its time. Obstacles are made walls to mark them as seen, and are restored after.
    fn cross(
        &mut self,
        shelves: &mut Shelves<'_>,
        from: Pos,
        mut time: usize,
        put: &mut impl FnMut(usize, Pos),
    ) -> (Pos, usize) {
        let clock = self.clock;
        self.queue.clear();
        self.queue.push(Visit { at: from, parent: 0, value: *shelves.lane(from) });
        let (mut ring, mut depth) = (0..1, 0);
        let (end, mut parent) = 'search: loop {
            assert!(!ring.is_empty(), "a reached cell has a way back");
            (time, depth) = (time - 1, depth + 1);
            let stamp = clock.stamp(time as u64);
            for parent in ring.clone() {
                for at in neighbours(self.queue[parent].at) {
                    let lane = shelves.lane::<L>(at);
                    let value = (*lane).into();
                    // An obstacle on the way had enough to spare for the rest of the gap.
                    let usable = (OBSTACLE + depth..clock.full).contains(&value);
                    if value == stamp
                        || usable && time == 0 && self.seeds.binary_search(&at).is_ok()
                    {
                        break 'search (at, parent);
                    }
                    if usable {
                        self.queue.push(Visit { at, parent: parent as u32, value: *lane });
                        *lane = L::narrow(WALL);
                    }
                }
            }
            ring = ring.end..self.queue.len();
        };
        put(time, end);
        for later in time + 1..time + depth as usize {
            put(later, self.queue[parent].at);
            parent = self.queue[parent].parent as usize;
        }
        self.queue.iter().for_each(|visit| *shelves.lane(visit.at) = visit.value);
        (end, time)
    }
}
