//! The `Route` class.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::PyArray2;
use patrol_core::Pos;
use patrol_io::report::{Answer, Itinerary, Trip};
use patrol_io::{FileKind, Job, Map, OutputFile, RuleOptions};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyList, PyType};

use crate::arrays::filled;
use crate::errors::raise;
use crate::pickle::{self, Reduced, StoredRule};
use crate::{class, forms};

/// A route or a tour. Its measures are in cell widths, apart from those named `map_`.
///
/// It is drawn on the map as that was when it was found.
#[pyclass(frozen, module = "patrol_robot")]
pub struct Route {
    trip: Trip,
    /// For the frame and the names of the files.
    map: Arc<Map>,
    /// The file that a tour's stops came from.
    table: Option<PathBuf>,
    cells: PyOnceLock<Py<PyArray2<i64>>>,
    xy: PyOnceLock<Py<PyArray2<f64>>>,
    gaps: PyOnceLock<Py<PyList>>,
}

/// The rule, the cells and a tour's itinerary.
type Stored = (StoredRule, Vec<[u32; 2]>, Option<(Vec<[u32; 2]>, bool, Vec<usize>, bool)>);

impl Route {
    /// `None` if the trip has no route.
    pub fn new(trip: Trip, map: Arc<Map>, table: Option<PathBuf>) -> Option<Self> {
        let (cells, xy, gaps) = (PyOnceLock::new(), PyOnceLock::new(), PyOnceLock::new());
        trip.found().then_some(Self { trip, map, table, cells, xy, gaps })
    }

    pub fn found(&self) -> &patrol_core::Route {
        self.trip.route().expect("only a trip with a route is kept")
    }

    fn in_map_units(&self, cells: f64) -> Option<f64> {
        Some(cells * self.map.frame.as_ref()?.cell_width().ok()?)
    }

    fn write(&self, py: Python<'_>, path: PathBuf, kinds: &[FileKind]) -> PyResult<()> {
        let file = OutputFile::new(&path, kinds, &self.map, self.table.as_deref().as_slice());
        forms::save(py, &self.trip, &file.map_err(raise)?)
    }

    /// An array with a pair of numbers for each cell.
    fn pairs<T: numpy::Element>(
        &self,
        py: Python<'_>,
        pair: impl Fn(Pos) -> [T; 2],
    ) -> PyResult<Py<PyArray2<T>>> {
        let cells = &self.found().cells;
        let array = filled(py, [cells.len(), 2], |array| {
            array.as_chunks_mut().0.iter_mut().zip(cells).for_each(|(row, &at)| *row = pair(at));
        });
        array.map(Bound::unbind)
    }
}

/// A route's gaps as a list of `Gap`.
pub fn gaps<'py>(py: Python<'py>, route: &patrol_core::Route) -> PyResult<Bound<'py, PyList>> {
    let class = class(py, "Gap")?;
    let gaps = route.gaps.iter().map(|gap| class.call1((gap.first, gap.last, gap.length)));
    PyList::new(py, gaps.collect::<PyResult<Vec<_>>>()?)
}

#[pymethods]
impl Route {
    /// The row and column of every cell from the start to the goal, as an N×2 array.
    #[getter]
    fn cells(&self, py: Python<'_>) -> PyResult<&Py<PyArray2<i64>>> {
        self.cells.get_or_try_init(py, || self.pairs(py, |at| [at.row.into(), at.col.into()]))
    }

    /// The centres of the cells as an N×2 array, if the map has a frame.
    #[getter]
    fn xy(&self, py: Python<'_>) -> PyResult<Option<&Py<PyArray2<f64>>>> {
        let Some(frame) = &self.map.frame else { return Ok(None) };
        self.xy.get_or_try_init(py, || self.pairs(py, |at| frame.xy(at))).map(Some)
    }

    /// The sum of the steps' lengths.
    #[getter]
    fn length(&self) -> f64 {
        self.found().length
    }

    /// The sum of the steps' costs; the length if the map has no costs.
    #[getter]
    fn cost(&self) -> f64 {
        self.found().cost
    }

    /// The stretches inside obstacles, in order.
    #[getter(gaps)]
    fn gap_list(&self, py: Python<'_>) -> PyResult<&Py<PyList>> {
        self.gaps.get_or_try_init(py, || gaps(py, self.found()).map(Bound::unbind))
    }

    /// The length of the longest gap, or 0.
    #[getter]
    fn longest_gap(&self) -> f64 {
        self.found().longest_gap()
    }

    /// The length in map units, if the map has them.
    #[getter]
    fn map_length(&self) -> Option<f64> {
        self.in_map_units(self.length())
    }

    /// The longest gap in map units, if the map has them.
    #[getter]
    fn map_longest_gap(&self) -> Option<f64> {
        self.in_map_units(self.longest_gap())
    }

    /// The numbers of a tour's stops in the order of their visits, without the return.
    #[getter]
    fn order(&self) -> Option<&[usize]> {
        self.trip.itinerary().map(|tour| &tour.order[..])
    }

    /// False for a tour whose order is good, but not proven the best.
    #[getter]
    fn optimal(&self) -> bool {
        self.trip.itinerary().is_none_or(|tour| tour.optimal)
    }

    /// The JSON that the command prints.
    fn to_json(&self) -> PyResult<String> {
        forms::json(&self.trip)
    }

    /// Save the route as .json, .csv or .geojson.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.write(py, path, FileKind::ROUTE)
    }

    /// Save a picture as .png or .svg.
    fn draw(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.write(py, path, FileKind::PICTURE)
    }

    /// Print the summary and a picture made of characters.
    fn show(&self, py: Python<'_>) -> PyResult<()> {
        forms::show(py, &self.trip)
    }

    fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        forms::png(py, &self.trip)
    }

    fn __str__(&self) -> String {
        self.trip.summary().trim_end().into()
    }

    fn __repr__(&self) -> String {
        format!("<{}>", self.trip.summary().lines().next().unwrap_or("").trim_end_matches('.'))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        let pairs = |cells: &[Pos]| bytemuck::cast_slice(cells).to_vec();
        let rule = self.trip.rule();
        let (k, moves, cut_corners) = (Some(rule.k()), Some(rule.moves), rule.cut_corners);
        let rule = RuleOptions { k, max_gap: None, moves, cut_corners };
        let tour = self.trip.itinerary();
        let tour =
            tour.map(|tour| (pairs(&tour.stops), tour.open, tour.order.clone(), tour.optimal));
        let stored: Stored = (rule.into(), pairs(&self.found().cells), tour);
        pickle::reduce::<Self>(py, &self.trip.map(), stored)
    }

    #[classmethod]
    fn _restore(_class: &Bound<'_, PyType>, state: pickle::State<'_>) -> PyResult<Option<Self>> {
        let (map, (rule, cells, tour)): (_, Stored) = pickle::restore(&state)?;
        let tour = tour.map(|(stops, open, order, optimal)| Itinerary {
            stops: bytemuck::cast_slice(&stops).to_vec(),
            open,
            order,
            optimal,
        });
        let job = Job::new(map, rule.into()).map_err(raise)?;
        let trip = job.retrace(bytemuck::cast_slice(&cells), tour).map_err(raise)?;
        Ok(Self::new(trip, job.map().clone(), None))
    }
}
