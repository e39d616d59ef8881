//! Tables of positions: queries, stops and routes.

mod columns;
mod records;

use std::io::Read;
use std::path::{Path, PathBuf};

use patrol_core::Pos;
use records::Records;

use crate::{Error, Map, Result, open_text, quote};

/// One line of a table of queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    /// The start, which is on the map.
    pub from: Pos,
    /// The goal, which is on the map.
    pub to: Pos,
    /// The line of the file, counted from 1.
    pub line: u64,
}

/// One line of a table of stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop {
    /// The position, which is on the map.
    pub at: Pos,
    /// The line of the file, counted from 1.
    pub line: u64,
}

/// A stream of queries, in constant memory: a table with `from_row,from_col,to_row,to_col` or
/// `from_x,from_y,to_x,to_y`, or a Moving AI scenario.
///
/// ```no_run
/// let map = patrol_io::load("city.map", &Default::default())?;
/// for query in patrol_io::Queries::open("city.map.scen", &map)? {
///     let query = query?;
///     println!("line {}: {} to {}", query.line, query.from, query.to);
/// }
/// # Ok::<(), patrol_io::Error>(())
/// ```
pub struct Queries {
    records: Records<Box<dyn Read + Send>, 2>,
    path: PathBuf,
}

impl Queries {
    /// Opens a file, or standard input for `-`, and reads its header.
    pub fn open(path: impl AsRef<Path>, map: &Map) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let text: Box<dyn Read + Send> = Box::new(open_text(&path)?);
        let records = Records::new(text, map, true).map_err(|error| error.in_file(&path))?;
        Ok(Self { records, path })
    }

    /// Whether this is a Moving AI scenario, whose published lengths are for eight moves.
    pub fn is_scenario(&self) -> bool {
        self.records.is_scenario()
    }
}

impl Iterator for Queries {
    type Item = Result<Query>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.records.next().map_err(|error| error.in_file(&self.path)).transpose()?;
        Some(record.map(|([from, to], line)| Query { from, to, line }))
    }
}

/// Reads at least one stop from a table with `row,col` or `x,y`.
pub fn read_stops(path: impl AsRef<Path>, map: &Map) -> Result<Vec<Stop>> {
    positions(open_text(&path)?, map, true).map_err(|error| error.in_file(&path))
}

/// Reads the cells of a route, at least one: Patrol's JSON, or a table with `row,col` or `x,y`.
/// Rows and columns past the map's are left for the check to find.
pub fn read_route(path: impl AsRef<Path>, map: &Map) -> Result<Vec<Pos>> {
    let read = || {
        let mut text = Vec::new();
        open_text(&path)?.read_to_end(&mut text)?;
        let named = path.as_ref().extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
        if named || matches!(text.trim_ascii_start(), [b'{' | b'[', ..]) {
            return json_route(&text);
        }
        Ok(positions(&text[..], map, false)?.iter().map(|stop| stop.at).collect())
    };
    read().map_err(|error| error.in_file(&path))
}

fn positions(text: impl Read, map: &Map, on_map: bool) -> Result<Vec<Stop>> {
    let (mut records, mut stops) = (Records::new(text, map, on_map)?, Vec::new());
    while let Some(([at], line)) = records.next()? {
        stops.push(Stop { at, line });
    }
    if stops.is_empty() {
        return Err(Error::expected("at least one position under the header", "none"));
    }
    Ok(stops)
}

fn json_route(text: &[u8]) -> Result<Vec<Pos>> {
    /// Other keys are passed over, so that routes saved by any release can be read.
    #[derive(serde::Deserialize)]
    struct Saved {
        #[serde(default)]
        cells: Vec<[f64; 2]>,
        found: Option<bool>,
    }
    const SHAPE: &str =
        r#"a route is {"cells": [[ROW, COL], …]}, as `patrol route --json` writes it"#;
    let saved = if text.trim_ascii_start().starts_with(b"[") {
        serde_json::from_slice(text).map(|cells| Saved { cells, found: None })
    } else {
        serde_json::from_slice(text)
    };
    let Saved { cells, found } = saved.map_err(|error| {
        let message = error.to_string();
        let problem = message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem);
        let problem = crate::printable(&problem.chars().take(200).collect::<String>());
        Error::new(problem).at(error.line() as u64, error.column().max(1) as u64).hint(SHAPE)
    })?;
    if found == Some(false) {
        return Err(Error::new("this file holds no route: it says that none was found"));
    } else if cells.is_empty() {
        return Err(Error::expected("a list of `cells`", "none").hint(SHAPE));
    }
    let cell = |(step, [row, col]): (usize, [f64; 2])| {
        let at = index(row).zip(index(col)).map(Pos::from);
        let found = || format!("{} as cell {step}", quote(format!("[{row}, {col}]")));
        at.ok_or_else(|| Error::expected("whole numbers from 0 up", found()))
    };
    cells.into_iter().enumerate().map(cell).collect()
}

/// A number as a row or a column.
fn index(number: f64) -> Option<u32> {
    Some(number as u32).filter(|&index| f64::from(index) == number)
}
