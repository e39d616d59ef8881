//! What one would write, or take off the shelf, without Patrol. Each gives the length alone.

use std::collections::VecDeque;

use crate::maps::{FREE, Map, OBSTACLE};

pub type At = (u16, u16);
pub type Peer = fn(&Map, u8, At, At) -> Option<u32>;

fn apart(a: At, b: At) -> u32 {
    u32::from(a.0.abs_diff(b.0)) + u32::from(a.1.abs_diff(b.1))
}

fn index(map: &Map, (row, col): At) -> usize {
    usize::from(row) * map.side + usize::from(col)
}

/// The legal moves from a cell at the end of `run` obstacles, each with the run it leads to.
#[inline(always)]
fn moves(map: &Map, k: u8, (row, col): At, run: u8) -> impl Iterator<Item = (At, u8)> {
    let near =
        [(row.wrapping_sub(1), col), (row, col.wrapping_sub(1)), (row, col + 1), (row + 1, col)];
    let on_map = near.into_iter().filter(|&(row, col)| usize::from(row.max(col)) < map.side);
    on_map.filter_map(move |at| match map.codes[index(map, at)] {
        FREE => Some((at, 0)),
        OBSTACLE if run < k => Some((at, run + 1)),
        _ => None,
    })
}

/// Breadth-first search over every (cell, run).
pub fn textbook(map: &Map, k: u8, from: At, to: At) -> Option<u32> {
    let runs = usize::from(k) + 1;
    let (mut seen, mut queue) =
        (vec![false; map.codes.len() * runs], VecDeque::from([(from, 0, 0)]));
    while let Some((at, run, length)) = queue.pop_front() {
        if at == to {
            return Some(length);
        }
        moves(map, k, at, run).for_each(|(at, run)| {
            if !std::mem::replace(&mut seen[index(map, at) * runs + usize::from(run)], true) {
                queue.push_back((at, run, length + 1));
            }
        });
    }
    None
}

/// A* that enters a cell again only with a shorter run. A move keeps the estimate or adds 2, so a
/// double-ended queue does for a heap.
pub fn pruned_a_star(map: &Map, k: u8, from: At, to: At) -> Option<u32> {
    let mut shortest_run = vec![u8::MAX; map.codes.len()];
    let mut queue = VecDeque::from([(from, 0, 0)]);
    while let Some((at, run, length)) = queue.pop_front() {
        if at == to {
            return Some(length);
        }
        if run < shortest_run[index(map, at)] {
            shortest_run[index(map, at)] = run;
            moves(map, k, at, run).for_each(|(next, run)| {
                if run >= shortest_run[index(map, next)] {
                } else if apart(next, to) < apart(at, to) {
                    queue.push_front((next, run, length + 1));
                } else {
                    queue.push_back((next, run, length + 1));
                }
            });
        }
    }
    None
}

/// The `pathfinding` crate's A* over (cell, run).
pub fn pathfinding(map: &Map, k: u8, from: At, to: At) -> Option<u32> {
    let successors = |&(at, run): &(At, u8)| moves(map, k, at, run).map(|state| (state, 1));
    let found = pathfinding::prelude::astar(
        &(from, 0),
        successors,
        |&(at, _)| apart(at, to),
        |&(at, _)| at == to,
    );
    found.map(|(_, length)| length)
}
