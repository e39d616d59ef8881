//! The records under a table's header, each with `N` positions.

use std::io::Read;

use patrol_core::Pos;

use super::columns::{self, Axes, Columns};
use crate::text::{Field, Line, Lines, leading_whole, number};
use crate::{Error, Frame, Map, Result, quote};

/// The longest record whose quoted field may run over several lines, in bytes.
const LONGEST_RECORD: usize = 1 << 20;

pub(super) struct Records<R, const N: usize> {
    lines: Lines<R>,
    layout: Layout<N>,
}

struct Layout<const N: usize> {
    columns: Columns,
    frame: Option<Frame>,
    rows: usize,
    cols: usize,
    /// Whether a row or column past the map's is an error.
    on_map: bool,
}

impl<R: Read, const N: usize> Records<R, N> {
    pub fn new(text: R, map: &Map, on_map: bool) -> Result<Self> {
        let mut lines = Lines::new(text);
        let columns = columns::find(&mut lines, N, map.frame.is_some())?;
        let frame = map.frame.clone().filter(|_| columns.axes == Axes::Xy);
        let (rows, cols) = (map.grid.rows(), map.grid.cols());
        Ok(Self { lines, layout: Layout { columns, frame, rows, cols, on_map } })
    }

    pub fn is_scenario(&self) -> bool {
        self.layout.columns.axes == Axes::Scenario
    }

    /// The next record's positions and its line.
    pub fn next(&mut self) -> Result<Option<([Pos; N], u64)>> {
        let separator = self.layout.columns.separator;
        let is_open = |text: &[u8]| separator.split(text).any(|field| field.open);
        while let Some(line) = self.lines.next_filled()? {
            let number = line.number;
            if self.layout.columns.axes == Axes::Scenario {
                return Ok(Some((self.layout.scenario(line)?, number)));
            }
            match self.layout.record(line) {
                Ok(positions) => return Ok(Some((positions, number))),
                Err(_) if line.text.starts_with(b"# ") => {}
                Err(error) if !is_open(line.text) => return Err(error),
                Err(error) => {
                    let mut text = line.text.to_vec();
                    loop {
                        let more = self.lines.next()?.filter(|_| text.len() < LONGEST_RECORD);
                        let Some(more) = more else { return Err(error) };
                        text.push(b' ');
                        text.extend(more.text);
                        let quotes = more.text.iter().filter(|&&byte| byte == b'"').count();
                        if quotes % 2 == 1 && !is_open(&text) {
                            return Ok(Some((
                                self.layout.record(Line { text: &text, number })?,
                                number,
                            )));
                        }
                    }
                }
            }
        }
        Ok(None)
    }
}

const MISSING: Field<'static> = Field { text: b"", offset: usize::MAX, open: false };

impl<const N: usize> Layout<N> {
    #[inline]
    fn record(&self, line: Line<'_>) -> Result<[Pos; N]> {
        let Columns { separator, places, .. } = &self.columns;
        let mut fields = [[MISSING; 2]; N];
        for (column, field) in separator.split(line.text).enumerate() {
            match places.get(column) {
                _ if field.open => {
                    return Err(line.blame(field.offset, Error::new("this quote is never closed")));
                }
                Some(Some(place)) => fields[place / 2][place % 2] = field,
                None if !field.text.is_empty() => {
                    let error = Error::expected(format!("{} fields", places.len()), "more").hint(
                        "write decimals with a point, and quote text that holds the separator",
                    );
                    return Err(line.blame(field.offset, error));
                }
                _ => {}
            }
        }
        self.positions(line, fields)
    }

    /// Bucket, map, width, height, start x and y, goal x and y, length. The map's path may hold
    /// spaces, so the fields are counted from the end.
    #[inline]
    fn scenario(&self, line: Line<'_>) -> Result<[Pos; N]> {
        let (mut fields, mut end) = ([MISSING; 9], line.text.len());
        for field in fields.iter_mut().rev() {
            let before = line.text[..end].trim_ascii_end();
            end = before.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
            *field = Field { text: &before[end..], offset: end, open: false };
        }
        let [bucket, _, width, height, from_x, from_y, to_x, to_y, _] = fields;
        if bucket.text.is_empty() {
            let fields = "9 fields (bucket, map, width, height, start x, y, goal x, y, length)";
            return Err(Error::expected(fields, quote(line.text)).on_line(line.number));
        }
        let (cols, rows) =
            (self.index(line, width, "the width")?, self.index(line, height, "the height")?);
        if (rows as usize, cols as usize) != (self.rows, self.cols) {
            let error = Error::new(format!(
                "this query is for a map {cols} wide and {rows} high, but ours is {} wide and {} high",
                self.cols, self.rows
            ));
            return Err(line
                .blame(width.offset, error.hint("give the map that this scenario was made for")));
        }
        self.positions(line, std::array::from_fn(|end| [[from_y, from_x], [to_y, to_x]][end]))
    }

    #[inline]
    fn positions(&self, line: Line<'_>, fields: [[Field<'_>; 2]; N]) -> Result<[Pos; N]> {
        let (mut positions, Self { rows, cols, .. }) = ([Pos::default(); N], self);
        let names = columns::names(self.columns.axes, N).as_chunks::<2>().0;
        for ((at, [first, second]), names) in positions.iter_mut().zip(fields).zip(names) {
            let blame = |error| line.blame(first.offset.min(second.offset), error);
            if let Some(frame) = &self.frame {
                let xy =
                    [self.number(line, first, names[0])?, self.number(line, second, names[1])?];
                *at = frame.cell(xy, *rows, *cols).map_err(blame)?;
            } else {
                *at = Pos::new(
                    self.index(line, first, names[0])?,
                    self.index(line, second, names[1])?,
                );
                if self.on_map && (at.row as usize >= *rows || at.col as usize >= *cols) {
                    return Err(blame(
                        patrol_core::Error::OffMap { at: *at, rows: *rows, cols: *cols }.into(),
                    ));
                }
            }
        }
        Ok(positions)
    }

    #[inline]
    fn number(&self, line: Line<'_>, field: Field<'_>, name: &str) -> Result<f64> {
        if field.text.is_empty() {
            return Err(line
                .blame(field.offset, Error::expected(format!("a number for {name}"), "nothing")));
        }
        number(field.text, self.columns.separator).map_err(|error| line.blame(field.offset, error))
    }

    #[inline(always)]
    fn index(&self, line: Line<'_>, field: Field<'_>, name: &str) -> Result<u32> {
        match leading_whole(field.text) {
            (whole, len @ 1..) if len == field.text.len() => Ok(whole),
            _ => super::index(self.number(line, field, name)?).ok_or_else(|| {
                let expected = format!("a whole number from 0 up for {name}");
                line.blame(field.offset, Error::expected(expected, quote(field.text)))
            }),
        }
    }
}
