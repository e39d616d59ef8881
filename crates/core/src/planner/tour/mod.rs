//! A patrol through several stops.

mod chain;
mod legal;
mod order;

use self::order::Matrix;
use super::check::measure_legal;
use crate::{Cell, Error, Planner, Pos, Result, Route};

/// The most stops that a tour puts in order; it keeps a cost for every pair.
const MOST_STOPS: usize = 5000;
/// The work of a search from one stop to all others, in legs.
const SURVEY: u64 = 16;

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

/// The number of a stop that cannot be reached, and the visits that lead to it.
type Blocked = (usize, Vec<Pos>);

impl Planner {
    /// The best route through `stops`. A gap runs on through a stop that lies on an obstacle.
    ///
    /// In any order, the tour is the best one if at most 16 stops can move and all of these are
    /// free. Otherwise it is the best one in a good order. If stops fit only in the first or the
    /// last gap and are too many to settle whether any order is legal, that is
    /// [`Error::TourUndecided`].
    ///
    /// ```
    /// use patrol_core::{Planner, Pos, Rule, TourAnswer, TourOptions};
    ///
    /// let stops = [0, 3, 1, 4].map(|col| Pos::new(0, col));
    /// let mut planner = Planner::new("00100".parse()?, Rule::new(1)?);
    /// let answer = planner.tour(&stops, TourOptions { open: true, any_order: true })?;
    /// let TourAnswer::Found(tour) = answer else { panic!("no tour") };
    /// assert_eq!((tour.order, tour.route.length), (vec![0, 2, 1, 3], 4.0));
    /// # Ok::<(), patrol_core::Error>(())
    /// ```
    pub fn tour(&mut self, stops: &[Pos], options: TourOptions) -> Result<TourAnswer> {
        Ok(match self.attempt(stops, options)? {
            Ok(tour) => TourAnswer::Found(tour),
            Err((stop, way)) => TourAnswer::Blocked { stop, least_k: self.least_k_through(&way)? },
        })
    }

    /// As [`tour`](Self::tour), without the search for the least k if there is none.
    pub fn tour_if_any(&mut self, stops: &[Pos], options: TourOptions) -> Result<Option<Tour>> {
        Ok(self.attempt(stops, options)?.ok())
    }

    fn attempt(&mut self, stops: &[Pos], options: TourOptions) -> Result<Result<Tour, Blocked>> {
        self.check_positions(stops, "stop")?;
        if !options.open && !self.is_free(stops[0]) {
            return Err(Error::TourStart { at: stops[0] });
        }
        // The places to be at, the return included. The first and the last one never move.
        let places: Vec<_> =
            stops.iter().chain((!options.open).then_some(&stops[0])).copied().collect();
        let movable = places.get(1..places.len() - 1).unwrap_or_default();
        let reorders = options.any_order && movable.len() > 1;
        if reorders && stops.len() > MOST_STOPS {
            return Err(Error::TooManyStops { found: stops.len(), limit: MOST_STOPS });
        }
        let each = 1 + if reorders { SURVEY } else { 0 };
        self.setting.progress.start((places.len() as u64 - 1) * each);

        let mut order: Vec<_> = (0..places.len()).collect();
        if reorders {
            let first = self.engines.costs(&self.setting, places[0], &places[1..])?;
            if let Some(place) = first.iter().position(|cost| cost.is_infinite()) {
                return Ok(Err((place + 1, vec![places[0], places[place + 1]])));
            }
            order = self.matrix(&places, first)?.good_order(&self.setting.progress)?;
        }
        let mut found = self.chain(&in_order(&places, &order))?;
        // Between free ends, a stop that fits anywhere fits everywhere, so no other order would do.
        if found.is_err()
            && reorders
            && !(self.is_free(places[0]) && self.is_free(places[places.len() - 1]))
            && let Some(other) = self.legal_order(&places, &order)?
        {
            found = self.chain(&in_order(&places, &other))?;
            order = other;
        }
        Ok(match found {
            Ok(cells) => {
                let exact =
                    movable.len() <= order::EXACT && movable.iter().all(|&at| self.is_free(at));
                order.truncate(stops.len());
                let route = measure_legal(&self.setting, cells);
                Ok(Tour { route, order, optimal: !reorders || exact })
            }
            Err(visit) => Err((order[visit] % stops.len(), in_order(&places, &order[..=visit]))),
        })
    }

    fn is_free(&self, at: Pos) -> bool {
        self.grid().get(at) == Some(Cell::Free)
    }

    /// The costs between all places, given those from the first. Between free cells a cost is the
    /// same both ways. For a stop on an obstacle it is a guess, as the gap is not carried.
    fn matrix(&mut self, places: &[Pos], first: Vec<f64>) -> Result<Matrix> {
        let mut rows = vec![first];
        rows.extend(self.share_out(places.len() - 2, |planner, row| {
            let costs =
                planner.engines.costs(&planner.setting, places[row + 1], &places[row + 2..]);
            planner.setting.progress.advance(SURVEY)?;
            costs
        })?);
        Ok(Matrix::from_triangle(&rows))
    }
}

fn in_order(places: &[Pos], order: &[usize]) -> Vec<Pos> {
    order.iter().map(|&place| places[place]).collect()
}
