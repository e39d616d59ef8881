//! Moving AI's `.map`: a short header, then one letter a cell.

use fearless_simd::dispatch;
use patrol_core::vector_level;

use crate::input::Input;
use crate::map::raster::{Block, Feed, Header, Raster};
use crate::map::{Format, Vocabulary};
use crate::text::{Line, Lines, Separator, number};
use crate::{Error, Result, quote};

pub(super) struct MovingAi {
    header: Header,
    input: Input,
    /// The number of the header's last line.
    top: u64,
}

/// Whether a file's first line, in lower case, is that of such a map.
pub(super) fn starts(line: &[u8], extension: &str) -> bool {
    let mut words = Separator::Spaces.split(line).map(|field| field.text);
    match (words.next(), words.next()) {
        (Some(b"type"), Some(b"octile")) => true,
        (Some(b"type" | b"height" | b"width"), _) => extension == "map",
        _ => false,
    }
}

pub(super) fn open(input: Input) -> Result<MovingAi> {
    let (mut lines, mut rows, mut cols) = (Lines::new(input.text()), None, None);
    let top = loop {
        let line = lines.next_filled()?;
        let line = line.ok_or_else(|| Error::expected("the line `map`", "the end of the file"))?;
        let lower = line.text.to_ascii_lowercase();
        let words: Vec<_> = Separator::Spaces.split(&lower).take(3).collect();
        let side = || count(words[1].text).map_err(|error| line.blame(words[1].offset, error));
        match (words[0].text, words.len()) {
            (b"type", _) => {}
            (b"height", 2) => rows = Some(side()?),
            (b"width", 2) => cols = Some(side()?),
            (b"map", 1) => break line.number,
            _ => {
                let error = Error::expected("`height N`, `width N` or `map`", quote(line.text));
                return Err(error.on_line(line.number));
            }
        }
    };
    drop(lines);
    let missing = || Error::new("the header needs both a height and a width").on_line(top);
    let (rows, cols) = rows.zip(cols).ok_or_else(missing)?;
    let header = Header::new(Format::MovingAi, rows, cols, Vocabulary::MovingAi)?;
    input.must_hold(rows, cols, header.cells() as u64)?;
    Ok(MovingAi { header, input, top })
}

/// A header's number of rows or columns.
pub(super) fn count(text: &[u8]) -> Result<usize> {
    let count = number(text, Separator::Spaces).ok().filter(|n| *n >= 0.0 && n.fract() == 0.0);
    count.map(|n| n as usize).ok_or_else(|| Error::expected("a whole number of cells", quote(text)))
}

/// The cells of a line of `cols` characters.
pub(super) fn characters(line: Line<'_>, cols: usize) -> Result<&[u8]> {
    let text = line.text.trim_ascii();
    let indent = line.text.len() - line.text.trim_ascii_start().len();
    let furthest = dispatch!(vector_level().simd(), _simd => {
        text.iter().fold(0, |furthest, byte| byte.wrapping_sub(b'!').max(furthest))
    });
    if furthest > b'~' - b'!' {
        let at = text.iter().take_while(|byte| byte.is_ascii_graphic()).count();
        let found: String = String::from_utf8_lossy(&text[at..]).chars().take(1).collect();
        let error = Error::expected("one visible ASCII character a cell", quote(found));
        return Err(
            line.blame(indent + at, error.hint("write . for a free cell and # for an obstacle"))
        );
    }
    if text.len() != cols {
        let error = Error::expected(format!("{cols} cells in this row"), text.len());
        return Err(line.blame(indent + cols.min(text.len()), error));
    }
    Ok(text)
}

impl Raster for MovingAi {
    fn header(&self) -> &Header {
        &self.header
    }

    fn send(&self, feed: &mut Feed<'_>) -> Result<()> {
        let Header { rows, cols, .. } = self.header;
        let (mut lines, mut letters, mut found) = (Lines::new(self.input.text()), Vec::new(), 0);
        let expected = || format!("{rows} rows, as the header says");
        while let Some(line) = lines.next_filled()? {
            if line.number > self.top {
                found += 1;
                if found > rows {
                    return Err(Error::expected(expected(), "more").on_line(line.number));
                }
                letters.clear();
                letters.extend(characters(line, cols)?.iter().map(u8::to_ascii_uppercase));
                feed.send(Block::Bytes(&letters))?;
            }
        }
        if found < rows {
            return Err(Error::expected(expected(), found).on_line(lines.current().number));
        }
        Ok(())
    }
}
