//! Text matrices: numbers between separators, or one character a cell.

mod survey;

use survey::{Cells, Survey};

use super::moving_ai::characters;
use crate::input::Input;
use crate::map::raster::{Block, Feed, Header, Raster};
use crate::map::{Format, Vocabulary};
use crate::text::{Line, Lines, Row, Separator};
use crate::{Error, Result, quote};

pub(super) struct Matrix {
    header: Header,
    input: Input,
    survey: Survey,
}

/// Goes through the file once for its shape, so that the cells need not be kept.
pub(super) fn open(input: Input) -> Result<Matrix> {
    let survey = Survey::new(&input)?;
    let numbers = matches!(survey.cells, Cells::Numbers { .. });
    let vocabulary = if numbers { Vocabulary::Numbers } else { Vocabulary::Characters };
    let mut header = Header::new(Format::Matrix, survey.rows, survey.cols, vocabulary)?;
    header.warnings.extend(survey.title.clone());
    let mut matrix = Matrix { header, input, survey };
    matrix.refuse_labels()?;
    Ok(matrix)
}

impl Matrix {
    /// A first row or column that counts up from 0 or 1 may be labels. It is refused if it is under
    /// a header or outgrows every other cell, and gets a warning if it could well be cells.
    fn refuse_labels(&mut self) -> Result<()> {
        let Survey { rows, cols, top, counts_across, counts_down, headed, .. } = self.survey;
        let (across, down) =
            (counts_across.filter(|_| cols >= 3), counts_down.filter(|_| rows >= 3));
        if across.is_none() && down.is_none() && !(headed && counts_down.is_some() && rows == 2) {
            return Ok(());
        }
        let (mut index, mut largest) = (0, f64::NEG_INFINITY);
        (self as &dyn Raster).read(0..rows * cols, &Default::default(), |block| {
            block.for_each(|value| {
                let label = across.is_some() && index < cols || down.is_some() && index % cols == 0;
                largest = if label { largest } else { largest.max(value) };
                index += 1;
            });
            Ok(())
        })?;
        let suspects = [
            (across, "row", "a header", cols, rows, false),
            (counts_down.filter(|_| headed).or(down), "column", "an index", rows, cols, headed),
        ];
        for (start, line, label, len, depth, certain) in suspects {
            let Some(start) = start.filter(|_| depth > 1) else { continue };
            let last = start + len - 1;
            let problem = format!("the first {line} counts from {start} to {last}, like {label}");
            let hint = format!(
                "remove it, as `to_csv(header=False, index=False)` does; if it holds cells, write the first as {start}.0"
            );
            // Up to 2 it could be the three kinds.
            if certain || last > 2 && depth > 2 && last as f64 > largest {
                return Err(Error::new(problem).on_line(top).hint(hint));
            }
            self.header
                .warnings
                .push(format!("{problem}, but was read as cells; if it is one, {hint}"));
        }
        Ok(())
    }

    fn numbers(
        &self,
        line: Line<'_>,
        separator: Separator,
        margin: usize,
        row: &mut Row,
    ) -> Result<()> {
        if margin > 0 || !row.parse_plain(line.text, separator) {
            row.parse(line, survey::separator(line.text), margin)?;
        }
        if row.len() != self.header.cols {
            let expected = format!("{} cells, as in line {}", self.header.cols, self.survey.top);
            return Err(Error::expected(expected, row.len()).on_line(line.number).hint(
                "give every row the same length, with no sizes above them and no totals below",
            ));
        }
        Ok(())
    }
}

impl Raster for Matrix {
    fn header(&self) -> &Header {
        &self.header
    }

    fn splits(&self) -> usize {
        if self.survey.cells == Cells::Characters { 1 } else { super::TEXT_THREADS }
    }

    fn send(&self, feed: &mut Feed<'_>) -> Result<()> {
        let (wanted, mut seen) = (feed.skip_to_rows(self.header.cols), 0);
        let (mut lines, mut row, mut letters) =
            (Lines::new(self.input.text()), Row::default(), Vec::new());
        while seen < wanted.end
            && let Some(line) = lines.next_filled()?
        {
            let is_row = self.survey.is_row(line);
            seen += usize::from(is_row);
            match self.survey.cells {
                _ if !is_row || seen <= wanted.start => {}
                Cells::Numbers { separator, margin } => {
                    self.numbers(line, separator, margin, &mut row)?;
                    feed.send(Block::of_row(&row))?;
                }
                Cells::Characters => {
                    feed.send(Block::Bytes(characters(line, self.header.cols)?))?
                }
                Cells::SpacedCharacters => {
                    letters.clear();
                    for field in survey::separator(line.text).split(line.text) {
                        match field.text {
                            [] => {}
                            &[letter] if letter.is_ascii_graphic() => letters.push(letter),
                            text => {
                                return Err(line.blame(
                                    field.offset,
                                    Error::expected("one character a cell", quote(text)),
                                ));
                            }
                        }
                    }
                    if letters.len() != self.header.cols {
                        let expected = format!("{} cells in this row", self.header.cols);
                        return Err(Error::expected(expected, letters.len()).on_line(line.number));
                    }
                    feed.send(Block::Bytes(&letters))?;
                }
            }
        }
        Ok(())
    }
}
