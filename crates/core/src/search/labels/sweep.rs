//! One route by searching in bulk, from the starts or from both ends.

use super::{Aim, Event, Search, Seed, Sieve, unit};
use crate::parallel::in_parallel_if;
use crate::search::Setting;
use crate::{Pos, Result};

/// A route that is wanted.
pub(crate) struct Sweep<'a> {
    pub setting: &'a Setting,
    pub starts: &'a [Pos],
    pub goals: &'a [Pos],
}

/// The best route that has reached a goal.
#[derive(Default)]
pub(super) struct Arrival(pub Option<(f64, Vec<Pos>)>);

impl Arrival {
    fn cost(&self) -> f64 {
        self.0.as_ref().map_or(f64::INFINITY, |best| best.0)
    }

    /// Runs `search` for a moment, and says how low a key it may yet take.
    fn pursue(
        &mut self,
        search: &mut Search,
        setting: &Setting,
        relaxed: Option<&Search>,
        sieve: Option<&Sieve>,
    ) -> Result<f64> {
        match search.run_with(setting, relaxed, sieve)? {
            Event::Exhausted => return Ok(f64::INFINITY),
            Event::Arrived(end) if end.cost < self.cost() => {
                self.0 = Some((end.cost, search.trace().0))
            }
            _ => {}
        }
        Ok(search.queue.floor())
    }
}

impl Sweep<'_> {
    /// Searches from the starts, steered by a `relaxed` search back from the goals if there is one.
    pub fn one_way(
        &self,
        search: &mut Search,
        relaxed: Option<&Search>,
    ) -> Result<Option<Vec<Pos>>> {
        Ok(self.best(search, relaxed, None)?.0.map(|best| best.1))
    }

    pub(super) fn best(
        &self,
        search: &mut Search,
        relaxed: Option<&Search>,
        sieve: Option<&Sieve>,
    ) -> Result<Arrival> {
        let Self { setting, starts, goals } = *self;
        search.start(setting, &Seed::starts(starts), Aim::Sweep(goals, &[]), relaxed)?;
        let mut best = Arrival::default();
        while best.pursue(search, setting, relaxed, sieve)? < best.cost() {
            // The first label to be taken at a cell is its cheapest.
            if goals.len() == 1 && best.0.is_some() {
                break;
            }
        }
        Ok(best)
    }

    /// The most that a route can cost from one free cell or end to the next.
    fn stride(&self) -> f64 {
        let gap = if self.setting.counts_gaps() { self.setting.rule.k() } else { 0.0 };
        (gap + 1.5) * self.setting.cost_spread()[2]
    }

    /// Whether two searches would overlap by a small part of the way.
    pub fn suits_both_ways(&self) -> bool {
        let apart = f64::from(self.starts[0].manhattan(self.goals[0]));
        8.0 * self.stride() < apart * self.setting.cost_spread()[1]
    }

    /// Searches from both ends, in rounds of a fixed amount of work, so that a second thread
    /// changes nothing but the time.
    ///
    /// The searches meet on free cells only, where no gap is open. Their two bounds have the same
    /// sum everywhere, so along a best route so have their keys. Once the floors of the queues add
    /// up to more than that plus what a stride can add to a key, both have taken one of its free
    /// cells, or the search from the starts has taken all of it.
    pub fn both_ways(&self, searches: &mut [Search; 2]) -> Result<Option<Vec<Pos>>> {
        const WORTH_A_THREAD: usize = 1 << 11;
        let Self { setting, starts, goals } = *self;
        let [out, back] = searches;
        out.start(setting, &Seed::starts(starts), Aim::Sweep(goals, starts), None)?;
        back.start(setting, &Seed::goals(setting, goals), Aim::Sweep(starts, goals), None)?;
        (out.keeps_trail, back.keeps_trail) = (true, true);
        let highest = |cells: &[Pos]| {
            cells.iter().map(|&at| out.bound(setting, at, None)).fold(0.0, f64::max)
        };
        let stride = 2.0 * self.stride() * unit(setting);
        let (under_way, at_goals) = (highest(starts) + stride, highest(goals));
        let margin =
            out.bound(setting, starts[0], None) + back.bound(setting, starts[0], None) + stride;

        let (mut arrivals, mut meeting) =
            ([Arrival::default(), Arrival::default()], (f64::INFINITY, Pos::default()));
        loop {
            let round = searches[0].work.max(searches[1].work) / 12;
            let threads = round >= WORTH_A_THREAD && setting.threads() > 1;
            let seen = searches.each_ref().map(|search| search.trail.len());
            let floors = in_parallel_if(
                threads,
                searches.iter_mut().zip(&mut arrivals),
                |(search, arrival)| {
                    let until = search.work + round;
                    loop {
                        let floor = arrival.pursue(search, setting, None, None)?;
                        if search.work > until || floor == f64::INFINITY {
                            return Ok(floor);
                        }
                    }
                },
            );
            let floors = floors.into_iter().collect::<Result<Vec<_>>>()?;
            let [out, back] = &*searches;
            if out.tiles.overlaps(&back.tiles) {
                let sides = [(out, back, seen[0]), (back, out, seen[1])];
                for found in in_parallel_if(threads, sides, |(own, other, seen)| {
                    own.best_meeting(other, seen)
                }) {
                    meeting = if found.0 < meeting.0 { found } else { meeting };
                }
            }
            // The search from the goals may take a start on an obstacle for more than it counts,
            // so only the other's arrivals are used.
            let best = meeting.0.min(arrivals[0].cost());
            if floors[0] >= best + at_goals
                || floors[0] > under_way && floors[0] + floors[1] >= best + margin
            {
                break;
            }
        }
        let [arrival, _] = arrivals;
        if arrival.cost() <= meeting.0 {
            return Ok(arrival.0.map(|best| best.1));
        }
        let [mut cells, rest] = searches.each_ref().map(|search| search.route_to(meeting.1));
        cells.extend(rest.iter().rev().skip(1));
        Ok(Some(cells))
    }
}

impl Search {
    /// Of the free cells in the trail from `first` on, the one with the least cost from both ends.
    fn best_meeting(&self, other: &Self, first: usize) -> (f64, Pos) {
        let mut best = (f64::INFINITY, Pos::default());
        for (_, slot) in self.trail.slots(first) {
            let at = self.tiles.pos(slot);
            let rest = other.settled_cost(at);
            if rest < best.0 && self.tiles.surroundings(slot).is_free() {
                let cost = self.settled_cost(at) + rest;
                best = if cost < best.0 { (cost, at) } else { best };
            }
        }
        best
    }

    /// The route to a free cell that has been taken.
    fn route_to(&self, at: Pos) -> Vec<Pos> {
        let slot = self.tiles.slot(at);
        let found = self.trail.slots(0).rfind(|&(_, taken)| Some(taken) == slot);
        self.trace_to(found.expect("the trail is whole").0).0
    }
}
