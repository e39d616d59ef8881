//! Lengths as exact 32-bit integers.

use std::f64::consts::SQRT_2;

use super::plane::Point;
use crate::{Moves, gap};

/// Lengths stop growing here, and a query that gets this far goes to the plain search.
pub const FAR: u32 = 1_500_000_000;

/// The weights of a straight move and of a way to the diagonal neighbour.
///
/// For √2 they solve Pell's equation, so below their product, and `FAR` is, sums compare just as
/// the true lengths do and tell how many moves of each kind they hold.
#[derive(Clone, Copy)]
pub struct Metric {
    straight: u32,
    diagonal: u32,
}

impl Metric {
    pub fn new(moves: Moves) -> Self {
        let (straight, diagonal) = match moves {
            Moves::Four => (1, 2),
            Moves::Eight => (33_461, 47_321),
            Moves::King => (1, 1),
        };
        Self { straight, diagonal }
    }

    /// The weights of a straight and a diagonal move.
    pub fn moves(self) -> [u32; 2] {
        [self.straight, self.diagonal]
    }

    /// Twice the weight of the longest gap that a small `k` allows.
    pub fn twice_gap(self, k: f64) -> u32 {
        let halves = 0..=(2.0 * k) as u32;
        let most_diagonal = if self.straight == 1 { 0 } else { *halves.end() };
        let gaps = halves.flat_map(|a| (0..=most_diagonal).map(move |b| (a, b)));
        let legal = gaps.filter(|&(a, b)| gap::fits(a.into(), b.into(), k));
        legal.map(|(a, b)| a * self.straight + b * self.diagonal).max().unwrap_or(0)
    }

    /// The weight of the straightest way.
    #[inline(always)]
    pub fn between(self, from: Point, to: Point) -> u32 {
        let [down, across] = [0, 1].map(|axis| u64::from(from[axis].abs_diff(to[axis])));
        let weight = down.abs_diff(across) * u64::from(self.straight)
            + down.min(across) * u64::from(self.diagonal);
        weight.min(FAR.into()) as u32
    }

    /// Four numbers whose largest difference between two points is [`between`](Self::between).
    /// They may wrap, which only makes a difference smaller.
    #[inline(always)]
    pub fn bearings(self, [y, x]: Point) -> [i32; 4] {
        let (long, short) = (self.straight as i32, (self.diagonal - self.straight) as i32);
        let along =
            |down: i32, across: i32| y.wrapping_mul(down).wrapping_add(x.wrapping_mul(across));
        [along(long, short), along(long, -short), along(short, long), along(-short, long)]
    }

    /// In cell widths, rounded just as a route's length is.
    pub fn length(self, weight: u32) -> f64 {
        let [weight, straight, diagonal] = [weight, self.straight, self.diagonal].map(u64::from);
        // Modulo `straight`, -diagonal is the inverse of diagonal.
        let diagonals = (straight - weight % straight) * diagonal % straight;
        ((weight - diagonals * diagonal) / straight) as f64 + diagonals as f64 * SQRT_2
    }
}
