//! TIFF and GeoTIFF: what the samples mean, which of them are no-data, and the frame.

use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::pixels::{Pixels, Reading};
use super::tiff_rows::{Layout, Rows, TiffDecoder, damaged, decoder, first, many_bands};
use crate::input::Input;
use crate::map::raster::{Feed, Header, Raster};
use crate::map::{Dtype, Format};
use crate::{Crs, Error, Frame, GeoKeys, Result, quote};

/// `NewSubfileType` of a mask at full size.
const MASK: u32 = 4;
/// How many images are searched for one; overviews may come first.
const MOST_IMAGES: usize = 64;

pub(super) struct GeoTiff {
    header: Header,
    input: Input,
    image: Layout,
    mask: Option<Layout>,
    samples: Samples,
}

enum Samples {
    /// One value a pixel, perhaps followed by alpha.
    Values(Dtype),
    Colours(Pixels),
}

pub(super) fn open(input: Input) -> Result<GeoTiff> {
    let mut decoder = decoder(&input, None)?;
    let image = Layout::new(&input, &mut decoder, 0)?;
    let samples = samples(&mut decoder, &image)?;
    let mut header = match &samples {
        Samples::Values(dtype) => {
            Header::new(Format::Tiff, image.rows, image.cols, dtype.vocabulary())?
        }
        Samples::Colours(pixels) => pixels.header(Format::Tiff, image.rows, image.cols)?,
    };
    if let Some(text) = tag(&mut decoder, Tag::GdalNodata, Value::into_string)? {
        let number = text
            .trim()
            .parse()
            .map_err(|_| Error::expected("a number as the no-data value", quote(&text)))?;
        header.no_data = Some(header.vocabulary.round(number));
    }
    header.frame = frame(&mut decoder)?;
    let mut mask = None;
    for index in 1..MOST_IMAGES {
        if !decoder.more_images() || decoder.next_image().is_err() {
            break;
        }
        if tag(&mut decoder, Tag::NewSubfileType, Value::into_u32)? == Some(MASK) {
            let found = Layout::new(&input, &mut decoder, index)?;
            if (found.rows, found.cols, found.samples) != (image.rows, image.cols, 1)
                || !matches!(found.bits, 1 | 8)
            {
                return Err(Error::new("the file's mask does not fit its image"));
            }
            mask = Some(found);
            break;
        }
    }
    Ok(GeoTiff { header, input, image, mask, samples })
}

fn tag<T>(
    decoder: &mut TiffDecoder<'_>,
    tag: Tag,
    convert: fn(Value) -> tiff::TiffResult<T>,
) -> Result<Option<T>> {
    decoder.find_tag(tag).and_then(|value| value.map(convert).transpose()).map_err(damaged)
}

fn samples(decoder: &mut TiffDecoder<'_>, image: &Layout) -> Result<Samples> {
    let colours = first(decoder, Tag::PhotometricInterpretation, 1)? == 2;
    let alpha = matches!(first(decoder, Tag::ExtraSamples, 0)?, 1 | 2);
    let format = first(decoder, Tag::SampleFormat, 1)?;
    if image.samples != if colours { 3 } else { 1 } + usize::from(alpha) {
        return Err(many_bands(image.samples));
    }
    let (channels, big_endian) = (image.samples, cfg!(target_endian = "big"));
    Ok(match (colours, format, image.bits) {
        (true, 1, 8) => Samples::Colours(Pixels::Bytes { channels }),
        (true, 1, 16) => Samples::Colours(Pixels::Words { channels, big_endian }),
        (false, 1, 1 | 2 | 4) if !alpha => Samples::Values(Dtype::U8),
        (false, 1 | 2, 8) | (false, 1..=3, 16 | 32 | 64) => {
            Samples::Values(Dtype::new(b"uif"[format - 1], image.bits / 8, false)?)
        }
        (_, _, bits) => {
            return Err(Error::new(format!(
                "samples of {bits} bits in format {format} cannot be read"
            ))
            .hint("convert it with `gdal_translate -b 1 -ot Float32 IN OUT`"));
        }
    })
}

fn frame(decoder: &mut TiffDecoder<'_>) -> Result<Option<Frame>> {
    let mut numbers = |name| tag(decoder, name, Value::into_f64_vec).map(Option::unwrap_or_default);
    let (scale, ties) = (numbers(Tag::ModelPixelScaleTag)?, numbers(Tag::ModelTiepointTag)?);
    let (matrix, doubles) =
        (numbers(Tag::ModelTransformationTag)?, numbers(Tag::GeoDoubleParamsTag)?);
    let mut frame = match (&scale[..], &ties[..], &matrix[..]) {
        (&[width, height, ..], &[col, row, _, x, y, ..], _) => {
            // GDAL takes a negative height for a writer's slip, and so do we.
            Frame::north_up([x - col * width, y + row * height.abs()], width, height.abs())
        }
        (_, _, &[a, b, _, x, c, d, _, y, ..]) => {
            Frame { col_step: [a, c], row_step: [b, d], ..Frame::north_up([x, y], 1.0, 1.0) }
        }
        _ => return Ok(None),
    };
    let directory = tag(decoder, Tag::GeoKeyDirectoryTag, Value::into_u16_vec)?.unwrap_or_default();
    // Names may be in any encoding. Keys point into them by the byte, so each byte keeps its place.
    let mut names = vec![0; 1 << 16];
    decoder.image_ifd().find_tag_bytes(Tag::GeoAsciiParamsTag, &mut names, 0).map_err(damaged)?;
    let names = names.iter().take_while(|&&byte| byte != 0);
    let ascii = names.map(|&byte| if byte.is_ascii() { char::from(byte) } else { '?' }).collect();
    let mut keys = GeoKeys { directory, doubles, ascii };
    if keys.take_pixel_is_point() {
        frame.origin = frame.point(-0.5, -0.5);
    }
    (frame.crs, frame.units) = Crs::from_geo_keys(keys);
    frame.checked().map(Some)
}

impl Raster for GeoTiff {
    fn header(&self) -> &Header {
        &self.header
    }

    fn splits(&self) -> usize {
        self.image.rows / self.image.chunk.0 / 2
    }

    fn send(&self, feed: &mut Feed<'_>) -> Result<()> {
        let (Header { cols, no_data, .. }, image) = (&self.header, &self.image);
        let mut rows = Rows::new(&self.input, image)?;
        let mut mask = self.mask.as_ref().map(|mask| Rows::new(&self.input, mask)).transpose()?;
        // A chunk that was left out is no-data if there is such a value, and zeros if not.
        let holes = no_data.is_some() && image.sparse.contains(&true);
        let colours = matches!(self.samples, Samples::Colours(_));
        let masked = mask.is_some() || holes || image.samples == 2 || colours && no_data.is_some();
        let (mut gone, mut values) =
            (patrol_core::Pages::zeroed(if masked { *cols } else { 0 })?, Vec::new());
        for row in feed.skip_to_rows(*cols) {
            let mut bytes = rows.get(row)?;
            gone.fill(0);
            if let Some(mask) = &mut mask {
                gone.iter_mut()
                    .zip(mask.get(row)?)
                    .for_each(|(gone, &kept)| *gone = u8::from(kept == 0));
            }
            if holes {
                let sparse = &image.sparse[row / image.chunk.0 * image.chunks_across()..];
                gone.chunks_mut(image.chunk.1)
                    .zip(sparse)
                    .filter(|pair| *pair.1)
                    .for_each(|(gone, _)| gone.fill(1));
            }
            match &self.samples {
                Samples::Values(dtype) => {
                    if image.samples == 2 {
                        values.clear();
                        for (pixel, gone) in
                            bytes.chunks_exact(2 * dtype.size()).zip(gone.iter_mut())
                        {
                            let (value, alpha) = pixel.split_at(dtype.size());
                            values.extend_from_slice(value);
                            *gone |= u8::from(alpha.iter().all(|&byte| byte == 0));
                        }
                        bytes = &values;
                    }
                    dtype.send(bytes, *no_data, masked.then_some(&gone), feed)?;
                }
                Samples::Colours(pixels) if masked => {
                    // A colour is no-data if each of its bands is.
                    let size = image.bits / 8;
                    let level = |sample: &[u8]| {
                        f64::from(if let &[a, b] = sample {
                            u16::from_ne_bytes([a, b])
                        } else {
                            sample[0].into()
                        })
                    };
                    values.clear();
                    for (pixel, &gone) in bytes.chunks_exact(image.pixel_bytes()).zip(&*gone) {
                        let (colour, alpha) = pixel.split_at(3 * size);
                        let none = gone != 0
                            || colour.chunks(size).all(|sample| Some(level(sample)) == *no_data);
                        values.extend_from_slice(colour);
                        values.extend(
                            (0..size)
                                .map(|at| if none { 0 } else { *alpha.get(at).unwrap_or(&255) }),
                        );
                    }
                    pixels.with_alpha().send(&values, *cols, Reading::Picture, feed)?;
                }
                Samples::Colours(pixels) => pixels.send(bytes, *cols, Reading::Picture, feed)?,
            }
        }
        Ok(())
    }
}
