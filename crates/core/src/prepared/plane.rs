//! A bit for each cell, in rows of whole words, inside a margin.

use crate::{Grid, Pages, Pos, Result};

/// Cells of margin on every side, so that no window or scan needs to mind the map's edge.
pub const MARGIN: i32 = 32;

/// A position in a plane, or a step between two: `[y, x]`.
pub type Point = [i32; 2];

pub fn point(at: Pos) -> Point {
    [at.row as i32 + MARGIN, at.col as i32 + MARGIN]
}

#[inline(always)]
pub fn moved([y, x]: Point, [down, right]: Point, steps: i32) -> Point {
    [y + down * steps, x + right * steps]
}

/// Bit `x % 64` of word `y * stride + x / 64`. Both sides are multiples of 64.
pub struct Plane {
    pub words: Pages<u64>,
    pub stride: usize,
}

impl Plane {
    /// The words in a row, and the rows.
    pub fn shape(grid: &Grid) -> [usize; 2] {
        let words = |cells: usize| (cells + 2 * MARGIN as usize + 1).div_ceil(64);
        [words(grid.cols()), 64 * words(grid.rows())]
    }

    /// The cells that are not free (`layer` 0) or the walls (1), and the margin.
    pub fn of(grid: &Grid, layer: usize) -> Result<Self> {
        let ([stride, rows], cols, bits) = (Self::shape(grid), grid.cols(), grid.bits());
        let mut words = Pages::zeroed(stride * rows)?;
        words.fill(u64::MAX);
        for (row, words) in
            words.chunks_mut(stride).skip(MARGIN as usize).take(grid.rows()).enumerate()
        {
            for first in (0..cols).step_by(64) {
                let open = !bits.window(row * cols + first)[layer]
                    & u64::MAX >> (64 - (cols - first).min(64));
                words[first / 64] &= !(open << MARGIN);
                words[first / 64 + 1] &= !(open >> (64 - MARGIN));
            }
        }
        Ok(Self { words, stride })
    }

    /// A plane of this shape, each word made from the point of its first bit. The first and last
    /// rows are `edge`, so `word` may look at every neighbour.
    pub fn map(&self, edge: u64, mut word: impl FnMut(Point) -> u64) -> Result<Self> {
        let mut words = Pages::zeroed(self.words.len())?;
        for (y, row) in words.chunks_mut(self.stride).enumerate() {
            if y < 2 || y + 2 >= self.rows() {
                row.fill(edge);
            } else {
                row.iter_mut()
                    .zip((0..).step_by(64))
                    .for_each(|(out, x)| *out = word([y as i32, x]));
            }
        }
        Ok(Self { words, stride: self.stride })
    }

    pub fn rows(&self) -> usize {
        self.words.len() / self.stride
    }

    #[inline(always)]
    pub fn place(&self, [y, x]: Point) -> usize {
        (y as usize * self.stride * 64).wrapping_add_signed(x as isize)
    }

    #[inline(always)]
    pub fn get(&self, at: Point) -> bool {
        let place = self.place(at);
        self.words[place / 64] >> (place % 64) & 1 == 1
    }

    pub fn set(&mut self, at: Point) {
        let place = self.place(at);
        self.words[place / 64] |= 1 << (place % 64);
    }

    /// The 64 bits from `at` on.
    #[inline(always)]
    pub fn window(&self, at: Point) -> u64 {
        let place = self.place(at);
        let pair = &self.words[place / 64..place / 64 + 2];
        ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (place % 64)) as u64
    }

    /// The steps to the next one in the row, to the right or left. Any number over `most` if there
    /// is none that near.
    #[inline(always)]
    pub fn scan(&self, [y, x]: Point, right: bool, most: i32) -> i32 {
        let mut steps = 1;
        loop {
            let zeros = if right {
                self.window([y, x + steps]).trailing_zeros()
            } else {
                self.window([y, x - steps - 63]).leading_zeros()
            };
            steps += zeros as i32;
            if zeros < 64 || steps > most {
                return steps;
            }
        }
    }

    /// The points of the ones, in row order.
    pub fn ones(&self) -> impl Iterator<Item = Point> {
        self.words.chunks(self.stride).zip(0..).flat_map(|(row, y)| {
            let words = row.iter().zip((0..).step_by(64));
            words.flat_map(move |(&word, x)| {
                crate::bits::ones(word).map(move |bit| [y, x + bit as i32])
            })
        })
    }

    /// The same with rows and columns swapped.
    pub fn transposed(&self) -> Result<Self> {
        let (mut words, stride) = (Pages::zeroed(self.words.len())?, self.rows() / 64);
        for (down, rows) in self.words.chunks(64 * self.stride).enumerate() {
            for (across, out) in words.chunks_mut(64 * stride).enumerate() {
                let mut block: [u64; 64] = std::array::from_fn(|y| rows[y * self.stride + across]);
                // Swap the two off-diagonal quarters, of the block and then of ever smaller squares.
                for size in [32, 16, 8, 4, 2, 1] {
                    let low = u64::MAX / ((1 << size) + 1);
                    for square in block.chunks_exact_mut(2 * size) {
                        let (top, bottom) = square.split_at_mut(size);
                        for (top, bottom) in top.iter_mut().zip(bottom) {
                            let swap = (*top >> size ^ *bottom) & low;
                            (*top, *bottom) = (*top ^ swap << size, *bottom ^ swap);
                        }
                    }
                }
                out[down..]
                    .iter_mut()
                    .step_by(stride)
                    .zip(block)
                    .for_each(|(out, word)| *out = word);
            }
        }
        Ok(Self { words, stride })
    }
}
