//! A question's options as a user gives them, with their defaults and checks.

use patrol_core::{Moves, Pos, Rule};

use crate::{Error, Map, Result, quote};

/// The rule, with whatever was left out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RuleOptions {
    /// The longest gap in cell widths. The default is a data set's own k, or else 0.
    pub k: Option<f64>,
    /// The longest gap in map units, in place of `k`.
    pub max_gap: Option<f64>,
    /// The default is eight on a map with a frame, or else four.
    pub moves: Option<Moves>,
    /// Lets diagonals pass corners.
    pub cut_corners: bool,
}

impl RuleOptions {
    /// The rule on this map.
    pub fn rule(&self, map: &Map) -> Result<Rule> {
        let k = match (self.k, self.max_gap, &map.frame) {
            (Some(_), Some(_), _) => {
                return Err(Error::new("give either -k or --max-gap, not both"));
            }
            (k, None, _) => k.or(map.k).unwrap_or(0.0),
            (_, Some(gap), _) if gap.is_nan() || gap < 0.0 => {
                return Err(Error::expected("a --max-gap from 0 up", gap));
            }
            (_, Some(gap), Some(frame)) => frame.to_cells(gap)?,
            (_, Some(_), None) => {
                let problem = "--max-gap is in map units, but this map has no frame";
                return Err(Error::new(problem).hint("give the limit in cells, with -k"));
            }
        };
        let usual = if map.frame.is_some() { Moves::Eight } else { Moves::Four };
        Ok(Rule::new(k)?.with_moves(self.moves.unwrap_or(usual)).with_cut_corners(self.cut_corners))
    }
}

/// Reads `4`, `8` or `king`.
pub fn parse_moves(text: &str) -> Result<Moves> {
    match text.to_ascii_lowercase().as_str() {
        "4" => Ok(Moves::Four),
        "8" => Ok(Moves::Eight),
        "king" => Ok(Moves::King),
        _ => Err(Error::expected("4, 8 or king as the moves", quote(text))),
    }
}

/// A position that has not been held against a map yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// Row and column.
    Cell([i64; 2]),
    /// X and y in the map's frame.
    Xy([f64; 2]),
}

impl Place {
    /// The cell of the map that this names.
    pub fn on(self, map: &Map) -> Result<Pos> {
        let (rows, cols) = (map.grid.rows(), map.grid.cols());
        match (self, &map.frame) {
            (Self::Cell([row, col]), _) => {
                let (Ok(row), Ok(col)) = (row.try_into(), col.try_into()) else {
                    return Err(Error::new(format!(
                        "{row},{col} is off the map, which has {rows} rows and {cols} columns, \
                         counted from 0"
                    )));
                };
                Ok(map.grid.index(Pos { row, col }).map(|_| Pos { row, col })?)
            }
            (Self::Xy(xy), Some(frame)) => frame.cell(xy, rows, cols),
            (Self::Xy([x, y]), None) => {
                let problem = format!("{x},{y} is given as X,Y, but this map has no frame");
                Err(Error::new(problem).hint("give the position as ROW,COL"))
            }
        }
    }
}

impl From<Pos> for Place {
    fn from(at: Pos) -> Self {
        Self::Cell([at.row.into(), at.col.into()])
    }
}

/// Where a route may start and end. On a map without a frame, no starts stand for the top-left
/// cell and no goals for the bottom-right one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ends {
    /// The starts.
    pub from: Vec<Place>,
    /// The goals.
    pub to: Vec<Place>,
}
