//! The map shrunk to the size of a picture: each block of cells becomes one patch.

use std::ops::Range;

use patrol_core::Grid;

use super::palette::{FREE, OBSTACLE, Rgb, WALL, mix};
use super::tint::{Class, Tint};

/// Shares are rounded to this many steps, which keeps files small.
const STEPS: f32 = 8.0;

#[derive(Clone, Copy)]
pub struct Patch {
    /// The share of obstacles among the cells that are not walls.
    pub obstacle: f32,
    /// The share of walls, raised so that thin ones stay visible.
    pub wall: f32,
    pub class: Option<u8>,
}

impl Patch {
    pub fn colour(self, classes: &[Class]) -> Rgb {
        let open = match self.class {
            Some(class) => {
                let Class { colour, on_obstacle, .. } = classes[usize::from(class)];
                mix(colour, on_obstacle, self.obstacle)
            }
            None => mix(FREE, OBSTACLE, self.obstacle),
        };
        mix(open, WALL, self.wall)
    }
}

pub struct Ground {
    pub cols: usize,
    pub patches: Vec<Patch>,
}

impl Ground {
    /// Shrinks blocks of `tall` by `wide` cells.
    pub fn new(grid: &Grid, tint: Tint<'_>, [tall, wide]: [usize; 2]) -> Self {
        let (rows, cols) = (grid.rows().div_ceil(tall), grid.cols().div_ceil(wide));
        let mut patches = Vec::with_capacity(rows * cols);
        for band in pieces(0..grid.rows(), tall) {
            let counts = count(grid, band.clone(), wide);
            for (span, [blocked, walls]) in pieces(0..grid.cols(), wide).zip(counts) {
                let cells = band.len() * span.len();
                let share = |part: usize, all: usize| part as f32 / all.max(1) as f32;
                let rounded = |share: f32| (share * STEPS + 0.5) as u8 as f32 / STEPS;
                patches.push(Patch {
                    obstacle: rounded(share(blocked - walls, cells - walls)),
                    wall: rounded(share(walls, cells) * (2.0 - share(walls, cells))),
                    class: sample(tint, grid.cols(), band.clone(), span),
                });
            }
        }
        Self { cols, patches }
    }

    /// The patch of a class that lies nearest to the class's centre, as `[row, col]`.
    pub fn heart(&self, class: u8) -> Option<[usize; 2]> {
        let members = || {
            let all = self.patches.iter().enumerate();
            all.filter(|(_, p)| p.class == Some(class)).map(|(i, _)| [i / self.cols, i % self.cols])
        };
        let (n, rows, cols) = members().fold((0, 0, 0), |(n, r, c), [y, x]| (n + 1, r + y, c + x));
        members().min_by_key(|[y, x]| y.abs_diff(rows / n).pow(2) + x.abs_diff(cols / n).pow(2))
    }
}

fn pieces(all: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    all.clone().step_by(size).map(move |first| first..all.end.min(first + size))
}

/// `[not free, walls]` for each `wide` columns of a band of rows.
fn count(grid: &Grid, band: Range<usize>, wide: usize) -> Vec<[usize; 2]> {
    let mut counts = vec![[0; 2]; grid.cols().div_ceil(wide)];
    for span in pieces(0..grid.cols(), 8192) {
        let mut codes = vec![0; span.len()];
        // Columns are summed first, in bytes, which the compiler turns into vector code.
        for rows in pieces(band.clone(), usize::from(u8::MAX)) {
            let (mut blocked, mut walls) = (vec![0u8; span.len()], vec![0u8; span.len()]);
            for row in rows {
                grid.read_codes(row * grid.cols() + span.start, &mut codes);
                for ((blocked, walls), code) in blocked.iter_mut().zip(&mut walls).zip(&codes) {
                    *blocked = blocked.wrapping_add(u8::from(*code != 0));
                    *walls = walls.wrapping_add(code >> 1);
                }
            }
            let blocks = span.start / wide..span.end.div_ceil(wide);
            for (block, counts) in blocks.clone().zip(&mut counts[blocks]) {
                let first = (block * wide).saturating_sub(span.start);
                let part = first..((block + 1) * wide - span.start).min(span.len());
                for (count, sums) in counts.iter_mut().zip([&blocked, &walls]) {
                    *count += sums[part.clone()].iter().map(|&n| usize::from(n)).sum::<usize>();
                }
            }
        }
    }
    counts
}

/// The first class among up to 16 cells spread over a block.
fn sample(tint: Tint<'_>, cols: usize, band: Range<usize>, span: Range<usize>) -> Option<u8> {
    if matches!(tint, Tint::None) {
        return None;
    }
    let spread = |all: &Range<usize>| all.clone().step_by(all.len().div_ceil(4));
    let cells = spread(&band).flat_map(|row| spread(&span).map(move |col| row * cols + col));
    cells.filter_map(|index| tint.class(index)).min()
}
