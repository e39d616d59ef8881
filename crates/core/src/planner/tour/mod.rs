//! A patrol through several stops.

use super::check::measure_legal;
use crate::search::Seed;
use crate::{Cell, Error, Planner, Pos, Result, Route};

/// What kind of tour is wanted. The default visits the stops as given and returns to the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TourOptions {
    /// End at the last stop.
    pub open: bool,
    /// Choose the order of all stops but the first and, on an open tour, the last.
    pub any_order: bool,
}

/// A legal route through all stops.
#[derive(Clone, Debug, PartialEq)]
pub struct Tour {
    /// The whole route.
    pub route: Route,
    /// The stops' numbers, from 0, in the order of their visits and without the return.
    pub order: Vec<usize>,
    /// Whether it is certain that no tour is better.
    pub optimal: bool,
}

/// A tour, or why there is none.
#[derive(Clone, Debug, PartialEq)]
pub enum TourAnswer {
    /// There is a tour.
    Found(Tour),
    /// A stop cannot be reached.
    Blocked {
        /// Its number, from 0. It is 0 if only the return fails.
        stop: usize,
        /// The least whole k that would reach it, or `None` if walls alone shut it off.
        least_k: Option<u64>,
    },
}

impl Planner {
    /// The best route through `stops`. A gap runs on through a stop that lies on an obstacle.
    pub fn tour(&mut self, stops: &[Pos], options: TourOptions) -> Result<TourAnswer> {
        self.check_positions(stops, "stop")?;
        if !options.open && self.grid().get(stops[0]) != Some(Cell::Free) {
            return Err(Error::TourStart { at: stops[0] });
        }
        let mut visits = stops.to_vec();
        visits.extend((!options.open).then_some(stops[0]));
        Ok(match self.chain(&visits)? {
            Ok(cells) => TourAnswer::Found(Tour {
                route: measure_legal(&self.setting, cells),
                order: (0..stops.len()).collect(),
                optimal: !options.any_order,
            }),
            Err(visit) => TourAnswer::Blocked {
                stop: visit % stops.len(),
                least_k: self.least_k_where(|p| Ok(p.chain(&visits[..=visit])?.is_ok()))?,
            },
        })
    }

    fn chain(&mut self, visits: &[Pos]) -> Result<Result<Vec<Pos>, usize>> {
        let mut ways = vec![(Seed::start(visits[0]), vec![visits[0]])];
        for (visit, &to) in visits.iter().enumerate().skip(1) {
            let seeds: Vec<_> = ways.iter().map(|way| way.0).collect();
            let arrivals = crate::search::arrivals(&self.setting, &seeds, |at| at == to, false)?;
            let extend = |(seed, from, cells): (Seed, usize, Vec<Pos>)| {
                (seed, [&ways[from].1[..], &cells[1..]].concat())
            };
            ways = arrivals.0.into_iter().map(extend).collect();
            if ways.is_empty() {
                return Ok(Err(visit));
            }
        }
        Ok(Ok(ways.swap_remove(0).1))
    }
}
