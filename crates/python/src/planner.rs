//! The `Planner` class.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use numpy::{PyArray1, PyArray2};
use patrol_core::Cell;
use patrol_io::{Job, RuleOptions};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyType};

use crate::errors::{raise, warn, wrong_value};
use crate::keywords::{Group, Keywords, RULE, THREADS};
use crate::map::{self, LOADING, Map};
use crate::pickle::{self, Reduced, StoredRule};
use crate::places::{self, Given};
use crate::questions::{self, Call};
use crate::route::Route;
use crate::{forms, watch};

/// A map under a rule, which keeps its work between questions and whose cells can be changed.
///
/// It takes what `load` takes, and `k` or `max_gap`, `moves`, `cut_corners` and `threads`. A method
/// that is given one of those uses it for that call. Threads may share a planner.
#[pyclass(frozen, module = "patrol_robot")]
pub struct Planner {
    /// The map before any change.
    pub map: Arc<patrol_io::Map>,
    rule: RuleOptions,
    threads: usize,
    pace: watch::Pace,
    /// Locked only for moments in which no Python code runs and the GIL is not given up. So no
    /// thread waits for another's search, and `fork` never finds it locked.
    state: Mutex<State>,
}

struct State {
    job: Slot,
    /// How often cells have been changed. A job that was lent before a change is not taken back.
    changes: u64,
}

enum Slot {
    Ready(Box<Job>),
    /// The job is at work. Whoever needs one meanwhile makes another from this map.
    Lent(Arc<patrol_io::Map>),
}

impl State {
    fn current_map(&self) -> Arc<patrol_io::Map> {
        match &self.job {
            Slot::Ready(job) => job.current_map(),
            Slot::Lent(map) => map.clone(),
        }
    }

    fn lend(&mut self, rule: RuleOptions) -> PyResult<Box<Job>> {
        let lent = Slot::Lent(self.current_map());
        match std::mem::replace(&mut self.job, lent) {
            Slot::Ready(job) => Ok(job),
            Slot::Lent(map) => Job::new(map, rule).map(Box::new).map_err(raise),
        }
    }
}

impl Planner {
    pub fn open(grid: &Bound<'_, PyAny>, keywords: &Keywords<'_>) -> PyResult<Self> {
        let (rule, threads) = (keywords.rule(RuleOptions::default())?, keywords.count("threads")?);
        Self::on(map::open(grid, keywords, false)?, rule, threads.unwrap_or(0))
    }

    fn on(map: Arc<patrol_io::Map>, rule: RuleOptions, threads: usize) -> PyResult<Self> {
        let job = Slot::Ready(Box::new(Job::new(map.clone(), rule).map_err(raise)?));
        Ok(Self {
            map,
            rule,
            threads,
            pace: watch::Pace::default(),
            state: Mutex::new(State { job, changes: 0 }),
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn shape(&self) -> [usize; 2] {
        [self.map.grid.rows(), self.map.grid.cols()]
    }

    /// Asks a question that is about as much work as this many searches of the whole map.
    pub fn run<T: Send>(
        &self,
        keywords: &Keywords<'_>,
        searches: usize,
        mut question: impl FnMut(&mut Job) -> patrol_io::Result<T> + Send,
    ) -> PyResult<T> {
        let rule = keywords.rule(self.rule)?;
        let threads = keywords.count("threads")?.unwrap_or(self.threads);
        let (mut job, changes) = {
            let mut state = self.state();
            (state.lend(self.rule)?, state.changes)
        };
        let size = searches.saturating_mul(self.shape().iter().product());
        let answer = self.pace.run(keywords.py, size, |progress| {
            job.set_rule(rule)?;
            job.set_threads(threads);
            job.set_progress(progress);
            Ok((question(&mut job)?, job.warning()))
        });
        let mut state = self.state();
        if state.changes == changes {
            state.job = Slot::Ready(job);
        }
        drop(state);
        let (answer, warning) = answer?;
        warn(keywords.py, warning).map(|()| answer)
    }

    fn call<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        groups: &[Group],
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Call<'_, 'py>> {
        Ok(Call { planner: self, keywords: Keywords::new(py, name, options, &[groups])? })
    }
}

#[pymethods]
impl Planner {
    #[new]
    #[pyo3(signature = (grid, **options))]
    fn new<'py>(grid: &Bound<'py, PyAny>, options: Option<&Bound<'py, PyDict>>) -> PyResult<Self> {
        Self::open(
            grid,
            &Keywords::new(grid.py(), "Planner", options, &[&[RULE, THREADS], LOADING])?,
        )
    }

    /// The map as it is now.
    #[getter(map)]
    fn current_map(&self) -> Map {
        Map(self.state().current_map())
    }

    /// Make a (row, col), or each of a list, `FREE`, an `OBSTACLE` or a `WALL`.
    ///
    /// The kind is set as given: neither the legend nor the radius applies.
    fn set_cell(&self, cell: &Bound<'_, PyAny>, kind: &Bound<'_, PyAny>) -> PyResult<()> {
        let code = kind.extract::<f64>().ok();
        let Some(kind) = Cell::ALL.into_iter().find(|&kind| Some(f64::from(kind as u8)) == code)
        else {
            return Err(wrong_value("kind", "0 (free), 1 (obstacle) or 2 (wall)", kind.repr()?));
        };
        let places = places::table("cell", cell, 1, false)?;
        let mut state = self.state();
        let mut job = state.lend(self.rule)?;
        state.changes += 1;
        // Letting go of the lent map leaves the job the only holder of its cells, so none are copied.
        state.job = Slot::Lent(self.map.clone());
        let outcome = job.set_cells(&places, kind);
        state.job = Slot::Ready(job);
        outcome.map_err(raise)
    }

    /// As the function `route`, on this planner's map.
    #[pyo3(signature = (start=None, goal=None, **options))]
    fn route<'py>(
        &self,
        py: Python<'py>,
        start: Given<'_, '_>,
        goal: Given<'_, '_>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Option<Route>> {
        self.call(py, "route", questions::ROUTE, options)?.route(start, goal)
    }

    /// As the function `distance`, on this planner's map.
    #[pyo3(signature = (start=None, goal=None, **options))]
    fn distance<'py>(
        &self,
        py: Python<'py>,
        start: Given<'_, '_>,
        goal: Given<'_, '_>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<f64> {
        self.call(py, "distance", questions::DISTANCE, options)?.distance(start, goal)
    }

    /// As the function `least_k`, on this planner's map.
    #[pyo3(signature = (start=None, goal=None, **options))]
    fn least_k<'py>(
        &self,
        py: Python<'py>,
        start: Given<'_, '_>,
        goal: Given<'_, '_>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Option<u64>> {
        self.call(py, "least_k", questions::LEAST_K, options)?.least_k(start, goal)
    }

    /// As the function `batch`, on this planner's map.
    #[pyo3(signature = (queries, **options))]
    fn batch<'py>(
        &self,
        py: Python<'py>,
        queries: &Bound<'_, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        self.call(py, "batch", questions::BATCH, options)?.batch(queries)
    }

    /// As the function `tradeoff`, on this planner's map.
    #[pyo3(signature = (start=None, goal=None, **options))]
    fn tradeoff<'py>(
        &self,
        py: Python<'py>,
        start: Given<'_, '_>,
        goal: Given<'_, '_>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.call(py, "tradeoff", questions::TRADEOFF, options)?.tradeoff(start, goal)
    }

    /// As the function `field`, on this planner's map.
    #[pyo3(signature = (start=None, **options))]
    fn field<'py>(
        &self,
        py: Python<'py>,
        start: Given<'_, '_>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        self.call(py, "field", questions::FIELD, options)?.field(start)
    }

    /// As the function `regions`, on this planner's map.
    #[pyo3(signature = (**options))]
    fn regions<'py>(
        &self,
        py: Python<'py>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyArray2<u32>>> {
        self.call(py, "regions", questions::REGIONS, options)?.regions()
    }

    /// As the function `tour`, on this planner's map.
    #[pyo3(signature = (stops, **options))]
    fn tour<'py>(
        &self,
        py: Python<'py>,
        stops: &Bound<'_, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Option<Route>> {
        self.call(py, "tour", questions::TOUR, options)?.tour(stops)
    }

    /// As the function `check`, on this planner's map.
    #[pyo3(signature = (route, **options))]
    fn check<'py>(
        &self,
        py: Python<'py>,
        route: &Bound<'_, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.call(py, "check", questions::CHECK, options)?.check(route)
    }

    fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        forms::png(py, &patrol_io::report::Info::new(self.current_map().0))
    }

    fn __repr__(&self) -> PyResult<String> {
        let ([rows, cols], rule) = (self.shape(), self.rule.rule(&self.map).map_err(raise)?);
        let moves = format!("{:?}", rule.moves).to_lowercase();
        Ok(format!("<Planner on {rows} × {cols} cells: k = {}, {moves} moves>", rule.k()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        pickle::reduce::<Self>(
            py,
            &self.current_map().0,
            (StoredRule::from(self.rule), self.threads),
        )
    }

    #[classmethod]
    fn _restore(_class: &Bound<'_, PyType>, state: pickle::State<'_>) -> PyResult<Self> {
        let (map, (rule, threads)): (_, (StoredRule, _)) = pickle::restore(&state)?;
        Self::on(map.into(), rule.into(), threads)
    }
}
