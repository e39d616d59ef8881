//! Counting a raster's values, for `info` and for errors that list them.

use std::collections::HashMap;

use patrol_core::{Cell, Progress};

use super::Vocabulary;
use super::paint::Painter;
use super::raster::{Block, Raster};
use crate::Error;

/// With more distinct values than this, a raster is summed up by kind.
const MOST_VALUES: usize = 256;
const SLOTS: usize = 16 * MOST_VALUES;
const FEW_BYTES: usize = 12;

/// How many cells of one value the legend gave which kind, before any layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// The value as a legend names it: `4`, `T`, `unknown`, `nodata`. On a raster of more than 256
    /// values, the range from the least to the greatest of this kind, such as `0.25..17.5`.
    pub value: String,
    /// What the legend made of it.
    pub kind: Cell,
    /// The number of cells.
    pub cells: usize,
}

/// Counts values as they are painted.
pub(super) struct Counter {
    /// Four tables, so that a run of one value does not wait on one counter.
    bytes: Box<[[usize; 256]; 4]>,
    /// The bytes seen so far; while they are few, each is counted with vector code.
    known: Vec<u8>,
    /// A hash table of numbers, by their bits, which takes no more once it has too many to list.
    numbers: Box<[(u64, usize); SLOTS]>,
    distinct: usize,
    /// By code: the least, the greatest and the count of the numbers that are not in the table.
    spans: [(f64, f64, usize); 4],
    missing: usize,
}

impl Counter {
    pub fn new() -> Self {
        Self {
            bytes: Box::new([[0; 256]; 4]),
            known: Vec::new(),
            numbers: Box::new([(0, 0); SLOTS]),
            distinct: 0,
            spans: [(f64::INFINITY, f64::NEG_INFINITY, 0); 4],
            missing: 0,
        }
    }

    /// Counts a block, whose cells were given `codes`.
    pub fn add(&mut self, block: Block<'_>, codes: &[u8]) {
        match block {
            Block::Bytes(values) => values.chunks(4096).for_each(|values| self.add_bytes(values)),
            Block::Masked(values, mask) if mask.iter().fold(0, |any, gone| any | gone) == 0 => {
                self.add(Block::Bytes(values), codes);
            }
            Block::Masked(values, mask) => {
                for (at, (&value, &gone)) in values.iter().zip(mask).enumerate() {
                    self.bytes[at % 4][usize::from(value)] += usize::from(gone == 0);
                }
                self.missing += mask.iter().filter(|&&gone| gone != 0).count();
            }
            Block::Numbers(values) => {
                for (&value, &code) in values.iter().zip(codes) {
                    if self.distinct <= MOST_VALUES + 1 {
                        self.add_number(value);
                    } else if value.is_nan() {
                        self.missing += 1;
                    } else {
                        widen(&mut self.spans[usize::from(code)], (value, value, 1));
                    }
                }
            }
        }
    }

    fn add_bytes(&mut self, values: &[u8]) {
        if self.known.len() <= FEW_BYTES {
            let mut counts = [0; FEW_BYTES];
            for (count, &byte) in counts.iter_mut().zip(&self.known) {
                *count = memchr::memchr_iter(byte, values).count();
            }
            if counts.iter().sum::<usize>() == values.len() {
                for (count, &byte) in counts.iter().zip(&self.known) {
                    self.bytes[0][usize::from(byte)] += count;
                }
                return;
            }
        }
        for (at, &value) in values.iter().enumerate() {
            self.bytes[at % 4][usize::from(value)] += 1;
        }
        if self.known.len() <= FEW_BYTES {
            self.known = (0..=255).filter(|&byte| self.cells_of(byte) > 0).collect();
        }
    }

    fn cells_of(&self, byte: u8) -> usize {
        self.bytes.iter().map(|table| table[usize::from(byte)]).sum()
    }

    #[inline]
    fn add_number(&mut self, value: f64) {
        // Adding zero turns -0 into 0. NaN is counted here too, which saves a branch.
        let bits = (value + 0.0).to_bits();
        let bits = std::hint::select_unpredictable(value.is_nan(), f64::NAN.to_bits(), bits);
        let mut slot = (bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize;
        while self.numbers[slot].0 != bits && self.numbers[slot].1 > 0 {
            slot = (slot + 1) % SLOTS;
        }
        self.distinct += usize::from(self.numbers[slot].1 == 0);
        self.numbers[slot] = (bits, self.numbers[slot].1 + 1);
    }
}

#[inline]
fn widen(span: &mut (f64, f64, usize), (low, high, cells): (f64, f64, usize)) {
    if low < span.0 || high > span.1 {
        (span.0, span.1) = (span.0.min(low), span.1.max(high));
    }
    span.2 += cells;
}

/// Each value that the counters saw, in order, with its kind if it has one, and its cells.
fn lines(
    counters: &[Counter],
    painter: &Painter,
    vocabulary: &Vocabulary,
) -> Vec<(String, Option<Cell>, usize)> {
    let mut values = HashMap::<u64, usize>::new();
    let mut spans = [(f64::INFINITY, f64::NEG_INFINITY, 0); 4];
    for counter in counters {
        let bytes = (0..=255).map(|byte| (f64::from(byte).to_bits(), counter.cells_of(byte)));
        for (bits, cells) in bytes.chain(counter.numbers.iter().copied()).filter(|pair| pair.1 > 0)
        {
            *values.entry(bits).or_default() += cells;
        }
        spans.iter_mut().zip(counter.spans).for_each(|(span, more)| widen(span, more));
    }
    let missing = values.remove(&f64::NAN.to_bits()).unwrap_or(0)
        + counters.iter().map(|counter| counter.missing).sum::<usize>();
    let mut found: Vec<_> = (values.into_iter())
        .map(|(bits, cells)| (f64::from_bits(bits), f64::from_bits(bits), cells))
        .collect();
    if found.len() > MOST_VALUES {
        for one in found {
            widen(&mut spans[painter.kind(one.0).map_or(3, |kind| kind as usize)], one);
        }
        found = spans.into_iter().filter(|span| span.2 > 0).collect();
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.extend((missing > 0).then_some((f64::NAN, f64::NAN, missing)));

    let mut lines: Vec<(String, Option<Cell>, usize)> = Vec::new();
    for (low, high, cells) in found {
        let (mut name, kind) = (vocabulary.name(low), painter.kind(low));
        if low < high {
            name = format!("{name}..{}", vocabulary.name(high));
        }
        // A ROS class has many grey levels.
        match lines.iter_mut().find(|line| line.0 == name && line.1 == kind) {
            Some(line) => line.2 += cells,
            None => lines.push((name, kind, cells)),
        }
    }
    lines
}

pub(super) fn tallies(
    counters: &[Counter],
    painter: &Painter,
    vocabulary: &Vocabulary,
) -> Vec<Tally> {
    if counters.is_empty() {
        return Vec::new();
    }
    let lines = lines(counters, painter, vocabulary).into_iter();
    lines.filter_map(|(value, kind, cells)| Some(Tally { value, kind: kind?, cells })).collect()
}

/// The error of a legend that does not fit the map: `problem`, and the values that the map has.
pub(super) fn misfit(
    problem: &str,
    raster: &dyn Raster,
    painter: &Painter,
    progress: &Progress,
) -> Error {
    const SHOWN: usize = 20;
    let (header, mut counter) = (raster.header(), Counter::new());
    let counted = painter.paint_cells(raster, 0..header.cells(), progress, |block, codes| {
        counter.add(block, codes);
        Ok(())
    });
    if let Err(error) = counted {
        return error;
    }
    let lines = lines(&[counter], painter, &header.vocabulary);
    let mut found: Vec<_> = (lines.iter())
        .map(|(value, _, cells)| {
            format!("{value} ({cells} cell{})", if *cells == 1 { "" } else { "s" })
        })
        .collect();
    if found.len() > SHOWN {
        found.splice(SHOWN - 2..found.len() - 2, [format!("{} more", found.len() - SHOWN)]);
    }
    Error::new(format!("{problem}; the values found are {}", found.join(", "))).hint(
        "list the free values with --free, as in `--free 4` or `--free 41..43`; \
         the rest are then obstacles, or walls if --wall names them",
    )
}
