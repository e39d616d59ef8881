//! Gap lengths without rounding.
//!
//! A gap is made of `a` halves of straight steps and `b` halves of diagonals: it is (a + b√2)/2
//! long. The searches hold it as the one integer `a * STRAIGHT + b * DIAGONAL`. The two weights
//! solve Pell's equation, so no fraction with a denominator below `STRAIGHT` lies between their
//! ratio and √2, and these integers add and compare just as the true lengths do while `b` is below
//! `STRAIGHT`, that is for gaps of up to 900 million cells.

use std::f64::consts::SQRT_2;

use crate::{Moves, Rule};

/// Half a straight step.
pub(crate) const STRAIGHT: u64 = 1_311_738_121;
/// Half a step of length √2. Its square is `2 * STRAIGHT² - 1`.
const DIAGONAL: u64 = 1_855_077_841;
/// Above any gap, with room to add two of them.
pub(crate) const UNLIMITED: u64 = u64::MAX / 2 - 2 * DIAGONAL;

/// Half a straight step and half a diagonal one.
pub(crate) fn halves(moves: Moves) -> [u64; 2] {
    [STRAIGHT, if moves == Moves::Eight { DIAGONAL } else { STRAIGHT }]
}

/// The largest integer that stands for a gap which `rule` allows.
pub(crate) fn limit(rule: Rule) -> u64 {
    let k = rule.k();
    if k >= (UNLIMITED / (2 * STRAIGHT)) as f64 {
        return UNLIMITED;
    }
    if k < 1.0 || k.fract() == 0.0 || rule.moves != Moves::Eight {
        return 2 * STRAIGHT * k as u64;
    }
    // A gap's integer is less than 1 below its length on the same scale, so only the integer just
    // under k is in doubt. Modulo STRAIGHT, -DIAGONAL is the inverse of DIAGONAL, which gives b.
    let (twice, shift) = dyadic(2.0 * k);
    let under = ((twice * u128::from(STRAIGHT)) >> shift) as u64;
    let b = (STRAIGHT - under % STRAIGHT) * DIAGONAL % STRAIGHT;
    match under.checked_sub(b * DIAGONAL) {
        Some(rest) if !fits(rest / STRAIGHT, b, k) => under - 1,
        _ => under,
    }
}

/// Whether (a + b√2)/2 ≤ k, decided in integers.
pub(crate) fn fits(a: u64, b: u64, k: f64) -> bool {
    if b == 0 || (a + b) as f64 > 2.0 * k || (a + 2 * b) as f64 <= 2.0 * k {
        return (a + b) as f64 <= 2.0 * k;
    }
    let (twice, shift) = dyadic(2.0 * k);
    let (room, b) = (twice - (u128::from(a) << shift), u128::from(b) << shift);
    2 * b * b <= room * room
}

/// (a + b√2)/2 rounded up, so that comparing it with any k gives the exact verdict.
#[inline]
pub(crate) fn length(a: u64, b: u64) -> f64 {
    let mut length = (a as f64 + b as f64 * SQRT_2) / 2.0;
    if b > 0 {
        while !fits(a, b, length) {
            length = length.next_up();
        }
        while fits(a, b, length.next_down()) {
            length = length.next_down();
        }
    }
    length
}

/// `x`, from 1 to 2^52, as `m / 2^shift`.
fn dyadic(x: f64) -> (u128, u32) {
    let bits = x.to_bits();
    (u128::from(bits & ((1 << 52) - 1) | 1 << 52), 1075 - (bits >> 52) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_solve_pells_equation() {
        assert_eq!(DIAGONAL * DIAGONAL + 1, 2 * STRAIGHT * STRAIGHT);
    }

    #[test]
    fn a_limit_one_float_too_low_refuses_the_gap() {
        assert_eq!(length(0, 2), SQRT_2);
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let most = 1 << rng.u32(2..29);
            let (a, b) = (rng.u64(0..most), rng.u64(2..most));
            let (gap, k) = (a * STRAIGHT + b * DIAGONAL, length(a, b));
            let rule = |k: f64| Rule::new(k).unwrap().with_moves(Moves::Eight);
            if rule(k).k() == k && rule(k.next_down()).k() == k.next_down() {
                assert!(gap <= limit(rule(k)), "{a} {b}");
                assert!(gap > limit(rule(k.next_down())), "{a} {b}");
            }
        }
    }
}
