//! The map in tiles of up to 32×32 cells, each read when a search first comes near it.
//!
//! A cell's *slot* is its place among the tiles read so far. Searches index their own arrays by
//! slot, so neighbours are close in memory and a search pays only for what it touches.

use std::ops::Range;

use super::Setting;
use super::steps::{STEPS, Surroundings};
use crate::{Cell, Grid, Pages, Pos, Result};

const SIDE: usize = 32;

/// A row of a tile, with one more cell at each end: column `c` is bit `c + 1`.
#[derive(Clone, Copy, Default)]
struct Row {
    open: u64,
    obstacles: u64,
    marks: u64,
}

/// The tiles read so far.
#[derive(Default)]
pub(super) struct Tiles {
    last: Pos,
    row_bits: u32,
    col_bits: u32,
    across: usize,
    /// From a cell's slot to those of its neighbours in the same tile.
    offsets: [u32; 8],
    /// For each tile of the map, 1 + its place in `origins`, or 0 if it has not been read.
    places: Vec<u32>,
    origins: Vec<Pos>,
    /// Each tile's rows, with one more above and below.
    rows: Vec<Row>,
}

impl Tiles {
    /// Forgets all tiles and takes the shape of `grid`.
    pub fn reset(&mut self, grid: &Grid) {
        while let Some(origin) = self.origins.pop() {
            let tile = self.tile(origin);
            self.places[tile] = 0;
        }
        self.rows.clear();
        if self.places.is_empty() || self.last != grid.last() {
            let bits = |side: usize| side.min(SIDE).next_power_of_two().ilog2();
            (self.last, self.row_bits, self.col_bits) =
                (grid.last(), bits(grid.rows()), bits(grid.cols()));
            self.across = grid.cols().div_ceil(self.width());
            self.offsets = STEPS.map(|(down, right)| ((down << self.col_bits) + right) as u32);
            self.places = vec![0; self.tile(self.last) + 1];
        }
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        1 << self.col_bits
    }

    #[inline(always)]
    fn height(&self) -> usize {
        1 << self.row_bits
    }

    /// How many slots are in use.
    pub fn len(&self) -> usize {
        self.origins.len() << (self.row_bits + self.col_bits)
    }

    /// Makes `array` long enough for the slots in use, at `each` items a slot.
    pub fn fit<T: bytemuck::Pod>(&self, array: &mut Pages<T>, each: usize) -> Result<()> {
        // Untouched pages are free, so only maps beyond this size need to grow in steps.
        const AT_ONCE: usize = 1 << 25;
        if array.len() < self.len() * each {
            let all = self.places.len() << (self.row_bits + self.col_bits);
            let mut grown = Pages::zeroed(all.min(AT_ONCE.max(4 * self.len())) * each)?;
            grown[..array.len()].copy_from_slice(array);
            *array = grown;
        }
        Ok(())
    }

    #[inline(always)]
    fn tile(&self, at: Pos) -> usize {
        (at.row >> self.row_bits) as usize * self.across + (at.col >> self.col_bits) as usize
    }

    /// The slot of `at`, if its tile has been read.
    #[inline(always)]
    pub fn slot(&self, at: Pos) -> Option<u32> {
        let place = self.places[self.tile(at)].checked_sub(1)?;
        let (row, col) = (at.row & (self.height() as u32 - 1), at.col & (self.width() as u32 - 1));
        Some(((place << self.row_bits) + row) << self.col_bits | col)
    }

    /// The tile's place, and the row and column in it.
    #[inline(always)]
    fn split(&self, slot: u32) -> (usize, usize, usize) {
        let (line, col) = ((slot >> self.col_bits) as usize, slot as usize & (self.width() - 1));
        (line >> self.row_bits, line & (self.height() - 1), col)
    }

    #[inline(always)]
    pub fn pos(&self, slot: u32) -> Pos {
        let (place, row, col) = self.split(slot);
        let origin = self.origins[place];
        Pos::new(origin.row + row as u32, origin.col + col as u32)
    }

    /// The slots from `first` on that lie on the map, as runs along a row, with where each begins.
    /// `first` is where a tile begins.
    pub fn runs(&self, first: usize) -> impl Iterator<Item = (Pos, Range<usize>)> {
        (first..self.len()).step_by(self.width()).filter_map(|slot| {
            let at = self.pos(slot as u32);
            let count = self.width().min((self.last.col - at.col) as usize + 1);
            (at.row <= self.last.row).then_some((at, slot..slot + count))
        })
    }

    /// The slot of `at`, after reading its tile if need be.
    pub fn read(&mut self, setting: &Setting, at: Pos) -> u32 {
        if let Some(slot) = self.slot(at) {
            return slot;
        }
        let origin = Pos::new(
            at.row >> self.row_bits << self.row_bits,
            at.col >> self.col_bits << self.col_bits,
        );
        let (bits, cols) = (setting.grid.bits(), setting.grid.cols());
        let shift = usize::from(origin.col == 0);
        let left = origin.col as usize + shift - 1;
        let on_map = u64::MAX >> (64 - (cols - left).min(SIDE + 2));
        let (walls_only, limited) = (setting.closed() == Cell::Wall, setting.counts_gaps());
        for row in (0..self.height() as u32 + 2).map(|row| (origin.row + row).wrapping_sub(1)) {
            self.rows.push(if row <= self.last.row {
                let [blocked, walls] = bits.window(row as usize * cols + left);
                let open = (!if walls_only { walls } else { blocked } & on_map) << shift;
                Row { open, obstacles: if limited { blocked << shift & open } else { 0 }, marks: 0 }
            } else {
                Row::default()
            });
        }
        self.origins.push(origin);
        let tile = self.tile(at);
        self.places[tile] = self.origins.len() as u32;
        self.slot(at).expect("just read")
    }

    pub fn read_all(&mut self, setting: &Setting) -> Result<()> {
        for row in (0..=self.last.row).step_by(self.height()) {
            setting.progress.check()?;
            for col in (0..=self.last.col).step_by(self.width()) {
                self.read(setting, Pos { row, col });
            }
        }
        Ok(())
    }

    /// Reads the tiles that [`neighbours`](Self::neighbours) needs.
    pub fn read_around(&mut self, setting: &Setting, slot: u32) {
        for at in self.beside(slot) {
            self.read(setting, at);
        }
    }

    /// The positions of a cell's neighbours, kept on the map.
    #[inline(always)]
    fn beside(&self, slot: u32) -> [Pos; 8] {
        let at = self.pos(slot);
        let three = |x: u32, last: u32| [x.saturating_sub(1), x, last.min(x + 1)];
        let (rows, cols) = (three(at.row, self.last.row), three(at.col, self.last.col));
        STEPS.map(|(down, right)| Pos::new(rows[(down + 1) as usize], cols[(right + 1) as usize]))
    }

    /// The slot that each step leads to, or `None` if a tile has yet to be read. A step off the
    /// map gets some slot in use.
    #[inline(always)]
    pub fn neighbours(&self, slot: u32) -> Option<[u32; 8]> {
        let (_, row, col) = self.split(slot);
        let inside = |x: usize, size: usize| (x > 0) & (x + 1 < size);
        if inside(row, self.height()) & inside(col, self.width()) {
            return Some(self.offsets.map(|offset| slot.wrapping_add(offset)));
        }
        let mut slots = [0; 8];
        for (slot, at) in slots.iter_mut().zip(self.beside(slot)) {
            *slot = self.slot(at)?;
        }
        Some(slots)
    }

    /// The three rows around a cell, and its column.
    #[inline(always)]
    fn rows_around(&self, slot: u32) -> (Range<usize>, usize) {
        let (place, row, col) = self.split(slot);
        let first = place * (self.height() + 2) + row;
        (first..first + 3, col)
    }

    #[inline(always)]
    pub fn surroundings(&self, slot: u32) -> Surroundings {
        let (rows, col) = self.rows_around(slot);
        let rows = &self.rows[rows];
        let nine = |plane: fn(&Row) -> u64| {
            (0..3).fold(0, |nine, row| nine | (plane(&rows[row]) >> col & 7) << (3 * row)) as usize
        };
        Surroundings { open: nine(|row| row.open), obstacles: nine(|row| row.obstacles) }
    }

    /// For the row of a tile that begins at `slot`, a bit for each free cell, and one for each
    /// cell beside an obstacle.
    pub fn free_and_shore(&self, slot: u32) -> [u64; 2] {
        let rows = &self.rows[self.rows_around(slot).0];
        let near = rows[0].obstacles | rows[1].obstacles | rows[2].obstacles;
        let free = (rows[1].open & !rows[1].obstacles) >> 1 & ((1 << self.width()) - 1);
        [free, near | near >> 1 | near >> 2]
    }

    pub fn mark(&mut self, slot: u32) {
        let (rows, col) = self.rows_around(slot);
        self.rows[rows.start + 1].marks |= 2 << col;
    }

    #[inline(always)]
    pub fn is_marked(&self, slot: u32) -> bool {
        let (rows, col) = self.rows_around(slot);
        self.rows[rows.start + 1].marks & 2 << col != 0
    }
}
