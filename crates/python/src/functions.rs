//! The questions as functions, each on a planner of its own.

use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::keywords::{Group, Keywords};
use crate::map::LOADING;
use crate::places::Given;
use crate::planner::Planner;
use crate::questions::{self, Call};
use crate::route::Route;

fn once<'py, T>(
    (name, groups): (&str, &[Group]),
    grid: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
    question: impl FnOnce(Call<'_, 'py>) -> PyResult<T>,
) -> PyResult<T> {
    let keywords = Keywords::new(grid.py(), name, options, &[groups, LOADING])?;
    question(Call { planner: &Planner::open(grid, &keywords)?, keywords })
}

/// The best route, or `None` if the rule allows none.
///
/// `start` and `goal` are each a (row, col) or a list of them, of which the best pair wins; they
/// default to the top-left and the bottom-right cell. With `or_raise=True`, no route raises a
/// `NoRouteError` that has the least k.
#[pyfunction]
#[pyo3(signature = (grid, start=None, goal=None, **options))]
pub fn route<'py>(
    grid: &Bound<'py, PyAny>,
    start: Given<'_, '_>,
    goal: Given<'_, '_>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Option<Route>> {
    once(("route", questions::ROUTE), grid, options, |call| call.route(start, goal))
}

/// The cost of the best route in cell widths, or infinity if there is none.
#[pyfunction]
#[pyo3(signature = (grid, start=None, goal=None, **options))]
pub fn distance<'py>(
    grid: &Bound<'py, PyAny>,
    start: Given<'_, '_>,
    goal: Given<'_, '_>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<f64> {
    once(("distance", questions::DISTANCE), grid, options, |call| call.distance(start, goal))
}

/// The least whole k that has a route, or `None` if walls forbid one.
#[pyfunction]
#[pyo3(signature = (grid, start=None, goal=None, **options))]
pub fn least_k<'py>(
    grid: &Bound<'py, PyAny>,
    start: Given<'_, '_>,
    goal: Given<'_, '_>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Option<u64>> {
    once(("least_k", questions::LEAST_K), grid, options, |call| call.least_k(start, goal))
}

/// The cost of the best route for each query, or infinity where there is none.
///
/// `queries` is an N×4 array of from_row, from_col, to_row, to_col (points of the frame with
/// `xy=True`), or the path of a table or of a Moving AI scenario.
#[pyfunction]
#[pyo3(signature = (grid, queries, **options))]
pub fn batch<'py>(
    grid: &Bound<'py, PyAny>,
    queries: &Bound<'_, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    once(("batch", questions::BATCH), grid, options, |call| call.batch(queries))
}

/// Each whole k at which the best route gets better, up to `k` if that is given.
#[pyfunction]
#[pyo3(signature = (grid, start=None, goal=None, **options))]
pub fn tradeoff<'py>(
    grid: &Bound<'py, PyAny>,
    start: Given<'_, '_>,
    goal: Given<'_, '_>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    once(("tradeoff", questions::TRADEOFF), grid, options, |call| call.tradeoff(start, goal))
}

/// The cost from the nearest start to every cell, or infinity where there is no route.
///
/// It is in map units if the map has them.
#[pyfunction]
#[pyo3(signature = (grid, start=None, **options))]
pub fn field<'py>(
    grid: &Bound<'py, PyAny>,
    start: Given<'_, '_>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    once(("field", questions::FIELD), grid, options, |call| call.field(start))
}

/// Label the free cells that can reach each other: from 1, the largest region first.
///
/// All other cells are 0.
#[pyfunction]
#[pyo3(signature = (grid, **options))]
pub fn regions<'py>(
    grid: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyArray2<u32>>> {
    once(("regions", questions::REGIONS), grid, options, |call| call.regions())
}

/// A patrol through the stops and back to the first, or `None` if the rule allows none.
///
/// `stops` is an N×2 array or the path of a table. `open=True` ends at the last stop, and
/// `any_order=True` chooses the order between the ends. With `or_raise=True`, a failure raises a
/// `NoRouteError` that has the stop and the least k.
#[pyfunction]
#[pyo3(signature = (grid, stops, **options))]
pub fn tour<'py>(
    grid: &Bound<'py, PyAny>,
    stops: &Bound<'_, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Option<Route>> {
    once(("tour", questions::TOUR), grid, options, |call| call.tour(stops))
}

/// Whether a route obeys the rule, as a `Check` that is true if it does.
///
/// `route` is a `Route`, an N×2 array, or the path of a saved route.
#[pyfunction]
#[pyo3(signature = (grid, route, **options))]
pub fn check<'py>(
    grid: &Bound<'py, PyAny>,
    route: &Bound<'_, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    once(("check", questions::CHECK), grid, options, |call| call.check(route))
}
