//! The grammar of a contest file: a count, then for each data set `m n`, `k` and m·n cells.

use std::io::Read;
use std::ops::Range;

use patrol_core::Grid;

use super::scanner::{LONGEST_TOKEN, Scanner};
use crate::{Error, Result, quote};

/// Cells in a batch: enough that threads seldom wait for each other, few enough for the cache.
const BATCH: usize = 1 << 18;

#[derive(Clone, Copy, Default)]
pub struct Header {
    pub rows: usize,
    pub cols: usize,
    pub k: u64,
}

/// Whole data sets, with their cells end to end.
#[derive(Default)]
pub struct Batch {
    headers: Vec<Header>,
    codes: Vec<u8>,
}

impl Batch {
    pub fn sets(&self) -> impl Iterator<Item = (Header, &[u8])> {
        let mut rest = &self.codes[..];
        self.headers
            .iter()
            .map_while(move |&set| Some((set, rest.split_off(..set.rows * set.cols)?)))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Next {
    Count,
    Rows,
    Cols,
    K,
    Cell,
    End,
}

pub struct Sets<R> {
    scanner: Scanner<R>,
    next: Next,
    /// Data sets promised, and read.
    pub count: u64,
    done: u64,
    header: Header,
    /// The cells so far of a set that the last batch ended in.
    carried: Vec<u8>,
}

impl<R: Read> Sets<R> {
    pub fn new(source: R) -> Self {
        Self {
            scanner: Scanner::new(source),
            next: Next::Count,
            count: 0,
            done: 0,
            header: Header::default(),
            carried: Vec::new(),
        }
    }

    /// Replaces `batch` with the next sets, and says whether more may follow. It never waits for
    /// input with a set in hand. After an error `batch` has the sets before it.
    pub fn read(&mut self, batch: &mut Batch) -> Result<bool> {
        batch.headers.clear();
        // The unfinished set's cells, among the batch's. Memory follows the data, never a header.
        let mut open = 0..self.carried.len();
        grow(&mut batch.codes, open.end)?;
        batch.codes[open.clone()].copy_from_slice(&self.carried);
        loop {
            self.scanner.refill()?;
            grow(&mut batch.codes, open.end + self.scanner.room_for_cells())?;
            self.parse(batch, &mut open)?;
            if self.scanner.ended {
                return if self.next == Next::End {
                    Ok(false)
                } else {
                    Err(self.unexpected(None, open.len()))
                };
            }
            if !batch.headers.is_empty() && (self.scanner.starved || open.start >= BATCH) {
                batch.codes[open].clone_into(&mut self.carried);
                return Ok(true);
            }
        }
    }

    /// Takes every whole token in the buffer.
    fn parse(&mut self, batch: &mut Batch, open: &mut Range<usize>) -> Result<()> {
        loop {
            if self.next == Next::Cell {
                let cells = self.header.rows * self.header.cols;
                if open.len() < cells {
                    open.end +=
                        self.scanner.cells(&mut batch.codes[open.end..], cells - open.len());
                }
                if open.len() == cells {
                    batch.headers.push(self.header);
                    (open.start, self.done) = (open.end, self.done + 1);
                    self.next = if self.done == self.count { Next::End } else { Next::Rows };
                }
            }
            let Some(token) = self.scanner.token() else { return Ok(()) };
            let text = self.scanner.text(token.clone());
            let size = |number: u64| usize::try_from(number).unwrap_or(usize::MAX);
            self.next = match (self.next, whole_number(text)) {
                (Next::Count, Some(0)) => Next::End,
                (Next::Count, Some(count)) => {
                    self.count = count;
                    Next::Rows
                }
                (Next::Rows, Some(rows @ 1..)) => {
                    self.header.rows = size(rows);
                    Next::Cols
                }
                (Next::Cols, Some(cols @ 1..)) => {
                    self.header.cols = size(cols);
                    Grid::check_shape(self.header.rows, self.header.cols)
                        .map_err(|error| self.scanner.locate(error.into(), Some(token)))?;
                    Next::K
                }
                (Next::K, Some(k)) => {
                    self.header.k = k;
                    Next::Cell
                }
                (Next::Cell, Some(code @ ..=1)) if text.len() == 1 => {
                    batch.codes[open.end] = code as u8;
                    open.end += 1;
                    Next::Cell
                }
                _ => return Err(self.unexpected(Some(token), open.len())),
            };
        }
    }

    /// The error for a token, or for the end of the file, after `cells` cells of a set.
    #[cold]
    fn unexpected(&self, token: Option<Range<usize>>, cells: usize) -> Error {
        let (set, count, Header { rows, cols, .. }) = (self.done + 1, self.count, self.header);
        let expected = match self.next {
            Next::Count => "the number of data sets".to_owned(),
            Next::Rows => format!("the number of rows (1 or more) of data set {set} of {count}"),
            Next::Cols => format!("the number of columns (1 or more) of data set {set}"),
            Next::K => format!("k (a whole number from 0 up) of data set {set}"),
            Next::Cell => format!(
                "0 or 1 for cell {},{} of data set {set} ({rows} rows, {cols} columns)",
                cells / cols,
                cells % cols
            ),
            Next::End => format!(
                "the end of the file after {count} data set{}",
                if count == 1 { "" } else { "s" }
            ),
        };
        let text = token.clone().map(|token| self.scanner.text(token));
        let is_cell = |byte: &u8| b"01,;".contains(byte);
        let hint = match (self.next, text) {
            (Next::Count, _) => {
                "a contest file has the number of data sets, then `m n`, `k` and the cells of each; for a map, use `patrol route MAP`"
            }
            (_, None) => "the file is cut short, or a count or a size in it is too large",
            (Next::End, _) => {
                "raise the count on the first line, or look for a set with more cells than its size says"
            }
            (Next::Cell, Some(text)) if text.iter().all(is_cell) => {
                "put white space, and nothing else, between the cells"
            }
            _ => "mend this value, or look just before it for a set with too few or too many cells",
        };
        let found = text.map_or("the end of the file".to_owned(), quote);
        self.scanner.locate(Error::expected(expected, found).hint(hint), token)
    }
}

/// Decimal digits, as `scanf` reads them. A number past the range is as good as endless.
#[inline]
fn whole_number(text: &[u8]) -> Option<u64> {
    if text.len() > LONGEST_TOKEN {
        return None;
    }
    let digits = text.strip_prefix(b"+").filter(|digits| !digits.is_empty()).unwrap_or(text);
    digits.iter().try_fold(0_u64, |number, byte| {
        byte.is_ascii_digit()
            .then(|| number.saturating_mul(10).saturating_add((byte - b'0').into()))
    })
}

fn grow(codes: &mut Vec<u8>, length: usize) -> Result<()> {
    if let Some(more) = length.checked_sub(codes.len()) {
        codes.try_reserve(more).map_err(|_| patrol_core::Error::OutOfMemory { bytes: length })?;
        codes.resize(length, 0);
    }
    Ok(())
}
