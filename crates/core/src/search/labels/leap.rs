//! Wide gaps in one leap, where there are neither walls nor costs.
//!
//! There the best way across a gap is a straight one, so its cost and length follow from its two
//! ends. The search walks on free ground alone, and leaps from each shore cell that it takes to
//! those in range. That spares it the labels inside obstacles, of which a cell can have about k.

use std::ops::Range;

use super::extend::COST;
use super::{Aim, Event, Search, Seed};
use crate::search::Setting;
use crate::search::guide::half_costs;
use crate::search::queue::Label;
use crate::{Cell, Pos, Result, gap};

/// A cell where a gap can end.
#[derive(Clone, Copy)]
struct Landing {
    at: Pos,
    /// The least cost that it is known to have.
    cost: f64,
}

/// The landings in one square of the map.
#[derive(Clone, Default)]
struct Block {
    landings: Range<usize>,
    /// The highest of their costs, or more.
    worst: f64,
}

/// The free cells beside obstacles, and the goals on obstacles.
pub(crate) struct Shores {
    landings: Vec<Landing>,
    blocks: Vec<Block>,
    side: u32,
    across: usize,
    last: Pos,
    /// No leap is longer than this many rows or columns.
    range: u32,
}

impl Shores {
    /// The shores, if the map allows leaps and they are less work than labels.
    pub fn new(setting: &Setting, goals: &[Pos]) -> Result<Option<Self>> {
        let (grid, k) = (&setting.grid, setting.rule.k());
        if setting.costs.is_some() || k < 8.0 || grid.counts().wall > 0 {
            return Ok(None);
        }
        let Some(mut cells) = shore_cells(setting)? else { return Ok(None) };
        cells.extend(goals.iter().filter(|&&at| grid.get(at) == Some(Cell::Obstacle)));
        let range = (k + 2.0).min(grid.rows().max(grid.cols()) as f64) as u32;
        let (side, last) = ((range / 8).max(8), grid.last());
        let across = (last.col / side) as usize + 1;
        let blocks = vec![Block::default(); across * (last.row / side + 1) as usize];
        let mut shores = Self { landings: Vec::new(), blocks, side, across, last, range };
        cells.sort_by_key(|&at| shores.block(at));
        for (index, &at) in cells.iter().enumerate() {
            let block = shores.block(at);
            let first = index - shores.blocks[block].landings.len();
            shores.blocks[block] = Block { landings: first..index + 1, worst: f64::INFINITY };
            shores.landings.push(Landing { at, cost: f64::INFINITY });
        }
        let in_range =
            |at| shores.corners_near(at).map(|at| shores.blocks[shores.block(at)].landings.len());
        const SAMPLE: usize = 64;
        let leaps =
            SAMPLE * cells.iter().copied().step_by(SAMPLE).flat_map(in_range).sum::<usize>();
        Ok((leaps as f64 <= 2.0 * f64::from(range) * setting.cells() as f64).then_some(shores))
    }

    #[inline]
    fn block(&self, at: Pos) -> usize {
        (at.row / self.side) as usize * self.across + (at.col / self.side) as usize
    }

    /// The first cell of each block in range of `at`.
    fn corners_near(&self, at: Pos) -> impl Iterator<Item = Pos> + use<> {
        let (side, range) = (self.side, self.range);
        let span =
            |x: u32, last: u32| x.saturating_sub(range) / side..last.min(x + range) / side + 1;
        let (rows, cols) = (span(at.row, self.last.row), span(at.col, self.last.col));
        rows.flat_map(move |row| cols.clone().map(move |col| Pos::new(row * side, col * side)))
    }

    /// The best route.
    pub fn route(
        mut self,
        search: &mut Search,
        setting: &Setting,
        starts: &[Pos],
        goals: &[Pos],
    ) -> Result<Option<Vec<Pos>>> {
        // With no walls and k from 1 up, no corner is in the way.
        let mut on_foot = setting.with_k(0.0);
        on_foot.rule.cut_corners = true;
        search.start(&on_foot, &Seed::starts(starts), Aim::Dive(goals), None)?;
        for &at in starts.iter().chain(self.landings.iter().map(|landing| &landing.at)) {
            let slot = search.tiles.read(&on_foot, at);
            search.tiles.mark_goal(slot);
        }
        search.prepare(&on_foot, None)?;
        let mut goals = goals.to_vec();
        goals.sort_unstable();
        loop {
            match search.run(&on_foot, None)? {
                Event::Exhausted => return Ok(None),
                Event::Arrived(end) if goals.binary_search(&end.at).is_ok() => break,
                Event::Arrived(shore) => self.leap_from(shore, search, setting),
                Event::Paused => {}
            }
        }
        let stones = search.trace().0;
        let lines = stones.windows(2).flat_map(|leap| line(leap[0], leap[1]));
        Ok(Some(stones[..1].iter().copied().chain(lines).collect()))
    }

    /// Queues each leap from the label just taken that is legal and gains.
    fn leap_from(&mut self, from: Seed, search: &mut Search, setting: &Setting) {
        let (moves, limit) = (setting.rule.moves, gap::limit(setting.rule));
        let (costs, halves) = (half_costs(moves).map(|half| 2.0 * half), gap::halves(moves));
        // The straight and the diagonal steps to a cell, and what they cost in all.
        let measure = |to: Pos| {
            let (rows, cols) = (to.row.abs_diff(from.at.row), to.col.abs_diff(from.at.col));
            let steps = [rows.abs_diff(cols), rows.min(cols)];
            (steps, from.cost + f64::from(steps[0]) * costs[0] + f64::from(steps[1]) * costs[1])
        };
        let length = |steps: [u32; 2]| {
            2 * (u64::from(steps[0]) * halves[0] + u64::from(steps[1]) * halves[1])
        };
        let (parent, reach) = (search.trail.len() as u32 - 1, limit + 2 * halves[1]);
        for corner in self.corners_near(from.at) {
            let (block, side) = (self.block(corner), self.side);
            let block = &mut self.blocks[block];
            let near = |x: u32, first: u32| x.clamp(first, first + side - 1);
            let (steps, cost) =
                measure(Pos::new(near(from.at.row, corner.row), near(from.at.col, corner.col)));
            if cost >= block.worst || length(steps) > reach {
                continue;
            }
            block.worst = 0.0;
            for landing in &mut self.landings[block.landings.clone()] {
                let (at, (steps, cost)) = (landing.at, measure(landing.at));
                if cost < landing.cost && length(steps) <= reach {
                    // Half of the first step lies outside the gap, and half of the last, unless
                    // that ends on an obstacle. They are diagonals where possible.
                    let [first, last] = [0, 1].map(|before| halves[usize::from(steps[1] > before)]);
                    let free = setting.grid.get(at) == Some(Cell::Free);
                    let (more, less) = if free { (0, first + last) } else { (halves[0], first) };
                    if length(steps) + more <= limit + less {
                        landing.cost = cost;
                        search.offer(at, cost, parent);
                    }
                }
                block.worst = if landing.cost > block.worst { landing.cost } else { block.worst };
            }
        }
    }
}

impl Search {
    /// Queues a label at a cell that has been read, if it is the cheapest so far. Gaps must not count.
    fn offer(&mut self, at: Pos, cost: f64, parent: u32) {
        let slot = self.tiles.slot(at).expect("its tile has been read");
        let best = &mut self.nodes[slot as usize * self.words + COST];
        if cost < f64::from_bits(*best) {
            *best = cost.to_bits();
            self.queue.push(Label {
                key: cost + self.guides[0].bound(at),
                cost,
                gap: 0,
                slot,
                parent,
            });
        }
    }
}

/// The cells after `from` on a shortest way to `to`: one diagonal, the straight steps, the others.
fn line(from: Pos, to: Pos) -> impl Iterator<Item = Pos> {
    let next = move |&at: &Pos| {
        let (rows, cols) = (at.row.abs_diff(to.row), at.col.abs_diff(to.col));
        let towards = |x: u32, goal: u32, moves: bool| {
            if moves || at == from { x + u32::from(x < goal) - u32::from(x > goal) } else { x }
        };
        (at != to).then(|| {
            Pos::new(towards(at.row, to.row, rows >= cols), towards(at.col, to.col, cols >= rows))
        })
    };
    std::iter::successors(Some(from), next).skip(1)
}

/// The free cells beside an obstacle, unless they are a large part of the map.
fn shore_cells(setting: &Setting) -> Result<Option<Vec<Pos>>> {
    /// A window of 64 cells has this many with both their neighbours.
    const STRIDE: usize = 62;
    let (grid, mut cells) = (&setting.grid, Vec::new());
    let (bits, cols) = (grid.bits(), grid.cols());
    for row in 0..grid.rows() {
        setting.progress.check()?;
        for first in (0..cols).step_by(STRIDE) {
            let left = first.saturating_sub(1);
            let on_map = u64::MAX >> (64 - (cols - left).min(64));
            let obstacles =
                |row: usize| bits.window(row.min(grid.rows() - 1) * cols + left)[0] & on_map;
            let near = obstacles(row.saturating_sub(1)) | obstacles(row) | obstacles(row + 1);
            let shore = (near << 1 | near | near >> 1) & !obstacles(row) & on_map;
            let mut shore = shore >> (first - left) & ((1 << STRIDE) - 1);
            while shore != 0 {
                cells.push(Pos::new(row as u32, first as u32 + shore.trailing_zeros()));
                shore &= shore - 1;
            }
        }
        if cells.len() > setting.cells() / 8 {
            return Ok(None);
        }
    }
    Ok(Some(cells))
}
