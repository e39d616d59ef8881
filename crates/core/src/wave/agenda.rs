//! The list of tiles that the next step may change: those that a changed cell lies in or borders.
//!
//! Which tiles these are is unpredictable, so the list is made without branches. It is made in two
//! short loops, apart from the steps, which lets the processor overlap many rounds of each.

use fearless_simd::{mask32x4, prelude::*, u32x4, u64x4};

use super::store::{LISTED, Shelves};
use super::tile::Lane;

#[derive(Debug, Default)]
pub struct Agenda {
    /// The list is the first `count`, by their slots.
    tiles: Vec<u32>,
    count: usize,
    /// For each listed tile, the lanes that its step changed.
    changes: Vec<u64>,
    /// The next list, with repeats.
    woken: Vec<u32>,
}

impl Agenda {
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn slots(&self) -> &[u32] {
        &self.tiles[..self.count]
    }

    pub fn add(&mut self, tile: usize, flags: &mut [u8]) {
        if flags[tile] & LISTED == 0 {
            flags[tile] |= LISTED;
            self.make_room();
            self.tiles[self.count] = tile as u32;
            self.count += 1;
        }
    }

    /// A tile wakes at most itself and four others.
    #[inline(always)]
    fn make_room(&mut self) {
        if self.changes.len() <= self.count {
            let room = 2 * self.count + 16;
            self.changes.resize(room, 0);
            self.woken.resize(5 * room, 0);
            self.tiles.resize(5 * room, 0);
        }
    }

    /// Each listed tile, with a place to note the lanes that its step changed.
    #[inline(always)]
    pub fn entries(&mut self) -> impl Iterator<Item = (&u32, &mut u64)> {
        self.make_room();
        self.tiles[..self.count].iter().zip(&mut self.changes)
    }

    /// Replaces the list with the next one, after a step onto `colour`.
    #[inline(always)]
    pub fn renew<S: Simd, L: Lane>(
        &mut self,
        simd: S,
        colour: usize,
        Shelves { links, flags, .. }: Shelves<'_>,
    ) {
        let [left, right] = L::SIDES[colour];
        let edges = u64x4::load_array(simd, [L::TOP, left, right, L::BOTTOM]);
        let (tiles, woken) = (&mut self.tiles[..], &mut self.woken[..]);
        let mut wakes = 0;
        for (&tile, &changed) in tiles[..self.count].iter().zip(&self.changes) {
            let sides = (edges & changed).simd_ne(0).to_bitmask();
            let near = u32x4::load_array(simd, links[tile as usize])
                .compress(mask32x4::from_bitmask(simd, sides));
            let next = &mut woken[wakes..wakes + 5];
            next[0] = tile;
            near.store_slice(&mut next[1..]);
            wakes += usize::from(changed != 0) + sides.count_ones() as usize;
        }
        let mut count = 0;
        for &tile in &woken[..wakes] {
            let before = flags[tile as usize];
            flags[tile as usize] = before | LISTED;
            tiles[count] = tile;
            count += usize::from(!before & LISTED);
        }
        self.count = count;
    }
}
