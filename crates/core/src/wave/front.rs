//! One breadth-first wave: its tiles, the list of those that may change next, and its time.

use bytemuck::Zeroable;
use fearless_simd::{Simd, dispatch};

use super::Job;
use super::agenda::{Agenda, LISTED};
use super::layout::{self, Layout};
use super::scope::{Cover, Scope};
use super::tile::{self, Around, Clock, FREE, Lane, OBSTACLE, TILE_ROWS, Tile};
use crate::{Pages, Pos, Result};

/// In a tile's flags: it has been filled from the grid.
const OPEN: u8 = 2;
/// Open, and not to the opposite wave as well.
const ALONE: u8 = 4;

/// Told of the cells that a wave reaches for the first time.
pub trait Arrivals {
    /// `vector` counts the colours of all tiles.
    fn note<S: Simd, L: Lane>(&mut self, simd: S, vector: usize, lanes: u64, time: u64);
}

impl Arrivals for () {
    #[inline(always)]
    fn note<S: Simd, L: Lane>(&mut self, _: S, _: usize, _: u64, _: u64) {}
}

/// A tile is filled from the grid when the wave first touches it; until then it is all walls.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct Front {
    pub layout: Layout,
    pub clock: Clock,
    /// Steps taken.
    pub time: u64,
    /// The colour of the cells that the last step reached.
    pub colour: usize,
    /// Tiles stepped so far: a measure of work that is the same on every machine.
    pub visits: u64,
    /// Where the wave is bound.
    pub target: Cover,
    /// The tiles shared with the opposite wave that were stepped since the last look at them.
    pub stirred: Vec<u32>,
    /// Every tile whose flags are not zero, but for those that are only on the agenda.
    pub touched: Vec<u32>,
    pub tiles: Pages<Tile>,
    flags: Pages<u8>,
    agenda: Agenda,
}

impl Front {
    /// Forgets the last search, in time proportional to what it touched.
    pub fn reset<L: Lane>(&mut self, job: &Job<'_>) -> Result<()> {
        let layout = Layout::new::<L>(job.grid);
        if layout.tiles > self.tiles.len() {
            *self = Self::default();
            (self.tiles, self.flags) = (Pages::zeroed(layout.tiles)?, Pages::zeroed(layout.tiles)?);
        }
        let (tiles, flags) = (&mut *self.tiles, &mut *self.flags);
        for &tile in self.touched.iter().chain(self.agenda.tiles()) {
            if std::mem::take(&mut flags[tile as usize]) & OPEN != 0 {
                tiles[tile as usize] = Tile::zeroed();
            }
        }
        self.agenda.reset(layout);
        self.touched.clear();
        self.stirred.clear();
        (self.layout, self.clock) = (layout, Clock::new::<L>(job.fuel()));
        (self.time, self.visits) = (0, 0);
        Ok(())
    }

    /// Makes a cell free for this search.
    pub fn clear<L: Lane>(&mut self, job: &Job<'_>, at: Pos) {
        *self.lane_mut::<L>(job, at) = L::narrow(FREE);
    }

    /// Starts the wave at a cell; on an obstacle, that one counts. All seeds have one colour.
    pub fn seed<L: Lane>(&mut self, job: &Job<'_>, at: Pos) {
        let full = self.clock.full;
        let lane = self.lane_mut::<L>(job, at);
        match (*lane).into() {
            FREE => *lane = L::narrow(full),
            OBSTACLE => *lane = L::narrow(full - 1),
            _ => return,
        }
        self.colour = layout::colour(at);
        for near in neighbours(at) {
            self.agenda.add(self.layout.tile::<L>(near), &mut self.flags);
        }
    }

    fn lane_mut<L: Lane>(&mut self, job: &Job<'_>, at: Pos) -> &mut L {
        let tile = self.layout.tile::<L>(at);
        if !self.is_open(tile) {
            let corner = self.layout.area::<L>(tile).min;
            self.tiles[tile] =
                dispatch!(job.level.simd(), simd => read_tile::<_, L>(simd, job, corner));
            self.flags[tile] |= OPEN | ALONE;
            self.touched.push(tile as u32);
        }
        &mut bytemuck::cast_slice_mut(&mut self.tiles)[self.layout.lane::<L>(at)]
    }

    /// The tiles in the next step; 0 once the wave has reached all that it can.
    pub fn breadth(&self) -> u64 {
        self.agenda.tiles().len() as u64
    }

    #[inline]
    pub fn is_open(&self, tile: usize) -> bool {
        self.flags[tile] & OPEN != 0
    }

    /// From now on, notes each step on this open tile in [`stirred`](Self::stirred).
    pub fn share(&mut self, tile: usize) {
        self.flags[tile] &= !ALONE;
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
        let (layout, clock, stride) = (self.layout, self.clock, self.layout.stride);
        let (tiles, flags) = (&mut self.tiles[..layout.tiles], &mut self.flags[..layout.tiles]);
        let (mut time, mut colour, mut stamp) =
            (self.time, self.colour % 2, clock.stamp(self.time));
        while !self.agenda.tiles().is_empty() && time < last_time && self.visits < last_visit {
            let read = colour;
            (stamp, time, colour) = (clock.after(stamp, time), time + 1, colour ^ 1);
            self.visits += self.agenda.tiles().len() as u64;
            for (&id, changed) in self.agenda.entries() {
                let tile = id as usize;
                if flags[tile] & ALONE == 0 {
                    std::hint::cold_path();
                    if flags[tile] & OPEN != 0 {
                        self.stirred.push(id);
                    } else {
                        self.touched.push(id);
                        let area = layout.area::<L>(tile);
                        if job.grid.index(area.min).is_err()
                            || !scope.admits(area, time, &self.target)
                        {
                            *changed = 0;
                            continue;
                        }
                        tiles[tile] = read_tile::<S, L>(simd, job, area.min);
                        flags[tile] |= OPEN | ALONE;
                    }
                }
                flags[tile] &= !LISTED;

                let around = Around {
                    here: &tiles[tile].0[read],
                    above: &tiles[tile - stride].0[read],
                    below: &tiles[tile + stride].0[read],
                    left: &tiles[tile - 1].0[read],
                    right: &tiles[tile + 1].0[read],
                };
                let old = tiles[tile].0[colour];
                (tiles[tile].0[colour], *changed) =
                    tile::step::<S, L>(simd, colour, around, old, clock.full, stamp);
                let first_time = *changed & !tile::at_least::<S, L>(simd, old, OBSTACLE + 1);
                arrivals.note::<S, L>(simd, 2 * tile + colour, first_time, time);
            }
            self.agenda.renew::<S, L>(simd, colour, flags);
        }
        (self.time, self.colour) = (time, colour);
    }
}

/// The four cells beside one. Off the top or the left, they wrap, as [`Layout::lane`] expects.
#[inline(always)]
pub fn neighbours(Pos { row, col }: Pos) -> [Pos; 4] {
    [
        Pos::new(row.wrapping_sub(1), col),
        Pos::new(row, col.wrapping_sub(1)),
        Pos::new(row, col + 1),
        Pos::new(row + 1, col),
    ]
}

/// The tile whose top-left cell is `corner`, with walls where it overhangs the grid.
#[inline(always)]
fn read_tile<S: Simd, L: Lane>(simd: S, job: &Job<'_>, corner: Pos) -> Tile {
    let (grid, row, col) = (job.grid, corner.row as usize, corner.col as usize);
    let overhang = 0xffff << (grid.cols() - col).min(16) & 0xffff;
    let obstacles = if job.is_unlimited() { 0 } else { 0xffff };
    let (bits, mut rows) = (grid.bits(), [0xffff_0000; TILE_ROWS]);
    for (word, row) in rows.iter_mut().zip(row..grid.rows()) {
        let [blocked, wall] = bits.window(row * grid.cols() + col);
        *word = blocked & obstacles | (wall & 0xffff | overhang) << 16;
    }
    tile::fresh::<S, L>(simd, rows)
}
