//! Counting a raster's values, for `info` and for errors that list them.

use std::collections::HashMap;

use patrol_core::{Cell, Progress};

use super::paint::Painter;
use super::raster::{Block, Raster};
use crate::{Error, Result};

/// With more distinct values than this, a raster is summed up by kind.
const MOST_VALUES: usize = 256;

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

/// Each value in order, with its kind if it has one, and its number of cells.
fn count(
    raster: &dyn Raster,
    painter: &Painter,
    progress: &Progress,
) -> Result<Vec<(String, Option<Cell>, usize)>> {
    // Four tables, so that a run of one value does not wait on one counter.
    let mut bytes = [[0; 256]; 4];
    let (mut others, mut missing) = (HashMap::<u64, usize>::new(), 0);
    let mut spans = [(f64::INFINITY, f64::NEG_INFINITY, 0); 4];
    let mut widen = |value: f64, cells: usize| {
        let span = &mut spans[painter.kind(value).map_or(3, |kind| kind as usize)];
        *span = (span.0.min(value), span.1.max(value), span.2 + cells);
    };
    raster.read(0..raster.header().cells(), progress, |block| {
        match block {
            Block::Bytes(values) => {
                values.iter().enumerate().for_each(|(at, &v)| bytes[at % 4][usize::from(v)] += 1);
            }
            _ => block.for_each(|value| {
                if value.is_nan() {
                    missing += 1;
                } else if f64::from(value as u8) == value {
                    bytes[0][value as usize] += 1;
                } else if others.len() <= MOST_VALUES {
                    *others.entry(value.to_bits()).or_default() += 1;
                } else {
                    widen(value, 1);
                }
            }),
        }
        Ok(())
    })?;
    let mut values: Vec<(f64, usize)> = (0..256)
        .map(|value| (value as f64, bytes.iter().map(|table| table[value]).sum()))
        .filter(|&(_, cells)| cells > 0)
        .chain(others.into_iter().map(|(bits, cells)| (f64::from_bits(bits), cells)))
        .collect();
    if values.len() > MOST_VALUES {
        values.drain(..).for_each(|(value, cells)| widen(value, cells));
    }
    let mut spans: Vec<_> = (values.into_iter().map(|(value, cells)| (value, value, cells)))
        .chain(spans.into_iter().filter(|span| span.2 > 0))
        .collect();
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    spans.extend((missing > 0).then_some((f64::NAN, f64::NAN, missing)));

    let vocabulary = &raster.header().vocabulary;
    let mut lines: Vec<(String, Option<Cell>, usize)> = Vec::new();
    for (low, high, cells) in spans {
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
    Ok(lines)
}

pub(super) fn tallies(
    raster: &dyn Raster,
    painter: &Painter,
    progress: &Progress,
) -> Result<Vec<Tally>> {
    let lines = count(raster, painter, progress)?.into_iter();
    Ok(lines.filter_map(|(value, kind, cells)| Some(Tally { value, kind: kind?, cells })).collect())
}

/// The error of a legend that does not fit the map: `problem`, and the values that the map has.
pub(super) fn misfit(
    problem: &str,
    raster: &dyn Raster,
    painter: &Painter,
    progress: &Progress,
) -> Error {
    const SHOWN: usize = 20;
    let lines = match count(raster, painter, progress) {
        Ok(lines) => lines,
        Err(error) => return error,
    };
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
