//! The readers, and the choice between them.

mod bmp;
pub(super) mod data_set;
mod esri;
mod geotiff;
mod matrix;
mod moving_ai;
mod npy;
mod pixels;
mod png;
mod pnm;
mod ros;
mod tiff_rows;

use std::fmt;
use std::io::Read;
use std::path::Path;

use pixels::Reading;

use super::raster::Raster;
use crate::input::Input;
use crate::text::{Lines, Separator};
use crate::{Error, Result, printable};

/// The most threads for text. Each must pass over the lines before its own, unparsed.
const TEXT_THREADS: usize = 4;

/// The format that a map was read from. It prints as its name for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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

/// Opens a raster. Its contents decide the format, so that pipes and misnamed files work.
pub(super) fn open(path: &Path) -> Result<Box<dyn Raster>> {
    let input = Input::open(path)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    match binary_format(&input)? {
        Some(Format::Npy) => Ok(Box::new(npy::open(input)?)),
        Some(format) => open_image(input, format, Reading::Picture),
        None if matches!(&*extension, "npy" | "tif" | "tiff" | "png" | "pgm" | "bmp") => {
            Err(Error::new(format!("this is not a .{extension} file: it does not start as one")))
        }
        None => {
            let mut lines = Lines::new(input.text().take(1024));
            let first =
                lines.next_filled()?.map_or(Vec::new(), |line| line.text.to_ascii_lowercase());
            drop(lines);
            let word = Separator::Spaces.split(&first).next().map_or(&[][..], |field| field.text);
            Ok(if matches!(&*extension, "yaml" | "yml") || word == b"image:" {
                Box::new(ros::open(&input, path)?)
            } else if extension == "scen" {
                return Err(Error::new("this is a Moving AI scenario, not a map")
                    .hint("the map comes first: `patrol batch MAP SCENARIO`"));
            } else if esri::is_key(word) {
                Box::new(esri::open(input, path)?)
            } else if moving_ai::starts(&first, &extension) {
                Box::new(moving_ai::open(input)?)
            } else {
                Box::new(matrix::open(input)?)
            })
        }
    }
}

fn open_image(input: Input, format: Format, reading: Reading) -> Result<Box<dyn Raster>> {
    match format {
        Format::Png => Ok(Box::new(png::open(input, reading)?)),
        Format::Pgm => pnm::open(input, reading),
        Format::Bmp => bmp::open(input, reading),
        Format::Tiff if reading == Reading::Picture => Ok(Box::new(geotiff::open(input)?)),
        _ => Err(Error::expected("a PGM, PNG or BMP image", format!("a {format} file"))),
    }
}

/// The format that the first bytes announce; `None` for text.
fn binary_format(input: &Input) -> Result<Option<Format>> {
    let mut start = [0; 16];
    let start = &mut start[..input.len().min(16) as usize];
    input.fill(0, start)?;
    let foreign = |name: &str, hint: &str| {
        Err(Error::new(format!("this is {name}, which Patrol does not read")).hint(hint))
    };
    Ok(Some(match *start {
        [] => return Err(Error::expected("a map", "an empty file")),
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Format::Npy,
        [0x89, b'P', b'N', b'G', ..] => Format::Png,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Format::Tiff,
        [b'P', b'1'..=b'7', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] => Format::Pgm,
        [b'B', b'M', .., 0] => Format::Bmp,
        [0xff, 0xd8, 0xff, ..] => return foreign("a JPEG image", "save it as PNG"),
        [b'P', b'K', 3, 4, ..] => {
            return foreign(
                "a ZIP archive, such as .npz or .xlsx",
                "save the one array as .npy, or the one sheet as CSV",
            );
        }
        [0x1f, 0x8b, ..] => return foreign("a gzip archive", "unpack it first"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return Ok(None),
        _ if start.contains(&0) => {
            return foreign(
                "a binary format",
                "maps are UTF-8 text, .npy, .asc, GeoTIFF, PNG, PGM, BMP, Moving AI .map or ROS .yaml",
            );
        }
        _ => return Ok(None),
    }))
}

/// What a decoding library said of a file.
fn undecodable(format: Format, error: impl fmt::Display) -> Error {
    let said: String = error.to_string().chars().take(300).collect();
    Error::new(format!("cannot decode this {format} file: {}", printable(&said)))
        .hint("it may be damaged or cut short; copy or save it again")
}
