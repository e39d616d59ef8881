//! The labels that wait to be extended, in buckets by key.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// One way to a cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Label {
    /// The cost plus a lower bound on what remains.
    pub key: f64,
    pub cost: f64,
    pub gap: u64,
    pub slot: u32,
    /// The place in the trail of the label that this one extends.
    pub parent: u32,
}

impl Label {
    /// Keys are never negative, so their bits sort as they do.
    #[inline(always)]
    fn rank(&self) -> u128 {
        u128::from(self.key.to_bits()) << 64 | u128::from(self.gap)
    }
}

/// The greatest label is the one to take first.
impl Ord for Label {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        other.rank().cmp(&self.rank())
    }
}

impl PartialOrd for Label {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        self.rank() == other.rank()
    }
}

impl Eq for Label {}

/// How the labels of one bucket are ordered.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Order {
    #[default]
    None,
    /// Those of one cell, by key.
    EachCell,
    /// All, by key.
    Full,
}

const CHUNK: usize = 32;
/// Adding this leaves a float's whole part in its low bits, which is quicker than a cast.
const WHOLE: f64 = (3u64 << 51) as f64;
const MOST_BUCKETS: usize = 4096;

/// A ring of buckets of one width, with a heap on either side for the keys outside it.
/// Whatever the keys, it hands them out bucket by bucket.
#[derive(Default)]
pub(super) struct Queue {
    order: Order,
    /// For finding the labels that share a cell; all zero between uses.
    tally: Vec<u8>,
    /// A key lies in the bucket whose number is nearest to `(key - base) * scale`.
    base: f64,
    scale: f64,
    /// The open bucket: its number and what is left of it, the first label last.
    now: i64,
    open: Vec<Label>,
    /// Labels that come before all others, and those that joined the open bucket late.
    ties: Vec<Label>,
    late: BinaryHeap<Label>,
    /// Labels beyond the ring.
    far: BinaryHeap<Label>,
    /// Where each bucket ends in `chunks`, or 0 if it is empty; and a bit for each that is not.
    ends: Vec<usize>,
    filled: Vec<u64>,
    /// All buckets share one stock of chunks, so memory follows the number of labels.
    chunks: Vec<[Label; CHUNK]>,
    /// For each chunk, where its bucket ended before it.
    earlier: Vec<usize>,
    spare: Vec<usize>,
}

impl Queue {
    /// Empties the queue. Most keys will be within `reach` of the least.
    pub fn reset(&mut self, width: f64, reach: f64, order: Order) {
        let buckets = ((reach / width + 2.0) as usize).clamp(64, MOST_BUCKETS).next_power_of_two();
        // With the ring's end below zero, the first labels wait in `far`, which then places it.
        (self.order, self.base, self.scale, self.now) =
            (order, 0.0, 1.0 / width, -(buckets as i64));
        self.open.clear();
        self.ties.clear();
        self.late.clear();
        self.far.clear();
        self.chunks.clear();
        self.earlier.clear();
        self.spare.clear();
        self.ends.clear();
        self.ends.resize(buckets, 0);
        self.filled.clear();
        self.filled.resize(buckets / 64, 0);
    }

    /// No label left has a lower key, unless by rounding.
    pub fn floor(&self) -> f64 {
        self.base + (self.now as f64 - 0.5) / self.scale
    }

    #[inline(always)]
    fn bucket(&self, label: &Label) -> i64 {
        let place = (label.key - self.base) * self.scale + WHOLE;
        (place.to_bits() as i64).max(0) - WHOLE.to_bits() as i64
    }

    #[inline(always)]
    pub fn push(&mut self, label: Label) {
        let (bucket, count) = (self.bucket(&label), self.ends.len());
        if bucket.wrapping_sub(self.now + 1) as usize >= count - 1 {
            let heap = if bucket <= self.now { &mut self.late } else { &mut self.far };
            return push_apart(heap, label.key, label.cost, label.gap, label.slot, label.parent);
        }
        let bucket = bucket as usize & (count - 1);
        let mut end = self.ends[bucket];
        if end.is_multiple_of(CHUNK) {
            end = self.add_chunk(bucket);
        }
        self.chunks.as_flattened_mut()[end] = label;
        self.ends[bucket] = end + 1;
    }

    /// Adds a label whose key is that of the last one taken. It is the next to be taken.
    #[inline(always)]
    pub fn push_tie(&mut self, label: Label) {
        self.ties.push(label);
    }

    #[inline(always)]
    fn add_chunk(&mut self, bucket: usize) -> usize {
        let chunk = self.spare.pop().unwrap_or_else(|| self.grow());
        self.earlier[chunk] = self.ends[bucket];
        self.filled[bucket / 64] |= 1 << (bucket % 64);
        chunk * CHUNK
    }

    #[cold]
    fn grow(&mut self) -> usize {
        self.chunks.push(Default::default());
        self.earlier.push(0);
        self.chunks.len() - 1
    }

    /// The next label of the open bucket.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Label> {
        if let Some(tie) = self.ties.pop() {
            return Some(tie);
        }
        // Unless all is in order, a label is late only by rounding, and belongs after the others.
        let overtakes =
            |late| self.open.last().is_none_or(|next| self.order == Order::Full && late > next);
        if self.late.peek().is_some_and(overtakes) {
            return self.late.pop();
        }
        self.open.pop()
    }

    /// The open bucket, from its last label to its first, unless others must come between them.
    #[inline(always)]
    pub fn undisturbed(&mut self) -> Option<&mut Vec<Label>> {
        (self.ties.is_empty() && self.late.is_empty()).then_some(&mut self.open)
    }

    /// Once the open bucket is used up, opens the next one and keeps its `useful` labels.
    /// False if there is none.
    #[inline(always)]
    pub fn advance(&mut self, useful: impl Fn(&Label) -> bool) -> bool {
        match (self.next_filled(), self.far.peek()) {
            (Some(bucket), _) => self.now = bucket,
            (None, Some(first)) => (self.base, self.now) = (first.key, 0),
            (None, None) => return false,
        }
        let count = self.ends.len();
        while self.far.peek().is_some_and(|label| self.bucket(label) < self.now + count as i64) {
            self.bring_near();
        }
        let bucket = self.now as usize & (count - 1);
        self.filled[bucket / 64] &= !(1 << (bucket % 64));
        let mut end = std::mem::take(&mut self.ends[bucket]);
        while end > 0 {
            let chunk = (end - 1) / CHUNK;
            let labels = &self.chunks[chunk][..end - chunk * CHUNK];
            // Without a branch, the cache misses of these tests overlap.
            let (first, mut kept) = (self.open.len(), 0);
            self.open.extend_from_slice(labels);
            let open = &mut self.open[first..];
            for label in labels {
                open[kept] = *label;
                kept += usize::from(useful(label));
            }
            self.open.truncate(first + kept);
            self.spare.push(chunk);
            end = self.earlier[chunk];
        }
        if self.order != Order::None && self.open.len() > 1 {
            self.sort();
        }
        true
    }

    /// Drops the labels of the open bucket that do not pass.
    pub fn sift(&mut self, passes: impl Fn(&Label) -> bool) {
        self.open.retain(passes);
    }

    fn bring_near(&mut self) {
        let label = self.far.pop().expect("it was just seen");
        self.push(label);
    }

    fn sort(&mut self) {
        const SIZE: usize = 1 << 15;
        let open = &mut self.open[..];
        if self.order == Order::Full || open.len() < 8 {
            return open.sort_unstable();
        }
        // Only the labels that may share a cell are brought to the front and sorted.
        self.tally.resize(SIZE, 0);
        let tally = &mut self.tally[..SIZE];
        let hash = |label: &Label| (label.slot.wrapping_mul(0x9e37_79b9) >> 17) as usize;
        open.iter().for_each(|label| tally[hash(label)] = tally[hash(label)] << 1 | 1);
        let mut shared = 0;
        for index in 0..open.len() {
            let shares = tally[hash(&open[index])] > 1;
            open.swap(shared, index);
            shared += usize::from(shares);
        }
        open.iter().for_each(|label| tally[hash(label)] = 0);
        open[..shared].sort_unstable();
    }

    #[inline(always)]
    fn next_filled(&self) -> Option<i64> {
        let (mut bucket, count) = (self.now + 1, self.ends.len());
        while bucket < self.now + count as i64 {
            let place = bucket as usize & (count - 1);
            let ahead = self.filled[place / 64] >> (place % 64);
            if ahead != 0 {
                return Some(bucket + i64::from(ahead.trailing_zeros()));
            }
            bucket += 64 - place as i64 % 64;
        }
        None
    }

    /// Calls `visit` on the parent of every label.
    pub fn for_parents(&mut self, mut visit: impl FnMut(&mut u32)) {
        let mut visit = |labels: &mut [Label]| labels.iter_mut().for_each(|l| visit(&mut l.parent));
        visit(&mut self.open);
        visit(&mut self.ties);
        for heap in [&mut self.late, &mut self.far] {
            let mut labels = std::mem::take(heap).into_vec();
            visit(&mut labels);
            *heap = labels.into();
        }
        for mut end in self.ends.iter().copied() {
            while end > 0 {
                let chunk = (end - 1) / CHUNK;
                visit(&mut self.chunks[chunk][..end - chunk * CHUNK]);
                end = self.earlier[chunk];
            }
        }
    }
}

/// Taking the fields one by one keeps the label in registers on the caller's usual path.
#[inline(never)]
fn push_apart(heap: &mut BinaryHeap<Label>, key: f64, cost: f64, gap: u64, slot: u32, parent: u32) {
    heap.push(Label { key, cost, gap, slot, parent });
}
