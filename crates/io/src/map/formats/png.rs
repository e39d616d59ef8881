//! PNG, a row at a time.

use std::io::BufReader;

use patrol_core::Pages;
use png::{BitDepth, Decoder, DecodingError, Limits, Transformations};

use super::pixels::{Pixels, Reading};
use super::undecodable;
use crate::input::{Input, Reader};
use crate::map::Format;
use crate::map::raster::{Feed, Header, Raster};
use crate::{Error, Result};

/// No Deflate stream grows by more than this factor.
const DEFLATE_RATIO: u64 = 1032;

pub(super) struct Png {
    header: Header,
    input: Input,
    pixels: Pixels,
    reading: Reading,
}

fn damaged(error: DecodingError) -> Error {
    undecodable(Format::Png, error)
}

fn decoder(input: &Input) -> Decoder<BufReader<Reader<'_>>> {
    // The shape and the file's length are checked instead of the library's cap.
    let bytes = BufReader::with_capacity(64 << 10, input.reader(0));
    let mut decoder = Decoder::new_with_limits(bytes, Limits { bytes: usize::MAX });
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder
}

pub(super) fn open(input: Input, reading: Reading) -> Result<Png> {
    let mut decoder = decoder(&input);
    let info = decoder.read_header_info().map_err(damaged)?;
    let (rows, cols) = (info.height as usize, info.width as usize);
    let bits = patrol_core::Grid::check_shape(rows, cols)? as u64 * info.bits_per_pixel() as u64;
    input.must_hold(rows, cols, bits / 8 / DEFLATE_RATIO)?;
    let pixels = match decoder.read_info().map_err(damaged)?.output_color_type() {
        (colour, BitDepth::Sixteen) => {
            Pixels::Words { channels: colour.samples(), big_endian: true }
        }
        (colour, _) => Pixels::Bytes { channels: colour.samples() },
    };
    Ok(Png { header: pixels.header(Format::Png, rows, cols)?, input, pixels, reading })
}

impl Raster for Png {
    fn header(&self) -> &Header {
        &self.header
    }

    fn send(&self, feed: &mut Feed<'_>) -> Result<()> {
        let mut reader = decoder(&self.input).read_info().map_err(damaged)?;
        let Header { rows, cols, .. } = self.header;
        let pitch = self.pixels.row_bytes(cols);
        if reader.output_buffer_size() != Some(rows * pitch) || reader.info().width as usize != cols
        {
            return Err(Error::new("the file changed while it was read"));
        }
        // An animation's first frame may be smaller than the picture.
        if reader
            .info()
            .frame_control
            .is_some_and(|frame| (frame.height as usize, frame.width as usize) != (rows, cols))
        {
            return Err(Error::expected("a still picture", "an animation"));
        }
        if reader.info().interlaced {
            let mut bytes = Pages::zeroed(rows * pitch)?;
            reader.next_frame(&mut bytes).map_err(damaged)?;
            return self.pixels.send(&bytes, rows * cols, self.reading, feed);
        }
        let mut row = Pages::zeroed(pitch)?;
        while reader.read_row(&mut row).map_err(damaged)?.is_some() {
            self.pixels.send(&row, cols, self.reading, feed)?;
        }
        Ok(())
    }
}
