//! The order of a tour's places, of which the first and the last stay where they are.

use crate::{Progress, Result};

/// The most movable places that are put in the best order.
pub(super) const EXACT: usize = 16;
/// How many of a place's nearest others a change may put beside it.
const NEIGHBOURS: usize = 8;

/// The cost between any two places, the same both ways.
pub(super) struct Matrix {
    size: usize,
    costs: Vec<f64>,
}

impl Matrix {
    /// From each place's costs to the later ones. An infinite cost becomes one that outweighs all
    /// others, so that sums can still be compared.
    pub fn from_triangle(rows: &[Vec<f64>]) -> Self {
        let size = rows.len() + 1;
        let finite = rows.iter().flatten().copied().filter(|cost| cost.is_finite());
        let ceiling = finite.fold(f64::MIN_POSITIVE, f64::max) * size as f64;
        let mut costs = vec![0.0; size * size];
        for (from, row) in rows.iter().enumerate() {
            for (to, &cost) in (from + 1..).zip(row) {
                costs[from * size + to] = cost.min(ceiling);
                costs[to * size + from] = cost.min(ceiling);
            }
        }
        Self { size, costs }
    }

    #[inline]
    fn cost(&self, from: usize, to: usize) -> f64 {
        self.costs[from * self.size + to]
    }

    fn total(&self, order: &[usize]) -> f64 {
        order.windows(2).map(|leg| self.cost(leg[0], leg[1])).sum()
    }

    /// The best order of up to [`EXACT`] movable places, and a good one of more.
    pub fn good_order(&self, progress: &Progress) -> Result<Vec<usize>> {
        if self.size - 2 <= EXACT { Ok(self.best_order()) } else { self.local_search(progress) }
    }

    /// Held and Karp's method: the cheapest way through each set of places to each of its members.
    fn best_order(&self) -> Vec<usize> {
        let count = self.size - 2;
        let members = |set: usize| (0..count).filter(move |member| set >> member & 1 == 1);
        let mut table = vec![f64::INFINITY; count << count];
        // For each member, the cost of going through `set` to it, and then on to the place `to`.
        let ways = |table: &[f64], set: usize, to: usize| {
            let (through, onward) =
                (&table[set * count..][..count], &self.costs[to * self.size + 1..]);
            let costs = through.iter().zip(onward).map(|(through, onward)| through + onward);
            costs.enumerate().fold((0, f64::INFINITY), |a, b| if b.1 < a.1 { b } else { a })
        };
        for set in 1..1 << count {
            for last in members(set) {
                let rest = set & !(1 << last);
                table[set * count + last] =
                    if rest == 0 { self.cost(0, last + 1) } else { ways(&table, rest, last + 1).1 };
            }
        }
        let (mut order, mut set) = (vec![self.size - 1], (1 << count) - 1);
        while set != 0 {
            let last = ways(&table, set, order[order.len() - 1]).0;
            order.push(last + 1);
            set &= !(1 << last);
        }
        order.push(0);
        order.reverse();
        order
    }

    /// Starts by always going to the nearest place and improves on that. Then, many times over,
    /// swaps two stretches, improves again, and keeps the result if it is better.
    fn local_search(&self, progress: &Progress) -> Result<Vec<usize>> {
        let mut order: Vec<_> = (0..self.size).collect();
        for next in 1..self.size - 1 {
            let cost = |index: &usize| self.cost(order[next - 1], order[*index]);
            let nearest = (next..self.size - 1).min_by(|a, b| cost(a).total_cmp(&cost(b)));
            order.swap(next, nearest.unwrap_or(next));
        }
        let mut draft = Draft::new(self, order);
        draft.improve();
        let (mut best, mut least) = (draft.order.clone(), self.total(&draft.order));
        // A fixed sequence, so that the same stops always give the same tour.
        let mut state = 1u64;
        let mut random = |below: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % below
        };
        for _ in 0..(20 * self.size).min(20_000) {
            progress.check()?;
            let first = 1 + random(self.size - 3);
            let middle = first + 1 + random((self.size - 2 - first).min(30));
            let end = middle + 1 + random((self.size - 1 - middle).min(30));
            draft.swap_stretches(first, middle, end);
            draft.improve();
            let total = self.total(&draft.order);
            if total < least {
                least = total;
                best.copy_from_slice(&draft.order);
            } else {
                draft.order.copy_from_slice(&best);
                draft.index_range(0, self.size);
            }
        }
        Ok(best)
    }
}

/// An order that is being improved.
struct Draft<'a> {
    matrix: &'a Matrix,
    nearest: Vec<Vec<usize>>,
    order: Vec<usize>,
    /// Where each place is in `order`.
    index: Vec<usize>,
    /// The places whose legs have changed since they were last looked at.
    restless: Vec<usize>,
}

impl<'a> Draft<'a> {
    fn new(matrix: &'a Matrix, order: Vec<usize>) -> Self {
        let nearest = |place: usize| {
            let mut others: Vec<_> = (0..matrix.size).filter(|&other| other != place).collect();
            let by_cost = |a: &usize, b: &usize| {
                matrix.cost(place, *a).total_cmp(&matrix.cost(place, *b)).then(a.cmp(b))
            };
            let count = NEIGHBOURS.min(others.len());
            others.select_nth_unstable_by(count - 1, by_cost);
            others[..count].sort_unstable_by(by_cost);
            others[..count].to_vec()
        };
        let (nearest, index) = ((0..matrix.size).map(nearest).collect(), vec![0; matrix.size]);
        let mut draft = Self { matrix, nearest, restless: order.clone(), order, index };
        draft.index_range(0, matrix.size);
        draft
    }

    fn index_range(&mut self, first: usize, end: usize) {
        (first..end).for_each(|index| self.index[self.order[index]] = index);
    }

    fn reverse(&mut self, first: usize, end: usize) {
        self.restless.extend([first - 1, first, end - 1, end].map(|index| self.order[index]));
        self.order[first..end].reverse();
        self.index_range(first, end);
    }

    fn swap_stretches(&mut self, first: usize, middle: usize, end: usize) {
        self.reverse(first, middle);
        self.reverse(middle, end);
        self.reverse(first, end);
    }

    fn improve(&mut self) {
        while let Some(place) = self.restless.pop() {
            for rank in 0..self.nearest[place].len() {
                let (here, there) = (self.index[place], self.index[self.nearest[place][rank]]);
                if self.try_reversal(here.min(there), here.max(there)) || self.try_move(here, there)
                {
                    break;
                }
            }
        }
    }

    /// Whether the legs `new` cost less than `old`, by more than rounding. Both hold indices.
    #[inline]
    fn gains<const N: usize>(&self, old: [(usize, usize); N], new: [(usize, usize); N]) -> bool {
        let cost = |&(a, b): &(usize, usize)| self.matrix.cost(self.order[a], self.order[b]);
        new.iter().map(cost).sum::<f64>() < old.iter().map(cost).sum::<f64>() * (1.0 - 1e-12)
    }

    /// Reverses a stretch so that the places at `low` and `high` meet, if that gains.
    fn try_reversal(&mut self, low: usize, high: usize) -> bool {
        for (first, end) in [(low, high), (low + 1, high + 1)] {
            if first > 0
                && end < self.order.len()
                && self.gains(
                    [(first - 1, first), (end - 1, end)],
                    [(first - 1, end - 1), (first, end)],
                )
            {
                self.reverse(first, end);
                return true;
            }
        }
        false
    }

    /// Moves up to three places, from the one at `here` on, beside the one at `there`, if that gains.
    fn try_move(&mut self, here: usize, there: usize) -> bool {
        let last = self.order.len() - 1;
        for far in (here.saturating_sub(2)..=here + 2)
            .filter(|&far| far.min(here) > 0 && far.max(here) < last)
        {
            let (first, end) = (far.min(here), far.max(here) + 1);
            // The stretch goes in before the index `to`, with `head` first.
            for (to, head, tail) in [(there, far, here), (there + 1, here, far)] {
                if to == 0 || to > last || (first..=end).contains(&to) {
                    continue;
                }
                let old = [(first - 1, first), (end - 1, end), (to - 1, to)];
                if self.gains(old, [(first - 1, end), (to - 1, head), (tail, to)]) {
                    if head != first {
                        self.reverse(first, end);
                    }
                    if to < first {
                        self.swap_stretches(to, first, end);
                    } else {
                        self.swap_stretches(first, end, to);
                    }
                    return true;
                }
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn local_search_comes_close_to_the_best_order() {
        let mut excess = Vec::new();
        for seed in 0..40 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut places: Vec<_> = (0..12 + seed % 5).map(|_| (rng.f64(), rng.f64())).collect();
            places.extend(rng.bool().then_some(places[0]));
            // A river with one bridge, in the middle.
            let cost = |a: (f64, f64), b: (f64, f64)| {
                let line = |a: (f64, f64), b: (f64, f64)| (a.0 - b.0).hypot(a.1 - b.1);
                if (a.0 < 0.5) == (b.0 < 0.5) {
                    line(a, b)
                } else {
                    line(a, (0.5, 0.5)) + line((0.5, 0.5), b)
                }
            };
            let row =
                |from: usize| places[from + 1..].iter().map(|&to| cost(places[from], to)).collect();
            let matrix = Matrix::from_triangle(&(0..places.len() - 1).map(row).collect::<Vec<_>>());
            let mut order = matrix.local_search(&Progress::default()).unwrap();
            excess.push(matrix.total(&order) / matrix.total(&matrix.best_order()) - 1.0);
            order[1..places.len() - 1].sort_unstable();
            assert!(order.into_iter().eq(0..places.len()));
        }
        assert!(excess.iter().all(|&excess| excess > -1e-12), "{excess:?}");
        assert!(excess.iter().sum::<f64>() / 40.0 < 0.002, "{excess:?}");
    }
}
