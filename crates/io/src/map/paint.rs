//! Turning values into kinds of cell. Every legend becomes a list of strokes, each of which gives
//! one range of values a kind, over whatever the strokes before it gave.

use std::ops::Range;

use fearless_simd::{dispatch, f64x8, mask8x64, prelude::*, u8x64};
use patrol_core::{Cell, Grid, GridBuilder, GridPart, Progress, in_parallel, vector_level};

use super::raster::{Block, Raster};
use super::tally::Counter;
use super::{LoadOptions, Vocabulary};
use crate::{Item, Legend, Result};

/// The code of a value that nothing names. A grid refuses it.
const UNNAMED: u8 = 3;
const CHUNK: usize = 4096;
const LANES: usize = 64;

type Lanes = [u8; LANES];

/// The values from `low` to `high`, or the cells without a value if both are NaN.
#[derive(Clone, Copy, Debug)]
struct Stroke {
    low: f64,
    high: f64,
    /// The first and the last byte among them.
    bytes: Option<(u8, u8)>,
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

pub(super) struct Painted {
    pub grid: Grid,
    /// For each entry, whether it matched a cell.
    pub matched: Vec<bool>,
    /// Each thread's count of the values, if they were counted.
    pub counters: Vec<Counter>,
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
        vocabulary.ranges(item, |low, high| {
            let last = high as u8;
            let first = (low as u8).saturating_add(u8::from(f64::from(low as u8) < low));
            let some = first <= last && low <= first.into() && high >= last.into();
            self.strokes.push(Stroke {
                low,
                high,
                bytes: some.then_some((first, last)),
                code,
                entry,
            });
        });
        self.entries += usize::from(watched);
    }

    /// The kind of one value, if it has one.
    pub fn kind(&self, value: f64) -> Option<Cell> {
        let hit = self.strokes.iter().rfind(|stroke| {
            stroke.low <= value && value <= stroke.high || stroke.low.is_nan() && value.is_nan()
        });
        Cell::ALL.get(usize::from(hit.map_or(self.ground, |stroke| stroke.code))).copied()
    }

    /// Paints a raster. A value without a kind is the core's `BadCell` error.
    pub fn grid(
        &self,
        raster: &dyn Raster,
        options: &LoadOptions<'_>,
        count: bool,
    ) -> Result<Painted> {
        let mut builder = GridBuilder::new(raster.header().rows, raster.header().cols)?;
        let fill = |mut part: GridPart<'_>| {
            let mut counter = count.then(Counter::new);
            let matched =
                self.paint_cells(raster, part.cells(), &options.progress, |block, codes| {
                    counter.iter_mut().for_each(|counter| counter.add(block, codes));
                    Ok(part.push(codes)?)
                });
            matched.map(|matched| (matched, counter))
        };
        let (matched, counters) = match raster.threads(options.threads) {
            1 => fill(builder.whole())
                .map(|(matched, counter)| (matched, Vec::from_iter(counter)))?,
            threads => {
                let parts = in_parallel(builder.parts(threads), fill);
                let parts = parts.into_iter().collect::<Result<Vec<_>>>()?;
                let matched = (0..self.entries).map(|entry| parts.iter().any(|part| part.0[entry]));
                (matched.collect(), parts.into_iter().filter_map(|part| part.1).collect())
            }
        };
        Ok(Painted { grid: builder.finish(), matched, counters })
    }

    /// Calls `sink` with each block of `cells` and its codes, and says which entries matched.
    pub fn paint_cells(
        &self,
        raster: &dyn Raster,
        cells: Range<usize>,
        progress: &Progress,
        mut sink: impl FnMut(Block<'_>, &[u8]) -> Result<()>,
    ) -> Result<Vec<bool>> {
        let (mut matched, mut codes) = (vec![false; self.entries], [[0; LANES]; CHUNK / LANES]);
        let level = vector_level().simd();
        raster.read(cells, progress, |block| {
            if let (true, Block::Bytes(codes)) = (self.identity, block) {
                return sink(block, codes);
            }
            (0..block.len()).step_by(CHUNK).try_for_each(|first| {
                let block = block.slice(first..block.len().min(first + CHUNK));
                dispatch!(level, simd => self.paint(simd, block, &mut codes, &mut matched));
                sink(block, &codes.as_flattened()[..block.len()])
            })
        })?;
        Ok(matched)
    }

    /// Paints whole vectors of cells, and then the rest as one more, padded with the last cell.
    #[inline(always)]
    fn paint<S: Simd>(&self, simd: S, block: Block<'_>, codes: &mut [Lanes], matched: &mut [bool]) {
        let whole = block.len() / LANES;
        self.paint_vectors(simd, block, &mut codes[..whole], matched);
        if whole * LANES < block.len() {
            let last = &mut codes[whole..=whole];
            match block.slice(whole * LANES..block.len()) {
                Block::Bytes(values) => {
                    self.paint_vectors(simd, Block::Bytes(&padded(values)), last, matched)
                }
                Block::Masked(values, mask) => {
                    self.paint_vectors(
                        simd,
                        Block::Masked(&padded(values), &padded(mask)),
                        last,
                        matched,
                    );
                }
                Block::Numbers(values) => {
                    self.paint_vectors(simd, Block::Numbers(&padded(values)), last, matched)
                }
            }
        }
    }

    #[inline(always)]
    fn paint_vectors<S: Simd>(
        &self,
        simd: S,
        block: Block<'_>,
        codes: &mut [Lanes],
        matched: &mut [bool],
    ) {
        let mut ground = Some(u8x64::splat(simd, self.ground));
        for &Stroke { low, high, bytes, code, entry } in &self.strokes {
            let (code, mut any) = (u8x64::splat(simd, code), mask8x64::splat(simd, false));
            // Closures would be compiled without the vector instructions.
            macro_rules! stroke {
                ($item:pat in $items:expr => $hit:expr) => {{
                    for (codes, $item) in codes.iter_mut().zip($items) {
                        let hit: mask8x64<S> = $hit;
                        let old = ground.unwrap_or(u8x64::load_array_ref(simd, codes));
                        *codes = hit.select(code, old).to_array();
                        any |= hit;
                    }
                    ground = None;
                }};
            }
            match (block, bytes) {
                (Block::Numbers(values), _) => stroke!(values in values.as_chunks::<LANES>().0 => {
                    let mut bits = 0;
                    for (at, values) in values.as_chunks::<8>().0.iter().enumerate() {
                        let values = f64x8::load_array_ref(simd, values);
                        let hit = if low.is_nan() {
                            !values.simd_eq(values)
                        } else {
                            values.simd_ge(low) & values.simd_le(high)
                        };
                        bits |= hit.to_bitmask() << (8 * at);
                    }
                    mask8x64::from_bitmask(simd, bits)
                }),
                (Block::Masked(_, mask), _) if low.is_nan() => {
                    stroke!(mask in mask.as_chunks().0 => !u8x64::load_array_ref(simd, mask).simd_eq(0));
                }
                (Block::Masked(values, mask), Some(bytes)) => {
                    stroke!((values, mask) in values.as_chunks().0.iter().zip(mask.as_chunks().0) => {
                        within(simd, values, bytes) & u8x64::load_array_ref(simd, mask).simd_eq(0)
                    });
                }
                (Block::Bytes(values), Some(bytes)) => {
                    stroke!(values in values.as_chunks().0 => within(simd, values, bytes));
                }
                (_, None) => {}
            }
            if let Some(entry) = entry {
                matched[entry] |= any.any_true();
            }
        }
        if ground.is_some() {
            codes.fill([self.ground; LANES]);
        }
    }
}

#[inline(always)]
fn within<S: Simd>(simd: S, values: &Lanes, (first, last): (u8, u8)) -> mask8x64<S> {
    (u8x64::load_array_ref(simd, values) - first).simd_le(last - first)
}

#[inline(always)]
fn padded<T: Copy>(few: &[T]) -> [T; LANES] {
    let mut lanes = [few[few.len() - 1]; LANES];
    lanes[..few.len()].copy_from_slice(few);
    lanes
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
