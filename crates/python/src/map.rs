//! Loading maps, and the `Map` class.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::PyArray2;
use patrol_io::report::{Answer, Info};
use patrol_io::{FileKind, Legend, LoadOptions, OutputFile, Source, load_array};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString, PyType};

use crate::arrays::{Raster, filled};
use crate::errors::{raise, warn, wrong_value};
use crate::forms::{self, Forms};
use crate::keywords::{Group, Keywords, LAYERS, LEGEND, PICTURE, THREADS};
use crate::pickle::{self, Reduced};
use crate::{class, places, watch};

/// The keywords of any call that takes a map.
pub const LOADING: &[Group] = &[LEGEND, LAYERS];

/// A grid with its frame and costs, as `load` returns it. It never changes.
#[pyclass(frozen, module = "patrol_robot")]
pub struct Map(pub Arc<patrol_io::Map>);

/// Make a `Map` of a file or an array, to ask many questions of.
///
/// `free`, `obstacle` and `wall` name values: a number, text such as "41..43", or a list of
/// those. `keep_out` (one or a list) and `cost` are arrays or paths, `radius` grows obstacles and
/// walls, and `set` picks a data set of a Patrol Robot file.
#[pyfunction]
#[pyo3(signature = (path, **options))]
pub fn load(path: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> PyResult<Map> {
    let keywords = Keywords::new(path.py(), "load", options, &[LOADING, &[THREADS]])?;
    open(path, &keywords, true).map(Map)
}

/// Describe a map: its size, its frame, and how many cells of each value became which kind.
#[pyfunction]
#[pyo3(signature = (grid, **options))]
pub fn info<'py>(
    grid: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = grid.py();
    let keywords = Keywords::new(py, "info", options, &[LOADING, &[THREADS, PICTURE]])?;
    let map = open(grid, &keywords, true)?;
    let (forms, info) = (Forms::new(&keywords, &[], &map, None)?, Info::new(map));
    forms.present(py, &info)?;
    py.import("json")?.call_method1("loads", (forms::json(&info)?,))
}

/// The map that an array, a path or a `Map` makes under the keywords.
pub fn open(
    grid: &Bound<'_, PyAny>,
    keywords: &Keywords<'_>,
    tally: bool,
) -> PyResult<Arc<patrol_io::Map>> {
    let Ok(loaded) = grid.cast::<Map>() else {
        let raster = Raster::new("grid", grid)?;
        let source = raster.source();
        return build(keywords, raster.cells(), 0, |options| match source {
            Source::File(path) => patrol_io::load(path, &LoadOptions { tally, ..options }),
            Source::Array(array) => load_array(array, &LoadOptions { tally, ..options }),
        });
    };
    let map = &loaded.get().0;
    if let Some(name) = keywords.any(LEGEND) {
        let problem = format!("{name}: a loaded map has kinds, not values; give this to load()");
        return Err(PyValueError::new_err(problem));
    } else if keywords.any(LAYERS).is_none() {
        return Ok(map.clone());
    }
    let cells = map.grid.rows() * map.grid.cols();
    build(keywords, Some(cells), map.warnings.len(), |options| {
        patrol_io::Map::clone(map).with_layers(&options)
    })
}

/// Runs `make` under the keywords, and issues the warnings after the first `told`.
fn build(
    keywords: &Keywords<'_>,
    cells: Option<usize>,
    told: usize,
    make: impl FnOnce(LoadOptions<'_>) -> patrol_io::Result<patrol_io::Map> + Send,
) -> PyResult<Arc<patrol_io::Map>> {
    /// How many cells of an array are read in the time that the slowest search takes for one.
    const PACE: usize = 64;
    let keep_out = keywords.get("keep_out").map(|value| Raster::list("keep_out", value));
    let keep_out = keep_out.transpose()?.unwrap_or_default();
    let cost = keywords.get("cost").map(|value| Raster::new("cost", value)).transpose()?;
    let [free, obstacle, wall] = ["free", "obstacle", "wall"].map(|name| items(keywords, name));
    let options = LoadOptions {
        legend: Legend::parse(&free?, &obstacle?, &wall?).map_err(raise)?,
        keep_out: keep_out.iter().map(Raster::source).collect(),
        cost: cost.as_ref().map(Raster::source),
        radius: keywords.number("radius")?,
        set: keywords.count("set")?.map(|number| number as u64),
        threads: keywords.count("threads")?.unwrap_or(0),
        ..LoadOptions::default()
    };
    let sizes = keep_out.iter().chain(&cost).map(Raster::cells).chain([cells]);
    let size = sizes.map(|cells| Some(cells? / PACE)).sum::<Option<_>>().unwrap_or(watch::UNKNOWN);
    let map = watch::run(keywords.py, size, |progress| make(LoadOptions { progress, ..options }))?;
    warn(keywords.py, &map.warnings[told..])?;
    Ok(Arc::new(map))
}

/// The items of a legend's keyword, as they would be typed after its flag.
fn items(keywords: &Keywords<'_>, name: &str) -> PyResult<Vec<String>> {
    let Some(value) = keywords.get(name) else { return Ok(Vec::new()) };
    let text = |item: &Bound<'_, PyAny>| Ok(item.str()?.to_str()?.to_owned());
    let items: Vec<_> = match value.try_iter() {
        Ok(items) if !value.is_instance_of::<PyString>() => {
            items.map(|item| text(&item?)).collect::<PyResult<_>>()?
        }
        _ => vec![text(value)?],
    };
    // No items would bring back the default legend, under which cells are free.
    if items.is_empty() && name == "free" {
        return Err(wrong_value(name, "at least one value", "none"));
    }
    Ok(items)
}

#[pymethods]
impl Map {
    /// The numbers of rows and of columns.
    #[getter]
    pub fn shape(&self) -> (usize, usize) {
        (self.0.grid.rows(), self.0.grid.cols())
    }

    /// A new array of the cells' kinds: 0 free, 1 obstacle, 2 wall.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        filled(py, self.shape().into(), |codes| self.0.grid.read_codes(0, codes))
    }

    /// A new array of the cells' costs, if the map has any.
    #[getter]
    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<f64>>>> {
        let copy = |costs: &patrol_core::Costs| {
            filled(py, self.shape().into(), |array| array.copy_from_slice(costs.values()))
        };
        self.0.costs.as_ref().map(copy).transpose()
    }

    /// Where the map lies in the world, if its file says.
    #[getter]
    fn frame<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Some(frame) = &self.0.frame else { return Ok(None) };
        let [corner, size] = [frame.origin, frame.cell_size()].map(<(f64, f64)>::from);
        let fields = (corner, size, frame.rotation(), frame.units.symbol(), frame.epsg());
        class(py, "Frame")?.call1(fields).map(Some)
    }

    /// The limit that came with a Patrol Robot data set.
    #[getter]
    fn k(&self) -> Option<f64> {
        self.0.k
    }

    /// The (row, col) of the cell that holds a point of the frame.
    fn cell_at(&self, x: f64, y: f64) -> PyResult<(u32, u32)> {
        let at = patrol_io::Place::Xy([x, y]).on(&self.0).map_err(raise)?;
        Ok((at.row, at.col))
    }

    /// The (x, y) of a cell's centre.
    fn xy(&self, cell: &Bound<'_, PyAny>) -> PyResult<(f64, f64)> {
        let frame = self.0.frame.as_ref();
        let frame = frame.ok_or_else(|| PyValueError::new_err("this map has no frame"))?;
        match places::table("cell", cell, 1, false)?[..] {
            [place] => Ok(frame.xy(place.on(&self.0).map_err(raise)?).into()),
            ref many => Err(wrong_value("cell", "one position", many.len())),
        }
    }

    /// Save a picture as .png or .svg.
    fn draw(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let file = OutputFile::new(&path, FileKind::PICTURE, &self.0, &[]).map_err(raise)?;
        forms::save(py, &self.info(), &file)
    }

    /// Print the summary and a picture made of characters.
    fn show(&self, py: Python<'_>) -> PyResult<()> {
        forms::show(py, &self.info())
    }

    fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        forms::png(py, &self.info())
    }

    fn __str__(&self) -> String {
        self.info().summary().trim_end().into()
    }

    fn __repr__(&self) -> String {
        let (rows, cols) = self.shape();
        format!("<Map of {rows} × {cols} cells: {}>", self.0.format)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        pickle::reduce::<Self>(py, &self.0, ())
    }

    #[classmethod]
    fn _restore(_class: &Bound<'_, PyType>, state: pickle::State<'_>) -> PyResult<Self> {
        pickle::restore(&state).map(|(map, ())| Self(map.into()))
    }
}

impl Map {
    fn info(&self) -> Info {
        Info::new(self.0.clone())
    }
}
