//! What makes a route legal.

use crate::{Error, Result};

/// The steps that a route may take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Moves {
    /// Up, down, left and right.
    #[default]
    Four,
    /// Also diagonals, of length √2.
    Eight,
    /// Also diagonals, of length 1.
    King,
}

/// The gap limit and the moves. The default is k = 0 with four moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rule {
    k: f64,
    /// The steps that a route may take.
    pub moves: Moves,
    /// Lets a diagonal pass the corner of a wall and, below k = 1, that of an obstacle.
    pub cut_corners: bool,
}

impl Rule {
    /// Four moves, with no gap longer than `k` cell widths. `k` runs from 0 to infinity, and
    /// within 1e-6 of a whole number it snaps to it.
    pub fn new(k: impl Into<f64>) -> Result<Self> {
        Self::default().with_k(k)
    }

    /// The same rule with another limit.
    pub fn with_k(self, k: impl Into<f64>) -> Result<Self> {
        let k = k.into();
        if k.is_nan() || k < 0.0 {
            return Err(Error::BadLimit(k));
        }
        let k = if (k - k.round()).abs() <= 1e-6 { k.round().abs() } else { k };
        Ok(Self { k, ..self })
    }

    /// The same rule with other moves.
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    /// The same rule with corners cut or not.
    pub fn with_cut_corners(self, cut_corners: bool) -> Self {
        Self { cut_corners, ..self }
    }

    /// The longest legal gap, in cell widths.
    pub fn k(&self) -> f64 {
        self.k
    }
}
