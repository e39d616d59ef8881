//! Everything that the core refuses. "No route" is an answer, not an error.

use crate::{MAX_CELLS, Pos};

/// A result with the core's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question could not be answered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the fields")]
pub enum Error {
    /// A grid without rows or columns.
    #[error("a map of {rows} rows and {cols} columns has no cells")]
    Empty { rows: usize, cols: usize },
    /// More than [`MAX_CELLS`] cells.
    #[error("a map of {rows} rows and {cols} columns is over the limit of {MAX_CELLS} cells")]
    TooLarge { rows: usize, cols: usize },
    /// The data does not fill the shape.
    #[error("expected {expected} cells, found {found}")]
    CellCount { expected: usize, found: usize },
    /// A cell that is none of the three kinds.
    #[error("cell {at} is {found}; expected 0 (free), 1 (obstacle) or 2 (wall)")]
    BadCell { at: Pos, found: String },
    /// A position outside the grid.
    #[error("{at} is off the map, which has {rows} rows and {cols} columns, counted from 0{}", swap_hint(*at, *rows, *cols))]
    OffMap { at: Pos, rows: usize, cols: usize },
    /// A gap limit that is negative or not a number.
    #[error("k must be a number from 0 up, or inf; found {0}")]
    BadLimit(f64),
    /// A start, goal or stop on a wall. `nearest` is the closest cell that is not one.
    #[error("{at} is a wall{}", nearest.map_or(", as is every cell".into(), |at| format!("; the nearest cell that is not is {at}")))]
    OnWall { at: Pos, nearest: Option<Pos> },
    /// An empty list of starts, goals, stops or route cells.
    #[error("expected at least one {0}, found none")]
    NoPositions(&'static str),
    /// A cost of zero or less, or too extreme to be summed.
    #[error("cell {at} costs {found:?}; a cost must be {}, or infinity for a wall", if *found > 0.0 { "from 1e-280 to 1e280" } else { "above 0" })]
    BadCost { at: Pos, found: f64 },
    /// Costs of another shape than the map. Both are `(rows, cols)`.
    #[error("the costs have {} rows and {} columns, but the map has {} and {}", costs.0, costs.1, map.0, map.1)]
    CostShape { costs: (usize, usize), map: (usize, usize) },
    /// An attempt to open a cell that its cost makes a wall.
    #[error("cell {at} has no finite cost, so it must stay a wall")]
    NoCost { at: Pos },
    /// A closed tour whose first stop is not free.
    #[error(
        "the first stop, {at}, is an obstacle; a tour that returns to it must start on a free cell"
    )]
    TourStart { at: Pos },
    /// More stops than a tour can put in order.
    #[error("a tour in any order takes at most {limit} stops; found {found}")]
    TooManyStops { found: usize, limit: usize },
    /// An open tour for which a legal order was neither found nor ruled out.
    #[error(
        "too many stops fit only in the tour's first or last gap: {limit} trial legs neither found a legal order nor ruled one out; give the order yourself, or raise k"
    )]
    TourUndecided { limit: usize },
    /// The system refused the memory.
    #[error("not enough memory: {} MiB more are needed", bytes.div_ceil(1 << 20))]
    OutOfMemory { bytes: usize },
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    #[error("cancelled")]
    Cancelled,
}

fn swap_hint(at: Pos, rows: usize, cols: usize) -> String {
    if (at.col as usize) < rows && (at.row as usize) < cols {
        format!("; positions are ROW,COL, and swapped, {},{} would fit", at.col, at.row)
    } else {
        String::new()
    }
}
