//! Exact shortest routes on grids where bad ground may be crossed, but at most k cells at a stretch.

mod area;
mod bits;
mod corners;
mod costs;
mod dive;
mod error;
mod gap;
mod grid;
mod pages;
mod parallel;
mod planner;
mod pos;
mod prepared;
mod progress;
mod route;
mod rule;
mod search;
mod vector;
mod wave;

pub use corners::CornerSolver;
pub use costs::Costs;
pub use error::{Error, Result};
pub use grid::{Cell, Counts, Grid, GridBuilder, GridPart, MAX_CELLS};
pub use pages::Pages;
pub use parallel::{all_cores, in_parallel, thread_count};
pub use planner::{
    Fault, Planner, Regions, Tour, TourAnswer, TourOptions, TradeoffPoint, Violation, route,
};
pub use pos::Pos;
pub use progress::Progress;
pub use route::{Gap, Route};
pub use rule::{Moves, Rule};
pub use vector::{VectorLevel, vector_level};
