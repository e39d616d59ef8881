//! Exact shortest routes on grids where bad ground may be crossed, but at most k cells at a stretch.
//!
//! A [`Grid`] has free cells, obstacles and walls, and a [`Rule`] says how long a gap through
//! obstacles may be. [`route`] answers one query. A [`Planner`] answers many, and the other
//! questions. [`io`] reads map files, and writes and draws the answers.
//!
//! ```
//! use patrol_robot::{Grid, Rule, route};
//!
//! let grid: Grid = "01110/22022".parse()?;
//! // The route steps down to the free cell, which ends its gap, and comes back.
//! assert_eq!(route(&grid, Rule::new(2)?, (0, 0), (0, 4))?.unwrap().length, 6.0);
//! # Ok::<(), patrol_robot::Error>(())
//! ```
//!
//! The default feature `cli` builds the `patrol` command; a library can turn it off.

#[cfg(feature = "cli")]
pub mod cli;

pub use patrol_core::*;
pub use patrol_io as io;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
