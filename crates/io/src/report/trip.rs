//! The answer to `route` and `tour`.

use std::fs::File;
use std::io::{self, Write};
use std::sync::OnceLock;

use patrol_core::{Pages, Planner, Pos, Progress, Route, Rule, TourAnswer, TourOptions};

use super::{Answer, Setting};
use crate::draw::{Mark, Tint, View};
use crate::words::{counted, figure};
use crate::write::{Sink, route};
use crate::{FileKind, Map, Picture, Result};

/// A route or a tour, or why there is none.
#[derive(Debug)]
pub struct Trip {
    setting: Setting,
    plan: Plan,
    /// The route, or the least k.
    outcome: Result<Route, Option<u64>>,
    /// The distances from the start, found only if a failure is drawn.
    reach: OnceLock<Pages<f64>>,
}

#[derive(Debug)]
enum Plan {
    Between { starts: Vec<Pos>, goals: Vec<Pos> },
    Tour(Itinerary),
    Blocked { stops: Vec<Pos>, stop: usize },
}

/// How a tour visits its stops.
#[derive(Clone, Debug)]
pub struct Itinerary {
    /// The stops, as they were given.
    pub stops: Vec<Pos>,
    /// Whether it ends at the last stop.
    pub open: bool,
    /// The stops' numbers in the order of their visits, without the return.
    pub order: Vec<usize>,
    /// Whether it is certain that no tour is better.
    pub optimal: bool,
}

impl Trip {
    pub(crate) fn between(
        setting: Setting,
        starts: Vec<Pos>,
        goals: Vec<Pos>,
        outcome: Result<Route, Option<u64>>,
    ) -> Self {
        Self { setting, plan: Plan::Between { starts, goals }, outcome, reach: OnceLock::new() }
    }

    pub(crate) fn through(
        setting: Setting,
        stops: Vec<Pos>,
        TourOptions { open, .. }: TourOptions,
        answer: TourAnswer,
    ) -> Self {
        let (plan, outcome) = match answer {
            TourAnswer::Found(patrol_core::Tour { route, order, optimal }) => {
                (Plan::Tour(Itinerary { stops, open, order, optimal }), Ok(route))
            }
            TourAnswer::Blocked { stop, least_k } => (Plan::Blocked { stops, stop }, Err(least_k)),
        };
        Self { setting, plan, outcome, reach: OnceLock::new() }
    }

    /// The route, if there is one. Its measures are in cell widths.
    pub fn route(&self) -> Option<&Route> {
        self.outcome.as_ref().ok()
    }

    /// If there is no route, the least whole k that gives one, unless walls forbid it.
    pub fn least_k(&self) -> Option<u64> {
        *self.outcome.as_ref().err()?
    }

    /// How it visits its stops, if it is a tour.
    pub fn itinerary(&self) -> Option<&Itinerary> {
        if let Plan::Tour(itinerary) = &self.plan { Some(itinerary) } else { None }
    }

    /// The map as it was when the question was asked.
    pub fn map(&self) -> Map {
        Map { grid: self.setting.grid().clone(), ..Map::clone(&self.setting.map) }
    }

    /// The rule that it was sought under.
    pub fn rule(&self) -> Rule {
        self.setting.rule
    }

    /// The number of the stop that a tour cannot reach.
    pub fn blocked_stop(&self) -> Option<usize> {
        if let Plan::Blocked { stop, .. } = self.plan { Some(stop) } else { None }
    }

    /// The distances from the start, which the picture of a failure shows. Only the first call
    /// searches.
    pub fn reach(&self, progress: Progress) -> Result<&[f64]> {
        if let Some(known) = self.reach.get() {
            return Ok(known);
        }
        let starts = match &self.plan {
            Plan::Between { starts, .. } => starts,
            Plan::Tour(Itinerary { stops, .. }) | Plan::Blocked { stops, .. } => &stops[..1],
        };
        let mut planner = Planner::new(self.setting.grid().clone(), self.setting.rule);
        planner.set_progress(progress);
        let field = planner.field(starts)?;
        Ok(self.reach.get_or_init(|| field))
    }

    fn marks(&self) -> Vec<(Pos, Mark)> {
        match &self.plan {
            Plan::Between { starts, goals } => (starts.iter().map(|&at| (at, Mark::Start)))
                .chain(goals.iter().map(|&at| (at, Mark::Goal)))
                .collect(),
            Plan::Tour(Itinerary { stops, .. }) | Plan::Blocked { stops, .. } => {
                let fault = self.blocked_stop().map(|stop| (stops[stop], Mark::Fault));
                fault.into_iter().chain(stops.iter().copied().zip((0..).map(Mark::Stop))).collect()
            }
        }
    }
}

impl Setting {
    /// A route's length, and its cost if the map has costs.
    pub fn size_of(&self, route: &Route) -> String {
        let cost = self.map.costs.as_ref().map(|_| figure(self.scaled(route.cost)));
        let cost = cost.map(|cost| format!(" and cost {cost}")).unwrap_or_default();
        format!("length {}{cost}", self.length(route.length))
    }

    pub fn gaps_of(&self, route: &Route) -> String {
        let longest = self.length(route.longest_gap());
        match route.gaps.len() {
            0 => "no gaps".into(),
            1 => format!("1 gap of {longest}"),
            count => format!("{}, the longest {longest}", counted(count, "gap")),
        }
    }
}

impl Answer for Trip {
    fn found(&self) -> bool {
        self.outcome.is_ok()
    }

    fn summary(&self) -> String {
        let setting = &self.setting;
        let ends = match (&self.plan, self.route()) {
            (Plan::Between { .. }, Some(Route { cells, .. })) => {
                let [from, to] = [0, cells.len() - 1].map(|index| setting.position(cells[index]));
                format!("from {from} to {to}")
            }
            (Plan::Between { starts, goals }, None) => {
                let from = setting.positions(starts, "start");
                format!("from {from} to {}", setting.positions(goals, "goal"))
            }
            (Plan::Tour(Itinerary { stops, open, .. }), _) => {
                let back = if *open { "" } else { " and back" };
                format!("through {}{back}", counted(stops.len(), "stop"))
            }
            (Plan::Blocked { stops, stop }, _) => {
                let back = if *stop == 0 { "back " } else { "" };
                format!("{back}to stop {stop}, at {}", setting.position(stops[*stop]))
            }
        };
        let mut text = match &self.outcome {
            Ok(route) => {
                format!("Route {ends}: {}, {}.\n", setting.size_of(route), setting.gaps_of(route))
            }
            Err(least_k) => format!("No route {ends}. {}\n", setting.remedy(*least_k)),
        };
        if let Some(Itinerary { order, optimal, .. }) = self.itinerary() {
            let order: Vec<_> = order.iter().map(usize::to_string).collect();
            let doubt = if *optimal { "" } else { " (good, but not proven the best)" };
            text += &format!("Order:  {}{doubt}\n", order.join(" "));
        }
        text + &setting.footer(&setting.rule())
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut sink = Sink::new(out);
        match &self.outcome {
            Ok(found) => {
                route::measures(sink.text(r#"{"found":true,"#), found, &self.setting.map);
                route::course(sink.text(","), found, &self.setting.map)?;
            }
            Err(least_k) => {
                sink.text(r#"{"found":false,"least_k":"#);
                sink.number(least_k.map_or(f64::NAN, |k| k as f64));
            }
        }
        if let Some(Itinerary { order, optimal, .. }) = self.itinerary() {
            sink.text(r#","order":["#).list(",", order, |sink, &stop| sink.whole(stop))?;
            sink.text(&format!(r#"],"optimal":{optimal}"#));
        } else if let Some(stop) = self.blocked_stop() {
            sink.text(r#","stop":"#).whole(stop);
        }
        sink.text("}\n").flush()
    }

    fn picture(&self) -> Result<Picture<'_>> {
        let setting = &self.setting;
        let mut view = View { route: self.route(), marks: self.marks(), ..setting.view() };
        let noun = if let Plan::Between { .. } = self.plan { "route" } else { "tour" };
        let title = match &self.outcome {
            Ok(route) => {
                format!("A {noun} of {} with {}", setting.size_of(route), setting.gaps_of(route))
            }
            Err(least_k) => {
                view.tint = Tint::Reach(self.reach(Progress::default())?);
                match least_k {
                    Some(k) => format!("No {noun}: it takes {}", setting.limit(*k as f64)),
                    None => format!("No {noun}: walls are in the way"),
                }
            }
        };
        Ok(setting.picture(title, view))
    }

    fn write_file(&self, kind: FileKind, file: &mut File) -> io::Result<()> {
        match (kind, self.route()) {
            (FileKind::Csv, Some(found)) => route::csv(file, &found.cells, &self.setting.map),
            (FileKind::GeoJson, Some(found)) => route::geojson(file, found, &self.setting.map),
            _ => Err(io::ErrorKind::Unsupported.into()),
        }
    }
}
