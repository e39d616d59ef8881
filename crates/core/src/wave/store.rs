//! The tiles that a wave has touched, packed in the order in which it came to them.
//!
//! Fresh memory costs as much as the search itself, so a tile gets a *slot* only when a neighbour
//! opens. The packing also keeps the tiles of the front close together.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::Job;
use super::layout::Layout;
use super::tile::{self, Lane, TILE_ROWS, Tile};
use crate::{Pages, Pos, Result};

/// In a slot's flags: it is on the agenda.
pub const LISTED: u8 = 1;
/// The tile has been filled from the grid. Until then it is all walls.
pub const OPEN: u8 = 2;
/// Open, and not to the opposite wave as well.
pub const ALONE: u8 = 4;
/// The four tiles around it are open, or shut for good.
pub const RINGED: u8 = 8;
/// The turn's undo log has it.
pub const SAVED: u8 = 16;
/// The scope has refused the tile, which stays all walls.
pub const SHUT: u8 = 32;

/// Slot 0 is never opened, and stands for every tile that has none.
#[derive(Debug, Default)]
pub struct Store {
    layout: Layout,
    tiles: Pages<Tile>,
    /// The other shelves, end to end, so that they share their huge pages.
    tables: Pages<[u32; 4]>,
    used: usize,
}

/// A [`Store`] as plain slices, for inner loops.
pub struct Shelves<'a> {
    pub layout: Layout,
    /// By tile, its slot.
    pub slots: &'a mut [u32],
    /// By slot: the cells, the tile, the slots above, left, right and below if open, and the flags.
    pub tiles: &'a mut [Tile],
    pub places: &'a mut [u32],
    pub links: &'a mut [[u32; 4]],
    pub flags: &'a mut [u8],
    used: &'a mut usize,
}

impl Store {
    /// Forgets the last search, in time proportional to what it touched.
    pub fn reset(&mut self, layout: Layout) -> Result<()> {
        let Shelves { slots, places, used, .. } = self.shelves();
        places[..*used].iter().for_each(|&tile| slots[tile as usize] = 0);
        if layout.tiles >= self.tiles.len() {
            *self = Self::default();
            // A slot has 25 bytes of tables.
            let tables = Pages::zeroed((layout.tiles + 1).div_ceil(16) * 25)?;
            (self.tiles, self.tables) = (Pages::zeroed(layout.tiles + 1)?, tables);
        }
        (self.layout, self.used) = (layout, 1);
        Ok(())
    }

    #[inline(always)]
    pub fn shelves(&mut self) -> Shelves<'_> {
        let tiles = &mut *self.tiles;
        let (room, sixteenths) = (tiles.len(), tiles.len().div_ceil(16));
        let (slots, rest) = self.tables.split_at_mut(4 * sixteenths);
        let (flags, rest) = rest.split_at_mut(sixteenths);
        let (places, links) = rest.split_at_mut(4 * sixteenths);
        Shelves {
            layout: self.layout,
            slots: slots.as_flattened_mut(),
            tiles,
            places: &mut places.as_flattened_mut()[..room],
            links: &mut links[..room],
            flags: &mut bytemuck::cast_slice_mut(flags)[..room],
            used: &mut self.used,
        }
    }
}

impl Shelves<'_> {
    /// A tile's slot, a new one if need be.
    #[inline(always)]
    pub fn claim(&mut self, tile: usize) -> u32 {
        if self.slots[tile] == 0 {
            let slot = std::mem::replace(self.used, *self.used + 1);
            (self.slots[tile], self.places[slot]) = (slot as u32, tile as u32);
            (self.tiles[slot], self.flags[slot]) = (Tile::zeroed(), 0);
        }
        self.slots[tile]
    }

    /// Fills a slot from the grid. `corner` is its tile's top-left cell.
    #[inline(always)]
    pub fn open<S: Simd, L: Lane>(&mut self, simd: S, job: &Job<'_>, slot: usize, corner: Pos) {
        let (grid, row, col) = (job.grid, corner.row as usize, corner.col as usize);
        let overhang = 0xffff << (grid.cols() - col).min(16) & 0xffff;
        let obstacles = if job.is_unlimited() { 0 } else { 0xffff };
        let (bits, mut rows) = (grid.bits(), [0xffff_0000; TILE_ROWS]);
        for (word, row) in rows.iter_mut().zip(row..grid.rows()) {
            let [blocked, wall] = bits.window(row * grid.cols() + col);
            *word = blocked & obstacles | (wall & 0xffff | overhang) << 16;
        }
        let (tile, stride) = (self.places[slot] as usize, self.layout.stride);
        self.links[slot] = [
            self.claim(tile - stride),
            self.claim(tile - 1),
            self.claim(tile + 1),
            self.claim(tile + stride),
        ];
        self.flags[slot] |= OPEN | ALONE;
        self.tiles[slot] = tile::fresh::<S, L>(simd, rows);
    }

    /// The slot of a tile, if it is open.
    #[inline(always)]
    pub fn opened(&self, tile: usize) -> Option<usize> {
        Some(self.slots[tile] as usize).filter(|&slot| self.flags[slot] & OPEN != 0)
    }

    /// The index among the slots' lanes of a cell, which may lie one step off the grid.
    #[inline(always)]
    pub fn index<L: Lane>(&self, at: Pos) -> usize {
        let (tile, lane) = self.layout.find::<L>(at);
        self.slots[tile] as usize * L::PER_TILE + lane
    }

    #[inline(always)]
    pub fn lane<L: Lane>(&mut self, at: Pos) -> &mut L {
        let (tile, lane) = self.layout.find::<L>(at);
        &mut bytemuck::cast_slice_mut(&mut self.tiles[self.slots[tile] as usize].0)[lane]
    }
}
