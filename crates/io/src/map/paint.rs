//! Turning values into kinds of cell. Every legend becomes a list of strokes, each of which gives
//! one range of values a kind, over whatever the strokes before it gave.

use fearless_simd::dispatch;
use patrol_core::{Cell, Grid, GridBuilder, GridPart, Progress, in_parallel, vector_level};

use super::Vocabulary;
use super::raster::{Block, Raster};
use crate::{Item, Legend, Result};

/// The code of a value that nothing names. A grid refuses it.
const UNNAMED: u8 = 3;
const CHUNK: usize = 2048;

/// The values from `low` to `high`, or the cells without a value if both are NaN.
#[derive(Clone, Copy, Debug)]
struct Stroke {
    low: f64,
    high: f64,
    code: u8,
    /// The entry to mark as matched when a cell is hit.
    entry: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Painter {
    ground: u8,
    strokes: Vec<Stroke>,
    entries: usize,
    /// Whether the bytes 0, 1 and 2 are their own codes and the others are unnamed.
    identity: bool,
}

impl Painter {
    /// The painter for a map. Its entries are the legend's.
    pub fn for_map(legend: &Legend, vocabulary: &Vocabulary) -> Self {
        let complete = !legend.items[Cell::Free as usize].is_empty();
        let mut painter = Self::new(if complete { Cell::Obstacle as u8 } else { UNNAMED });
        for (kind, item) in standing_defaults(legend, vocabulary) {
            painter.add(vocabulary, kind, item, false);
        }
        for (kind, item) in legend.entries() {
            painter.add(vocabulary, kind, item, true);
        }
        painter.identity =
            legend.is_empty() && vocabulary.defaults() == Vocabulary::Numbers.defaults();
        painter
    }

    /// The painter that makes walls of all but zeros. Its one entry is a wall for want of a value.
    pub fn for_keep_out(vocabulary: &Vocabulary, no_data: Option<f64>) -> Self {
        let mut painter = Self::new(Cell::Wall as u8);
        if vocabulary.is_text() || vocabulary.is_ros() {
            for &(kind, item) in vocabulary.defaults().iter().filter(|pair| pair.0 == Cell::Free) {
                painter.add(vocabulary, kind, item, false);
            }
        } else {
            painter.add(vocabulary, Cell::Free, Item::Range(0.0, 0.0), false);
        }
        // Rasterised polygons often call their background of zeros no-data.
        let zero = no_data == Some(0.0);
        painter.add(vocabulary, if zero { Cell::Free } else { Cell::Wall }, Item::NoData, !zero);
        painter
    }

    fn new(ground: u8) -> Self {
        Self { ground, strokes: Vec::with_capacity(8), entries: 0, identity: false }
    }

    fn add(&mut self, vocabulary: &Vocabulary, kind: Cell, item: Item, watched: bool) {
        let (code, entry) = (kind as u8, watched.then_some(self.entries));
        vocabulary.ranges(item, |low, high| self.strokes.push(Stroke { low, high, code, entry }));
        self.entries += usize::from(watched);
    }

    /// The kind of one value, if it has one.
    pub fn kind(&self, value: f64) -> Option<Cell> {
        let hit = self.strokes.iter().rfind(|stroke| {
            stroke.low <= value && value <= stroke.high || stroke.low.is_nan() && value.is_nan()
        });
        Cell::ALL.get(usize::from(hit.map_or(self.ground, |stroke| stroke.code))).copied()
    }

    /// The grid, and for each entry whether it matched a cell. A value without a kind is the
    /// core's `BadCell` error.
    pub fn grid(
        &self,
        raster: &dyn Raster,
        threads: usize,
        progress: &Progress,
    ) -> Result<(Grid, Vec<bool>)> {
        let mut builder = GridBuilder::new(raster.header().rows, raster.header().cols)?;
        let fill = |part| self.fill(raster, part, progress);
        let matched = match raster.threads(threads) {
            1 => fill(builder.whole())?,
            threads => {
                let parts = in_parallel(builder.parts(threads), fill);
                let parts = parts.into_iter().collect::<Result<Vec<_>>>()?;
                (0..self.entries).map(|entry| parts.iter().any(|part| part[entry])).collect()
            }
        };
        Ok((builder.finish(), matched))
    }

    fn fill(
        &self,
        raster: &dyn Raster,
        mut part: GridPart<'_>,
        progress: &Progress,
    ) -> Result<Vec<bool>> {
        let (mut matched, mut codes) = (vec![false; self.entries], [0; CHUNK]);
        let level = vector_level().simd();
        raster.read(part.cells(), progress, |block| {
            if let (true, Block::Bytes(codes)) = (self.identity, block) {
                return Ok(part.push(codes)?);
            }
            for first in (0..block.len()).step_by(CHUNK) {
                let block = block.slice(first..block.len().min(first + CHUNK));
                let codes = &mut codes[..block.len()];
                dispatch!(level, _simd => self.paint(block, codes, &mut matched));
                part.push(codes)?;
            }
            Ok(())
        })?;
        Ok(matched)
    }

    #[inline(always)]
    fn paint(&self, block: Block<'_>, codes: &mut [u8], matched: &mut [bool]) {
        codes.fill(self.ground);
        for &Stroke { low, high, code, entry } in &self.strokes {
            let (first, last) = (low.ceil().max(0.0), high.floor().min(255.0));
            let (no_byte, first, last) = (low.is_nan() || first > last, first as u8, last as u8);
            let inside = |value: u8| (first <= value) & (value <= last);
            let hit = match block {
                Block::Numbers(values) if low.is_nan() => {
                    stroke(codes, code, values.iter().map(|value| value.is_nan()))
                }
                Block::Numbers(values) => stroke(
                    codes,
                    code,
                    values.iter().map(|&value| (low <= value) & (value <= high)),
                ),
                Block::Masked(_, mask) if low.is_nan() => {
                    stroke(codes, code, mask.iter().map(|&gone| gone != 0))
                }
                _ if no_byte => false,
                Block::Masked(values, mask) => stroke(
                    codes,
                    code,
                    values.iter().zip(mask).map(|(&v, &gone)| inside(v) & (gone == 0)),
                ),
                Block::Bytes(values) => {
                    stroke(codes, code, values.iter().map(|&value| inside(value)))
                }
            };
            if let Some(entry) = entry {
                matched[entry] |= hit;
            }
        }
    }
}

/// Sets `code` wherever there is a hit, and says whether there was one.
#[inline(always)]
fn stroke(codes: &mut [u8], code: u8, hits: impl Iterator<Item = bool>) -> bool {
    let mut any = 0;
    for (old, hit) in codes.iter_mut().zip(hits) {
        let mask = u8::from(hit).wrapping_neg();
        *old = *old & !mask | code & mask;
        any |= mask;
    }
    any != 0
}

/// The defaults that hold where `legend` is silent: under `--free`, only no-data and ROS's walls.
pub(super) fn standing_defaults(
    legend: &Legend,
    vocabulary: &Vocabulary,
) -> impl Iterator<Item = (Cell, Item)> {
    let (complete, ros) = (!legend.items[Cell::Free as usize].is_empty(), vocabulary.is_ros());
    (vocabulary.defaults().iter().copied())
        .filter(move |&(kind, _)| !complete || ros && kind == Cell::Wall)
        .chain((!ros).then_some((Cell::Wall, Item::NoData)))
}
