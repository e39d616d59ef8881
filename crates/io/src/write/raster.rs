//! A number for each cell, as NumPy, ESRI ASCII or GeoTIFF.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use tiff::encoder::colortype::{ColorType, Gray32, Gray64Float};
use tiff::encoder::{TiffEncoder, TiffKind, TiffKindBig, TiffKindStandard, TiffValue};
use tiff::{TiffResult, tags::Tag};

use super::{FileKind, Sink, frame_of};
use crate::{Frame, Map};

/// A type of cell value.
pub trait Sample: bytemuck::Pod + Into<f64> {
    type Tiff: ColorType<Inner = Self>;
    /// NumPy's name, without the byte order.
    const NUMPY: &str;
    const NO_DATA: Option<&str>;
}

impl Sample for f64 {
    type Tiff = Gray64Float;
    const NUMPY: &str = "f8";
    const NO_DATA: Option<&str> = Some("inf");
}

impl Sample for u32 {
    type Tiff = Gray32;
    const NUMPY: &str = "u4";
    const NO_DATA: Option<&str> = None;
}

/// Writes `values`, which have the shape and the frame of `map`.
pub fn write<T: Sample>(file: &mut File, kind: FileKind, values: &[T], map: &Map) -> io::Result<()>
where
    [T]: TiffValue,
{
    // Offsets in a plain TIFF have 32 bits.
    let small = size_of_val(values) < 4_000_000_000;
    match kind {
        FileKind::Npy => npy(file, values, map),
        FileKind::Asc => asc(file, values, map),
        _ if small => tiff::<T, TiffKindStandard>(file, values, map).map_err(io::Error::other),
        _ => tiff::<T, TiffKindBig>(file, values, map).map_err(io::Error::other),
    }
}

fn npy<T: Sample>(file: &mut File, values: &[T], map: &Map) -> io::Result<()> {
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let (name, rows, cols) = (T::NUMPY, map.grid.rows(), map.grid.cols());
    let header = format!(
        "{{'descr': '{order}{name}', 'fortran_order': False, 'shape': ({rows}, {cols}), }}"
    );
    // Version 1.0, and 118 bytes of header, so that the values start at byte 128.
    file.write_all(&[b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes()].concat())?;
    file.write_all(bytemuck::cast_slice(values))
}

fn asc<T: Sample>(file: &mut File, values: &[T], map: &Map) -> io::Result<()> {
    let (frame, rows, cols) = (frame_of(map), map.grid.rows(), map.grid.cols());
    let ([left, bottom], [width, height]) = (frame.point(rows as f64, 0.0), frame.cell_size());
    let size = match width == height {
        true => format!("cellsize {width}"),
        false => format!("dx {width}\ndy {height}"),
    };
    let mut sink = Sink::new(file);
    sink.text(&format!(
        "ncols {cols}\nnrows {rows}\nxllcorner {left}\nyllcorner {bottom}\n{size}\n"
    ));
    sink.text("NODATA_value -9999\n");
    for row in values.chunks(cols) {
        let values = row.iter().map(|&value| value.into());
        sink.list(" ", values, |sink, v: f64| {
            sink.number(if v.is_finite() { v } else { -9999.0 })
        })?;
        sink.text("\n");
    }
    sink.flush()
}

fn tiff<T: Sample, K: TiffKind>(file: &mut File, values: &[T], map: &Map) -> TiffResult<()>
where
    [T]: TiffValue,
{
    let mut out = BufWriter::new(file);
    let mut encoder = TiffEncoder::<_, K>::new_generic(&mut out)?;
    let mut image = encoder.new_image::<T::Tiff>(map.grid.cols() as u32, map.grid.rows() as u32)?;
    let tags = image.encoder();
    if let Some(frame) = &map.frame {
        let Frame { origin: [x, y], col_step: [a, e], row_step: [b, f], .. } = *frame;
        if frame.is_north_up() {
            tags.write_tag::<&[f64]>(Tag::ModelPixelScaleTag, &[a, -f, 0.0])?;
            tags.write_tag::<&[f64]>(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0])?;
        } else {
            let matrix = [[a, b, 0.0, x], [e, f, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
            tags.write_tag::<&[f64]>(Tag::ModelTransformationTag, matrix.as_flattened())?;
        }
        let keys = frame.crs.as_ref().map(|crs| crs.geo_keys.clone()).unwrap_or_default();
        if !keys.directory.is_empty() {
            tags.write_tag::<&[u16]>(Tag::GeoKeyDirectoryTag, &keys.directory)?;
        }
        if !keys.doubles.is_empty() {
            tags.write_tag::<&[f64]>(Tag::GeoDoubleParamsTag, &keys.doubles)?;
        }
        if !keys.ascii.is_empty() {
            tags.write_tag::<&str>(Tag::GeoAsciiParamsTag, &keys.ascii)?;
        }
    }
    if let Some(no_data) = T::NO_DATA {
        tags.write_tag::<&str>(Tag::GdalNodata, no_data)?;
    }
    image.write_data(values)?;
    Ok(out.flush()?)
}
