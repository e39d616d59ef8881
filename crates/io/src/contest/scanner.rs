//! The tokens of a contest file, a buffer at a time, with runs of cells taken 64 bytes at once.

use std::io::{ErrorKind, Read};
use std::ops::Range;

use fearless_simd::{dispatch, mask8x64, prelude::*, u8x64};
use patrol_core::vector_level;

use crate::{Error, Result};

/// Fits the second-level cache, and is more than a pipe holds, so that a full read means a file.
const BUFFER: usize = 128 << 10;
/// Stands after the data. It is neither a space nor a cell, so it stops the vector loop.
const SENTINEL: u8 = b'$';
/// How far [`Scanner::cells`] may write past the cells it finds.
const SLACK: usize = 64;
pub const LONGEST_TOKEN: usize = 256;

pub struct Scanner<R> {
    source: R,
    buffer: Vec<u8>,
    at: usize,
    /// Tokens before here are whole; one after it may go on in the next read.
    whole: usize,
    end: usize,
    /// The line and column of the buffer's first byte, from 1.
    origin: (u64, u64),
    /// The source has no more.
    pub ended: bool,
    /// The last read was short, so the next may wait.
    pub starved: bool,
}

impl<R: Read> Scanner<R> {
    pub fn new(source: R) -> Self {
        let buffer = vec![SENTINEL; BUFFER + 65];
        Self {
            source,
            buffer,
            at: 0,
            whole: 0,
            end: 0,
            origin: (1, 1),
            ended: false,
            starved: false,
        }
    }

    /// Reads once more, after every whole token has been taken.
    pub fn refill(&mut self) -> Result<()> {
        self.origin = self.place(self.at);
        self.buffer.copy_within(self.at..self.end, 0);
        (self.at, self.end) = (0, self.end - self.at);
        let count = loop {
            match self.source.read(&mut self.buffer[self.end..BUFFER]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                count => break count?,
            }
        };
        self.end += count;
        self.buffer[self.end] = SENTINEL;
        (self.ended, self.starved) = (count == 0, self.end < BUFFER);
        let data = &self.buffer[..self.end];
        let after_last_space = (0..data.len()).rev().find_map(|at| Some(at + space(&data[at..])?));
        // An overlong token is bad however it goes on.
        self.whole = match after_last_space {
            Some(whole) if !self.ended => whole,
            None if self.end <= LONGEST_TOKEN && !self.ended => 0,
            _ => self.end,
        };
        Ok(())
    }

    /// Takes the next whole token, if the buffer has one.
    #[inline]
    pub fn token(&mut self) -> Option<Range<usize>> {
        let data = &self.buffer[..self.whole];
        while let Some(length) = space(&data[self.at..]) {
            self.at += length;
        }
        let start = self.at;
        while self.at < data.len() && space(&data[self.at..]).is_none() {
            self.at += 1;
        }
        (self.at > start).then_some(start..self.at)
    }

    pub fn text(&self, token: Range<usize>) -> &[u8] {
        &self.buffer[token]
    }

    /// The room that [`cells`](Self::cells) needs until the next read.
    pub fn room_for_cells(&self) -> usize {
        (self.end - self.at) / 2 + 1 + SLACK
    }

    /// Takes up to `wanted` cells for as long as they are plain: `0` or `1` before an ASCII space.
    /// Writes their codes and returns how many.
    #[inline]
    pub fn cells(&mut self, codes: &mut [u8], wanted: usize) -> usize {
        dispatch!(vector_level().simd(), simd => plain_cells(simd, &self.buffer, &mut self.at, codes, wanted))
    }

    /// `error` at a token, or else where the scanner stands.
    pub fn locate(&self, error: Error, token: Option<Range<usize>>) -> Error {
        let (line, column) = self.place(token.map_or(self.at, |token| token.start));
        error.at(line, column)
    }

    fn place(&self, at: usize) -> (u64, u64) {
        let (before, (line, column)) = (&self.buffer[..at], self.origin);
        let letters =
            |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u64;
        match memchr::memrchr(b'\n', before) {
            Some(last) => {
                (line + memchr::memchr_iter(b'\n', before).count() as u64, letters(&before[last..]))
            }
            None => (line, column + letters(before)),
        }
    }
}

/// The length of the space that `bytes` begins with: Unicode's, a closing Ctrl-Z, or the byte that
/// Windows saves a non-breaking space as.
#[inline(always)]
fn space(bytes: &[u8]) -> Option<usize> {
    match *bytes.first()? {
        b' ' | b'\t'..=b'\r' | 0x1a | 0xa0 => Some(1),
        ..0x80 => None,
        _ => {
            let letter =
                bytes[..bytes.len().min(3)].utf8_chunks().next()?.valid().chars().next()?;
            letter.is_whitespace().then(|| letter.len_utf8())
        }
    }
}

#[inline(always)]
fn plain_cells<S: Simd>(
    simd: S,
    buffer: &[u8],
    at: &mut usize,
    codes: &mut [u8],
    wanted: usize,
) -> usize {
    let (mut count, mut next) = (0, *at);
    loop {
        let window = &buffer[next..next + 65];
        let bytes = u8x64::from_slice(simd, &window[..64]);
        let spaces = (bytes.simd_eq(b' ') | (bytes - b'\t').simd_le(b'\r' - b'\t')).to_bitmask();
        let before_space =
            spaces >> 1 | u64::from(matches!(window[64], b' ' | b'\t'..=b'\r')) << 63;
        let digits = bytes - b'0';
        let cells = digits.simd_le(1).to_bitmask() & before_space;
        let (others, mask) = (!(spaces | cells), mask8x64::from_bitmask(simd, cells));
        digits.compress(mask).store_slice(&mut codes[count..count + SLACK]);
        if others == 0 && count + (cells.count_ones() as usize) < wanted {
            (count, next) = (count + cells.count_ones() as usize, next + 64);
            continue;
        }
        let plain = (cells & !others & others.wrapping_sub(1)).count_ones() as usize;
        if count + plain < wanted {
            *at = next + others.trailing_zeros() as usize;
            return count + plain;
        }
        let ends = u8x64::from_fn(simd, |place| place as u8 + 1).compress(mask);
        *at = next + usize::from(ends[wanted - count - 1]);
        return wanted;
    }
}
