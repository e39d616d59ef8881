//! A first pass over a text matrix: where its cells start, how they are written, and how many.

use crate::input::Input;
use crate::text::{Line, Lines, Separator, leading_whole, value};
use crate::{Error, Result, quote};

/// How many lines are looked at to tell titles from cells.
const SAMPLE: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cells {
    /// `margin` empty fields start each row, as when a sheet's first columns are blank.
    Numbers {
        separator: Separator,
        margin: usize,
    },
    Characters,
    /// Characters between separators.
    SpacedCharacters,
}

#[derive(Debug)]
pub(super) struct Survey {
    pub cells: Cells,
    /// The line of the first row.
    pub top: u64,
    pub rows: usize,
    pub cols: usize,
    /// A warning about the lines above the first row.
    pub title: Option<String>,
    /// Whether the line above names the columns.
    pub headed: bool,
    /// 0 or 1, if the first row counts up from there.
    pub counts_across: Option<usize>,
    /// Likewise for the first column.
    pub counts_down: Option<usize>,
}

/// The separator of a row. Tabs among spaces are just spaces.
pub(super) fn separator(text: &[u8]) -> Separator {
    match Separator::of(text) {
        Separator::Tab if text.trim_ascii().contains(&b' ') => Separator::Spaces,
        Separator::Bar => Separator::Spaces,
        separator => separator,
    }
}

fn whole(text: &[u8]) -> Option<usize> {
    let (number, len) = leading_whole(text);
    (len > 0 && len == text.len()).then_some(number as usize)
}

/// What one line looks like.
#[derive(Debug)]
struct Look {
    line: u64,
    quoted: String,
    /// How its cells are written, if it is a row.
    cells: Cells,
    /// The number of those cells.
    cols: usize,
    /// Its fields that are not empty, and the empty ones before them.
    fields: usize,
    margin: usize,
    /// Its length in bytes.
    width: usize,
    /// Whether it has words where a row would have numbers or drawing characters.
    wordy: bool,
    /// Whether it is mostly numbers, and no comment.
    numeric: bool,
    /// Whether all its fields are whole numbers.
    whole: bool,
    /// Whether it is split as a table's header is, and not as a sentence.
    names_columns: bool,
    /// 0 or 1, if it counts up from there.
    counts: Option<usize>,
}

impl Look {
    fn new(line: Line<'_>) -> Self {
        let (text, separator) = (line.text.trim_ascii(), separator(line.text));
        let all = separator.split(line.text).map(|field| field.text);
        let margin = all.clone().take_while(|text| text.is_empty()).count();
        let filled = all.filter(|text| !text.is_empty());
        // The start of a row says enough about it.
        let (fields, sample) =
            (filled.clone().count(), filled.clone().take(64).collect::<Vec<_>>());
        let first = sample.first().copied().unwrap_or_default();
        let is_number = |text: &&[u8]| value(text, separator).is_ok();
        let numbers = sample.iter().copied().filter(is_number).count();
        let comment = text.starts_with(b"# ")
            && sample.iter().any(|text| text.iter().any(u8::is_ascii_alphanumeric));
        let numeric = numbers > 0 && 2 * numbers >= sample.len() && !comment;
        let letters =
            text.iter().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()).count();
        let strokes = text.iter().filter(|byte| matches!(byte, b'.' | b'#')).count();

        let bare = first == text && !text.contains(&b' ');
        let spaced = fields > 1 && sample.iter().all(|text| text.len() == 1);
        let drawn = sample.iter().any(|text| matches!(text, [b'.' | b'#']));
        let plain_digits = first.iter().all(u8::is_ascii_digit)
            || first.starts_with(b".")
            || first.ends_with(b".");
        let (cells, cols) = if spaced && (drawn || numbers == 0) {
            (Cells::SpacedCharacters, fields)
        } else if numeric && !(bare && plain_digits) {
            (Cells::Numbers { separator, margin }, fields)
        } else {
            (Cells::Characters, text.len())
        };
        Self {
            line: line.number,
            quoted: quote(text),
            cells,
            cols,
            fields,
            margin,
            width: text.len(),
            wordy: comment || !(numeric && is_number(&first)) && letters > strokes,
            numeric,
            whole: sample.iter().all(|text| whole(text).is_some()),
            names_columns: separator != Separator::Spaces || text.starts_with(b"\""),
            counts: whole(first).filter(|&start| {
                start < 2 && (start..).zip(filled).all(|(n, text)| whole(text) == Some(n))
            }),
        }
    }

    /// Words are a title unless the line has the shape of the next: then it is a row of a map in
    /// letters, or one with a slip in it.
    fn is_title(&self, next: &Self) -> bool {
        let alike = self.cols == next.cols
            && match (self.cells, next.cells) {
                (Cells::Characters, Cells::Characters) => {
                    self.fields == 1 && !self.quoted.contains(' ')
                }
                (ours, theirs) => ours == theirs || self.numeric && next.numeric,
            };
        let slipped = self.numeric && next.numeric && self.fields > next.cols.max(2);
        // A date or a rule of dashes, over numbers.
        let apart = self.cells == Cells::Characters
            && self.fields == 1
            && !self.numeric
            && next.fields > 1
            && next.numeric;
        !alike && !slipped && (self.wordy || apart)
    }
}

impl Survey {
    pub fn new(input: &Input) -> Result<Self> {
        let mut survey = Self::from_top(&looks(input)?)?;
        let mut lines = Lines::new(input.text());
        while let Some(line) = lines.next_filled()? {
            if !survey.is_row(line) {
                continue;
            }
            if let (Cells::Numbers { separator, margin }, true) =
                (survey.cells, survey.rows == 0 || survey.counts_down.is_some())
            {
                let label =
                    separator.split(line.text).nth(margin).and_then(|field| whole(field.text));
                survey.counts_down = match survey.counts_down {
                    Some(start) => Some(start).filter(|start| label == Some(start + survey.rows)),
                    None => label.filter(|&start| start < 2),
                };
            }
            survey.rows += 1;
        }
        Ok(survey)
    }

    /// Whether a line that is not blank holds cells.
    pub fn is_row(&self, line: Line<'_>) -> bool {
        line.number >= self.top
            && !(matches!(self.cells, Cells::Numbers { .. }) && line.text.starts_with(b"# "))
    }

    fn from_top(looks: &[Look]) -> Result<Self> {
        if let [sets, shape, rest @ ..] = looks
            && (sets.fields, sets.whole, shape.whole) == (1, true, true)
            && (shape.fields == 3
                || shape.fields == 2 && rest.first().is_some_and(|k| k.fields == 1))
        {
            return Err(Error::new(
                "this looks like a file of Patrol Robot data sets, not a single map",
            )
            .hint(
                "pick one with --set N, as in `--set 1`, or answer them all with `patrol FILE`",
            ));
        }
        let titles = looks.windows(2).take_while(|pair| pair[0].is_title(&pair[1]));
        let start = titles.count();
        match (looks.first(), looks.get(start)) {
            (Some(top), Some(first))
                if first.wordy
                    && first.cells == Cells::Characters
                    && (first.fields > 1 || start > 0 && start + 1 == looks.len()) =>
            {
                let expected = "rows of numbers, or of one character a cell";
                return Err(Error::expected(expected, &top.quoted).on_line(top.line));
            }
            (None, _) => return Err(Error::expected("a map", "only blank lines")),
            _ => {}
        }
        let (first, above) = (&looks[start], start.checked_sub(1).map(|at| &looks[at]));
        let next = looks.get(start + 1);
        // A header that leaves its corner empty stands over an index.
        let cornered = |head: &Look, row: &Look| {
            head.margin == row.margin + 1 && head.fields + 1 == row.fields
        };
        let labelled = (above.filter(|head| cornered(head, first))).or(Some(first)
            .filter(|head| head.counts.is_some() && next.is_some_and(|row| cornered(head, row))));
        if let Some(head) = labelled {
            return Err(Error::new(
                "this line is a header, and the rows under it start with an index",
            )
            .on_line(head.line)
            .hint("save the cells alone, as `to_csv(header=False, index=False)` does"));
        }
        // `1.0` alone is a number, unless the lines under it show that it is three cells.
        let drawn = first.fields == 1
            && looks[start..].iter().any(|look| {
                look.cells == Cells::Characters && look.cols == first.width && look.cols > 1
            });
        let (cells, cols) =
            if drawn { (Cells::Characters, first.width) } else { (first.cells, first.cols) };
        let title = above.map(|last| match start {
            1 => format!(
                "line {} ({}) was taken for a title or header, not for cells",
                last.line, last.quoted
            ),
            _ => format!(
                "lines {} to {} were taken for titles or headers, not for cells",
                looks[0].line, last.line
            ),
        });
        let headed = above.is_some_and(|head| {
            head.fields > 1
                && (head.fields == cols || head.fields + 1 == cols)
                && head.names_columns
        });
        let counts_across = first.counts.filter(|_| matches!(cells, Cells::Numbers { .. }));
        Ok(Self {
            cells,
            top: first.line,
            rows: 0,
            cols,
            title,
            headed,
            counts_across,
            counts_down: None,
        })
    }
}

/// The lines down to the fourth that surely is no title.
fn looks(input: &Input) -> Result<Vec<Look>> {
    let (mut lines, mut looks, mut rows) = (Lines::new(input.text()), Vec::new(), 0);
    while rows < 4 && looks.len() < SAMPLE {
        let Some(line) = lines.next_filled()? else { break };
        let look = Look::new(line);
        rows += usize::from(!look.wordy);
        looks.push(look);
    }
    Ok(looks)
}
