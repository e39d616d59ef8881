//! Taking back a turn.
//!
//! A thin wave does little work in as many steps as its clock can tell apart, and comparing two
//! waves that often would keep their threads waiting. So it takes longer turns on trial. If the
//! waves turn out to have met, the turn is undone and taken again in short ones.

use super::agenda::Agenda;
use super::store::{SAVED, Shelves};
use super::tile::Tile;

#[derive(Debug, Default)]
pub struct Undo {
    /// The wave's time and agenda before the turn.
    time: u64,
    agenda: Vec<u32>,
    /// The slots that the turn has changed, as they were.
    slots: Vec<u32>,
    tiles: Vec<Tile>,
}

impl Undo {
    pub fn clear(&mut self) {
        self.slots.clear();
        self.tiles.clear();
    }

    pub fn begin(&mut self, time: u64, agenda: &Agenda, flags: &mut [u8]) {
        self.slots.iter().for_each(|&slot| flags[slot as usize] &= !SAVED);
        self.clear();
        self.time = time;
        agenda.slots().clone_into(&mut self.agenda);
    }

    /// Keeps an open slot as it is now, unless this turn has kept it already.
    #[inline(always)]
    pub fn save(&mut self, shelves: &mut Shelves<'_>, slot: usize) {
        if shelves.flags[slot] & SAVED == 0 {
            shelves.flags[slot] |= SAVED;
            self.slots.push(slot as u32);
            self.tiles.push(shelves.tiles[slot]);
        }
    }

    /// Puts all back and returns the time. Tiles stay open or shut, as the same steps would leave them.
    pub fn restore(&self, agenda: &mut Agenda, shelves: Shelves<'_>) -> u64 {
        self.slots
            .iter()
            .zip(&self.tiles)
            .for_each(|(&slot, &tile)| shelves.tiles[slot as usize] = tile);
        agenda.dismiss(shelves.flags);
        self.agenda.iter().for_each(|&slot| agenda.add(slot as usize, shelves.flags));
        self.time
    }
}
