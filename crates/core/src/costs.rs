//! What it costs to cross each cell.

use std::sync::Arc;

use crate::{Cell, Error, Grid, GridBuilder, Pages, Pos, Result};

/// The costs that can be summed along any route without overflow or underflow.
const RANGE: std::ops::RangeInclusive<f64> = 1e-280..=1e280;

/// A cost for each cell. A step costs its length times the mean of its two cells' costs.
/// Clones share their memory.
///
/// ```
/// use patrol_core::{Costs, Planner, Rule};
///
/// let costs = Costs::new(2, 3, vec![1.0, 9.0, 1.0, 1.0, 0.5, 1.0].into())?;
/// let mut planner = Planner::new("000/000".parse()?, Rule::default()).with_costs(costs)?;
/// let route = planner.route((0, 0), (0, 2))?.unwrap();
/// assert_eq!((route.length, route.cost), (4.0, 3.5));
/// # Ok::<(), patrol_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Costs {
    rows: usize,
    cols: usize,
    values: Arc<Pages<f64>>,
    least: f64,
    most: f64,
    typical: f64,
    has_walls: bool,
}

impl Costs {
    /// Takes one cost a cell, row by row. Infinity and NaN make a wall. Zero or less is an error,
    /// and so is a cost outside 1e-280 to 1e280.
    pub fn new(rows: usize, cols: usize, values: Pages<f64>) -> Result<Self> {
        let expected = Grid::check_shape(rows, cols)?;
        if values.len() != expected {
            return Err(Error::CellCount { expected, found: values.len() });
        }
        let (least, most, has_walls) = survey(&values);
        if least < *RANGE.start() || most > *RANGE.end() {
            let bad = |cost: &f64| *cost < f64::INFINITY && !RANGE.contains(cost);
            let index = values.iter().position(bad).expect("the extreme is there");
            let at = Pos::new((index / cols) as u32, (index % cols) as u32);
            return Err(Error::BadCost { at, found: values[index] });
        }
        let (least, most) = if least <= most { (least, most) } else { (1.0, 1.0) };
        let typical = sampled_median(&values).unwrap_or(least);
        Ok(Self { rows, cols, values: Arc::new(values), least, most, typical, has_walls })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The costs, row by row, as they were given.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The least and the greatest finite cost; both are 1 if there is none.
    pub fn range(&self) -> (f64, f64) {
        (self.least, self.most)
    }

    /// A middling cost. It tunes the search and has no bearing on what is best.
    pub(crate) fn typical(&self) -> f64 {
        self.typical
    }

    /// `grid` with a wall wherever the cost is not finite.
    pub(crate) fn wall_in(&self, grid: Grid) -> Result<Grid> {
        let (rows, cols) = (grid.rows(), grid.cols());
        if (rows, cols) != (self.rows, self.cols) {
            return Err(Error::CostShape { costs: (self.rows, self.cols), map: (rows, cols) });
        }
        if !self.has_walls {
            return Ok(grid);
        }
        let mut builder = GridBuilder::new(rows, cols)?;
        let (mut part, mut codes) = (builder.whole(), [0; 4096]);
        for (first, costs) in (0..).step_by(codes.len()).zip(self.values.chunks(codes.len())) {
            let codes = &mut codes[..costs.len()];
            grid.read_codes(first, codes);
            for (code, cost) in codes.iter_mut().zip(costs) {
                *code = if cost.is_finite() { *code } else { Cell::Wall as u8 };
            }
            part.push(codes)?;
        }
        Ok(builder.finish())
    }
}

/// The least and the greatest cost that makes no wall, and whether any does.
fn survey(values: &[f64]) -> (f64, f64, bool) {
    // Separate lanes let the loop run on vectors.
    let (mut least, mut most, mut walls) = ([f64::INFINITY; 8], [0.0; 8], [0u64; 8]);
    let mut take = |block: &[f64]| {
        for (lane, &cost) in block.iter().enumerate() {
            let open = cost < f64::INFINITY;
            let finite = if open { cost } else { 0.0 };
            least[lane] = if cost < least[lane] { cost } else { least[lane] };
            most[lane] = if finite > most[lane] { finite } else { most[lane] };
            walls[lane] |= u64::from(!open);
        }
    };
    let (blocks, rest) = values.as_chunks::<8>();
    blocks.iter().for_each(|block| take(block));
    take(rest);
    let least = least.into_iter().fold(f64::INFINITY, f64::min);
    (least, most.into_iter().fold(0.0, f64::max), walls != [0; 8])
}

/// The median of the finite costs at a few places, spread by the golden ratio.
fn sampled_median(values: &[f64]) -> Option<f64> {
    let places = (0..values.len().min(255) as u32).map(|i| i.wrapping_mul(0x9e37_79b9));
    let costs =
        places.map(|place| values[((u64::from(place) * values.len() as u64) >> 32) as usize]);
    let mut costs: Vec<_> = costs.filter(|cost| cost.is_finite()).collect();
    let middle = costs.len().checked_sub(1)? / 2;
    Some(*costs.select_nth_unstable_by(middle, f64::total_cmp).1)
}
