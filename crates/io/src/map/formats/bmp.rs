//! Windows bitmaps. Plain rows are read in place, because the library's decoder holds the whole
//! image and stops at 65,535 pixels a side; it takes the compressed and the rare kinds.

use std::io::BufReader;

use image::codecs::bmp::BmpDecoder;

use super::pixels::{Decoded, Pixels, Reading, Stored, luma};
use super::undecodable;
use crate::Result;
use crate::input::Input;
use crate::map::Format;
use crate::map::raster::Raster;

/// The file header's length, and that of the shortest info header with a compression field.
const FILE_HEADER: u32 = 14;
const INFO_HEADER: u32 = 40;

pub(super) fn open(input: Input, reading: Reading) -> Result<Box<dyn Raster>> {
    let mut head = [0; (FILE_HEADER + INFO_HEADER) as usize];
    let len = input.len().min(head.len() as u64) as usize;
    input.fill(0, &mut head[..len])?;
    let field =
        |at: usize| u32::from_le_bytes([head[at], head[at + 1], head[at + 2], head[at + 3]]);
    let (start, info, cols, rows) = (field(10), field(14), field(18) as i32, field(22) as i32);
    let (bits, compression, colours) = (field(26) as usize >> 16, field(30), field(46) as usize);
    if info < INFO_HEADER || compression != 0 || !matches!(bits, 1 | 4 | 8 | 24 | 32) || cols < 0 {
        // A run of 255 pixels takes two bytes.
        let densest = if matches!(compression, 1 | 2) { 128 } else { 8 };
        let decoder = BmpDecoder::new(BufReader::new(input.reader(0)))
            .map_err(|error| undecodable(Format::Bmp, error))?;
        return Decoded::open(decoder, &input, densest, Format::Bmp, reading);
    }
    let pixels = if bits > 8 {
        Pixels::Bgr { size: bits / 8 }
    } else {
        let mut palette = [[0; 4]; 256];
        let count = if colours == 0 { 1 << bits } else { colours.min(1 << bits) };
        input
            .fill(u64::from(FILE_HEADER) + u64::from(info), palette[..count].as_flattened_mut())?;
        let greys = palette.map(|[b, g, r, _]| luma([r, g, b].map(u32::from)) as u8);
        if bits == 8 && greys.into_iter().eq(0..=255) {
            Pixels::Bytes { channels: 1 }
        } else {
            Pixels::Indexed { bits, greys: Box::new(greys) }
        }
    };
    let header = pixels.header(Format::Bmp, rows.unsigned_abs() as usize, cols as usize)?;
    let pitch = pixels.row_bytes(header.cols).next_multiple_of(4);
    Stored { header, input, pixels, reading, start: start.into(), pitch, bottom_up: rows > 0 }
        .checked()
}
