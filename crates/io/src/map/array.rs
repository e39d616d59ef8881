//! Arrays in memory, of any type and layout.

use std::ops::Range;

use super::raster::{Feed, Header, Raster};
use super::{Dtype, Format};
use crate::{Error, Result};

/// A borrowed two-dimensional array, to serve as a map or a layer. Rows that are contiguous are
/// read in place.
#[derive(Clone, Copy, Debug)]
pub struct Array<'a> {
    /// The memory that holds every element. It need not be aligned.
    pub bytes: &'a [u8],
    /// The type of the elements.
    pub dtype: Dtype,
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
    /// Where element 0,0 starts in `bytes`.
    pub offset: usize,
    /// The bytes from one row to the next, and from one column to the next.
    pub strides: [isize; 2],
    /// A byte a cell in row order, not zero where the cell has no value.
    pub mask: Option<&'a [u8]>,
}

impl<'a> Array<'a> {
    /// An array whose elements follow each other in row order.
    pub fn new(bytes: &'a [u8], dtype: Dtype, rows: usize, cols: usize) -> Self {
        let strides = [cols.wrapping_mul(dtype.size()) as isize, dtype.size() as isize];
        Self { bytes, dtype, rows, cols, offset: 0, strides, mask: None }
    }

    pub(super) fn open(self) -> Result<impl Raster> {
        let header = Header::new(Format::Array, self.rows, self.cols, self.dtype.vocabulary())?;
        let reach = |axis: usize, count: usize| self.strides[axis] as i128 * (count as i128 - 1);
        let (down, across) = (reach(0, self.rows), reach(1, self.cols));
        let first = self.offset as i128 + down.min(0) + across.min(0);
        let end = (self.offset as i128 + self.dtype.size() as i128) + down.max(0) + across.max(0);
        let mask_fits = self.mask.is_none_or(|mask| mask.len() == header.cells());
        if first < 0 || end > self.bytes.len() as i128 || !mask_fits {
            return Err(Error::new("the array's shape does not fit its memory or its mask"));
        }
        Ok(Opened { header, array: self })
    }

    fn start(&self, row: usize, col: usize) -> usize {
        let step = row as isize * self.strides[0] + col as isize * self.strides[1];
        self.offset.wrapping_add_signed(step)
    }

    /// Sends whole rows.
    pub(super) fn send(&self, rows: Range<usize>, feed: &mut Feed<'_>) -> Result<()> {
        let (size, cols) = (self.dtype.size(), self.cols);
        let mut send = |row: usize, bytes: &[u8]| {
            let mask = self.mask.map(|mask| &mask[row * cols..][..bytes.len() / size]);
            self.dtype.send(bytes, None, mask, feed)
        };
        if self.strides[1] == size as isize {
            let joined = self.strides[0] == (cols * size) as isize;
            let band = if joined { (1_usize << 20).div_ceil(cols) } else { 1 };
            return rows.clone().step_by(band).try_for_each(|row| {
                let len = band.min(rows.end - row) * cols * size;
                send(row, &self.bytes[self.start(row, 0)..][..len])
            });
        }
        // A band is one cache line of a transposed array. Its rows are spaced so that they do not
        // compete for the same cache sets.
        let (band, pitch) =
            ((64 / size).min(rows.len()).max(1), (cols * size).next_multiple_of(128) + 64);
        let mut gathered = patrol_core::Pages::zeroed(band * pitch)?;
        for first in rows.clone().step_by(band) {
            let rows = first..rows.end.min(first + band);
            match size {
                1 => self.gather::<1>(rows.clone(), &mut gathered, pitch),
                2 => self.gather::<2>(rows.clone(), &mut gathered, pitch),
                4 => self.gather::<4>(rows.clone(), &mut gathered, pitch),
                8 => self.gather::<8>(rows.clone(), &mut gathered, pitch),
                _ => self.gather::<16>(rows.clone(), &mut gathered, pitch),
            }
            for (row, bytes) in rows.zip(gathered.chunks(pitch)) {
                send(row, &bytes[..cols * size])?;
            }
        }
        Ok(())
    }

    fn gather<const N: usize>(&self, rows: Range<usize>, out: &mut [u8], pitch: usize) {
        for first in (0..self.cols).step_by(8) {
            let mut done = 0;
            // Bytes that lie in column order are turned eight by eight.
            while N == 1 && self.strides[0] == 1 && first + 8 <= self.cols && done + 8 <= rows.len()
            {
                let mut words = [0; 8];
                for (col, word) in (first..).zip(&mut words) {
                    let bytes = self.bytes[self.start(rows.start + done, col)..].first_chunk();
                    *word = u64::from_le_bytes(*bytes.expect("eight rows are left"));
                }
                for (row, word) in (done..).zip(transpose(words)) {
                    out[row * pitch + first..][..8].copy_from_slice(&word.to_le_bytes());
                }
                done += 8;
            }
            for (row, out) in rows.clone().zip(out.chunks_mut(pitch)).skip(done) {
                let out = out[first * N..self.cols.min(first + 8) * N].as_chunks_mut::<N>().0;
                for (col, out) in (first..).zip(out) {
                    out.copy_from_slice(&self.bytes[self.start(row, col)..][..N]);
                }
            }
        }
    }
}

/// Swaps byte `i` of word `j` with byte `j` of word `i`: in blocks of four, then two, then one.
#[inline(always)]
fn transpose(mut words: [u64; 8]) -> [u64; 8] {
    for (size, low) in [(4, 0xffff_ffff), (2, 0xffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff)] {
        for at in 0..8 {
            if at & size == 0 {
                let differs = (words[at] >> (8 * size) ^ words[at + size]) & low;
                words[at] ^= differs << (8 * size);
                words[at + size] ^= differs;
            }
        }
    }
    words
}

struct Opened<'a> {
    header: Header,
    array: Array<'a>,
}

impl Raster for Opened<'_> {
    fn header(&self) -> &Header {
        &self.header
    }

    fn splits(&self) -> usize {
        usize::MAX
    }

    fn send(&self, feed: &mut Feed<'_>) -> Result<()> {
        self.array.send(feed.skip_to_rows(self.array.cols), feed)
    }
}
