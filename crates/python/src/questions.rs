//! Each question, from its arguments to its result. The functions and the planner's methods share
//! these.

use std::path::{Path, PathBuf};

use numpy::{PyArray1, PyArray2};
use patrol_core::TourOptions;
use patrol_io::report::{Answer, Trip};
use patrol_io::{FileKind, Job, read_route};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::adopt;
use crate::forms::Forms;
use crate::keywords::{Group, Keywords, PICTURE, RULE, THREADS, path};
use crate::places::{Given, ends, table};
use crate::planner::Planner;
use crate::route::{Route, gaps};
use crate::{class, watch};

const ENDS: Group = &["start_xy", "goal_xy"];
const OUTPUT: Group = &["output"];

// The keywords of each question.
pub const ROUTE: &[Group] = &[RULE, THREADS, ENDS, OUTPUT, PICTURE, &["or_raise"]];
pub const DISTANCE: &[Group] = &[RULE, THREADS, ENDS];
pub const LEAST_K: &[Group] = &[&["moves", "cut_corners"], THREADS, ENDS];
pub const BATCH: &[Group] = &[RULE, THREADS, &["xy"]];
pub const TRADEOFF: &[Group] = &[RULE, THREADS, ENDS, OUTPUT, PICTURE];
pub const FIELD: &[Group] = &[RULE, THREADS, &["start_xy"], OUTPUT, PICTURE];
pub const REGIONS: &[Group] = &[RULE, THREADS, OUTPUT, PICTURE];
pub const TOUR: &[Group] =
    &[RULE, THREADS, &["xy", "open", "any_order", "or_raise"], OUTPUT, PICTURE];
pub const CHECK: &[Group] = &[RULE, THREADS, &["xy"], PICTURE];

/// About how many searches it takes to find a least k or a trade-off.
const MANY: usize = 32;

/// A question's planner and keywords.
pub struct Call<'a, 'py> {
    pub planner: &'a Planner,
    pub keywords: Keywords<'py>,
}

impl<'py> Call<'_, 'py> {
    pub fn route(&self, start: Given<'_, '_>, goal: Given<'_, '_>) -> PyResult<Option<Route>> {
        let (ends, forms) =
            (ends(start, goal, &self.keywords)?, self.forms(FileKind::ROUTE, None)?);
        let trip = match self.explains(&forms)? {
            true => Some(self.ask(MANY, |job| job.route(&ends))?),
            false => self.ask(1, |job| job.route_if_any(&ends))?,
        };
        self.finish(trip, &forms, None)
    }

    pub fn distance(&self, start: Given<'_, '_>, goal: Given<'_, '_>) -> PyResult<f64> {
        let ends = ends(start, goal, &self.keywords)?;
        Ok(self.ask(1, |job| job.distance(&ends))?.unwrap_or(f64::INFINITY))
    }

    pub fn least_k(&self, start: Given<'_, '_>, goal: Given<'_, '_>) -> PyResult<Option<u64>> {
        let ends = ends(start, goal, &self.keywords)?;
        self.ask(MANY, |job| job.least_k(&ends))
    }

    pub fn batch(&self, queries: &Bound<'_, PyAny>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let costs = match self.file(queries)? {
            Some(path) => self.ask(watch::UNKNOWN, |job| {
                let mut all = Vec::new();
                job.batch_chunks(&path, |costs, _| {
                    all.extend(costs);
                    Ok(())
                })?;
                Ok(all)
            })?,
            None => {
                let places = table("queries", queries, 2, self.keywords.flag("xy")?)?;
                let queries = places.as_chunks().0;
                self.ask(queries.len(), |job| job.batch(queries.iter().copied()))?
            }
        };
        Ok(PyArray1::from_slice(self.keywords.py, &costs))
    }

    pub fn tradeoff(
        &self,
        start: Given<'_, '_>,
        goal: Given<'_, '_>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (ends, forms) =
            (ends(start, goal, &self.keywords)?, self.forms(FileKind::TABLE, None)?);
        let answer = self.ask(MANY * MANY, |job| job.tradeoff(&ends))?;
        forms.present(self.keywords.py, &answer)?;
        let class = class(self.keywords.py, "TradeoffPoint")?;
        answer.points.iter().map(|point| class.call1((point.k, point.length, point.cost))).collect()
    }

    pub fn field(&self, start: Given<'_, '_>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let (ends, forms) =
            (ends(start, None, &self.keywords)?, self.forms(FileKind::RASTER, None)?);
        let answer = self.ask(1, |job| job.field(&ends.from))?;
        forms.present(self.keywords.py, &answer)?;
        adopt(self.keywords.py, self.planner.shape(), answer.values)
    }

    pub fn regions(&self) -> PyResult<Bound<'py, PyArray2<u32>>> {
        let forms = self.forms(FileKind::RASTER, None)?;
        let answer = self.ask(1, Job::regions)?;
        forms.present(self.keywords.py, &answer)?;
        adopt(self.keywords.py, self.planner.shape(), answer.regions.labels)
    }

    pub fn tour(&self, stops: &Bound<'_, PyAny>) -> PyResult<Option<Route>> {
        let flag = |name| self.keywords.flag(name);
        let options = TourOptions { open: flag("open")?, any_order: flag("any_order")? };
        let file = self.file(stops)?;
        let forms = self.forms(FileKind::ROUTE, file.as_deref())?;
        let explains = self.explains(&forms)?;
        let stops = match &file {
            Some(path) => self.ask(0, |job| job.read_stops(path))?,
            None => table("stops", stops, 1, flag("xy")?)?,
        };
        // Choosing an order takes time however small the map is.
        let searches = if options.any_order { watch::UNKNOWN } else { stops.len() + MANY };
        let trip = self.ask(searches, |job| match explains {
            true => job.tour(&stops, options).map(Some),
            false => job.tour_if_any(&stops, options),
        })?;
        self.finish(trip, &forms, file.as_deref())
    }

    pub fn check(&self, route: &Bound<'_, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, file) = (self.keywords.py, self.file(route)?);
        let forms = self.forms(&[], file.as_deref())?;
        let answer = if let Some(path) = &file {
            self.ask(0, |job| job.check(read_route(path, job.map())?).map_err(|e| e.in_file(path)))
        } else {
            let places = match route.cast::<Route>() {
                Ok(route) => route.get().found().cells.iter().map(|&at| at.into()).collect(),
                Err(_) => table("route", route, 1, self.keywords.flag("xy")?)?,
            };
            self.ask(0, |job| {
                job.check(places.iter().map(|place| place.on(job.map())).collect::<Result<_, _>>()?)
            })
        }?;
        forms.present(py, &answer)?;
        let class = class(py, "Check")?;
        match &answer.verdict {
            Ok(route) => {
                class.call1((true, route.length, route.cost, route.longest_gap(), gaps(py, route)?))
            }
            Err(fault) => {
                let (none, cell) = (None::<f64>, (fault.at.row, fault.at.col));
                class.call1((false, none, none, none, none, fault.step, cell, fault.to_string()))
            }
        }
    }

    /// Runs a job that is about as much work as this many searches of the whole map.
    fn ask<T: Send>(
        &self,
        searches: usize,
        question: impl FnMut(&mut Job) -> patrol_io::Result<T> + Send,
    ) -> PyResult<T> {
        self.planner.run(&self.keywords, searches, question)
    }

    fn forms(&self, kinds: &[FileKind], table: Option<&Path>) -> PyResult<Forms> {
        Forms::new(&self.keywords, kinds, &self.planner.map, table)
    }

    /// The path of a table, if it is given as a file.
    fn file(&self, table: &Bound<'_, PyAny>) -> PyResult<Option<PathBuf>> {
        let file = path(table)?;
        if (file.is_some() || table.is_instance_of::<Route>()) && self.keywords.flag("xy")? {
            let problem = "xy is only for arrays: a file or a route says what its numbers are";
            return Err(PyValueError::new_err(problem));
        }
        Ok(file)
    }

    /// Whether the caller would see the least k of a failure, which takes more searches to find.
    fn explains(&self, forms: &Forms) -> PyResult<bool> {
        Ok(self.keywords.flag("or_raise")? || !forms.is_empty())
    }

    fn finish(
        &self,
        trip: Option<Trip>,
        forms: &Forms,
        table: Option<&Path>,
    ) -> PyResult<Option<Route>> {
        let Some(trip) = trip else { return Ok(None) };
        if !trip.found() && (self.keywords.get("draw").is_some() || self.keywords.flag("show")?) {
            // The picture needs a search, which is done here so that Ctrl-C can stop it.
            let cells = self.planner.shape().iter().product();
            watch::run(self.keywords.py, cells, |progress| trip.reach(progress))?;
        }
        forms.present(self.keywords.py, &trip)?;
        if !trip.found() && self.keywords.flag("or_raise")? {
            let fields =
                (trip.summary().trim_end().to_owned(), trip.least_k(), trip.blocked_stop());
            return Err(PyErr::from_value(class(self.keywords.py, "NoRouteError")?.call1(fields)?));
        }
        Ok(Route::new(trip, self.planner.map.clone(), table.map(Path::to_owned)))
    }
}
