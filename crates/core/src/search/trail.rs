//! What each label extended, for tracing routes. One parent a cell would not do, since a best
//! route may enter an obstacle twice.

use super::queue::Queue;
use crate::{Error, Pages, Result};

/// In place of a slot: the entry stands for a seed, and its parent is that seed's number.
const SEED: u32 = u32::MAX;

/// A `[slot, parent]` for each label taken. A parent comes before its children.
#[derive(Default)]
pub(super) struct Trail {
    entries: Pages<[u32; 2]>,
    len: usize,
}

impl Trail {
    /// Starts over with entry `i` for seed `i`, and with room for `more`.
    pub fn reset(&mut self, seeds: usize, more: usize) -> Result<()> {
        self.len = 0;
        self.reserve(seeds + more)?;
        for (entry, seed) in self.entries[..seeds].iter_mut().zip(0..) {
            *entry = [SEED, seed];
        }
        self.len = seeds;
        Ok(())
    }

    fn reserve(&mut self, total: usize) -> Result<()> {
        if total > u32::MAX as usize {
            return Err(Error::OutOfMemory { bytes: total * size_of::<[u32; 2]>() });
        }
        if total > self.entries.len() {
            let mut entries = Pages::zeroed(total)?;
            entries[..self.len].copy_from_slice(&self.entries[..self.len]);
            self.entries = entries;
        }
        Ok(())
    }

    /// The room that is left, and the number of its first entry.
    #[inline(always)]
    pub fn room(&mut self) -> (&mut [[u32; 2]], u32) {
        (&mut self.entries[self.len..], self.len as u32)
    }

    /// Keeps the first `count` entries of the [`room`](Self::room).
    pub fn keep(&mut self, count: usize) {
        self.len += count;
    }

    /// Makes room. With more entries than `crowded`, most lead to no label in `queue` any more,
    /// and those are dropped first.
    pub fn make_room(&mut self, queue: &mut Queue, crowded: usize) -> Result<()> {
        if self.len > crowded {
            self.sweep(queue)?;
        }
        self.reserve((4 * self.len).min(u32::MAX as usize).max(self.len + 1))
    }

    fn sweep(&mut self, queue: &mut Queue) -> Result<()> {
        let entries = &mut self.entries[..self.len];
        // First 1 for each entry in use, then its new number.
        let mut numbers = Pages::<u32>::zeroed(entries.len())?;
        let numbers = &mut numbers[..];
        queue.for_parents(|parent| numbers[*parent as usize] = 1);
        for (entry, &[slot, parent]) in entries.iter().enumerate().rev() {
            if numbers[entry] == 1 && slot != SEED {
                numbers[parent as usize] = 1;
            }
        }
        self.len = 0;
        for entry in 0..entries.len() {
            if numbers[entry] == 1 {
                let [slot, parent] = entries[entry];
                entries[self.len] =
                    [slot, if slot == SEED { parent } else { numbers[parent as usize] }];
                numbers[entry] = self.len as u32;
                self.len += 1;
            }
        }
        queue.for_parents(|parent| *parent = numbers[*parent as usize]);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The slots of the entries from `first` on, with their numbers.
    pub fn slots(&self, first: usize) -> impl DoubleEndedIterator<Item = (usize, u32)> {
        let entries = (first..self.len).zip(&self.entries[first..self.len]);
        entries.filter_map(|(entry, &[slot, _])| (slot != SEED).then_some((entry, slot)))
    }

    /// Calls `visit` on the slots from `entry` back to its seed, whose number it returns.
    pub fn walk_back(&self, entry: usize, mut visit: impl FnMut(u32)) -> usize {
        let entries = &self.entries[..self.len];
        let [mut slot, mut parent] = entries[entry];
        while slot != SEED {
            visit(slot);
            [slot, parent] = entries[parent as usize];
        }
        parent as usize
    }
}
