//! Keep-out rasters and costs, laid over a map.

use patrol_core::{Cell, Costs, Grid, GridBuilder, Pages, in_parallel};

use super::paint::{Painted, Painter};
use super::raster::{Header, Raster};
use super::{LoadOptions, Map, Source, radius};
use crate::{Error, Result, file_name};

/// Applies the keep-out rasters, the costs and, last, the radius.
pub(super) fn apply(map: &mut Map, options: &LoadOptions<'_>) -> Result<()> {
    let radius = options.radius.map(|length| radius_in_cells(length, map)).transpose()?;
    if !options.keep_out.is_empty() || options.cost.is_some() || radius.is_some() {
        map.origin.before_layers.get_or_insert_with(|| map.grid.clone());
    }
    for source in &options.keep_out {
        source.with_raster(|raster| keep_out(map, source, raster, options))?;
        map.origin.keep_out.push(source.path());
    }
    if let Some(source) = &options.cost {
        source.with_raster(|raster| cost(map, source, raster, options))?;
        map.origin.cost = source.path();
    }
    if let Some(cells) = radius {
        let grown = radius::inflate(&map.grid, cells, options.threads, &options.progress)?;
        map.origin.before_radius = Some(std::mem::replace(&mut map.grid, grown));
        map.origin.radius = options.radius;
    }
    Ok(())
}

fn radius_in_cells(length: f64, map: &Map) -> Result<f64> {
    if length.is_nan() || length < 0.0 {
        return Err(Error::expected("a --radius from 0 up", length));
    }
    map.frame.as_ref().filter(|_| length > 0.0).map_or(Ok(length), |frame| frame.to_cells(length))
}

/// Checks that a layer lies exactly on the map, and takes over its warnings.
fn admit(map: &mut Map, flag: &str, source: &Source<'_>, layer: &Header) -> Result<()> {
    let (rows, cols) = (map.grid.rows(), map.grid.cols());
    let resample = "resample it onto the map's cells, as `gdalwarp -te … -ts …` does";
    if (layer.rows, layer.cols) != (rows, cols) {
        let swapped = (layer.cols, layer.rows) == (rows, cols);
        return Err(Error::new(format!(
            "the {flag} raster has {} rows and {} columns, but the map has {rows} and {cols}",
            layer.rows, layer.cols
        ))
        .hint(if swapped {
            "its rows and columns are swapped; transpose it"
        } else {
            resample
        }));
    }
    if let (Some(ours), Some(theirs)) = (&map.frame, &layer.frame)
        && !ours.matches(theirs, rows, cols)
    {
        return Err(Error::new(format!(
            "the {flag} raster's frame ({theirs}) is not the map's ({ours})"
        ))
        .hint(resample));
    }
    layer.warnings.iter().for_each(|warning| warn(map, flag, source, warning));
    map.origin.companions.extend_from_slice(&layer.companions);
    Ok(())
}

fn warn(map: &mut Map, flag: &str, source: &Source<'_>, warning: &str) {
    let name = source.path().map_or("array".into(), |path| file_name(&path));
    map.warnings.push(format!("{flag} {name}: {warning}"));
}

fn keep_out(
    map: &mut Map,
    source: &Source<'_>,
    raster: &dyn Raster,
    options: &LoadOptions<'_>,
) -> Result<()> {
    let header = raster.header();
    admit(map, "--keep-out", source, header)?;
    options.progress.start(header.cells() as u64);
    let painter = Painter::for_keep_out(&header.vocabulary, header.no_data);
    let Painted { grid: walls, matched, .. } = painter.grid(raster, options, false)?;
    if matched.contains(&true) {
        warn(map, "--keep-out", source, "its no-data cells are not zero, so they are walls");
    }
    if walls.counts().wall == 0 {
        warn(map, "--keep-out", source, "it is zero everywhere, so it keeps nothing out");
    }
    map.grid = worst(&map.grid, |first, codes| walls.read_codes(first, codes))?;
    Ok(())
}

fn cost(
    map: &mut Map,
    source: &Source<'_>,
    raster: &dyn Raster,
    options: &LoadOptions<'_>,
) -> Result<()> {
    let header = raster.header();
    admit(map, "--cost", source, header)?;
    if header.vocabulary.is_ros() {
        return Err(Error::new("a ROS map holds classes, not costs")
            .hint("give its image, whose grey levels are then the costs"));
    }
    options.progress.start(header.cells() as u64);
    let mut values = Pages::<f64>::zeroed(header.cells())?;
    let each = header.cells().div_ceil(raster.threads(options.threads));
    let parts = in_parallel(values.chunks_mut(each).zip((0..).step_by(each)), |(part, first)| {
        let (mut filled, mut walls) = (0, false);
        raster.read(first..first + part.len(), &options.progress, |block| {
            let out = &mut part[filled..][..block.len()];
            block.write(out);
            walls |= out.iter().fold(false, |any, cost| any | !cost.is_finite());
            filled += block.len();
            Ok(())
        })?;
        Ok(walls)
    });
    let walls = parts.into_iter().collect::<Result<Vec<_>>>()?.contains(&true);
    if header.vocabulary.is_text() {
        for (index, value) in values.iter_mut().enumerate() {
            let letter = char::from(*value as u8);
            let place = || format!("a digit as the cost of cell {}", header.pos(index));
            let digit =
                letter.to_digit(10).ok_or_else(|| Error::expected(place(), format!("`{letter}`")));
            *value = digit?.into();
        }
    }
    if walls {
        map.grid = worst(&map.grid, |first, codes| {
            for (code, cost) in codes.iter_mut().zip(&values[first..]) {
                *code = if cost.is_finite() { Cell::Free } else { Cell::Wall } as u8;
            }
        })?;
    }
    map.costs = Some(Costs::new(header.rows, header.cols, values)?);
    Ok(())
}

/// In each cell, the worse of `grid` and of the codes that `other` writes from a given cell on.
fn worst(grid: &Grid, other: impl Fn(usize, &mut [u8])) -> Result<Grid> {
    const CHUNK: usize = 4096;
    let (mut ours, mut theirs) = ([0; CHUNK], [0; CHUNK]);
    let mut builder = GridBuilder::new(grid.rows(), grid.cols())?;
    let mut part = builder.whole();
    for first in part.cells().step_by(CHUNK) {
        let count = CHUNK.min(part.cells().end - first);
        grid.read_codes(first, &mut ours[..count]);
        other(first, &mut theirs[..count]);
        ours.iter_mut().zip(theirs).for_each(|(code, other)| *code = other.max(*code));
        part.push(&ours[..count])?;
    }
    Ok(builder.finish())
}
