//! The list of tiles that the next step may change: those that a changed cell lies in or borders.
//!
//! Which tiles these are is unpredictable, so the list is made without branches. It is made in two
//! short loops, apart from the steps, which lets the processor overlap many rounds of each.

use fearless_simd::{mask32x4, prelude::*, u32x4, u64x4};

use super::store::{LISTED, SHUT};
use super::tile::Lane;

#[derive(Debug, Default)]
pub struct Agenda {
    /// The list is the first `count`, by their slots.
    tiles: Vec<u32>,
    count: usize,
    /// For each listed tile, the lanes that its step changed.
    changes: Vec<u64>,
    /// The tiles beside the changes, with repeats.
    woken: Vec<u32>,
}

impl Agenda {
    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// Takes every tile off the list.
    pub fn dismiss(&mut self, flags: &mut [u8]) {
        self.slots().iter().for_each(|&slot| flags[slot as usize] &= !LISTED);
        self.clear();
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn slots(&self) -> &[u32] {
        &self.tiles[..self.count]
    }

    pub fn add(&mut self, tile: usize, flags: &mut [u8]) {
        if flags[tile] & (LISTED | SHUT) == 0 {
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
            self.woken.resize(4 * room, 0);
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
    ///
    /// Bounds checks here would cost an eighth of the whole search.
    ///
    /// # Safety
    /// Every listed slot, and every link of one that changed, must be in range for both slices.
    #[inline(always)]
    pub unsafe fn renew<S: Simd, L: Lane>(
        &mut self,
        simd: S,
        colour: usize,
        links: &[[u32; 4]],
        flags: &mut [u8],
    ) {
        let [left, right] = L::SIDES[colour];
        let edges = u64x4::load_array(simd, [L::TOP, left, right, L::BOTTOM]);
        let (tiles, woken) = (&mut self.tiles[..5 * self.count], &mut self.woken[..4 * self.count]);
        let (mut wakes, mut count) = (0, 0);
        for (index, &changed) in self.changes[..self.count].iter().enumerate() {
            let sides = (edges & changed).simd_ne(0).to_bitmask() % 16;
            // SAFETY: `count` is at most `index`, and `wakes` at most four times that. The caller
            // vouches for the slots.
            unsafe {
                let tile = *tiles.get_unchecked(index);
                let near = u32x4::load_array_ref(simd, links.get_unchecked(tile as usize));
                near.compress(mask32x4::from_bitmask(simd, sides))
                    .store_slice(woken.get_unchecked_mut(wakes..wakes + 4));
                *tiles.get_unchecked_mut(count) = tile;
                *flags.get_unchecked_mut(tile as usize) ^= if changed == 0 { LISTED } else { 0 };
            }
            wakes += sides.count_ones() as usize;
            count += usize::from(changed != 0);
        }
        for &tile in &woken[..wakes] {
            // SAFETY: each tile has added at most five entries, and these are the caller's links.
            let (entry, flags) =
                unsafe { (tiles.get_unchecked_mut(count), flags.get_unchecked_mut(tile as usize)) };
            count += usize::from(*flags & (LISTED | SHUT) == 0);
            (*entry, *flags) = (tile, *flags | LISTED);
        }
        self.count = count;
    }
}
