//! Text made of many numbers, written in large blocks.

use std::io::{Result, Write};

use patrol_core::Pos;

/// Small enough to stay in the cache, large enough to make system calls rare.
const BLOCK: usize = 1 << 16;

pub struct Sink<'a> {
    out: &'a mut dyn Write,
    bytes: Vec<u8>,
}

impl<'a> Sink<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, bytes: Vec::new() }
    }

    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.bytes.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    pub fn whole(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    /// The shortest text that reads back as this number; `null` if it is not finite.
    #[inline]
    pub fn number(&mut self, number: f64) -> &mut Self {
        if number.abs() < 1e15 && number as i64 as f64 == number {
            self.whole(number as i64)
        } else if number.is_finite() {
            self.text(zmij::Buffer::new().format_finite(number))
        } else {
            self.text("null")
        }
    }

    /// Writes each item with `write`, and `between` them.
    #[inline]
    pub fn list<T>(
        &mut self,
        between: &str,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> Result<&mut Self> {
        for (index, item) in items.into_iter().enumerate() {
            write(if index > 0 { self.text(between) } else { self }, item);
            if self.bytes.len() >= BLOCK {
                self.flush()?;
            }
        }
        Ok(self)
    }

    /// Writes `[row,col],[row,col],…` for the cells of a route, by copying each number's text from
    /// a table. A route is connected, so the tables are no longer than it is.
    pub fn cells(&mut self, cells: &[Pos]) -> Result<&mut Self> {
        let Some((last, cells)) = cells.split_last() else { return Ok(self) };
        let (low, high) = cells.iter().fold((*last, *last), |(low, high), at| {
            let low = Pos::new(low.row.min(at.row), low.col.min(at.col));
            (low, Pos::new(high.row.max(at.row), high.col.max(at.col)))
        });
        let rows: Vec<_> = (low.row..=high.row).map(|row| Snippet::new("[", row, ",")).collect();
        let cols: Vec<_> = (low.col..=high.col).map(|col| Snippet::new("", col, "],")).collect();
        self.flush()?;
        let mut block = vec![0; cells.len().min(BLOCK / 12) * 2 * size_of::<Snippet>()];
        for some in cells.chunks(BLOCK / 12) {
            let mut end = 0;
            for at in some {
                end = rows[(at.row - low.row) as usize].put(&mut block, end);
                end = cols[(at.col - low.col) as usize].put(&mut block, end);
            }
            self.out.write_all(&block[..end])?;
        }
        Ok(self.text("[").whole(last.row).text(",").whole(last.col).text("]"))
    }

    /// Passes on what has been written. Every use of a sink ends with this.
    pub fn flush(&mut self) -> Result<()> {
        self.out.write_all(&self.bytes)?;
        self.bytes.clear();
        Ok(())
    }
}

/// Up to 15 bytes of text, and their number in the last byte.
struct Snippet([u8; 16]);

impl Snippet {
    #[inline(always)]
    fn new(before: &str, number: u32, after: &str) -> Self {
        let (mut bytes, mut len) = ([0; 16], 0);
        for piece in [before, itoa::Buffer::new().format(number), after] {
            bytes[len..len + piece.len()].copy_from_slice(piece.as_bytes());
            len += piece.len();
        }
        bytes[15] = len as u8;
        Self(bytes)
    }

    /// Copies all 16 bytes, and returns where the text ends.
    #[inline(always)]
    fn put(&self, block: &mut [u8], at: usize) -> usize {
        block[at..at + 16].copy_from_slice(&self.0);
        at + usize::from(self.0[15])
    }
}

#[test]
fn cells_are_written_as_json_would() {
    for first in [0, 9_990, 2_147_400_000] {
        let cells: Vec<_> =
            (0..20_000).map(|i| Pos::new(first + i / 2, u32::div_ceil(i, 2))).collect();
        let mut text = Vec::new();
        Sink::new(&mut text).text("[").cells(&cells).unwrap().text("]").flush().unwrap();
        let pairs: Vec<_> = cells.iter().map(|at| [at.row, at.col]).collect();
        assert!(text == serde_json::to_vec(&pairs).unwrap());
    }
}
