//! Positions as arguments: one pair, or a table of them.

use numpy::PyArrayDyn;
use numpy::prelude::*;
use patrol_io::{Ends, Place};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays::{shape_of, split};
use crate::errors::{wrong_type, wrong_value};
use crate::keywords::Keywords;

/// An argument that may be left out.
pub type Given<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// The positions in a table with `pairs` of them in each row, or in one such row.
pub fn table(name: &str, value: &Bound<'_, PyAny>, pairs: usize, xy: bool) -> PyResult<Vec<Place>> {
    if let (1, false, Ok(pair)) = (pairs, xy, value.cast_exact::<PyTuple>())
        && let Ok((row, col)) = pair.extract()
    {
        return Ok(vec![Place::Cell([row, col])]);
    }
    let expected = match (pairs, xy) {
        (1, false) => "(row, col), or N×2 such numbers",
        (1, true) => "(x, y), or N×2 such numbers",
        (_, false) => "N×4 numbers: from_row, from_col, to_row, to_col",
        (_, true) => "N×4 numbers: from_x, from_y, to_x, to_y",
    };
    let (array, mask) = split(name, value)?;
    match *array.shape() {
        [] => return Err(wrong_type(name, expected, value)),
        [0] => {}
        [width] | [_, width] if width == 2 * pairs => {}
        [_, 2, 2] if pairs == 2 => {}
        _ => return Err(wrong_value(name, expected, shape_of(&array)?)),
    }
    if !b"iufO".contains(&array.dtype().kind()) {
        let found = array.dtype();
        return Err(PyTypeError::new_err(format!("{name}: expected {expected}, found {found}")));
    } else if mask.map_or(Ok(false), |mask| mask.call_method0("any")?.is_truthy())? {
        return Err(wrong_value(name, expected, "a masked one"));
    }
    let numbers = array.call_method1("astype", ("float64", "C"));
    let numbers = numbers.map_err(|_| wrong_value(name, expected, "other things"))?;
    let numbers = numbers.cast_into::<PyArrayDyn<f64>>()?.try_readonly()?;
    let place = |&[a, b]: &[f64; 2]| match xy {
        true => Ok(Place::Xy([a, b])),
        false if a.fract() == 0.0 && b.fract() == 0.0 => Ok(Place::Cell([a as i64, b as i64])),
        false => Err(wrong_value(name, "whole numbers as row and column", format!("{a},{b}"))),
    };
    numbers.as_slice()?.as_chunks().0.iter().map(place).collect()
}

/// One end of a route, from its cells and its points in the frame. Neither means the default.
fn end(names: [&str; 2], cells: Given<'_, '_>, keywords: &Keywords<'_>) -> PyResult<Vec<Place>> {
    let mut places = Vec::new();
    let mut last_given = None;
    for (name, value, xy) in [(names[0], cells, false), (names[1], keywords.get(names[1]), true)] {
        if let Some(value) = value {
            places.append(&mut table(name, value, 1, xy)?);
            last_given = Some(name);
        }
    }
    match last_given {
        Some(name) if places.is_empty() => Err(wrong_value(name, "at least one position", "none")),
        _ => Ok(places),
    }
}

/// The starts and the goals.
pub fn ends(start: Given<'_, '_>, goal: Given<'_, '_>, keywords: &Keywords<'_>) -> PyResult<Ends> {
    let from = end(["start", "start_xy"], start, keywords)?;
    Ok(Ends { from, to: end(["goal", "goal_xy"], goal, keywords)? })
}
