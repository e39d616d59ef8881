//! Pixels of every layout, turned into grey levels; and the two ways that simple images are read.

use fearless_simd::dispatch;
use image::ImageDecoder;
use patrol_core::{Pages, vector_level};

use super::undecodable;
use crate::Result;
use crate::input::Input;
use crate::map::raster::{Block, Feed, Header, Raster};
use crate::map::{Dtype, Format, Vocabulary};

/// What an image is read for, which decides the fate of alpha and of 16-bit levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    /// A fully transparent pixel has no value.
    Picture,
    /// Levels run to 255, and a pixel that is not fully opaque has no value.
    Ros,
    /// Levels run to 255, and alpha is ignored.
    RosRaw,
}

/// How pixels lie in a row.
#[derive(Clone, Debug)]
pub(super) enum Pixels {
    /// Grey, grey and alpha, RGB or RGBA, with a byte each.
    Bytes { channels: usize },
    /// The same with two bytes each.
    Words { channels: usize, big_endian: bool },
    /// Blue, green and red, and perhaps a byte of padding.
    Bgr { size: usize },
    /// Indices of 1, 2, 4 or 8 bits into these grey levels.
    Indexed { bits: usize, greys: Box<[u8; 256]> },
}

/// Rec. 601, rounded, for 8 or 16 bits.
#[inline(always)]
pub(super) fn luma([red, green, blue]: [u32; 3]) -> u32 {
    (red * 19595 + green * 38470 + blue * 7471 + 0x8000) >> 16
}

/// Fills `out` with samples of `bits` bits, the first in a byte's highest bits.
pub(super) fn unpack(packed: &[u8], bits: usize, out: &mut [u8]) {
    #[inline(always)]
    fn each<const N: usize>(packed: &[u8], out: &mut [u8]) {
        let spread =
            |byte: u8| -> [u8; N] { std::array::from_fn(|at| byte << (8 / N * at) >> (8 - 8 / N)) };
        let (body, tail) = out.as_chunks_mut::<N>();
        body.iter_mut().zip(packed).for_each(|(out, &byte)| *out = spread(byte));
        if !tail.is_empty() {
            tail.copy_from_slice(&spread(packed[body.len()])[..tail.len()]);
        }
    }
    dispatch!(vector_level().simd(), _simd => match bits {
        1 => each::<8>(packed, out),
        2 => each::<4>(packed, out),
        4 => each::<2>(packed, out),
        _ => each::<1>(packed, out),
    });
}

impl Pixels {
    pub fn header(&self, format: Format, rows: usize, cols: usize) -> Result<Header> {
        let deep = matches!(self, Self::Words { .. });
        Header::new(format, rows, cols, if deep { Vocabulary::Grey16 } else { Vocabulary::Grey8 })
    }

    /// RGBA of the same depth.
    pub fn with_alpha(&self) -> Self {
        match *self {
            Self::Words { big_endian, .. } => Self::Words { channels: 4, big_endian },
            _ => Self::Bytes { channels: 4 },
        }
    }

    fn bits(&self) -> usize {
        match *self {
            Self::Bytes { channels: size } | Self::Bgr { size } => 8 * size,
            Self::Words { channels, .. } => 16 * channels,
            Self::Indexed { bits, .. } => bits,
        }
    }

    pub fn row_bytes(&self, cols: usize) -> usize {
        (cols * self.bits()).div_ceil(8)
    }

    /// Sends the first `count` pixels of `row`.
    pub fn send(
        &self,
        row: &[u8],
        count: usize,
        reading: Reading,
        feed: &mut Feed<'_>,
    ) -> Result<()> {
        const CHUNK: usize = 1024;
        let row = &row[..self.row_bytes(count)];
        match *self {
            Self::Bytes { channels: 1 } => return feed.send(Block::Bytes(row)),
            Self::Words { channels: 1, big_endian } if reading == Reading::Picture => {
                let dtype = Dtype::new(b'u', 2, big_endian != cfg!(target_endian = "big"))?;
                return dtype.send(row, None, None, feed);
            }
            _ => {}
        }
        let (mut greys, mut gone, mut levels) = ([0; CHUNK], [0; CHUNK], None);
        for (first, bytes) in (0..count).step_by(CHUNK).zip(row.chunks(self.row_bytes(CHUNK))) {
            let len = CHUNK.min(count - first);
            let (greys, gone) = (&mut greys[..len], &mut gone[..len]);
            // The least alpha of a pixel with a value.
            let least = |opaque| [1, opaque, 0][reading as usize];
            let block = dispatch!(vector_level().simd(), _simd => match *self {
                Self::Words { channels, big_endian } => {
                    let levels = &mut levels.get_or_insert([0.0; CHUNK])[..len];
                    for (level, pixel) in levels.iter_mut().zip(bytes.as_chunks::<2>().0.chunks_exact(channels)) {
                        let sample = |at: usize| u32::from(if big_endian { u16::from_be_bytes(pixel[at]) } else { u16::from_le_bytes(pixel[at]) });
                        let grey = if channels < 3 { sample(0) } else { luma([0, 1, 2].map(sample)) };
                        let grey = if reading == Reading::Picture { grey } else { (grey + 128) / 257 };
                        let clear = channels % 2 == 0 && sample(channels - 1) < least(0xffff);
                        *level = if clear { f64::NAN } else { grey.into() };
                    }
                    Block::Numbers(levels)
                }
                Self::Indexed { bits, greys: ref table } => {
                    unpack(bytes, bits, greys);
                    if bits == 1 {
                        let (zero, flip) = (table[0], table[0] ^ table[1]);
                        greys.iter_mut().for_each(|grey| *grey = zero ^ flip & grey.wrapping_neg());
                    } else {
                        greys.iter_mut().for_each(|grey| *grey = table[usize::from(*grey)]);
                    }
                    Block::Bytes(greys)
                }
                Self::Bytes { channels: 2 } => {
                    map(bytes, greys, |[grey, _]| grey);
                    let least = least(255) as u8;
                    map(bytes, gone, |[_, alpha]| u8::from(alpha < least));
                    Block::Masked(greys, gone)
                }
                Self::Bytes { channels: 4 } => {
                    map(bytes, greys, |[r, g, b, _]| luma([r.into(), g.into(), b.into()]) as u8);
                    let least = least(255);
                    map(bytes, gone, |pixel| u8::from(u32::from_le_bytes(pixel) >> 24 < least));
                    Block::Masked(greys, gone)
                }
                Self::Bytes { .. } => {
                    map(bytes, greys, |[r, g, b]| luma([r.into(), g.into(), b.into()]) as u8);
                    Block::Bytes(greys)
                }
                Self::Bgr { size: 3 } => {
                    map(bytes, greys, |[b, g, r]| luma([r.into(), g.into(), b.into()]) as u8);
                    Block::Bytes(greys)
                }
                Self::Bgr { .. } => {
                    map(bytes, greys, |[b, g, r, _]| luma([r.into(), g.into(), b.into()]) as u8);
                    Block::Bytes(greys)
                }
            });
            feed.send(block)?;
        }
        Ok(())
    }
}

#[inline(always)]
fn map<const N: usize>(bytes: &[u8], out: &mut [u8], each: impl Fn([u8; N]) -> u8) {
    for (out, pixel) in out.iter_mut().zip(bytes.as_chunks::<N>().0) {
        *out = each(*pixel);
    }
}

/// An image whose rows lie uncompressed in its file, and are read from there as they are needed.
pub(super) struct Stored {
    pub header: Header,
    pub input: Input,
    pub pixels: Pixels,
    pub reading: Reading,
    pub start: u64,
    /// The bytes from one row to the next.
    pub pitch: usize,
    pub bottom_up: bool,
}

impl Stored {
    pub fn checked(self) -> Result<Box<dyn Raster>> {
        let Header { rows, cols, .. } = self.header;
        let bytes = (rows as u64 - 1) * self.pitch as u64 + self.pixels.row_bytes(cols) as u64;
        self.input.must_hold(rows, cols, self.start + bytes)?;
        Ok(Box::new(self))
    }
}

impl Raster for Stored {
    fn header(&self) -> &Header {
        &self.header
    }

    fn splits(&self) -> usize {
        usize::MAX
    }

    fn send(&self, feed: &mut Feed<'_>) -> Result<()> {
        let (Header { rows, cols, .. }, pitch) = (&self.header, self.pitch);
        let wanted = feed.skip_to_rows(*cols);
        let band = (128_usize << 10).div_ceil(pitch).min(wanted.len());
        let mut bytes = Pages::zeroed(band * pitch)?;
        for first in wanted.clone().step_by(band) {
            let count = band.min(wanted.end - first);
            let stored = if self.bottom_up { rows - first - count } else { first };
            let len = (count - 1) * pitch + self.pixels.row_bytes(*cols);
            self.input.fill(self.start + stored as u64 * pitch as u64, &mut bytes[..len])?;
            if !self.bottom_up && pitch * 8 == cols * self.pixels.bits() {
                self.pixels.send(&bytes, count * cols, self.reading, feed)?;
                continue;
            }
            for row in 0..count {
                let row = if self.bottom_up { count - 1 - row } else { row };
                self.pixels.send(&bytes[row * pitch..], *cols, self.reading, feed)?;
            }
        }
        Ok(())
    }
}

/// An image that its decoder gives only whole.
pub(super) struct Decoded {
    header: Header,
    bytes: Pages<u8>,
    pixels: Pixels,
    reading: Reading,
}

impl Decoded {
    /// Decodes an image, if `input` is long enough at `densest` pixels a byte.
    pub fn open(
        decoder: impl ImageDecoder,
        input: &Input,
        densest: usize,
        format: Format,
        reading: Reading,
    ) -> Result<Box<dyn Raster>> {
        let ((cols, rows), colour) = (decoder.dimensions(), decoder.color_type());
        let channels = usize::from(colour.channel_count());
        let pixels = match usize::from(colour.bytes_per_pixel()) / channels {
            1 => Pixels::Bytes { channels },
            _ => Pixels::Words { channels, big_endian: cfg!(target_endian = "big") },
        };
        let header = pixels.header(format, rows as usize, cols as usize)?;
        input.must_hold(header.rows, header.cols, (header.cells() / densest) as u64)?;
        let mut bytes = Pages::zeroed(decoder.total_bytes() as usize)?;
        decoder.read_image(&mut bytes).map_err(|error| undecodable(format, error))?;
        Ok(Box::new(Self { header, bytes, pixels, reading }))
    }
}

impl Raster for Decoded {
    fn header(&self) -> &Header {
        &self.header
    }

    fn splits(&self) -> usize {
        usize::MAX
    }

    fn send(&self, feed: &mut Feed<'_>) -> Result<()> {
        let cells = feed.skip_to_cells();
        self.pixels.send(
            &self.bytes[self.pixels.row_bytes(cells.start)..],
            cells.len(),
            self.reading,
            feed,
        )
    }
}
