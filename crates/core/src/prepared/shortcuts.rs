//! The gaps and cut corners that a route with diagonals cannot do without.
//!
//! A gap between two free cells is not needed if some way through a third free cell is as short:
//! that way's two parts are each a move shorter, so they are legal, and serve as well. Both kinds
//! of way are found in a window around the first cell, by relaxing all its cells once for each move.

use fearless_simd::{mask32x16, prelude::*, u32x16};

use super::metric::Metric;
use super::plane::{Plane, Point};
use crate::bits::ones;

/// No way. A few of these can be added without overflow.
const NONE: u32 = 1 << 28;

/// The search for one rule, with its working memory. Each layer has a number for each cell of the
/// window, in rows of `side`, with a vector to spare.
pub struct Shortcuts<'a> {
    closed: &'a Plane,
    walls: &'a Plane,
    cut_corners: bool,
    /// The weights of a straight and a diagonal move, and twice that of the longest gap.
    moves: [u32; 2],
    limit: u32,
    /// The most moves from one end of a gap to the other.
    reach: usize,
    side: usize,
    /// `NONE` on cells that are not free, and on walls; else 0.
    ground: [Vec<u32>; 2],
    /// On obstacles, the best way through obstacles alone that began with a straight move, and
    /// with a diagonal one: the two leave different room in the gap. Last, the best way that has
    /// touched a free cell.
    ways: [Vec<u32>; 3],
    next: [Vec<u32>; 3],
    /// On free cells, the best gap, if no other way is as good; else `NONE`.
    needed: Vec<u32>,
}

impl<'a> Shortcuts<'a> {
    pub fn new(
        closed: &'a Plane,
        walls: &'a Plane,
        metric: Metric,
        k: f64,
        cut_corners: bool,
    ) -> Self {
        let reach = k as usize + 1;
        let side = 2 * reach + 3;
        let layer = || vec![NONE; side * side + 32];
        let (ground, ways, next) =
            ([layer(), layer()], [layer(), layer(), layer()], [layer(), layer(), layer()]);
        Self {
            closed,
            walls,
            cut_corners,
            moves: metric.moves(),
            limit: metric.twice_gap(k),
            reach,
            side,
            ground,
            ways,
            next,
            needed: layer(),
        }
    }

    /// Tells `found` of each needed way from `from` to a cell later in row order, with its weight.
    #[inline(always)]
    pub fn from<S: Simd>(&mut self, simd: S, from: Point, mut found: impl FnMut(Point, u32)) {
        let (side, middle) = (self.side, self.reach + 1);
        let (centre, corner) = (middle * side + middle, from.map(|axis| axis - middle as i32));
        let (none, zero) = (u32x16::splat(simd, NONE), u32x16::splat(simd, 0));
        for (layer, plane) in self.ground.iter_mut().zip([self.closed, self.walls]) {
            for row in 0..side {
                let bits = plane.window([corner[0] + row as i32, corner[1]]);
                for col in (0..side).step_by(16) {
                    let lanes =
                        mask32x16::from_bitmask(simd, bits >> col & 0xffff).select(none, zero);
                    lanes.store_slice(&mut layer[row * side + col..][..16]);
                }
            }
        }
        self.ways
            .iter_mut()
            .chain(&mut self.next)
            .chain([&mut self.needed])
            .for_each(|layer| layer.fill(NONE));
        let [straight, diagonal] = self.moves;
        (self.ways[0][centre], self.ways[1][centre]) = (0, 0);
        let (mut moves, mut going) =
            (1, self.relax(simd, centre, 1, [[straight, NONE], [NONE, diagonal]]));
        (self.ways[0][centre], self.ways[1][centre]) = (NONE, NONE);
        while going && moves < self.reach {
            moves += 1;
            going = self.relax(simd, centre, moves, [self.moves; 2]);
        }

        // Plain moves over free ground are the business of the waypoints.
        let free = |place: usize| self.ground[0][place] == 0;
        let below = centre + side;
        let plain = |place: usize| {
            place == centre + 1
                || place == below
                || place.abs_diff(below) == 1 && free(below) && free(place - side)
        };
        for first in (centre + 1..=centre + moves * (side + 1)).step_by(16) {
            let lanes = u32x16::from_slice(simd, &self.needed[first..first + 16])
                .simd_lt(none)
                .to_bitmask();
            for place in
                ones(lanes).map(|lane| first + lane as usize).filter(|&place| !plain(place))
            {
                found(
                    [corner[0] + (place / side) as i32, corner[1] + (place % side) as i32],
                    self.needed[place],
                );
            }
        }
    }

    /// Makes every way a move longer, so `moves` in all, with these weights for the two kinds of
    /// gap. Says whether any gap goes on.
    #[inline(always)]
    fn relax<S: Simd>(
        &mut self,
        simd: S,
        centre: usize,
        moves: usize,
        weights: [[u32; 2]; 2],
    ) -> bool {
        let (side, none) = (self.side, u32x16::splat(simd, NONE));
        let mut going = mask32x16::splat(simd, false);
        for at in (centre - moves * (side + 1)..=centre + moves * (side + 1)).step_by(16) {
            let [closed, wall] = [load(simd, &self.ground[0], at), load(simd, &self.ground[1], at)];
            let corners = if self.cut_corners {
                [u32x16::splat(simd, 0); 4]
            } else {
                beside(simd, &self.ground[1], at, side)
            };
            let [straight, diagonal] = nearest(&self.ways[2], at, side, wall, corners);
            let other = (straight + self.moves[0]).min(diagonal + self.moves[1]).min(none);
            let mut gap = none;
            for (first, weights) in weights.into_iter().enumerate() {
                let mut arrival = none;
                for (last, before) in
                    nearest(&self.ways[first], at, side, wall, corners).into_iter().enumerate()
                {
                    let weight = before + weights[last];
                    let legal = (weight + weight)
                        .simd_le(self.limit + self.moves[first] + self.moves[last]);
                    arrival = legal.select(arrival.min(weight), arrival);
                }
                let old = load(simd, &self.ways[first], at);
                let better = arrival.simd_lt(other.min(old)) & closed.simd_eq(none);
                better.select(arrival, old).store_slice(&mut self.next[first][at..at + 16]);
                (going, gap) = (going | better, gap.min(arrival | closed));
            }
            let old = load(simd, &self.ways[2], at);
            let needed = gap.simd_lt(old).select(gap, load(simd, &self.needed, at));
            needed.simd_lt(other).select(needed, none).store_slice(&mut self.needed[at..at + 16]);
            old.min(other).min(gap).store_slice(&mut self.next[2][at..at + 16]);
        }
        std::mem::swap(&mut self.ways, &mut self.next);
        going.any_true()
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, layer: &[u32], at: usize) -> u32x16<S> {
    u32x16::from_slice(simd, &layer[at..at + 16])
}

/// Above, below, left and right.
#[inline(always)]
fn beside<S: Simd>(simd: S, layer: &[u32], at: usize, side: usize) -> [u32x16<S>; 4] {
    [
        load(simd, layer, at - side),
        load(simd, layer, at + side),
        load(simd, layer, at - 1),
        load(simd, layer, at + 1),
    ]
}

/// The best straight and the best diagonal neighbour from which a move is allowed.
#[inline(always)]
fn nearest<S: Simd>(
    layer: &[u32],
    at: usize,
    side: usize,
    wall: u32x16<S>,
    corners: [u32x16<S>; 4],
) -> [u32x16<S>; 2] {
    let ([up, down, left, right], simd) = (beside(wall.simd, layer, at, side), wall.simd);
    let mut diagonal = u32x16::splat(simd, NONE);
    for (row, corner) in [(at - side, corners[0]), (at + side, corners[1])] {
        diagonal = diagonal.min(
            (load(simd, layer, row - 1) | corners[2]).min(load(simd, layer, row + 1) | corners[3])
                | corner,
        );
    }
    [up.min(down).min(left.min(right)) | wall, diagonal | wall]
}
