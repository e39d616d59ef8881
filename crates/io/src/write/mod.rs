//! Writing routes and rasters.

mod file;
pub(crate) mod raster;
pub(crate) mod route;
mod sink;

pub use file::{FileKind, OutputFile};
pub(crate) use sink::Sink;

use crate::{Frame, Map};

/// The map's frame, or else one with cells of size 1 and the bottom-left corner at 0,0.
fn frame_of(map: &Map) -> Frame {
    map.frame.clone().unwrap_or_else(|| Frame::north_up([0.0, map.grid.rows() as f64], 1.0, 1.0))
}
