//! Where each cell lies among the tiles.

use super::tile::{self, Lane, TILE_ROWS};
use crate::area::Area;
use crate::{Grid, Pos};

/// Tiles in row order, inside a border of tiles that stay walls: a row above, a row below, and
/// a column that serves both sides.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layout {
    /// Tiles from one row to the next.
    pub stride: usize,
    pub tiles: usize,
}

impl Layout {
    pub fn new<L: Lane>(grid: &Grid) -> Self {
        let stride = grid.cols().div_ceil(L::TILE_COLS) + 1;
        Self { stride, tiles: stride * (grid.rows().div_ceil(TILE_ROWS) + 2) }
    }

    /// The tile of a cell, and its lane there. The cell may lie one step off the grid (wrapping).
    #[inline(always)]
    pub fn find<L: Lane>(self, at: Pos) -> (usize, usize) {
        let row = at.row.wrapping_add(TILE_ROWS as u32) as usize;
        let col = at.col.wrapping_add(L::TILE_COLS as u32) as usize;
        (row / TILE_ROWS * self.stride + col / L::TILE_COLS, tile::lane(L::PER_ROW, row, col))
    }

    /// A tile's cells. For a border tile they are off the grid.
    #[inline(always)]
    pub fn area<L: Lane>(self, tile: usize) -> Area {
        let (row, col) = (tile as u32 / self.stride as u32, tile as u32 % self.stride as u32);
        let first = |index: u32, size: usize| index.wrapping_sub(1).wrapping_mul(size as u32);
        let min = Pos::new(first(row, TILE_ROWS), first(col, L::TILE_COLS));
        Area {
            min,
            max: Pos::new(min.row | (TILE_ROWS as u32 - 1), min.col | (L::TILE_COLS as u32 - 1)),
        }
    }
}

/// The cell in `lane` of `colour`, in the tile at `corner`.
#[inline(always)]
pub fn cell<L: Lane>(corner: Pos, colour: usize, lane: u32) -> Pos {
    let (row, pair) = (lane / L::PER_ROW as u32, lane % L::PER_ROW as u32);
    Pos::new(corner.row + row, corner.col + 2 * pair + (row + colour as u32) % 2)
}

pub fn colour(at: Pos) -> usize {
    ((at.row ^ at.col) % 2) as usize
}

/// The four cells beside one. Off the top or the left, they wrap, as [`Layout::find`] expects.
#[inline(always)]
pub fn neighbours(Pos { row, col }: Pos) -> [Pos; 4] {
    [
        Pos::new(row.wrapping_sub(1), col),
        Pos::new(row, col.wrapping_sub(1)),
        Pos::new(row, col + 1),
        Pos::new(row + 1, col),
    ]
}
