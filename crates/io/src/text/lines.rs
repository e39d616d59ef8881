//! A stream of text, a line at a time.

use std::io::{ErrorKind, Read};
use std::ops::Range;

use crate::{Error, Result};

const READ: usize = 64 << 10;

/// A line without its ending.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub text: &'a [u8],
    /// Counted from 1.
    pub number: u64,
}

impl Line<'_> {
    /// Places `error` at a byte of this line.
    pub fn blame(self, offset: usize, error: Error) -> Error {
        let starts_letter = |byte: &&u8| **byte & 0xc0 != 0x80;
        let column = self.text.iter().take(offset).filter(starts_letter).count();
        error.at(self.number, column as u64 + 1)
    }
}

/// Lines that end in LF, CRLF or CR. A non-breaking space becomes a space, and a closing Ctrl-Z
/// is dropped. Memory follows the longest line.
pub(crate) struct Lines<R> {
    source: R,
    buffer: Vec<u8>,
    line: Range<usize>,
    unread: Range<usize>,
    number: u64,
    after_cr: bool,
    ended: bool,
    again: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        let (buffer, line, unread) = (Vec::new(), 0..0, 0..0);
        Self {
            source,
            buffer,
            line,
            unread,
            number: 0,
            after_cr: false,
            ended: false,
            again: false,
        }
    }

    /// The line that [`next`](Self::next) gave last.
    pub fn current(&self) -> Line<'_> {
        Line { text: &self.buffer[self.line.clone()], number: self.number }
    }

    /// Makes the current line the next one as well.
    pub fn put_back(&mut self) {
        self.again = true;
    }

    /// The next line with more than separators on it.
    #[inline]
    pub fn next_filled(&mut self) -> Result<Option<Line<'_>>> {
        while let Some(line) = self.next()? {
            if !super::is_blank(line.text) {
                return Ok(Some(self.current()));
            }
        }
        Ok(None)
    }

    #[inline]
    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        if std::mem::take(&mut self.again) {
            return Ok(Some(self.current()));
        }
        let mut searched = 0;
        loop {
            if !self.unread.is_empty() && std::mem::take(&mut self.after_cr) {
                self.unread.start += usize::from(self.buffer[self.unread.start] == b'\n');
            }
            let Range { start, end } = self.unread;
            if let Some(at) = memchr::memchr2(b'\n', b'\r', &self.buffer[start + searched..end]) {
                self.line = start..start + searched + at;
                self.after_cr = self.buffer[self.line.end] == b'\r';
                self.unread.start = self.line.end + 1;
                break;
            }
            if self.ended {
                if start == end {
                    return Ok(None);
                }
                (self.line, self.unread) = (start..end, end..end);
                break;
            }
            searched = end - start;
            self.refill()?;
        }
        self.number += 1;
        let text = &mut self.buffer[self.line.clone()];
        let len = if text.is_ascii() { text.len() } else { plain_spaces(text) };
        self.line.end = self.line.start + len - usize::from(text[..len].ends_with(b"\x1a"));
        Ok(Some(self.current()))
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        let kept = self.unread.len();
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
        }
        (self.line, self.unread) = (0..0, 0..kept);
        if self.buffer.len() < kept + READ / 2 {
            let bytes = kept + READ - self.buffer.len();
            self.buffer
                .try_reserve(bytes)
                .map_err(|_| patrol_core::Error::OutOfMemory { bytes })?;
            self.buffer.resize(kept + READ, 0);
        }
        match self.source.read(&mut self.buffer[kept..]) {
            Ok(count) => (self.unread.end, self.ended) = (kept + count, count == 0),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

/// Turns non-breaking spaces into spaces, and returns the new length.
#[cold]
fn plain_spaces(text: &mut [u8]) -> usize {
    let (mut from, mut to) = (0, 0);
    while from < text.len() {
        let space = text[from..].starts_with("\u{a0}".as_bytes());
        text[to] = if space { b' ' } else { text[from] };
        (from, to) = (from + 1 + usize::from(space), to + 1);
    }
    to
}
