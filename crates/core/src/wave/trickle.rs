//! A thin wave, stepped a cell at a time.
//!
//! In narrow passages a whole tile is stepped to change one cell. There it is faster to list the
//! cells themselves. They work on the same lanes and leave them just as tile steps would.

use fearless_simd::{prelude::*, u32x4};

use super::agenda::Agenda;
use super::store::Shelves;
use super::tile::{FREE, Lane, OBSTACLE};
use super::turn::Turn;
use crate::bits;

/// A cell that the next step may change, by its index among the slots' lanes, and what its
/// neighbour holds.
type Offer = [u32; 2];

#[derive(Debug, Default)]
pub struct Trickle {
    offers: Vec<Offer>,
    count: usize,
    next: Vec<Offer>,
}

impl Trickle {
    /// Whether a step changed hardly more cells than it had tiles.
    #[inline(always)]
    pub fn suits<L: Lane>(agenda: &mut Agenda, shelves: &Shelves<'_>) -> bool {
        let changed: usize = agenda.entries().map(|(_, lanes)| lanes.count_ones() as usize).sum();
        2 * changed <= 3 * agenda.len() && shelves.layout.tiles < u32::MAX as usize / L::PER_TILE
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Takes over after a step onto `colour`.
    #[inline(always)]
    pub fn take_over<S: Simd, L: Lane>(
        &mut self,
        simd: S,
        agenda: &mut Agenda,
        colour: usize,
        shelves: &mut Shelves<'_>,
        turn: &mut Turn<'_>,
        time: u64,
    ) {
        self.offers.resize(self.offers.len().max(6 * agenda.len()), [0; 2]);
        self.count = 0;
        let full = turn.full;
        for (&slot, &mut lanes) in agenda.entries().filter(|(_, lanes)| **lanes != 0) {
            turn.attend_around::<S, L>(simd, shelves, slot as usize, time);
            for lane in bits::ones(lanes) {
                let cell = (2 * slot as usize + colour) * L::PER_TILE / 2 + lane as usize;
                self.count +=
                    offer::<S, L>(simd, shelves, cell, full, &mut self.offers[self.count..]);
            }
        }
        agenda.dismiss(shelves.flags);
    }

    /// Lists the tiles that the next step may change.
    #[inline(always)]
    pub fn hand_back<L: Lane>(&self, agenda: &mut Agenda, flags: &mut [u8]) {
        self.offers[..self.count]
            .iter()
            .for_each(|&[cell, _]| agenda.add(cell as usize / L::PER_TILE, flags));
    }

    /// The step to `time`.
    #[inline(always)]
    pub fn step<S: Simd, L: Lane>(
        &mut self,
        simd: S,
        shelves: &mut Shelves<'_>,
        stamp: u32,
        turn: &mut Turn<'_>,
        time: u64,
    ) {
        if self.next.len() < 4 * self.count {
            self.next.resize(8 * self.count, [0; 2]);
        }
        let (next, mut count, full) = (&mut self.next[..], 0, turn.full);
        for &[cell, best] in &self.offers[..self.count] {
            turn.attend_around::<S, L>(simd, shelves, cell as usize / L::PER_TILE, time);
            let lane = &mut bytemuck::cast_slice_mut::<_, L>(shelves.tiles)[cell as usize];
            if changes(*lane, best) {
                *lane = L::narrow(if (*lane).into() == FREE { stamp } else { best - 1 });
                count += offer::<S, L>(simd, shelves, cell as usize, full, &mut next[count..]);
            }
        }
        std::mem::swap(&mut self.offers, &mut self.next);
        self.count = count;
    }
}

#[inline(always)]
fn changes<L: Lane>(old: L, best: u32) -> bool {
    old.into().wrapping_sub(1) < best - OBSTACLE
}

/// Writes an offer for each neighbour that a cell can change, and returns how many.
#[inline(always)]
fn offer<S: Simd, L: Lane>(
    simd: S,
    shelves: &Shelves<'_>,
    cell: usize,
    full: u32,
    out: &mut [Offer],
) -> usize {
    let (slot, lanes) = (cell / L::PER_TILE, bytemuck::cast_slice::<_, L>(shelves.tiles));
    let [outside, lane] = L::NEIGHBOURS[cell % L::PER_TILE];
    let slots = u32x4::load_array(simd, outside)
        .simd_eq(0)
        .select(u32x4::splat(simd, slot as u32), u32x4::load_array(simd, shelves.links[slot]));
    let (best, out, mut count) = (lanes[cell].into().min(full), &mut out[..4], 0);
    for near in ((slots << L::PER_TILE.ilog2()) + u32x4::load_array(simd, lane)).to_array() {
        out[count] = [near, best];
        count += usize::from(changes(lanes[near as usize], best));
    }
    count
}
