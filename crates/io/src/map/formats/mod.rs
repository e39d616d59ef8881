//! The readers, and the choice between them.

mod npy;

use std::fmt;
use std::path::Path;

use super::raster::Raster;
use crate::Result;
use crate::input::Input;

/// The format that a map was read from. It prints as its name for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Format {
    Matrix,
    Npy,
    EsriAscii,
    Tiff,
    Png,
    Pgm,
    Bmp,
    MovingAi,
    Ros,
    PatrolRobot,
    Array,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Matrix => "text matrix",
            Self::Npy => "NumPy",
            Self::EsriAscii => "ESRI ASCII",
            Self::Tiff => "GeoTIFF",
            Self::Png => "PNG",
            Self::Pgm => "PGM",
            Self::Bmp => "BMP",
            Self::MovingAi => "Moving AI",
            Self::Ros => "ROS",
            Self::PatrolRobot => "Patrol Robot",
            Self::Array => "array",
        })
    }
}

pub(super) fn open(path: &Path) -> Result<Box<dyn Raster>> {
    Ok(Box::new(npy::open(Input::open(path)?)?))
}
