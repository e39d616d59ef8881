//! Finding a table's header, and in it the columns that hold positions.

use std::io::Read;

use crate::text::{Line, Lines, Separator, number};
use crate::{Error, Result, quote};

/// How many lines of titles may stand above a header.
const MOST_TITLES: usize = 100;

/// How a table gives its positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Axes {
    RowCol,
    Xy,
    /// A Moving AI scenario, which has no named columns.
    Scenario,
}

#[derive(Debug)]
pub(super) struct Columns {
    pub axes: Axes,
    pub separator: Separator,
    /// For each column, its place among the coordinates of a record, if it has one.
    pub places: Vec<Option<usize>>,
}

/// The names of the coordinates, for records of one position or of two.
pub(super) fn names(axes: Axes, positions: usize) -> &'static [&'static str] {
    match (axes, positions) {
        (Axes::Xy, 1) => &["x", "y"],
        (Axes::Xy, _) => &["from_x", "from_y", "to_x", "to_y"],
        (_, 1) => &["row", "col"],
        _ => &["from_row", "from_col", "to_row", "to_col"],
    }
}

/// Reads up to the first record. A table of just the rows and columns needs no header, unless the
/// map has a frame, where they could be x and y.
pub(super) fn find(
    lines: &mut Lines<impl Read>,
    positions: usize,
    framed: bool,
) -> Result<Columns> {
    let wanted = names(Axes::RowCol, positions).join(",");
    let or_xy = if framed {
        format!(" or {}", names(Axes::Xy, positions).join(","))
    } else {
        String::new()
    };
    let expected = |found: String| Error::expected(format!("the header {wanted}{or_xy}"), found);
    // The line above the records that is most like a header, and how many fields it has.
    let mut likeliest: Option<(usize, Error)> = None;
    for _ in 0..MOST_TITLES {
        let Some(line) = lines.next_filled()? else { break };
        let text = line.text.strip_prefix(b"# ").unwrap_or(line.text);
        let mut separator = Separator::of(text);
        let words: Vec<_> = Separator::Spaces.split(text).take(3).map(|field| field.text).collect();
        if let [word, version] = words[..]
            && word.eq_ignore_ascii_case(b"version")
            && number(version, separator).is_ok_and(|version| version == 1.0)
            && positions == 2
        {
            return Ok(Columns {
                axes: Axes::Scenario,
                separator: Separator::Spaces,
                places: Vec::new(),
            });
        }
        if let Some(columns) = header(Line { text, ..line }, separator, positions)? {
            if columns.axes == Axes::Xy && !framed {
                return Err(Error::new("x and y need a map with a frame, and this one has none")
                    .on_line(line.number)
                    .hint(format!("name the columns {wanted}; a row counts down from the top, as y does in a picture")));
            }
            return Ok(columns);
        }
        if separator == Separator::Tab && !text.iter().any(u8::is_ascii_alphabetic) {
            separator = Separator::Spaces;
        }
        let fields: Vec<_> = separator.split(text).filter(|field| !field.text.is_empty()).collect();
        let count = fields.len();
        let numeric = text.len() == line.text.len()
            && fields.iter().all(|field| number(field.text, separator).is_ok());
        if numeric && count == 2 * positions && !framed && likeliest.is_none() {
            lines.put_back();
            return Ok(Columns {
                axes: Axes::RowCol,
                separator,
                places: (0..count).map(Some).collect(),
            });
        }
        if likeliest.as_ref().is_none_or(|(most, _)| count > *most) {
            let error = expected(quote(line.text)).on_line(line.number);
            likeliest = Some((count, error.hint("name the columns in a line above the positions")));
        }
    }
    Err(likeliest.map_or_else(|| expected("an empty file".into()), |(_, error)| error))
}

/// The columns, if this line names them all. Rows and columns come before x and y.
fn header(line: Line<'_>, separator: Separator, positions: usize) -> Result<Option<Columns>> {
    let titles: Vec<_> =
        separator.split(line.text).map(|field| (plain(field.text), field.offset)).collect();
    for axes in [Axes::RowCol, Axes::Xy] {
        let names = names(axes, positions);
        let place = |title: &str| names.iter().position(|name| name.replace('_', "") == title);
        let places: Vec<_> = titles.iter().map(|(title, _)| place(title)).collect();
        if (0..names.len()).all(|place| places.contains(&Some(place))) {
            for (place, name) in names.iter().enumerate() {
                if let Some(second) =
                    (0..places.len()).filter(|&at| places[at] == Some(place)).nth(1)
                {
                    let error = Error::new(format!("two columns are named {name}"));
                    return Err(line.blame(titles[second].1, error.hint("rename or remove one")));
                }
            }
            return Ok(Some(Columns { axes, separator, places }));
        }
    }
    Ok(None)
}

/// A title in lower case, with nothing but its letters and digits, and the usual synonyms replaced.
fn plain(title: &[u8]) -> String {
    let letters = title.iter().filter(|byte| byte.is_ascii_alphanumeric());
    let title: String = letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    [("column", "col"), ("start", "from"), ("goal", "to"), ("easting", "x"), ("northing", "y")]
        .iter()
        .fold(title, |title, (synonym, name)| title.replace(synonym, name))
}
