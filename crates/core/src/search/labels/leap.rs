//! Wide gaps in one leap, where there are no costs.
//!
//! Walls aside, the best way across a gap is a straight one, so its cost and length follow from its two
//! ends. The search walks on free ground alone, and leaps from each shore cell that it takes to
//! those in range. That spares it the labels inside obstacles, of which a cell can have about k.
//! Leaps ignore walls, so on a map that has some, the answer stands only if it proves legal.

use std::ops::Range;

use super::extend::COST;
use super::offshore::Offshore;
use super::ruler::{Ruler, Steps, line};
use super::{Aim, Event, Search, Seed, unit};
use crate::search::Setting;

use crate::search::queue::Label;
use crate::{Cell, Moves, Pos, Result};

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
    /// The shores, if there are diagonals but no costs, and leaps are less work than labels.
    pub fn new(setting: &Setting, goals: &[Pos]) -> Result<Option<Self>> {
        let (grid, k) = (&setting.grid, setting.rule.k());
        if setting.costs.is_some() || setting.rule.moves == Moves::Four {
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
        Ok((leaps as f64 <= 0.4 * f64::from(range) * setting.cells() as f64).then_some(shores))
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

    /// The best route, which may cross walls.
    pub fn route(
        mut self,
        search: &mut Search,
        setting: &Setting,
        starts: &[Pos],
        goals: &[Pos],
    ) -> Result<Option<Vec<Pos>>> {
        let mut goals = goals.to_vec();
        goals.sort_unstable();
        let is_goal = |end: Seed| goals.binary_search(&end.at).is_ok();
        if !self.walk(search, setting, starts, Aim::Dive(&goals), is_goal)? {
            return Ok(None);
        }
        let stones = search.trace().0;
        let lines = stones.windows(2).flat_map(|leap| line(leap[0], leap[1]));
        Ok(Some(stones[..1].iter().copied().chain(lines).collect()))
    }

    /// Leaves the costs of all free cells in `search`, and returns those of the obstacles.
    /// The map must have no walls, and the shores no goals.
    pub fn survey(
        mut self,
        search: &mut Search,
        setting: &Setting,
        starts: &[Pos],
    ) -> Result<Offshore> {
        let mut shores = Vec::new();
        self.walk(search, setting, starts, Aim::Costs(&[]), |shore| {
            shores.push(shore);
            false
        })?;
        Ok(Offshore { shores, ruler: Ruler::new(setting), unit: unit(setting) })
    }

    /// Searches until it takes a goal, start or shore that `is_last`, and says whether it did.
    fn walk(
        &mut self,
        search: &mut Search,
        setting: &Setting,
        starts: &[Pos],
        aim: Aim<'_>,
        mut is_last: impl FnMut(Seed) -> bool,
    ) -> Result<bool> {
        // A diagonal past the corner of an obstacle joins two shore cells, so it is a leap.
        let (on_foot, ruler) = (setting.with_k(0.0), Ruler::new(setting));
        search.start(&on_foot, &Seed::starts(starts), aim, None)?;
        for &at in starts.iter().chain(self.landings.iter().map(|landing| &landing.at)) {
            let slot = search.tiles.read(&on_foot, at);
            search.tiles.mark_goal(slot);
        }
        search.prepare(&on_foot, None)?;
        loop {
            match search.run(&on_foot)? {
                Event::Exhausted => return Ok(false),
                Event::Arrived(end) if is_last(end) => return Ok(true),
                Event::Arrived(shore) => self.leap_from(shore, search, setting, ruler),
                Event::Paused => {}
            }
        }
    }

    /// Queues each leap from the label just taken that is legal and gains.
    fn leap_from(&mut self, from: Seed, search: &mut Search, setting: &Setting, ruler: Ruler) {
        let parent = (search.trail.len() as u32).wrapping_sub(1);
        for corner in self.corners_near(from.at) {
            let far = Pos::new(corner.row + self.side - 1, corner.col + self.side - 1);
            let (block, least) = (self.block(corner), Steps::to_nearest(from.at, [corner, far]));
            let block = &mut self.blocks[block];
            if from.cost + ruler.cost(least) >= block.worst || !ruler.may_reach(least) {
                continue;
            }
            block.worst = 0.0;
            for landing in &mut self.landings[block.landings.clone()] {
                let (at, steps) = (landing.at, Steps::between(from.at, landing.at));
                let cost = from.cost + ruler.cost(steps);
                if cost < landing.cost
                    && ruler.may_reach(steps)
                    && ruler.allows(steps, setting.grid.get(at) != Some(Cell::Free))
                {
                    landing.cost = cost;
                    search.offer(at, cost, parent);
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
            let window = |row: usize| bits.window(row.min(grid.rows() - 1) * cols + left);
            let rows = [row.saturating_sub(1), row, row + 1].map(window);
            let near =
                rows.iter().fold(0, |near, [blocked, walls]| near | blocked & !walls & on_map);
            let shore = (near << 1 | near | near >> 1) & !rows[1][0] & on_map;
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
