//! The map in tiles, each read when a search first comes near it.
//!
//! A cell's *slot* is its place among the tiles read so far. Searches index their own arrays by
//! slot, so neighbours are close in memory and a search pays only for what it touches.

use std::ops::Range;

use super::Setting;
use super::steps::{STEPS, Surroundings};
use crate::{Cell, Grid, Pages, Pos, Result};

/// The sides of a tile. Small tiles suit a search along a line, and large ones, with fewer cells on
/// their rims, one that covers an area. On a narrow map, tiles are no wider than need be.
pub(super) const SMALL: usize = 32;
pub(super) const LARGE: usize = 64;

/// Each bit of a byte as a byte.
static SPREAD: [u64; 256] = {
    let (mut table, mut entry) = ([0; 256], 0);
    while entry < 256 * 8 {
        table[entry / 8] |= (entry as u64 >> 3 >> (entry % 8) & 1) << (entry % 8 * 8);
        entry += 1;
    }
    table
};

/// The tiles read so far.
#[derive(Default)]
pub(super) struct Tiles {
    last: Pos,
    row_bits: u32,
    col_bits: u32,
    across: usize,
    /// From a cell's slot to those of its neighbours in the same tile.
    pub offsets: [u32; 8],
    /// For each tile of the map, 1 + its place in `origins`, or 0 if it has not been read.
    places: Vec<u32>,
    origins: Vec<Pos>,
    /// For each row of each tile, `pitch` bytes: the [`Surroundings`] of its cells, overlapping.
    columns: Vec<u8>,
    pitch: usize,
}

impl Tiles {
    /// Forgets all tiles and takes the shape of `grid`.
    pub fn reset(&mut self, grid: &Grid, side: usize) {
        while let Some(origin) = self.origins.pop() {
            let tile = self.tile(origin);
            self.places[tile] = 0;
        }
        self.columns.clear();
        [self.row_bits, self.col_bits] =
            [grid.rows(), grid.cols()].map(|cells| cells.min(side).next_power_of_two().ilog2());
        (self.last, self.across) = (grid.last(), grid.cols().div_ceil(self.width()));
        self.pitch = (self.width() + 2).next_multiple_of(8);
        self.offsets = STEPS.map(|(down, right)| ((down << self.col_bits) + right) as u32);
        if self.places.len() <= self.tile(self.last) {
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
            let all = (self.tile(self.last) + 1) << (self.row_bits + self.col_bits);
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
        self.read_columns(setting, origin);
        self.origins.push(origin);
        let tile = self.tile(at);
        self.places[tile] = self.origins.len() as u32;
        self.slot(at).expect("just read")
    }

    fn read_columns(&mut self, setting: &Setting, origin: Pos) {
        let (bits, cols, width, height) =
            (setting.grid.bits(), setting.grid.cols(), self.width(), self.height());
        let (walls_only, counts_gaps) = (setting.closed() == Cell::Wall, setting.counts_gaps());
        let first = self.columns.len();
        self.columns.resize(first + height * self.pitch, 0);
        let mut lines = self.columns[first..].chunks_exact_mut(self.pitch);
        // From the column left of the tile on, as far as the map goes.
        let shift = usize::from(origin.col == 0);
        let left = origin.col as usize + shift - 1;
        let count = (cols - left).min(width + 2);
        let mut words = [0; LARGE / 8 + 1];
        for down in 0..height + 2 {
            let row = (origin.row as usize + down).wrapping_sub(1);
            let (mut open, mut obstacles) = (0u128, 0u128);
            for skip in (0..count).step_by(64).filter(|_| row <= self.last.row as usize) {
                let [blocked, walls] = bits.window(row * cols + left + skip);
                let here = !if walls_only { walls } else { blocked }
                    & u64::MAX >> (64 - (count - skip).min(64));
                open |= u128::from(here) << (skip + shift);
                obstacles |=
                    u128::from(if counts_gaps { blocked & here } else { 0 }) << (skip + shift);
            }
            // Each byte moves one row down: its top cell drops out, and the new row's comes in.
            let bytes = open.to_le_bytes().into_iter().zip(obstacles.to_le_bytes());
            for (word, (open, obstacles)) in words.iter_mut().zip(bytes) {
                let new = SPREAD[usize::from(open)] << 2 | SPREAD[usize::from(obstacles)] << 5;
                *word = *word >> 1 & u64::from_le_bytes([0b011_011; 8]) | new;
            }
            if let Some(line) = (down >= 2).then(|| lines.next()).flatten() {
                let rim = if down == 2 || down == height + 1 { Surroundings::RIM } else { 0 };
                for (bytes, word) in line.as_chunks_mut().0.iter_mut().zip(words) {
                    *bytes = (word | u64::from_le_bytes([rim; 8])).to_le_bytes();
                }
                line[1] |= Surroundings::RIM;
                line[width] |= Surroundings::RIM;
            }
        }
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
        let mut beside = [at; 8];
        for (at, (down, right)) in beside.iter_mut().zip(STEPS) {
            *at = Pos::new(rows[(down + 1) as usize], cols[(right + 1) as usize]);
        }
        beside
    }

    /// The slot that each step leads to, or `None` if a tile has yet to be read. A step off the
    /// map gets some slot in use.
    #[inline(always)]
    pub fn neighbours(&self, slot: u32, around: Surroundings) -> Option<[u32; 8]> {
        if !around.has(Surroundings::RIM) {
            return Some(self.offsets.map(|offset| slot.wrapping_add(offset)));
        }
        let mut slots = [0; 8];
        for (slot, at) in slots.iter_mut().zip(self.beside(slot)) {
            *slot = self.slot(at)?;
        }
        Some(slots)
    }

    #[inline(always)]
    fn column_left_of(&self, slot: u32) -> usize {
        (slot >> self.col_bits) as usize * self.pitch + (slot as usize & (self.width() - 1))
    }

    #[inline(always)]
    pub fn surroundings(&self, slot: u32) -> Surroundings {
        let first = self.column_left_of(slot);
        let columns = &self.columns[first..first + 3];
        Surroundings([columns[0], columns[1], columns[2]])
    }

    /// The surroundings of a run of slots along a row.
    #[inline(always)]
    pub fn surroundings_along(&self, slots: Range<usize>) -> impl Iterator<Item = Surroundings> {
        let columns = &self.columns[self.column_left_of(slots.start as u32)..][..slots.len() + 2];
        columns.windows(3).map(|columns| Surroundings([columns[0], columns[1], columns[2]]))
    }

    pub fn mark_goal(&mut self, slot: u32) {
        let own = self.column_left_of(slot) + 1;
        self.columns[own] |= Surroundings::GOAL;
    }

    /// Whether any tile has been read by both. They must have one shape.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.origins.iter().any(|&origin| other.slot(origin).is_some())
    }
}
