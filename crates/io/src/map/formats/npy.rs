//! NumPy's `.npy`, versions 1 to 3.

use patrol_core::Pages;

use crate::input::Input;
use crate::map::raster::{Feed, Header, Raster};
use crate::map::{Array, Dtype, Format};
use crate::{Error, Result, quote};

/// Bytes read at a time: enough to hide the system call, and still in cache when they are packed.
const READ: usize = 128 << 10;

pub(super) struct Npy {
    header: Header,
    input: Input,
    start: u64,
    dtype: Dtype,
    by_column: bool,
}

pub(super) fn open(input: Input) -> Result<Npy> {
    let mut lead = [0; 12];
    input.fill(0, &mut lead)?;
    let (text_start, len) = match lead {
        [.., 1, _, a, b, _, _] => (10, u32::from_le_bytes([a, b, 0, 0])),
        [.., 2 | 3, _, a, b, c, d] => (12, u32::from_le_bytes([a, b, c, d])),
        _ => return Err(Error::expected("version 1, 2 or 3 of the .npy format", lead[6])),
    };
    let mut text = vec![0; len.min(1 << 16) as usize];
    input.fill(text_start, &mut text)?;
    let text = String::from_utf8_lossy(&text);
    let (descr, by_column, shape) = parse(&text).ok_or_else(|| {
        Error::expected("the header of a plain array, with one type for all cells", quote(&*text))
    })?;
    let dtype: Dtype = descr.parse()?;
    let (rows, cols) = match shape[..] {
        // A raster library's single band, or an image's single channel.
        [rows, cols] | [1, rows, cols] | [rows, cols, 1] => (rows, cols),
        _ => {
            return Err(Error::expected("an array of two dimensions", format!("the shape {shape:?}"))
                .hint("save rows and columns alone, such as `array[:, :, 0]` or `array.reshape(rows, cols)`"));
        }
    };
    let header = Header::new(Format::Npy, rows, cols, dtype.vocabulary())?;
    let start = text_start + u64::from(len);
    input.must_hold(rows, cols, start + header.cells() as u64 * dtype.size() as u64)?;
    Ok(Npy { header, input, start, dtype, by_column })
}

/// The three entries of the header's Python dictionary.
fn parse(text: &str) -> Option<(&str, bool, Vec<usize>)> {
    let value = |key: &str| Some(text.split_once(key)?.1.split_once(':')?.1.trim_start());
    let descr = value("descr")?.strip_prefix(['\'', '"'])?.split(['\'', '"']).next()?;
    let by_column = match value("fortran_order")?.split([',', '}', ' ']).next()? {
        "True" => true,
        "False" => false,
        _ => return None,
    };
    let sides = value("shape")?.strip_prefix('(')?.split_once(')')?.0.split(',').map(str::trim);
    // Python 2 wrote an L after long integers.
    let sides =
        sides.filter(|side| !side.is_empty()).map(|side| side.trim_end_matches('L').parse().ok());
    Some((descr, by_column, sides.collect::<Option<_>>()?))
}

impl Npy {
    /// Reads a band of rows at a time, a piece from each column.
    fn send_by_column(&self, feed: &mut Feed<'_>) -> Result<()> {
        let (Header { rows, cols, .. }, size) = (&self.header, self.dtype.size());
        let wanted = feed.skip_to_rows(*cols);
        let whole = rows * size <= 1024;
        let band = if whole { *rows } else { (1024.max(READ / cols) / size).min(wanted.len()) };
        let pitch = band * size + if whole { 0 } else { 64 };
        let mut bytes = Pages::zeroed(cols * pitch)?;
        for first in wanted.clone().step_by(band) {
            let count = band.min(wanted.end - first);
            if whole {
                self.input.fill(self.start, &mut bytes)?;
            } else {
                for (col, piece) in bytes.chunks_mut(pitch).enumerate() {
                    let at = self.start + (col * rows + first) as u64 * size as u64;
                    self.input.fill(at, &mut piece[..count * size])?;
                }
            }
            let (offset, strides) =
                (if whole { first * size } else { 0 }, [size as isize, pitch as isize]);
            Array { offset, strides, ..Array::new(&bytes, self.dtype, count, *cols) }
                .send(0..count, feed)?;
        }
        Ok(())
    }
}

impl Raster for Npy {
    fn header(&self) -> &Header {
        &self.header
    }

    fn splits(&self) -> usize {
        usize::MAX
    }

    fn send(&self, feed: &mut Feed<'_>) -> Result<()> {
        if self.by_column {
            return self.send_by_column(feed);
        }
        let (cells, size) = (feed.skip_to_cells(), self.dtype.size());
        let mut bytes = vec![0; READ.min(cells.len() * size)];
        for first in cells.clone().step_by(READ / size) {
            let bytes = &mut bytes[..READ.min((cells.end - first) * size)];
            self.input.fill(self.start + first as u64 * size as u64, bytes)?;
            self.dtype.send(bytes, None, None, feed)?;
        }
        Ok(())
    }
}
