//! The distance to every cell: one wave that notes when it first reaches each.
//!
//! The times are kept in the order of the lanes, where a step's writes lie together, and are put
//! into rows at the end.

use fearless_simd::{dispatch, mask32x16, prelude::*, u32x8, u32x16};

use super::Job;
use super::front::{Arrivals, Front};
use super::scope::Scope;
use super::tile::{Lane, TILE_ROWS};
use crate::{Pages, Pos, Result, in_parallel};

/// For each lane, 1 + the time of the first arrival, or 0.
struct Times<'a>(&'a mut [u32]);

impl Arrivals for Times<'_> {
    #[inline(always)]
    fn note<S: Simd, L: Lane>(&mut self, simd: S, vector: usize, lanes: u64, time: u64) {
        let (count, time) = (TILE_ROWS * L::PER_ROW, u32x16::splat(simd, time as u32 + 1));
        for (index, times) in
            self.0[vector * count..][..count].as_chunks_mut::<16>().0.iter_mut().enumerate()
        {
            let reached = mask32x16::from_bitmask(simd, lanes >> (16 * index) & 0xffff);
            *times = reached.select(time, u32x16::load_array_ref(simd, times)).to_array();
        }
    }
}

/// Writes to `out`, in row order, the distances from `starts`, which have one colour. With `merge`,
/// a smaller number that is there stays.
pub fn flood<L: Lane>(
    front: &mut Front,
    job: &Job<'_>,
    starts: &[Pos],
    out: &mut [f64],
    merge: bool,
) -> Result<()> {
    front.reset::<L>(job)?;
    let (layout, cols) = (front.layout, job.grid.cols());
    let mut times = Pages::zeroed(layout.tiles * TILE_ROWS * L::TILE_COLS)?;
    for &at in starts {
        front.clear::<L>(job, at);
        front.seed::<L>(job, at);
        times[layout.lane::<L>(at)] = 1;
    }
    while front.breadth() > 0 {
        job.progress.check()?;
        front.advance::<L>(job, &Scope::ALL, 1 << 16, 1 << 16, &mut Times(&mut times));
    }

    let (times, threads) = (&times[..], job.threads.min(out.len() >> 17).max(1));
    let band = job.grid.rows().div_ceil(threads);
    let bands = in_parallel(
        out.chunks_mut(band * cols).zip((0..).step_by(band)),
        |(rows, first)| {
            for (distances, row) in rows.chunks_mut(cols).zip(first..) {
                job.progress.check()?;
                let [even, odd] = [0, 1].map(|col| &times[layout.lane::<L>(Pos::new(row, col))..]);
                dispatch!(job.level.simd(), simd => write_row::<_, L>(simd, [even, odd], distances, merge));
            }
            Ok(())
        },
    );
    bands.into_iter().collect()
}

/// A row's even and odd columns each run through the lanes of one colour, tile after tile.
#[inline(always)]
fn write_row<S: Simd, L: Lane>(simd: S, colours: [&[u32]; 2], distances: &mut [f64], merge: bool) {
    let (mut lane, mut times) = (0, [0; 16]);
    for distances in distances.chunks_mut(L::TILE_COLS) {
        // A tile of wide lanes fills only the start. The tile below keeps the loads in bounds.
        let even = u32x8::from_slice(simd, &colours[0][lane..lane + 8]);
        let (low, high) = even.interleave(u32x8::from_slice(simd, &colours[1][lane..lane + 8]));
        low.combine(high).store_array(&mut times);
        let mut new = [0.0; 16];
        for (new, time) in new.iter_mut().zip(times) {
            *new = if time == 0 { f64::INFINITY } else { f64::from(time) - 1.0 };
        }
        if merge || distances.len() < L::TILE_COLS {
            for (old, new) in distances.iter_mut().zip(new) {
                *old = if merge { new.min(*old) } else { new };
            }
        } else {
            distances.copy_from_slice(&new[..L::TILE_COLS]);
        }
        lane += TILE_ROWS * L::TILE_COLS;
    }
}
