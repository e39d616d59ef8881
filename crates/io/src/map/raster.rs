//! What every reader yields: a header, and then values in row order, a block at a time.

use std::ops::Range;

use patrol_core::{Pos, Progress};

use super::{Format, Vocabulary};
use crate::{Frame, Result};

/// Some values in row order.
#[derive(Clone, Copy, Debug)]
pub(super) enum Block<'a> {
    Bytes(&'a [u8]),
    /// Bytes, and a mask that is not zero where there is no value.
    Masked(&'a [u8], &'a [u8]),
    /// NaN where there is no value.
    Numbers(&'a [f64]),
}

impl Block<'_> {
    pub fn len(self) -> usize {
        match self {
            Self::Bytes(values) | Self::Masked(values, _) => values.len(),
            Self::Numbers(values) => values.len(),
        }
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        match self {
            Self::Bytes(values) => Self::Bytes(&values[range]),
            Self::Masked(values, mask) => Self::Masked(&values[range.clone()], &mask[range]),
            Self::Numbers(values) => Self::Numbers(&values[range]),
        }
    }

    pub fn of_row(row: &crate::text::Row) -> Block<'_> {
        if row.digits.is_empty() { Block::Numbers(&row.numbers) } else { Block::Bytes(&row.digits) }
    }

    /// Writes the values to `out`, which is as long as the block, with NaN where there is none.
    pub fn write(self, out: &mut [f64]) {
        match self {
            Self::Numbers(values) => out.copy_from_slice(values),
            Self::Bytes(values) => out.iter_mut().zip(values).for_each(|(o, &v)| *o = v.into()),
            Self::Masked(values, mask) => {
                for ((out, &value), &gone) in out.iter_mut().zip(values).zip(mask) {
                    *out = if gone == 0 { value.into() } else { f64::NAN };
                }
            }
        }
    }

    /// Calls `each` with every value, NaN where there is none.
    #[inline]
    pub fn for_each(self, mut each: impl FnMut(f64)) {
        match self {
            Self::Bytes(values) => values.iter().for_each(|&value| each(value.into())),
            Self::Masked(values, mask) => (values.iter().zip(mask))
                .for_each(|(&value, &gone)| each(if gone == 0 { value.into() } else { f64::NAN })),
            Self::Numbers(values) => values.iter().copied().for_each(each),
        }
    }
}

/// What is known of a raster before its cells are read. The shape is one that a grid can have.
#[derive(Debug)]
pub(super) struct Header {
    pub format: Format,
    pub rows: usize,
    pub cols: usize,
    pub vocabulary: Vocabulary,
    pub frame: Option<Frame>,
    /// The stored value that stands for none.
    pub no_data: Option<f64>,
    /// What the user should know about how the file was read.
    pub warnings: Vec<String>,
    /// The other files that belong to it.
    pub companions: Vec<std::path::PathBuf>,
}

impl Header {
    pub fn new(format: Format, rows: usize, cols: usize, vocabulary: Vocabulary) -> Result<Self> {
        patrol_core::Grid::check_shape(rows, cols)?;
        Ok(Self {
            format,
            rows,
            cols,
            vocabulary,
            frame: None,
            no_data: None,
            warnings: Vec::new(),
            companions: Vec::new(),
        })
    }

    pub fn cells(&self) -> usize {
        self.rows * self.cols
    }

    pub fn pos(&self, index: usize) -> Pos {
        Pos::new((index / self.cols) as u32, (index % self.cols) as u32)
    }
}

/// An opened file or array.
pub(super) trait Raster: Sync {
    fn header(&self) -> &Header;

    /// The most threads that can share the reading.
    fn splits(&self) -> usize {
        1
    }

    /// Sends at least the values that `feed` wants.
    fn send(&self, feed: &mut Feed<'_>) -> Result<()>;
}

impl dyn Raster + '_ {
    /// Calls `sink` with exactly the values of `cells`.
    pub fn read(
        &self,
        cells: Range<usize>,
        progress: &Progress,
        mut sink: impl FnMut(Block<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut feed = Feed { wanted: cells, next: 0, progress, sink: &mut sink };
        self.send(&mut feed)?;
        if feed.next < feed.wanted.end {
            let (expected, found) = (self.header().cells(), feed.next);
            return Err(patrol_core::Error::CellCount { expected, found }.into());
        }
        Ok(())
    }

    /// The value of one cell, NaN if it has none.
    pub fn value(&self, index: usize) -> Result<f64> {
        let mut found = f64::NAN;
        self.read(index..index + 1, &Progress::default(), |block| {
            block.for_each(|value| found = value);
            Ok(())
        })?;
        Ok(found)
    }

    /// How many of `threads` (0 for all cores) are worth starting.
    pub fn threads(&self, threads: usize) -> usize {
        match self.splits().min(self.header().cells() >> 19) {
            most @ 2.. => most.min(patrol_core::thread_count(threads)),
            _ => 1,
        }
    }
}

/// Takes a reader's values, and passes on the ones that are wanted.
pub(super) struct Feed<'a> {
    wanted: Range<usize>,
    next: usize,
    progress: &'a Progress,
    sink: &'a mut dyn FnMut(Block<'_>) -> Result<()>,
}

impl Feed<'_> {
    /// The wanted cells. The next value sent is taken to be the first of them.
    pub fn skip_to_cells(&mut self) -> Range<usize> {
        self.next = self.wanted.start;
        self.wanted.clone()
    }

    /// The rows that hold the wanted cells. The next value sent is taken to be their first.
    pub fn skip_to_rows(&mut self, cols: usize) -> Range<usize> {
        let first = self.wanted.start / cols;
        self.next = first * cols;
        first..self.wanted.end.div_ceil(cols)
    }

    pub fn send(&mut self, block: Block<'_>) -> Result<()> {
        let first = self.next;
        self.next += block.len();
        let (start, end) = (self.wanted.start.max(first), self.wanted.end.min(self.next));
        if start < end {
            (self.sink)(block.slice(start - first..end - first))?;
            // Threads share the counter, so it is touched only now and then.
            if start >> 16 != end >> 16 {
                self.progress.advance((((end >> 16) - (start >> 16)) << 16) as u64)?;
            }
        }
        Ok(())
    }
}
