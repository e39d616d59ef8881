//! The legend: which values are free, obstacles and walls.

use std::fmt;

use patrol_core::Cell;

use crate::{Error, Result, quote};

/// One of the four classes of a ROS map's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum RosClass {
    /// Seen to be empty.
    Free,
    /// Not mapped.
    Unknown,
    /// Between the two thresholds.
    Partial,
    /// Seen to be taken.
    Occupied,
}

impl RosClass {
    pub(crate) const ALL: [Self; 4] = [Self::Free, Self::Unknown, Self::Partial, Self::Occupied];

    pub(crate) fn name(self) -> &'static str {
        ["free", "unknown", "partial", "occupied"][self as usize]
    }
}

/// One item of a legend's list. It prints as it is typed.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Item {
    /// The numbers from the first to the second, both included.
    Range(f64, f64),
    /// An ASCII character, on a map of one character a cell.
    Letter(u8),
    /// Cells without a value.
    NoData,
    /// A class of a ROS map.
    Class(RosClass),
}

/// What `--free`, `--obstacle` and `--wall` say. The empty legend leaves all to the map's format.
///
/// ```
/// use patrol_core::Cell;
///
/// let forest = patrol_io::Legend::default().with(Cell::Free, "41..43")?.with(Cell::Wall, "11,nodata")?;
/// assert_eq!(forest.list(Cell::Wall), "11,nodata");
/// # Ok::<(), patrol_io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Legend {
    /// The items named for each kind, indexed by its code.
    pub items: [Vec<Item>; 3],
}

impl Legend {
    /// The legend of the three flags, each given any number of times.
    pub fn parse<S: AsRef<str>>(free: &[S], obstacle: &[S], wall: &[S]) -> Result<Self> {
        let mut legend = Self::default();
        for (kind, lists) in Cell::ALL.into_iter().zip([free, obstacle, wall]) {
            for list in lists {
                legend = legend.with(kind, list.as_ref())?;
            }
        }
        Ok(legend)
    }

    /// Adds a comma-separated list of values, ranges, letters, `nodata` or ROS classes to a kind.
    pub fn with(mut self, kind: Cell, list: &str) -> Result<Self> {
        let items = &mut self.items[kind as usize];
        for word in list.trim().trim_end_matches(',').split(',').map(str::trim) {
            // A run such as `@OTW` is its letters; a word in lower case is more likely a slip.
            let is_run = word.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_punctuation());
            match parse_item(word) {
                Some(Item::Range(low, high)) if low > high => {
                    return Err(Error::new(format!(
                        "{}: the range {} is empty",
                        flag(kind),
                        quote(word)
                    ))
                    .hint(format!("write the lower end first: {high}..{low}")));
                }
                Some(item) => items.push(item),
                None if is_run && !word.is_empty() && !word.contains("..") => {
                    items.extend(word.bytes().map(Item::Letter));
                }
                None => {
                    return Err(Error::new(format!(
                        "{}: expected a number, a range, a letter, nodata, or one of ROS's free, \
                         unknown, partial and occupied, found {}",
                        flag(kind),
                        quote(word)
                    ))
                    .hint("split items by commas, and write ranges as 41..43, -90.. or ..0.5"));
                }
            }
        }
        Ok(self)
    }

    /// The items of one kind, as [`with`](Self::with) reads them.
    pub fn list(&self, kind: Cell) -> String {
        self.items[kind as usize].iter().map(Item::to_string).collect::<Vec<_>>().join(",")
    }

    /// Whether no flag was given.
    pub fn is_empty(&self) -> bool {
        self.items.iter().all(Vec::is_empty)
    }

    /// Every item with its kind, from the best kind to the worst.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Cell, Item)> {
        (Cell::ALL.into_iter().zip(&self.items))
            .flat_map(|(kind, items)| items.iter().map(move |&item| (kind, item)))
    }
}

pub(crate) fn flag(kind: Cell) -> &'static str {
    ["--free", "--obstacle", "--wall"][kind as usize]
}

fn parse_item(word: &str) -> Option<Item> {
    let number = |text: &str| text.trim().parse().ok().filter(|value: &f64| !value.is_nan());
    let end = |text: &str, open: f64| if text.is_empty() { Some(open) } else { number(text) };
    if let Some((low, high)) = word.split_once("..") {
        // `1...5` could end at 5 or at .5.
        let range = Item::Range(end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?);
        return (word != ".." && (low.is_empty() || !high.starts_with('.'))).then_some(range);
    }
    let single = |value| Some(Item::Range(value, value));
    match word.to_ascii_lowercase().as_str() {
        "nodata" | "no-data" | "nan" => Some(Item::NoData),
        "false" => single(0.0),
        "true" => single(1.0),
        name => match (number(word), word.as_bytes()) {
            (Some(value), _) => single(value),
            (None, &[letter]) if letter.is_ascii_graphic() => Some(Item::Letter(letter)),
            _ => RosClass::ALL.into_iter().find(|class| class.name() == name).map(Item::Class),
        },
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Range(low, high) if low == high => write!(f, "{low}"),
            Self::Range(low, f64::INFINITY) => write!(f, "{low}.."),
            Self::Range(f64::NEG_INFINITY, high) => write!(f, "..{high}"),
            Self::Range(low, high) => write!(f, "{low}..{high}"),
            Self::Letter(letter) => write!(f, "{}", char::from(letter)),
            Self::NoData => f.write_str("nodata"),
            Self::Class(class) => f.write_str(class.name()),
        }
    }
}
