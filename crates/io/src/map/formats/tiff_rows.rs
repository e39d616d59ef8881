//! The rows of one image in a TIFF file, whether it is cut into strips or tiles.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use patrol_core::Pages;
use tiff::TiffError;
use tiff::decoder::{ChunkType, Decoder, Limits};
use tiff::tags::{ByteOrder, Tag};

use super::pixels::unpack;
use super::undecodable;
use crate::input::{Input, Reader};
use crate::map::Format;
use crate::{Error, Result};

/// No chunk grows by more than this factor: LZW's 12-bit codes stand for under 4096 bytes each.
const BEST_RATIO: u64 = 4096;

/// The bytes of plain strips that are read at a time.
const BAND: u64 = 128 << 10;

pub(super) type TiffDecoder<'a> = Decoder<BufReader<AsGrey<'a>>>;

pub(super) fn damaged(error: TiffError) -> Error {
    let unsupported = matches!(error, TiffError::UnsupportedError(_));
    let error = undecodable(Format::Tiff, error);
    if unsupported {
        error.hint("convert it with `gdal_translate -b 1 -co COMPRESS=DEFLATE IN OUT`")
    } else {
        error
    }
}

/// The file, with one image's photometric interpretation read as "black is zero". The library
/// refuses palettes and masks and inverts "white is zero", but we want the stored numbers.
pub(super) struct AsGrey<'a> {
    bytes: Reader<'a>,
    /// Where the low byte of the interpretation lies.
    patch: Option<u64>,
}

impl Read for AsGrey<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let (start, count) = (self.bytes.stream_position()?, self.bytes.read(into)?);
        if let Some(at) = self.patch.filter(|at| (start..start + count as u64).contains(at)) {
            into[(at - start) as usize] = 1;
        }
        Ok(count)
    }
}

impl Seek for AsGrey<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}

pub(super) fn decoder(input: &Input, patch: Option<u64>) -> Result<TiffDecoder<'_>> {
    // A tag holds no more than the file does, and each of its values takes a few words in memory.
    let mut limits = Limits::unlimited();
    limits.ifd_value_size = input.len() as usize;
    limits.decoding_buffer_size = (input.len() as usize).saturating_mul(64);
    let bytes = BufReader::new(AsGrey { bytes: input.reader(0), patch });
    Ok(Decoder::new(bytes).map_err(damaged)?.with_limits(limits))
}

/// How an image's samples are stored.
#[derive(Debug)]
pub(super) struct Layout {
    pub rows: usize,
    pub cols: usize,
    pub bits: usize,
    pub samples: usize,
    /// The rows and columns of a strip or tile.
    pub chunk: (usize, usize),
    /// For each chunk, whether the writer left it out.
    pub sparse: Vec<bool>,
    /// Where each strip starts and how many rows a strip has, if the strips need no decoding. They
    /// are then read in bands of our own, since some writers make the whole image one strip.
    plain: Option<(Vec<u64>, usize)>,
    image: usize,
    patch: Option<u64>,
}

impl Layout {
    /// The layout of the decoder's current image, the file's `image`th, if the file can hold it.
    pub fn new(input: &Input, decoder: &mut TiffDecoder<'_>, image: usize) -> Result<Self> {
        let (cols, rows) = decoder.dimensions().map_err(damaged)?;
        let (rows, cols) = (rows as usize, cols as usize);
        patrol_core::Grid::check_shape(rows, cols)?;
        let (width, height) = decoder.chunk_dimensions();
        let chunk = (rows.min(height as usize), width as usize);
        let bits = first(decoder, Tag::BitsPerSample, 1)?;
        let samples = first(decoder, Tag::SamplesPerPixel, 1)?;
        let tags = match decoder.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        };
        let [starts, lens] = tags.map(|tag| decoder.get_tag_u64_vec(tag).map_err(damaged));
        let (starts, lens) = (starts?, lens?);
        if samples > 1 && first(decoder, Tag::PlanarConfiguration, 1)? != 1 {
            return Err(many_bands(samples));
        }
        let ratio = if first(decoder, Tag::Compression, 1)? == 1 { 1 } else { BEST_RATIO };
        let row_bytes = (chunk.1 as u64 * bits as u64).saturating_mul(samples as u64).div_ceil(8);
        for (index, (&start, _)) in
            starts.iter().zip(&lens).enumerate().filter(|(_, (_, len))| **len > 0)
        {
            let top = index / cols.div_ceil(chunk.1) * chunk.0;
            let least =
                row_bytes.saturating_mul(chunk.0.min(rows.saturating_sub(top)) as u64) / ratio;
            input.must_hold(rows, cols, start.saturating_add(least.max(1)))?;
        }
        let patch = match first(decoder, Tag::PhotometricInterpretation, 1)? {
            0 | 3 | 4 => interpretation_place(input, decoder)?,
            _ => None,
        };
        let sparse = lens.iter().map(|&len| len == 0).collect();
        let mut layout =
            Self { rows, cols, bits, samples, chunk, sparse, plain: None, image, patch };
        let native =
            (decoder.byte_order() == ByteOrder::LittleEndian) == cfg!(target_endian = "little");
        if ratio == 1
            && chunk.1 == cols
            && (native || bits <= 8)
            && !lens.contains(&0)
            && first(decoder, Tag::Predictor, 1)? == 1
        {
            layout.chunk.0 = rows.min(BAND.div_ceil(row_bytes.max(1)) as usize);
            layout.plain = Some((starts, chunk.0));
        }
        Ok(layout)
    }

    /// The bytes of a pixel, once samples under 8 bits have a byte each.
    pub fn pixel_bytes(&self) -> usize {
        self.bits.div_ceil(8) * self.samples
    }

    pub fn chunks_across(&self) -> usize {
        self.cols.div_ceil(self.chunk.1)
    }
}

pub(super) fn many_bands(count: usize) -> Error {
    Error::expected("one band of values", format!("{count} bands"))
        .hint("take one out with `gdal_translate -b 1 IN OUT`")
}

/// A tag's first number.
pub(super) fn first(decoder: &mut TiffDecoder<'_>, tag: Tag, default: usize) -> Result<usize> {
    let values = decoder.find_tag_unsigned_vec::<u16>(tag).map_err(damaged)?;
    Ok(values.and_then(|values| values.first().copied()).map_or(default, usize::from))
}

/// Walks the current directory's entries: tag, type, count, then the value.
fn interpretation_place(input: &Input, decoder: &mut TiffDecoder<'_>) -> Result<Option<u64>> {
    let little = decoder.byte_order() == ByteOrder::LittleEndian;
    let short = |at: u64| {
        let mut bytes = [0; 2];
        input.fill(at, &mut bytes)?;
        Ok::<_, Error>(if little { u16::from_le_bytes(bytes) } else { u16::from_be_bytes(bytes) })
    };
    let (head, entry, value) = if short(2)? == 43 { (8, 20, 12) } else { (2, 12, 8) };
    let Some(directory) = decoder.ifd_pointer() else { return Ok(None) };
    for at in (directory.0 + head..).step_by(entry).take(decoder.image_ifd().directory().len()) {
        if short(at)? == Tag::PhotometricInterpretation.to_u16() {
            return Ok(Some(at + value + u64::from(!little)));
        }
    }
    Ok(None)
}

/// Decodes one band of strips or tiles at a time.
pub(super) struct Rows<'a> {
    input: &'a Input,
    decoder: TiffDecoder<'a>,
    layout: &'a Layout,
    /// The band that `chunks` holds.
    band: Option<usize>,
    chunks: Pages<u8>,
    joined: Pages<u8>,
}

impl<'a> Rows<'a> {
    pub fn new(input: &'a Input, layout: &'a Layout) -> Result<Self> {
        let mut decoder = decoder(input, layout.patch)?;
        if layout.image > 0 {
            decoder.seek_to_image(layout.image).map_err(damaged)?;
        }
        let (height, width) = layout.chunk;
        let pitch = (width.min(layout.cols) * layout.bits * layout.samples).div_ceil(8);
        let chunks = Pages::zeroed(pitch * height * layout.chunks_across())?;
        let joined = Pages::zeroed(layout.cols * layout.pixel_bytes())?;
        Ok(Self { input, decoder, layout, band: None, chunks, joined })
    }

    /// A row's samples in this machine's byte order; zeros where a chunk was left out.
    pub fn get(&mut self, row: usize) -> Result<&[u8]> {
        let Layout { cols, bits, samples, chunk: (height, width), .. } = *self.layout;
        let (band, across) = (row / height, self.layout.chunks_across());
        let each = self.chunks.len() / across;
        if self.band.replace(band) != Some(band) {
            for (index, chunk) in (band * across..).zip(self.chunks.chunks_mut(each)) {
                if let Some((starts, strip)) = &self.layout.plain {
                    let (pitch, top) = (each / height, band * height);
                    let (mut row, end) = (top, self.layout.rows.min(top + height));
                    while row < end {
                        let count = (strip - row % strip).min(end - row);
                        let at = starts[row / strip] + (row % strip * pitch) as u64;
                        self.input.fill(at, &mut chunk[(row - top) * pitch..][..count * pitch])?;
                        row += count;
                    }
                } else if self.layout.sparse[index] {
                    chunk.fill(0);
                } else {
                    self.decoder.read_chunk_bytes(index as u32, chunk).map_err(damaged)?;
                }
            }
        }
        let piece = |index: usize| {
            let pitch = (width.min(cols - index * width) * bits * samples).div_ceil(8);
            &self.chunks[index * each + row % height * pitch..][..pitch]
        };
        if across == 1 && bits >= 8 {
            return Ok(piece(0));
        }
        for (index, out) in self.joined.chunks_mut(width * self.layout.pixel_bytes()).enumerate() {
            if bits < 8 {
                unpack(piece(index), bits, out)
            } else {
                out.copy_from_slice(piece(index))
            }
        }
        Ok(&self.joined)
    }
}
