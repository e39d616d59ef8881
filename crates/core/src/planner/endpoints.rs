//! Refusing starts, goals and stops where no route can be.

use crate::{Cell, Error, Grid, Planner, Pos, Result};

impl Planner {
    /// Fails if `at` is off the map or on a wall, as every question does for its starts, goals
    /// and stops.
    #[inline]
    pub fn check_position(&self, at: impl Into<Pos>) -> Result<()> {
        let (grid, at) = (self.grid(), at.into());
        if grid.bits().cell(grid.index(at)?) == Cell::Wall {
            return Err(Error::OnWall { at, nearest: nearest_open(grid, at) });
        }
        Ok(())
    }

    pub(super) fn check_positions(&self, positions: &[Pos], role: &'static str) -> Result<()> {
        if positions.is_empty() {
            return Err(Error::NoPositions(role));
        }
        positions.iter().try_for_each(|&at| self.check_position(at))
    }

    pub(super) fn check_ends(&self, starts: &[Pos], goals: &[Pos]) -> Result<()> {
        self.check_positions(starts, "start")?;
        self.check_positions(goals, "goal")
    }
}

/// The cell nearest to `at` that is no wall; of equals, the first in row order.
#[cold]
fn nearest_open(grid: &Grid, at: Pos) -> Option<Pos> {
    let mut best: Option<(u64, Pos)> = None;
    for down in 0..grid.rows() as u32 {
        let rise = u64::from(down).pow(2);
        if best.is_some_and(|(square, _)| square < rise) {
            break;
        }
        let rows = [at.row.checked_sub(down), Some(at.row + down)].into_iter().flatten();
        for row in rows.filter(|&row| row <= grid.last().row) {
            let found = open_either_side(grid, Pos { row, ..at })
                .map(|col| (rise + u64::from(col.abs_diff(at.col)).pow(2), Pos { row, col }));
            best = found.chain(best).min();
        }
    }
    best.map(|(_, at)| at)
}

/// The nearest columns that are no wall in the row of `at`: left of it, and from it on.
fn open_either_side(grid: &Grid, at: Pos) -> impl Iterator<Item = u32> {
    let (cols, col) = (grid.cols(), at.col as usize);
    let open = |first: usize, end: usize| {
        let [_, walls] = grid.bits().window(at.row as usize * cols + first);
        let open = !walls & u64::MAX >> (64 - (end - first).min(64));
        (open != 0).then_some((first as u32, open))
    };
    let left = (0..col).step_by(64).rev().find_map(|first| open(first, col));
    let right = (col..cols).step_by(64).find_map(|first| open(first, cols));
    let left = left.map(|(first, open)| first + open.ilog2());
    left.into_iter().chain(right.map(|(first, open)| first + open.trailing_zeros()))
}
