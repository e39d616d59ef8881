//! The map: two bits a cell.

mod builder;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub use builder::{GridBuilder, GridPart};

use crate::{Error, Pages, Pos, Result};

/// The most cells that a grid may have.
pub const MAX_CELLS: usize = 1 << 31;

/// The kind of a cell, from best to worst. The number is its *code*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Cell {
    /// Good ground, which ends a gap.
    Free = 0,
    /// May be crossed, for at most k cell widths at a stretch.
    Obstacle = 1,
    /// Never entered.
    Wall = 2,
}

impl Cell {
    /// The kinds, indexed by code.
    pub const ALL: [Self; 3] = [Self::Free, Self::Obstacle, Self::Wall];
}

/// How many cells a grid has of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Free cells.
    pub free: usize,
    /// Obstacles.
    pub obstacle: usize,
    /// Walls.
    pub wall: usize,
}

/// A rectangle of cells. Clones share their memory until one is changed.
///
/// ```
/// use patrol_core::{Cell, Grid};
///
/// let mut grid: Grid = "010/002".parse()?;
/// assert_eq!(grid.get((0, 1)), Some(Cell::Obstacle));
/// grid.set((0, 1), Cell::Free)?;
/// assert_eq!(grid.to_string(), "000/002");
/// # Ok::<(), patrol_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grid {
    rows: usize,
    cols: usize,
    words: Arc<Pages<[u64; 2]>>,
}

/// A borrowed view of a grid's bits, for inner loops. Cell `i = row * cols + col` is bit `i % 64`
/// of `[blocked, wall]` at `i / 64`, where blocked means not free. A spare zero pair ends the list.
#[derive(Clone, Copy)]
pub(crate) struct Bits<'a>(&'a [[u64; 2]]);

impl Bits<'_> {
    /// Whether a cell is blocked, and whether it is a wall.
    #[inline(always)]
    pub fn flags(self, index: usize) -> [bool; 2] {
        self.0[index / 64].map(|word| word >> (index % 64) & 1 == 1)
    }

    #[inline(always)]
    pub fn cell(self, index: usize) -> Cell {
        let [blocked, wall] = self.flags(index).map(u8::from);
        match blocked + wall {
            0 => Cell::Free,
            1 => Cell::Obstacle,
            _ => Cell::Wall,
        }
    }

    /// `[blocked, wall]` for the 64 cells from `index` on, lowest bit first, across row ends.
    #[inline(always)]
    pub fn window(self, index: usize) -> [u64; 2] {
        let pair = &self.0[index / 64..index / 64 + 2];
        let join = |i: usize| {
            ((u128::from(pair[1][i]) << 64 | u128::from(pair[0][i])) >> (index % 64)) as u64
        };
        [join(0), join(1)]
    }
}

impl Grid {
    /// The number of cells in this shape, if it is one that a grid can have.
    pub fn check_shape(rows: usize, cols: usize) -> Result<usize> {
        match rows.checked_mul(cols) {
            Some(0) => Err(Error::Empty { rows, cols }),
            Some(cells) if cells <= MAX_CELLS => Ok(cells),
            _ => Err(Error::TooLarge { rows, cols }),
        }
    }

    /// A grid of free cells.
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        Ok(GridBuilder::new(rows, cols)?.finish())
    }

    /// A grid from one code a cell (0 free, 1 obstacle, 2 wall), row by row.
    pub fn from_codes(rows: usize, cols: usize, codes: &[u8]) -> Result<Self> {
        let expected = Self::check_shape(rows, cols)?;
        if codes.len() != expected {
            return Err(Error::CellCount { expected, found: codes.len() });
        }
        let mut builder = GridBuilder::new(rows, cols)?;
        builder.whole().push(codes)?;
        Ok(builder.finish())
    }

    /// A grid from a function of the position, called row by row.
    pub fn from_fn(rows: usize, cols: usize, mut cell: impl FnMut(Pos) -> Cell) -> Result<Self> {
        let mut builder = GridBuilder::new(rows, cols)?;
        let (mut part, mut codes) = (builder.whole(), Vec::new());
        for row in 0..rows as u32 {
            codes.clear();
            codes.extend((0..cols as u32).map(|col| cell(Pos { row, col }) as u8));
            part.push(&codes)?;
        }
        Ok(builder.finish())
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The bottom-right position.
    pub fn last(&self) -> Pos {
        Pos::new(self.rows as u32 - 1, self.cols as u32 - 1)
    }

    /// The place of `at` in row order, or [`Error::OffMap`].
    #[inline]
    pub fn index(&self, at: Pos) -> Result<usize> {
        let (row, col) = (at.row as usize, at.col as usize);
        if row < self.rows && col < self.cols {
            Ok(row * self.cols + col)
        } else {
            Err(Error::OffMap { at, rows: self.rows, cols: self.cols })
        }
    }

    /// The cell at a position, or `None` off the grid.
    #[inline]
    pub fn get(&self, at: impl Into<Pos>) -> Option<Cell> {
        self.index(at.into()).ok().map(|index| self.bits().cell(index))
    }

    /// Changes one cell.
    pub fn set(&mut self, at: impl Into<Pos>, cell: Cell) -> Result<()> {
        let index = self.index(at.into())?;
        if Arc::get_mut(&mut self.words).is_none() {
            self.words = Arc::new(Pages::copy_of(&self.words)?);
        }
        let words = Arc::get_mut(&mut self.words).expect("just made unique");
        for (word, on) in words[index / 64].iter_mut().zip([cell != Cell::Free, cell == Cell::Wall])
        {
            *word = *word & !(1 << (index % 64)) | u64::from(on) << (index % 64);
        }
        Ok(())
    }

    /// Fills `codes` with the codes of the cells from the `first` in row order on.
    ///
    /// # Panics
    /// If that runs past the last cell.
    pub fn read_codes(&self, first: usize, codes: &mut [u8]) {
        assert!(first + codes.len() <= self.rows * self.cols, "read past the last cell");
        builder::unpack(self.bits(), first, codes);
    }

    /// How many cells there are of each kind.
    pub fn counts(&self) -> Counts {
        let [blocked, wall]: [usize; 2] = fearless_simd::dispatch!(crate::vector_level().simd(), _simd => {
            let ones = |plane: usize| self.words.iter().map(|w| w[plane].count_ones() as usize).sum();
            [ones(0), ones(1)]
        });
        Counts { free: self.rows * self.cols - blocked, obstacle: blocked - wall, wall }
    }

    /// Whether the two share their memory, and so neither has been changed since.
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.words, &other.words)
    }

    #[inline]
    pub(crate) fn bits(&self) -> Bits<'_> {
        Bits(&self.words)
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (self.rows, self.cols) == (other.rows, other.cols) && self.words[..] == other.words[..]
    }
}

/// Reads rows of `0`, `1` and `2`, split by `/` or white space.
impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let rows: Vec<_> = text.split('/').flat_map(str::split_whitespace).collect();
        let cols = rows.first().map_or(0, |row| row.chars().count());
        let mut codes = Vec::new();
        for (row, line) in (0..).zip(&rows) {
            for (col, letter) in (0..).zip(line.chars()) {
                let bad = || Error::BadCell { at: Pos { row, col }, found: format!("{letter:?}") };
                codes.push(letter.to_digit(3).ok_or_else(bad)? as u8);
            }
            if line.len() != cols {
                return Err(Error::CellCount { expected: cols, found: line.len() });
            }
        }
        Self::from_codes(rows.len(), cols, &codes)
    }
}

/// Writes the rows of codes, split by `/`.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.rows * self.cols).try_for_each(|index| {
            let split = if index > 0 && index % self.cols == 0 { "/" } else { "" };
            write!(f, "{split}{}", self.bits().cell(index) as u8)
        })
    }
}
