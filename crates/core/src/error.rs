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
