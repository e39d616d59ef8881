//! Questions as users ask them: the layer that the command and the bindings share.

mod batch;
mod edits;
mod options;

use std::path::Path;
use std::sync::Arc;

pub(crate) use edits::Edits;
pub use options::{Ends, Place, RuleOptions, parse_moves};
use patrol_core::{Cell, Moves, Planner, Pos, Progress, Tour, TourAnswer, TourOptions};

use crate::report::{self, Itinerary, Setting};
use crate::{Error, Map, Result, read_stops};

/// A map under a rule, ready for any number of questions.
///
/// ```
/// use patrol_io::{Array, Ends, Job, LoadOptions, RuleOptions, load_array, report::Answer};
///
/// let array = Array::new(&[0, 1, 0], "|u1".parse()?, 1, 3);
/// let map = load_array(array, &LoadOptions::default())?;
/// let mut job = Job::new(map, RuleOptions { k: Some(1.0), ..RuleOptions::default() })?;
/// let answer = job.route(&Ends::default())?;
/// assert_eq!(answer.route().map(|route| route.length), Some(2.0));
/// assert!(answer.picture()?.svg().starts_with("<svg"));
/// # Ok::<(), patrol_io::Error>(())
/// ```
pub struct Job {
    map: Arc<Map>,
    edits: Option<Edits>,
    options: RuleOptions,
    planner: Planner,
}

impl Job {
    /// Settles the rule. Nothing is searched yet.
    pub fn new(map: impl Into<Arc<Map>>, options: RuleOptions) -> Result<Self> {
        let map = map.into();
        let mut planner = Planner::new(map.grid.clone(), options.rule(&map)?);
        if let Some(costs) = &map.costs {
            planner = planner.with_costs(costs.clone())?;
        }
        Ok(Self { map, edits: None, options, planner })
    }

    /// The map as it was given.
    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    /// The map with the changes of [`set_cell`](Self::set_cell). While it is kept, the next change
    /// copies the cells.
    pub fn current_map(&self) -> Arc<Map> {
        match self.edits {
            Some(_) => Arc::new(Map { grid: self.planner.grid().clone(), ..Map::clone(&self.map) }),
            None => self.map.clone(),
        }
    }

    /// The planner, with the rule as it was settled.
    pub fn planner(&self) -> &Planner {
        &self.planner
    }

    /// What the user should be told about the options.
    pub fn warning(&self) -> Option<&'static str> {
        (self.options.cut_corners && self.planner.rule().moves == Moves::Four)
            .then_some("--cut-corners changes nothing with 4 moves; add --moves 8 for diagonals")
    }

    /// Uses at most this many threads; 0 for all cores.
    pub fn set_threads(&mut self, threads: usize) {
        self.planner.set_threads(threads);
    }

    /// Reports to `progress`, and stops when it is cancelled.
    pub fn set_progress(&mut self, progress: Progress) {
        self.planner.set_progress(progress);
    }

    /// Changes the rule.
    pub fn set_rule(&mut self, options: RuleOptions) -> Result<()> {
        self.planner.set_rule(options.rule(&self.map)?);
        self.options = options;
        Ok(())
    }

    /// Changes one cell. Earlier answers keep the map that they were found on.
    pub fn set_cell(&mut self, at: Place, cell: Cell) -> Result<()> {
        let at = at.on(&self.map)?;
        self.planner.set_cell(at, cell)?;
        let edits = self.edits.get_or_insert_with(|| Edits::new(self.map.grid.clone()));
        edits.record(at, cell, self.planner.grid());
        Ok(())
    }

    /// Changes all of these cells or, if one of them cannot be, none.
    pub fn set_cells(&mut self, places: &[Place], cell: Cell) -> Result<()> {
        for place in places {
            let at = place.on(&self.map)?;
            let index = self.map.grid.index(at)?;
            let shut = self.map.costs.as_ref().is_some_and(|c| !c.values()[index].is_finite());
            if shut && cell != Cell::Wall {
                return Err(patrol_core::Error::NoCost { at }.into());
            }
        }
        places.iter().try_for_each(|&at| self.set_cell(at, cell))
    }

    /// The best route from any start to any goal, or else the least k that has one.
    pub fn route(&mut self, ends: &Ends) -> Result<report::Trip> {
        let [starts, goals] = self.ends(ends)?;
        let outcome = match self.planner.route_among(&starts, &goals)? {
            Some(route) => Ok(route),
            None => Err(self.planner.least_k(&starts, &goals)?),
        };
        Ok(report::Trip::between(self.setting(), starts, goals, outcome))
    }

    /// As [`route`](Self::route), without the search for the least k if there is none.
    pub fn route_if_any(&mut self, ends: &Ends) -> Result<Option<report::Trip>> {
        let [starts, goals] = self.ends(ends)?;
        let route = self.planner.route_among(&starts, &goals)?;
        Ok(route.map(|route| report::Trip::between(self.setting(), starts, goals, Ok(route))))
    }

    /// The cost of the best route in cell widths. Enough calls with one start and one goal
    /// prepare the map.
    pub fn distance(&mut self, ends: &Ends) -> Result<Option<f64>> {
        let [starts, goals] = self.ends(ends)?;
        Ok(match (&starts[..], &goals[..]) {
            (&[from], &[to]) => self.planner.distance(from, to)?,
            _ => self.planner.route_among(&starts, &goals)?.map(|route| route.cost),
        })
    }

    /// The least whole k that has a route, unless walls forbid one.
    pub fn least_k(&mut self, ends: &Ends) -> Result<Option<u64>> {
        let [starts, goals] = self.ends(ends)?;
        Ok(self.planner.least_k(&starts, &goals)?)
    }

    /// Makes an answer again from its cells and, if it is a tour, its [`Itinerary`].
    pub fn retrace(&self, cells: &[Pos], tour: Option<Itinerary>) -> Result<report::Trip> {
        let route = self.planner.check(cells)?.map_err(|fault| Error::new(fault.to_string()))?;
        let Some(Itinerary { stops, open, order, optimal }) = tour else {
            let (start, goal) = (cells[0], cells[cells.len() - 1]);
            return Ok(report::Trip::between(self.setting(), vec![start], vec![goal], Ok(route)));
        };
        let (options, tour) =
            (TourOptions { open, any_order: false }, Tour { route, order, optimal });
        Ok(report::Trip::through(self.setting(), stops, options, TourAnswer::Found(tour)))
    }

    /// How the best route improves with k, as far as the limit in the options if they have one.
    pub fn tradeoff(&mut self, ends: &Ends) -> Result<report::Tradeoff> {
        let [starts, goals] = self.ends(ends)?;
        let up_to = self.options.k.or(self.options.max_gap).map(|_| self.planner.rule().k());
        let points = self.planner.tradeoff(&starts, &goals, up_to)?;
        let least_k = match points.first() {
            Some(point) => Some(point.k),
            None => self.planner.least_k(&starts, &goals)?,
        };
        Ok(report::Tradeoff { setting: self.setting(), starts, goals, up_to, points, least_k })
    }

    /// The distance from the nearest start to every cell, in map units if the map has them.
    pub fn field(&mut self, from: &[Place]) -> Result<report::Field> {
        let starts = self.end(from, Pos::default(), "start", "--from")?;
        let values = self.planner.field(&starts)?;
        Ok(report::Field::new(self.setting(), starts, values))
    }

    /// Which free cells can reach each other.
    pub fn regions(&mut self) -> Result<report::Regions> {
        Ok(report::Regions { setting: self.setting(), regions: self.planner.regions()? })
    }

    /// A patrol through the stops.
    pub fn tour(&mut self, stops: &[Place], options: TourOptions) -> Result<report::Trip> {
        let stops = self.stops(stops)?;
        let answer = self.planner.tour(&stops, options).map_err(with_tour_hint)?;
        Ok(report::Trip::through(self.setting(), stops, options, answer))
    }

    /// As [`tour`](Self::tour), without the search for the least k if there is none.
    pub fn tour_if_any(
        &mut self,
        stops: &[Place],
        options: TourOptions,
    ) -> Result<Option<report::Trip>> {
        let stops = self.stops(stops)?;
        let tour = self.planner.tour_if_any(&stops, options).map_err(with_tour_hint)?;
        Ok(tour.map(|tour| {
            report::Trip::through(self.setting(), stops, options, TourAnswer::Found(tour))
        }))
    }

    fn stops(&self, stops: &[Place]) -> Result<Vec<Pos>> {
        let stop = |(number, &place)| self.open_cell(place, &format!("stop {number}"));
        stops.iter().enumerate().map(stop).collect()
    }

    /// Reads the stops of a tour from a table. One on a wall is refused with its line.
    pub fn read_stops(&self, path: &Path) -> Result<Vec<Place>> {
        let place = |(number, stop): (usize, crate::Stop)| {
            (self.open_cell(stop.at.into(), &format!("stop {number}")).map(Place::from))
                .map_err(|error| error.on_line(stop.line).in_file(path))
        };
        read_stops(path, &self.map)?.into_iter().enumerate().map(place).collect()
    }

    /// Whether a route obeys the rule.
    pub fn check(&self, mut cells: Vec<Pos>) -> Result<report::Check> {
        let verdict = self.planner.check(&cells)?;
        cells.truncate(verdict.as_ref().err().map_or(0, |violation| violation.step));
        let before = if cells.is_empty() { None } else { self.unlimited().check(&cells)?.ok() };
        Ok(report::Check { setting: self.setting(), verdict, before })
    }

    /// A planner that measures any walk off the walls.
    fn unlimited(&self) -> Planner {
        let rule = self.planner.rule().with_cut_corners(true).with_k(f64::INFINITY);
        Planner::new(self.planner.grid().clone(), rule.expect("infinity is a limit"))
    }

    fn setting(&self) -> Setting {
        Setting { map: self.map.clone(), edits: self.edits.clone(), rule: self.planner.rule() }
    }

    fn ends(&self, ends: &Ends) -> Result<[Vec<Pos>; 2]> {
        let starts = self.end(&ends.from, Pos::default(), "start", "--from")?;
        Ok([starts, self.end(&ends.to, self.map.grid.last(), "goal", "--to")?])
    }

    fn end(&self, places: &[Place], corner: Pos, role: &str, flag: &str) -> Result<Vec<Pos>> {
        if !places.is_empty() {
            let role = format!("the {role}");
            places.iter().map(|&place| self.open_cell(place, &role)).collect()
        } else if self.map.frame.is_some() {
            Err(Error::new(format!("a map with a frame has no default {role}"))
                .hint(format!("give {flag}-xy X,Y or {flag} ROW,COL")))
        } else {
            let at = self.open_cell(corner.into(), &format!("the default {role}"));
            Ok(vec![at.map_err(|error| error.hint(format!("choose one with {flag} ROW,COL")))?])
        }
    }

    /// The cell of a place, which must not be a wall.
    fn open_cell(&self, place: Place, role: &str) -> Result<Pos> {
        let at = place.on(&self.map)?;
        let Err(patrol_core::Error::OnWall { nearest, .. }) = self.planner.check_position(at)
        else {
            return Ok(at);
        };
        let setting = self.setting();
        let why = self.map.why_wall(at).map(|why| format!(": {why}")).unwrap_or_default();
        let way_out = match nearest {
            Some(open) => {
                format!("the nearest cell that is not a wall is {}", setting.position(open))
            }
            None => "so is every cell of the map".into(),
        };
        Err(Error::new(format!("{role}, {}, is a wall{why}; {way_out}", setting.position(at))))
    }
}

fn with_tour_hint(error: patrol_core::Error) -> Error {
    match error {
        patrol_core::Error::TourStart { .. } => {
            Error::from(error).hint("put a free stop first, or end at the last stop with --open")
        }
        _ => error.into(),
    }
}
