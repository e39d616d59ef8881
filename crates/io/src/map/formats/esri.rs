//! ESRI's ASCII grid, with the `.prj` beside it.

use std::io::Read;
use std::path::Path;

use super::moving_ai::count;
use crate::input::Input;
use crate::map::raster::{Block, Feed, Header, Raster};
use crate::map::{Format, Vocabulary};
use crate::text::{Lines, Row, Separator, value};
use crate::{Crs, Error, Frame, Result, open_text, quote};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

/// The format's no-data value where the header gives none.
const NO_DATA: f64 = -9999.0;

pub(super) struct Esri {
    header: Header,
    input: Input,
    /// The number of the header's last line.
    top: u64,
    /// Whether there are as many lines as rows. If not, they may break anywhere.
    line_a_row: bool,
}

fn key(word: &[u8]) -> Option<usize> {
    let word = String::from_utf8_lossy(word).to_ascii_lowercase().replace("centre", "center");
    KEYS.iter().position(|&key| key == word || key.strip_suffix("_value") == Some(&word))
}

/// Whether a file that starts with this word is such a grid.
pub(super) fn is_key(word: &[u8]) -> bool {
    key(word).is_some() && word != b"nodata"
}

pub(super) fn open(input: Input, path: &Path) -> Result<Esri> {
    let (mut lines, mut values, mut top) = (Lines::new(input.text()), [None; KEYS.len()], 0);
    while let Some(line) = lines.next_filled()? {
        let words: Vec<_> = Separator::Spaces.split(line.text).take(3).collect();
        let Some(key) = key(words[0].text) else {
            if value(words[0].text, Separator::Spaces).is_ok()
                || !words[0].text[..].iter().any(u8::is_ascii_alphabetic)
            {
                break;
            }
            let error =
                Error::expected(format!("one of {}", KEYS.join(", ")), quote(words[0].text));
            return Err(line.blame(words[0].offset, error));
        };
        let ([_, given], None) = (&words[..], values[key]) else {
            let error =
                Error::expected(format!("{} once, with one number", KEYS[key]), quote(line.text));
            return Err(error.on_line(line.number));
        };
        let number = if key < 2 {
            count(given.text).map(|n| n as f64)
        } else {
            value(given.text, Separator::Spaces)
        };
        values[key] = Some(number.map_err(|error| line.blame(given.offset, error))?);
        top = line.number;
    }
    drop(lines);
    let need = |value: Option<f64>, name: &str| {
        value.ok_or_else(|| Error::new(format!("the header has no {name}")).on_line(top))
    };
    let [cols, rows, left, bottom, centre_x, centre_y, size, dx, dy, no_data] = values;
    let (cols, rows) = (need(cols, "ncols")? as usize, need(rows, "nrows")? as usize);
    let mut header = Header::new(Format::EsriAscii, rows, cols, Vocabulary::Numbers)?;
    input.must_hold(rows, cols, 2 * header.cells() as u64)?;

    let (width, height) = (need(dx.or(size), "cellsize")?, need(dy.or(size), "cellsize")?);
    if width <= 0.0 || height <= 0.0 {
        return Err(Error::expected("a cellsize above 0", width.min(height)));
    }
    let left = need(left.or(centre_x.map(|x| x - width / 2.0)), "xllcorner or xllcenter")?;
    let bottom = need(bottom.or(centre_y.map(|y| y - height / 2.0)), "yllcorner or yllcenter")?;
    let mut frame =
        Frame::north_up([left, bottom + rows as f64 * height], width, height).checked()?;
    if let Some(prj) =
        ["prj", "PRJ"].map(|end| path.with_extension(end)).into_iter().find(|prj| prj.is_file())
    {
        let mut text = Vec::new();
        open_text(&prj)?.take(1 << 15).read_to_end(&mut text)?;
        (frame.crs, frame.units) = Crs::from_prj(&String::from_utf8_lossy(&text));
        if frame.crs.is_none() {
            header.warnings.push(
                "the .prj file is not well-known text, so outputs will name no coordinate system"
                    .into(),
            );
        }
        header.companions.push(prj);
    }
    (header.frame, header.no_data) = (Some(frame), no_data.or(Some(NO_DATA)));
    let (mut lines, mut count) = (Lines::new(input.text()), 0);
    while let Some(line) = lines.next_filled()? {
        count += usize::from(line.number > top);
    }
    drop(lines);
    Ok(Esri { header, input, top, line_a_row: count == rows })
}

impl Raster for Esri {
    fn header(&self) -> &Header {
        &self.header
    }

    fn splits(&self) -> usize {
        if self.line_a_row { super::TEXT_THREADS } else { 1 }
    }

    fn send(&self, feed: &mut Feed<'_>) -> Result<()> {
        let Header { rows, cols, .. } = self.header;
        let wanted = if self.line_a_row { feed.skip_to_rows(cols) } else { 0..usize::MAX };
        let (mut lines, mut row) = (Lines::new(self.input.text()), Row::default());
        let (mut seen, mut found, mut uneven) = (0, 0, None);
        while seen < wanted.end
            && let Some(line) = lines.next_filled()?
        {
            seen += usize::from(line.number > self.top);
            if seen <= wanted.start {
                continue;
            }
            if !(line.text.contains(&b'\t') && row.parse_plain(line.text, Separator::Tab)) {
                row.parse(line, Separator::Spaces, 0)?;
            }
            if row.len() != cols {
                uneven = uneven.or(Some((line.number, row.len())));
                if self.line_a_row {
                    let error = Error::expected(format!("{cols} values, as ncols says"), row.len());
                    return Err(error.on_line(line.number));
                }
            }
            found += row.len();
            self.blank_no_data(&mut row);
            feed.send(Block::of_row(&row))?;
        }
        if self.line_a_row || found == rows * cols {
            return Ok(());
        }
        let error =
            Error::expected(format!("{rows} rows of {cols} values, {} in all", rows * cols), found);
        Err(match uneven {
            Some((line, count)) => error
                .on_line(line)
                .hint(format!("this is the first line without {cols} values: it has {count}")),
            None => error
                .on_line(lines.current().number)
                .hint(format!("there are {seen} rows; check nrows")),
        })
    }
}

impl Esri {
    fn blank_no_data(&self, row: &mut Row) {
        let none = self.header.no_data.unwrap_or(NO_DATA);
        // The least 32-bit float is a common choice, and writers round it in many ways.
        let slack = if none.is_finite() && none.abs() > 1e38 { none.abs() * 1e-5 } else { 0.0 };
        if (0.0..=9.0).contains(&none) {
            row.numbers.extend(row.digits.drain(..).map(f64::from));
        }
        for value in &mut row.numbers {
            let gone = (*value == none) | ((*value - none).abs() <= slack);
            *value = if gone { f64::NAN } else { *value };
        }
    }
}
