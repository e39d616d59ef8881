//! The distance to every cell: one wave that notes when it first reaches each.
//!
//! The times are kept in the order of the lanes, where a step's writes lie together, and are put
//! into rows at the end.

use fearless_simd::{dispatch, mask32x16, prelude::*, u32x8, u32x16};

use super::Job;
use super::front::{Arrivals, Front};
use super::layout::Layout;
use super::scope::Scope;
use super::store::Shelves;
use super::tile::{Lane, TILE_ROWS};
use super::turn::Span;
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
    front.bearings.set(starts, &[]);
    let cols = job.grid.cols();
    let mut times = Pages::zeroed((Layout::new::<L>(job.grid).tiles + 2) * L::PER_TILE)?;
    for &at in starts {
        front.clear::<L>(job, at);
        front.seed::<L>(job, at);
        times[front.store.shelves().index::<L>(at)] = 1;
    }
    while front.breadth() > 0 {
        job.progress.check()?;
        front.advance::<L>(
            job,
            &Scope::ALL,
            Span { steps: u64::MAX, work: 1 << 16, on_trial: false },
            &mut Times(&mut times),
        );
        front.news.clear();
    }

    let (times, threads) = (&times[..], job.threads.min(out.len() >> 17).max(1));
    let shelves = front.store.shelves();
    let band = job.grid.rows().div_ceil(threads);
    let bands = in_parallel(
        out.chunks_mut(band * cols).zip((0..).step_by(band)),
        |(rows, first)| {
            for (distances, row) in rows.chunks_mut(cols).zip(first..) {
                job.progress.check()?;
                dispatch!(job.level.simd(), simd => write_row::<_, L>(simd, &shelves, times, row, distances, merge));
            }
            Ok(())
        },
    );
    bands.into_iter().collect()
}

/// In each tile, a row's even and odd columns run through the lanes of one colour each.
#[inline(always)]
fn write_row<S: Simd, L: Lane>(
    simd: S,
    shelves: &Shelves<'_>,
    all_times: &[u32],
    row: u32,
    distances: &mut [f64],
    merge: bool,
) {
    let [(first, even), (_, odd)] = [0, 1].map(|col| shelves.layout.find::<L>(Pos::new(row, col)));
    for (distances, &slot) in distances.chunks_mut(L::TILE_COLS).zip(&shelves.slots[first..]) {
        // Wide lanes fill only the start of a vector.
        let lanes = &all_times[slot as usize * L::PER_TILE..];
        let (low, high) = u32x8::from_slice(simd, &lanes[even..even + 8])
            .interleave(u32x8::from_slice(simd, &lanes[odd..odd + 8]));
        let times = low.combine(high).to_array();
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
    }
}
