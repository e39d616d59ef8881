//! PGM, and the rest of the Netpbm family.

use std::io::{BufReader, Seek};

use image::codecs::pnm::{PnmDecoder, PnmSubtype, SampleEncoding::Binary};

use super::pixels::{Decoded, Pixels, Reading, Stored};
use super::undecodable;
use crate::Result;
use crate::input::Input;
use crate::map::Format;
use crate::map::raster::Raster;

pub(super) fn open(input: Input, reading: Reading) -> Result<Box<dyn Raster>> {
    let decoder = PnmDecoder::new(BufReader::new(input.reader(0)))
        .map_err(|error| undecodable(Format::Pgm, error))?;
    let pixels = match (decoder.subtype(), decoder.header().maximal_sample()) {
        (PnmSubtype::Graymap(Binary), 0xff) => Pixels::Bytes { channels: 1 },
        (PnmSubtype::Graymap(Binary), 0xffff) => Pixels::Words { channels: 1, big_endian: true },
        (PnmSubtype::Pixmap(Binary), 0xff) => Pixels::Bytes { channels: 3 },
        (PnmSubtype::Bitmap(Binary), _) => {
            return Decoded::open(decoder, &input, 8, Format::Pgm, reading);
        }
        _ => return Decoded::open(decoder, &input, 1, Format::Pgm, reading),
    };
    let (mut rest, about) = decoder.into_inner();
    let header = pixels.header(Format::Pgm, about.height() as usize, about.width() as usize)?;
    let (start, pitch) = (rest.stream_position()?, pixels.row_bytes(header.cols));
    Stored { header, input, pixels, reading, start, pitch, bottom_up: false }.checked()
}
