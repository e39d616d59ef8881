//! Some legal order, for an open tour that begins or ends on an obstacle.
//!
//! Such a tour may have stops that fit only in its first or last gap, and threading them is as hard
//! as a travelling salesman's task. Costs play no part, so all that matters at a place is the
//! shortest gap that can be open there, and that follows from a few lengths measured beforehand.

use std::collections::{BTreeMap, HashMap};

use crate::search::UNREACHED;
use crate::{Error, Planner, Pos, Progress, Result, gap};

/// How many legs are weighed before the search gives up.
const MOST_LEGS: usize = 50_000_000;

/// What a place adds to the gap on the ways out of it.
struct Outlook {
    /// To each place, over obstacles alone. Empty on a free cell.
    places: Vec<u64>,
    /// To each region in reach. The way in from that region is as long.
    regions: BTreeMap<u32, u64>,
}

/// A depth-first search over orders.
struct Threading<'a> {
    outlooks: Vec<Outlook>,
    limit: u64,
    progress: &'a Progress,
    order: Vec<usize>,
    /// For a place and the set of those still to visit, the shortest gap that has been tried.
    tried: HashMap<(usize, Vec<u8>), u64>,
    legs: usize,
}

impl Planner {
    /// A legal order of `places` that keeps to `wish` where it can, if there is any.
    pub(super) fn legal_order(
        &mut self,
        places: &[Pos],
        wish: &[usize],
    ) -> Result<Option<Vec<usize>>> {
        let labels = self.regions()?.labels;
        let outlooks = self.share_out(places.len(), |planner, place| {
            let (setting, at) = (&planner.setting, places[place]);
            let region = |at| labels[setting.index(at)];
            if planner.is_free(at) {
                return Ok(Outlook { places: Vec::new(), regions: [(region(at), 0)].into() });
            }
            let mut regions = BTreeMap::new();
            let places =
                planner.engines.flood().look_out(setting, at, place == 0, places, |at, gap| {
                    let least = regions.entry(region(at)).or_insert(gap);
                    *least = gap.min(*least);
                })?;
            Ok(Outlook { places, regions })
        })?;
        // Stops on the start's own cell come first, while it counts for nothing.
        let movable = wish[1..wish.len() - 1].iter().copied();
        let (home, rest): (Vec<_>, Vec<_>) = movable.partition(|&place| places[place] == places[0]);
        let mut search = Threading {
            outlooks,
            limit: gap::limit(self.setting.rule),
            progress: &self.setting.progress,
            order: [vec![0], home].concat(),
            tried: HashMap::new(),
            legs: 0,
        };
        Ok(search.complete(0, 0, rest)?.then_some(search.order))
    }
}

impl Threading<'_> {
    /// The shortest gap at `to`, coming from `from` with `gap` open.
    fn leg(&self, from: usize, gap: u64, to: usize) -> Option<u64> {
        let (from, ways_in) = (&self.outlooks[from], &self.outlooks[to].regions);
        let ways_out = from.regions.iter().filter(|(_, more)| gap + **more <= self.limit);
        let landed = ways_out.filter_map(|(region, _)| ways_in.get(region).copied());
        let least = landed.fold(from.places.get(to).map_or(UNREACHED, |more| gap + more), u64::min);
        (least == 0 || least + gap::STRAIGHT <= self.limit).then_some(least)
    }

    /// Adds `rest` and the last place to the order, going on from `at`. False if they do not fit.
    fn complete(&mut self, at: usize, gap: u64, rest: Vec<usize>) -> Result<bool> {
        self.progress.check()?;
        let (last, before) = (self.outlooks.len() - 1, self.order.len());
        self.legs += 3 * rest.len() + 1;
        if self.legs > MOST_LEGS {
            return Err(Error::TourUndecided { limit: MOST_LEGS });
        }
        // A detour never shortens a gap, so each place must fit as the only one that is left.
        let fits = |&to: &usize| {
            let there = self.leg(at, gap, to)?;
            self.leg(to, there, last).map(|_| (to, there))
        };
        let Some(mut choices) = rest.iter().map(fits).collect::<Option<Vec<_>>>() else {
            return Ok(false);
        };
        // A place from which one can come back no worse off is visited at once. A start on an
        // obstacle counts for nothing only the first time.
        let can_return = at != 0 || self.outlooks[0].places.is_empty();
        let harmless = |&mut (to, there): &mut _| {
            can_return && self.leg(to, there, at).is_some_and(|back| back <= gap)
        };
        let visited: Vec<_> = choices.extract_if(.., harmless).map(|(to, _)| to).collect();
        self.order.extend(visited);
        if choices.is_empty() && self.leg(at, gap, last).is_some() {
            self.order.push(last);
            return Ok(true);
        }
        let mut left = vec![0; last.div_ceil(8)];
        choices.iter().for_each(|&(place, _)| left[place / 8] |= 1 << (place % 8));
        let tried = self.tried.entry((at, left)).or_insert(UNREACHED);
        if gap < *tried {
            *tried = gap;
            for &(next, there) in &choices {
                self.order.push(next);
                let rest = choices.iter().map(|choice| choice.0).filter(|&place| place != next);
                if self.complete(next, there, rest.collect())? {
                    return Ok(true);
                }
                self.order.pop();
            }
        }
        self.order.truncate(before);
        Ok(false)
    }
}
