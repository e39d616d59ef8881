//! One turn of a wave: how long it lasts, and what it does on coming to a tile that needs care.

use fearless_simd::Simd;

use super::Job;
use super::scope::{Bearings, Scope};
use super::store::{ALONE, OPEN, RINGED, SAVED, SHUT, Shelves};
use super::tile::Lane;
use super::undo::Undo;

/// A turn ends after this many steps, or with the step that brings it to this much work.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub steps: u64,
    pub work: u64,
    /// Whether it can be undone.
    pub on_trial: bool,
}

pub struct Turn<'a> {
    pub job: &'a Job<'a>,
    pub scope: &'a Scope,
    /// The least stamp.
    pub full: u32,
    pub bearings: &'a mut Bearings,
    pub news: &'a mut Vec<u32>,
    pub undo: Option<&'a mut Undo>,
}

impl Turn<'_> {
    /// The flags of a slot that can be stepped with no more ado.
    #[inline(always)]
    pub fn calm(&self) -> u8 {
        ALONE | if self.undo.is_some() { SAVED } else { 0 }
    }

    /// Readies a slot for a step at `time`, and says whether the wave may enter it.
    #[inline(always)]
    pub fn attend<S: Simd, L: Lane>(
        &mut self,
        simd: S,
        shelves: &mut Shelves<'_>,
        slot: usize,
        time: u64,
    ) -> bool {
        if shelves.flags[slot] & ALONE == 0 {
            if shelves.flags[slot] & OPEN == 0 {
                let area = shelves.layout.area::<L>(shelves.places[slot] as usize);
                if self.job.grid.index(area.min).is_err()
                    || !self.scope.admits(area, time, self.bearings)
                {
                    shelves.flags[slot] |= SHUT;
                    return false;
                }
                self.bearings.enter(area);
                shelves.open::<S, L>(simd, self.job, slot, area.min);
            }
            self.news.push(shelves.places[slot]);
        }
        if let Some(undo) = &mut self.undo {
            undo.save(shelves, slot);
        }
        true
    }

    /// Readies an open slot for the trickle, which also looks into the four tiles around it.
    #[inline(always)]
    pub fn attend_around<S: Simd, L: Lane>(
        &mut self,
        simd: S,
        shelves: &mut Shelves<'_>,
        slot: usize,
        time: u64,
    ) {
        let calm = self.calm() | RINGED;
        if shelves.flags[slot] & calm != calm {
            std::hint::cold_path();
            let [above, left, right, below] = shelves.links[slot].map(|near| near as usize);
            for near in [slot, above, left, right, below] {
                if near == slot || shelves.flags[near] == 0 {
                    self.attend::<S, L>(simd, shelves, near, time);
                }
            }
            shelves.flags[slot] |= RINGED;
        }
    }
}
