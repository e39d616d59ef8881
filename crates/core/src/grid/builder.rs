//! Packing codes into a grid's bits, piece by piece and on several threads, and back.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{dispatch, mask8x64, prelude::*, u8x64};

use super::{Bits, Grid};
use crate::{Error, Pages, Pos, Result, vector_level};

/// Fills a grid from a stream of codes, without a byte a cell in between.
///
/// ```
/// let mut builder = patrol_core::GridBuilder::new(2, 3)?;
/// let mut part = builder.whole();
/// part.push(&[0, 1])?;
/// part.push(&[0, 0, 0, 2])?;
/// assert_eq!(builder.finish().to_string(), "010/002");
/// # Ok::<(), patrol_core::Error>(())
/// ```
#[derive(Debug)]
pub struct GridBuilder {
    rows: usize,
    cols: usize,
    words: Pages<[u64; 2]>,
}

/// A run of a [`GridBuilder`]'s cells in row order, to be filled once, from its start.
#[derive(Debug)]
pub struct GridPart<'a> {
    words: &'a mut [[u64; 2]],
    cells: Range<usize>,
    filled: usize,
    cols: usize,
}

impl GridBuilder {
    /// Starts with every cell free.
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        let words = Pages::zeroed(Grid::check_shape(rows, cols)?.div_ceil(64) + 1)?;
        Ok(Self { rows, cols, words })
    }

    /// All cells as one part.
    pub fn whole(&mut self) -> GridPart<'_> {
        GridPart {
            words: &mut self.words,
            cells: 0..self.rows * self.cols,
            filled: 0,
            cols: self.cols,
        }
    }

    /// The cells in at most `count` parts, for threads to fill side by side.
    pub fn parts(&mut self, count: usize) -> Vec<GridPart<'_>> {
        let (total, cols) = (self.rows * self.cols, self.cols);
        let each = total.div_ceil(64).div_ceil(count.max(1));
        (self.words[..total.div_ceil(64)].chunks_mut(each).zip((0..).step_by(each * 64)))
            .map(|(words, first)| GridPart {
                words,
                cells: first..total.min(first + each * 64),
                filled: 0,
                cols,
            })
            .collect()
    }

    /// The finished grid.
    pub fn finish(self) -> Grid {
        Grid { rows: self.rows, cols: self.cols, words: Arc::new(self.words) }
    }
}

impl GridPart<'_> {
    /// The cells of this part, as places in row order.
    pub fn cells(&self) -> Range<usize> {
        self.cells.clone()
    }

    /// Sets the next cells from their codes: 0 free, 1 obstacle, 2 wall.
    pub fn push(&mut self, codes: &[u8]) -> Result<()> {
        let (first, end) = (self.filled, self.filled + codes.len());
        if end > self.cells.len() {
            return Err(Error::CellCount {
                expected: self.cells.end,
                found: self.cells.start + end,
            });
        }
        if dispatch!(vector_level().simd(), simd => pack(simd, codes, self.words, first)) > 2 {
            let offset =
                codes.iter().position(|&code| code > 2).expect("the largest code is there");
            let index = self.cells.start + first + offset;
            let at = Pos::new((index / self.cols) as u32, (index % self.cols) as u32);
            return Err(Error::BadCell { at, found: codes[offset].to_string() });
        }
        self.filled = end;
        Ok(())
    }
}

/// Writes `codes` from bit `first` on, where all is still zero, and returns the largest code.
#[inline(always)]
fn pack<S: Simd>(simd: S, codes: &[u8], words: &mut [[u64; 2]], first: usize) -> u8 {
    let (head, rest) = codes.split_at(codes.len().min(first.wrapping_neg() % 64));
    let (body, tail) = rest.as_chunks::<64>();
    let mut largest = u8x64::splat(simd, 0);
    for (block, word) in body.iter().zip(&mut words[first.div_ceil(64)..]) {
        *word = split(u8x64::load_array_ref(simd, block), &mut largest);
    }
    for (at, few) in [(first, head), (first + codes.len() - tail.len(), tail)] {
        if !few.is_empty() {
            let mut block = [0; 64];
            block[at % 64..][..few.len()].copy_from_slice(few);
            let [blocked, wall] = split(u8x64::load_array(simd, block), &mut largest);
            words[at / 64][0] |= blocked;
            words[at / 64][1] |= wall;
        }
    }
    largest.reduce_max()
}

#[inline(always)]
fn split<S: Simd>(codes: u8x64<S>, largest: &mut u8x64<S>) -> [u64; 2] {
    *largest = largest.max(codes);
    [!codes.simd_eq(0).to_bitmask(), codes.simd_eq(2).to_bitmask()]
}

pub(super) fn unpack(bits: Bits<'_>, first: usize, codes: &mut [u8]) {
    dispatch!(vector_level().simd(), simd => {
        let (body, tail) = codes.as_chunks_mut::<64>();
        for (index, block) in body.iter_mut().enumerate() {
            *block = join(simd, bits.window(first + 64 * index));
        }
        if !tail.is_empty() {
            tail.copy_from_slice(&join(simd, bits.window(first + 64 * body.len()))[..tail.len()]);
        }
    });
}

#[inline(always)]
fn join<S: Simd>(simd: S, [blocked, wall]: [u64; 2]) -> [u8; 64] {
    let (zero, one, two) = (u8x64::splat(simd, 0), u8x64::splat(simd, 1), u8x64::splat(simd, 2));
    let open = mask8x64::from_bitmask(simd, blocked).select(one, zero);
    mask8x64::from_bitmask(simd, wall).select(two, open).to_array()
}
