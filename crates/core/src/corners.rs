//! The contest's question, corner to corner, for a stream of grids that are mostly tiny.
//!
//! A tiny grid fits in a few registers. Its rows are laid end to end at an odd stride, with walls
//! between them, so that even and odd places are the two checkerboard colours and a cell's four
//! neighbours are four fixed shifts of the other colour. A lane holds *fuel*: 0 if the cell is not
//! reached, else 1 + the obstacles that may still be entered.

use fearless_simd::{dispatch, prelude::*, u8x32, u8x64};

use crate::wave::{Job, Wave};
use crate::{Cell, Error, Grid, Pos, Progress, Result, VectorLevel, vector_level};

/// Keeps fuel at most 128, so that any fuel but 0, negated, is at least a full tank. That refills
/// free cells without a comparison.
const MAX_K: u8 = 127;

/// Finds the fewest straight moves from the top-left to the bottom-right cell of one grid after
/// another. On grids of contest size it is many times faster than making a [`Grid`] of each.
///
/// ```
/// let mut solver = patrol_core::CornerSolver::new(1);
/// let cells = [0, 1, 1, 1, 0, 1, 1, 0];
/// assert_eq!(solver.fewest_moves(2, 4, 2, &cells)?, Some(4));
/// assert_eq!(solver.fewest_moves(2, 4, 1, &cells)?, None);
/// # Ok::<(), patrol_core::Error>(())
/// ```
#[derive(Debug)]
pub struct CornerSolver {
    wave: Wave,
    threads: usize,
    level: VectorLevel,
    progress: Progress,
}

impl CornerSolver {
    /// A solver that may use this many threads on a large grid.
    pub fn new(threads: usize) -> Self {
        Self {
            wave: Wave::default(),
            threads,
            level: vector_level(),
            progress: Progress::default(),
        }
    }

    /// Uses other vector instructions than the best ones.
    pub fn set_vector_level(&mut self, level: VectorLevel) {
        self.level = level;
    }

    /// The answer for a grid of `codes` (0 free, 1 obstacle, 2 wall), row by row, with at most `k`
    /// obstacles in a row. A corner that is a wall has no route.
    pub fn fewest_moves(
        &mut self,
        rows: usize,
        cols: usize,
        k: u32,
        codes: &[u8],
    ) -> Result<Option<u64>> {
        let expected = Grid::check_shape(rows, cols)?;
        if codes.len() != expected {
            return Err(Error::CellCount { expected, found: codes.len() });
        }
        let walled = [codes[0], codes[expected - 1]].contains(&(Cell::Wall as u8));
        if !walled {
            let low_k = k.min(MAX_K.into()) as u8;
            let answer = dispatch!(self.level.simd(), simd => match rows.max(cols) {
                ..=22 => in_registers::<_, 4, 11, 12, 52, 53>(simd, rows, cols, low_k, codes),
                23..=32 => in_registers::<_, 9, 16, 17, 47, 48>(simd, rows, cols, low_k, codes),
                _ => None,
            });
            // No larger k could shorten a route that is itself within the limit.
            let holds = |moves: &Option<u64>| {
                k == low_k.into() || moves.is_some_and(|moves| moves <= low_k.into())
            };
            if let Some(moves) = answer.filter(holds) {
                return Ok(moves);
            }
        }
        let grid = Grid::from_codes(rows, cols, codes)?;
        if walled {
            return Ok(None);
        }
        let job = Job {
            grid: &grid,
            k,
            threads: self.threads,
            progress: &self.progress,
            level: self.level,
        };
        self.wave.length(&job, &[Pos::new(0, 0)], &[grid.last()])
    }
}

/// The answer, or `None` if a code is bad. Each colour takes `N` vectors. The stride is
/// `HALF + MORE`, where `MORE = HALF + 1`; the last two constants are 64 less `MORE` and `HALF`.
#[inline(always)]
fn in_registers<
    S: Simd,
    const N: usize,
    const HALF: usize,
    const MORE: usize,
    const BACK_MORE: usize,
    const BACK_HALF: usize,
>(
    simd: S,
    rows: usize,
    cols: usize,
    k: u8,
    codes: &[u8],
) -> Option<Option<u64>> {
    let stride = HALF + MORE;
    let [even, odd] = colours::<S, N>(simd, rows, cols, stride, codes, k)?;
    let (zero, goal) = (u8x64::splat(simd, 0), (rows - 1) * stride + cols - 1);
    let mut evens = [zero; N];
    evens[0] =
        u8x64::from_fn(simd, |lane| u8::from(lane == 0)).simd_eq(1).select(even[0].refill, zero);
    let mut moves = goal as u64 % 2;
    loop {
        let before = evens;
        let odds = step::<S, N, MORE, BACK_HALF>(&evens, &odd);
        if moves >= (rows + cols - 2) as u64 {
            let fuel = if goal % 2 == 0 { evens } else { odds };
            if fuel[goal / 128][goal / 2 % 64] > 0 {
                return Some(Some(moves));
            }
        }
        evens = step::<S, N, HALF, BACK_MORE>(&odds, &even);
        let mut changes = zero;
        for (now, before) in evens.iter().zip(before) {
            changes |= *now ^ before;
        }
        if changes.simd_eq(0).all_true() {
            return Some(None);
        }
        moves += 2;
    }
}

/// What entering each cell of one colour does to the fuel.
#[derive(Clone, Copy)]
struct Ground<S: Simd> {
    /// 0 for a free cell, 1 for an obstacle, everything for a wall.
    toll: u8x64<S>,
    /// Full fuel for a free cell, else 0.
    refill: u8x64<S>,
}

/// The ground at even and at odd places, or `None` if a code is bad.
#[inline(always)]
fn colours<S: Simd, const N: usize>(
    simd: S,
    rows: usize,
    cols: usize,
    stride: usize,
    codes: &[u8],
    k: u8,
) -> Option<[[Ground<S>; N]; 2]> {
    const WALL: u8 = Cell::Wall as u8;
    let mut places = [[[WALL; 64]; 2]; 9];
    let flat = places.as_flattened_mut().as_flattened_mut();
    let inside = u8x32::from_fn(simd, |col| col as u8).simd_lt(cols as u8);
    // Whole vectors are copied, each over the excess of the last, so the last rows need slack.
    let mut tail = [WALL; 64];
    let tail_start = codes.len().saturating_sub(32);
    match codes.last_chunk::<32>() {
        Some(last) => tail[..32].copy_from_slice(last),
        None => tail[..codes.len()].copy_from_slice(codes),
    }
    for row in 0..rows {
        let start = row * cols;
        let source = if start < tail_start { &codes[start..] } else { &tail[start - tail_start..] };
        let cells = inside.select(u8x32::from_slice(simd, &source[..32]), u8x32::splat(simd, WALL));
        cells.store_slice(&mut flat[row * stride..][..32]);
    }

    let (zero, full) = (u8x64::splat(simd, 0), u8x64::splat(simd, k + 1));
    let (mut ground, mut largest) = ([[Ground { toll: zero, refill: zero }; N]; 2], zero);
    for (index, [low, high]) in places[..N].iter().enumerate() {
        let (mut even, odd) =
            u8x64::load_array_ref(simd, low).deinterleave(u8x64::load_array_ref(simd, high));
        largest = largest.max(even.max(odd));
        if index == 0 {
            // The start never counts.
            even &= u8x64::from_fn(simd, |lane| if lane == 0 { 0 } else { u8::MAX });
        }
        for (colour, codes) in [even, odd].into_iter().enumerate() {
            let toll = codes.simd_eq(WALL).select(!zero, codes);
            ground[colour][index] = Ground { toll, refill: codes.simd_eq(0).select(full, zero) };
        }
    }
    largest.simd_le(WALL).all_true().then_some(ground)
}

/// The fuel on one colour, a move after `fuel` on the other.
///
/// Two shifts reach all four neighbours: a cell, the cell `AHEAD` lanes on, and both of those
/// `64 - BACK` lanes earlier.
#[inline(always)]
fn step<S: Simd, const N: usize, const AHEAD: usize, const BACK: usize>(
    fuel: &[u8x64<S>; N],
    ground: &[Ground<S>; N],
) -> [u8x64<S>; N] {
    let zero = u8x64::splat(fuel[0].simd, 0);
    let (mut next, mut earlier) = ([zero; N], zero.slide::<AHEAD>(fuel[0]));
    for (index, Ground { toll, refill }) in ground.iter().enumerate() {
        let after = if index + 1 < N { fuel[index + 1] } else { zero };
        let pair = fuel[index].max(fuel[index].slide::<AHEAD>(after));
        let best = pair.max(earlier.slide::<BACK>(pair));
        next[index] = best.saturating_sub(*toll).max((zero - best).min(*refill));
        earlier = pair;
    }
    next
}
