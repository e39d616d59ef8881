//! Exact shortest routes on grids where bad ground may be crossed, but at most k cells at a stretch.

pub use patrol_core::*;
pub use patrol_io as io;

#[cfg(feature = "cli")]
pub mod cli;
