//! Lower bounds on the cost that remains, which steer a search towards its goals.

use crate::area::Area;
use crate::{Moves, Pos};

/// The cost of half a straight step and of half a diagonal, at a cell cost of 1.
///
/// With eight moves these are whole numbers of 2^-26 whose ratio is √2 to 16 digits. Sums of them
/// are exact, so the many routes of equal length tie, and none looks better by rounding.
pub(super) fn half_costs(moves: Moves) -> [f64; 2] {
    match moves {
        Moves::Eight => [38_613_965.0, 54_608_393.0].map(|half| half / f64::from(1 << 26)),
        Moves::Four | Moves::King => [0.5; 2],
    }
}

/// A few boxes that hold all of some cells, and the cost of reaching one over open ground.
#[derive(Default)]
pub(super) struct Guide {
    boxes: Vec<Area>,
    /// The cost for each cell of the longer and of the shorter side of the way.
    rates: [f64; 2],
}

impl Guide {
    /// Aims at `goals`, where no cell costs less than `least`. With no goals, every bound is 0.
    pub fn aim(&mut self, goals: &[Pos], moves: Moves, least: f64) {
        const MOST_BOXES: usize = 4;
        let [straight, diagonal] = half_costs(moves).map(|half| 2.0 * least * half);
        self.rates = [straight, if moves == Moves::Four { straight } else { diagonal - straight }];
        let mut goals = goals.to_vec();
        goals.sort_unstable();
        self.boxes.clear();
        self.boxes.extend(Area::around(&goals, MOST_BOXES));
    }

    pub fn is_aimed(&self) -> bool {
        !self.boxes.is_empty()
    }

    /// No bound is higher than this on a map whose last cell is `last`.
    #[inline(always)]
    pub fn most(&self, last: Pos) -> f64 {
        f64::from(last.row + last.col) * self.rates[0]
    }

    /// The bound at `at`. It falls by no more than a step costs.
    #[inline(always)]
    pub fn bound(&self, at: Pos) -> f64 {
        let bounds = self.boxes.iter().map(|area| {
            let [rows, cols] = area.apart(Area::of(at));
            f64::from(rows.max(cols)) * self.rates[0] + f64::from(rows.min(cols)) * self.rates[1]
        });
        bounds.reduce(|a, b| if a < b { a } else { b }).unwrap_or(0.0)
    }
}
