//! Growing obstacles and walls by a radius, in time that does not depend on it.
//!
//! In each row, the nearest cell of a kind decides how many rows up and down that kind reaches in
//! each column. One sweep down the map and one up it carry those reaches along.

use fearless_simd::dispatch;
use patrol_core::{Grid, GridBuilder, Pages, Progress, Result, in_parallel, vector_level};

/// Gives each cell the worst kind that comes closer than `radius` cell widths to its centre.
pub(super) fn inflate(
    grid: &Grid,
    radius: f64,
    threads: usize,
    progress: &Progress,
) -> Result<Grid> {
    let (rows, cols) = (grid.rows(), grid.cols());
    let heights = heights(radius, rows, cols);
    if heights[0] == 1 && heights[1] == 0 {
        return Ok(grid.clone());
    }
    let sweep = |upward| sweep(grid, &heights, upward, progress);
    let sweeps = if threads == 1 || rows * cols < 1 << 16 {
        vec![sweep(false), sweep(true)]
    } else {
        in_parallel([false, true], sweep)
    };
    let sweeps = sweeps.into_iter().collect::<Result<Vec<_>>>()?;
    let mut builder = GridBuilder::new(rows, cols)?;
    let (mut part, mut down, mut up) =
        (builder.whole(), Pages::zeroed(cols)?, Pages::zeroed(cols)?);
    for row in 0..rows {
        sweeps[0].read_codes(row * cols, &mut down);
        sweeps[1].read_codes((rows - 1 - row) * cols, &mut up);
        down.iter_mut().zip(&*up).for_each(|(code, &other)| *code = other.max(*code));
        part.push(&down)?;
    }
    Ok(builder.finish())
}

/// For each distance in columns, how many rows a cell reaches one way, its own row included. The
/// list ends with 0.
fn heights(radius: f64, rows: usize, cols: usize) -> Vec<u32> {
    // A distance within 1e-6 of the radius equals it, so that rounding a length decides nothing.
    let limit = (radius - 1e-6).max(1e-6).powi(2);
    let gap = |cells: usize| (cells as f64 - 0.5).max(0.0).powi(2);
    let mut height = rows.min((radius as usize).saturating_add(2));
    let mut heights: Vec<u32> = (0..cols)
        .map_while(|across| {
            while height > 0 && gap(across) + gap(height - 1) >= limit {
                height -= 1;
            }
            (height > 0).then_some(height as u32)
        })
        .collect();
    heights.push(0);
    heights
}

/// What the cells reach in their own and in later rows, with the rows in the order of the sweep.
fn sweep(grid: &Grid, heights: &[u32], upward: bool, progress: &Progress) -> Result<Grid> {
    let (rows, cols) = (grid.rows(), grid.cols());
    let mut builder = GridBuilder::new(rows, cols)?;
    let (mut part, mut codes, mut grown) =
        (builder.whole(), Pages::zeroed(cols)?, Pages::zeroed(cols)?);
    let mut distances = Pages::zeroed(cols)?;
    // For obstacles and for walls: how many more rows each column stays covered.
    let mut covers: [Pages<u32>; 2] = [Pages::zeroed(cols)?, Pages::zeroed(cols)?];
    for step in 0..rows {
        progress.check()?;
        grid.read_codes(if upward { rows - 1 - step } else { step } * cols, &mut codes);
        grown.fill(0);
        for (code, cover) in [1, 2].into_iter().zip(&mut covers) {
            if memchr::memchr(code, &codes).is_some() {
                reach(&codes, code, heights, &mut distances, cover);
            }
            dispatch!(vector_level().simd(), _simd => {
                for (grown, left) in grown.iter_mut().zip(cover.iter_mut()) {
                    *grown = (code * u8::from(*left > 0)).max(*grown);
                    *left = left.saturating_sub(1);
                }
            });
        }
        part.push(&grown)?;
    }
    Ok(builder.finish())
}

/// Raises `cover` to what the nearest cell of `code` in this row reaches.
fn reach(codes: &[u8], code: u8, heights: &[u32], distances: &mut [u32], cover: &mut [u32]) {
    let far = heights.len() as u32 - 1;
    let step = |distance: u32, found: u8| {
        distance.saturating_add(1) & u32::from(found != code).wrapping_neg()
    };
    let mut distance = far;
    for (&found, left) in codes.iter().zip(&mut *distances) {
        distance = step(distance, found);
        *left = distance.min(far);
    }
    distance = far;
    for ((&found, &left), cover) in codes.iter().zip(&*distances).zip(cover).rev() {
        distance = step(distance, found);
        *cover = heights[left.min(distance) as usize].max(*cover);
    }
}
