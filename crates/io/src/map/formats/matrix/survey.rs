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

/// What one line looks like.
#[derive(Debug)]
struct Look {
    line: u64,
    quoted: String,
    /// `None` for words.
    cells: Option<Cells>,
    fields: usize,
    margin: usize,
    /// Characters, if there is one field.
    width: usize,
    /// One field, mostly of letters: a title, or a row of a map drawn in letters.
    wordy: bool,
    /// One field that is a number, with more to it than digits.
    decimal: bool,
    whole: bool,
    /// Split as a table's header is, and not as a sentence.
    names_columns: bool,
    counts: Option<usize>,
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
    Some(leading_whole(text))
        .filter(|&(_, len)| len > 0 && len == text.len())
        .map(|(n, _)| n as usize)
}

impl Look {
    fn new(line: Line<'_>) -> Self {
        let separator = separator(line.text);
        let margin = separator.split(line.text).take_while(|field| field.text.is_empty()).count();
        let texts =
            separator.split(line.text).map(|field| field.text).filter(|text| !text.is_empty());
        let first = texts.clone().next().unwrap_or_default();
        // The start of a row says enough about it.
        let sample = texts.clone().take(64);
        let (fields, sampled) = (texts.clone().count(), sample.clone().count());
        let numbers = sample.clone().filter(|text| value(text, separator).is_ok()).count();
        let drawn = sample.clone().all(|text| text.len() == 1)
            && sample.clone().any(|text| text == b"." || text == b"#");
        let alone = fields == 1 && !first.contains(&b' ') && first == line.text.trim_ascii();
        let cells = if alone {
            Some(Cells::Characters)
        } else if drawn && fields > 1 {
            Some(Cells::SpacedCharacters)
        } else {
            let worded = value(first, separator).is_err()
                && first.len() > 1
                && separator == Separator::Spaces;
            let comment = line.text.starts_with(b"#") && value(first, separator).is_err();
            (2 * numbers >= sampled && numbers > 0 && !worded && !comment)
                .then_some(Cells::Numbers { separator, margin })
        };
        let letters =
            first.iter().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()).count();
        let counts = whole(first).filter(|&start| {
            start < 2 && (start..).zip(texts.clone()).all(|(n, text)| whole(text) == Some(n))
        });
        Self {
            line: line.number,
            quoted: quote(line.text.trim_ascii()),
            cells,
            fields,
            margin,
            width: first.len(),
            wordy: alone && 2 * letters > first.len(),
            decimal: alone
                && numbers == 1
                && !first.iter().all(u8::is_ascii_digit)
                && !first.starts_with(b".")
                && !first.ends_with(b"."),
            whole: sample.clone().all(|text| whole(text).is_some()),
            names_columns: separator != Separator::Spaces || line.text.starts_with(b"\""),
            counts,
        }
    }

    fn is_title(&self, next: Option<&Self>) -> bool {
        let unlike = |next: &Self| {
            !next.wordy && (next.cells != self.cells || next.width != self.width || next.decimal)
        };
        self.cells.is_none() || self.wordy && !self.decimal && next.is_some_and(unlike)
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
        let Some(start) = (0..looks.len()).find(|&at| !looks[at].is_title(looks.get(at + 1)))
        else {
            let Some(first) = looks.first() else {
                return Err(Error::expected("a map", "only blank lines"));
            };
            return Err(Error::expected(
                "rows of numbers, or of one character a cell",
                &first.quoted,
            )
            .on_line(first.line));
        };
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
        let (cells, cols) = match first.cells {
            _ if looks[start..].iter().all(|look| look.decimal) => {
                (Cells::Numbers { separator: Separator::Spaces, margin: 0 }, 1)
            }
            Some(Cells::Characters) | None => (Cells::Characters, first.width),
            Some(cells) => (cells, first.fields),
        };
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

/// The lines down to the third that surely is no title.
fn looks(input: &Input) -> Result<Vec<Look>> {
    let (mut lines, mut looks, mut rows) = (Lines::new(input.text()), Vec::new(), 0);
    while rows < 3 && looks.len() < SAMPLE {
        let Some(line) = lines.next_filled()? else { break };
        let look = Look::new(line);
        rows += usize::from(look.cells.is_some() && !look.wordy);
        looks.push(look);
    }
    Ok(looks)
}
