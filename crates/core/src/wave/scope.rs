//! Which tiles a search may enter. This is all the goal direction that the wave has, and it is
//! asked once a tile, so the steps themselves pay nothing for it.

use crate::area::Area;
use crate::{Grid, Pos};

/// A few areas that cover one end's cells, and so bound the distance to them from below.
#[derive(Debug, Default)]
pub struct Cover {
    areas: Vec<Area>,
}

impl Cover {
    pub fn set(&mut self, cells: &[Pos]) {
        self.areas.clear();
        self.areas.extend(Area::around(cells, 16));
    }

    #[inline(always)]
    pub fn distance(&self, from: Area) -> u32 {
        self.areas.iter().map(|area| area.apart(from).iter().sum()).min().unwrap_or(u32::MAX)
    }
}

/// What a wave knows of the way that it has come and the way ahead.
#[derive(Debug, Default)]
pub struct Bearings {
    origin: Cover,
    target: Cover,
    /// No cell that this wave has reached is farther from its origin, on open ground.
    pub reach: u32,
    /// The opposite wave's reach and time, when last seen.
    pub opposite: (u32, u64),
}

impl Bearings {
    pub fn set(&mut self, origin: &[Pos], target: &[Pos]) {
        self.origin.set(origin);
        self.target.set(target);
        (self.reach, self.opposite) = (0, (u32::MAX, 0));
    }

    #[inline(always)]
    pub fn enter(&mut self, area: Area) {
        self.reach = self.reach.max(self.origin.distance(area) + area.min.manhattan(area.max));
    }

    /// The fewest moves from `area` to the target. From beyond the opposite wave's reach, a route
    /// must first come within it, and then has that wave's whole time to go.
    #[inline(always)]
    fn to_go(&self, area: Area) -> u64 {
        let (apart, (reach, time)) = (self.target.distance(area), self.opposite);
        u64::from(apart) + if apart > reach { time.saturating_sub(reach.into()) } else { 0 }
    }
}

/// The cells near the straight line between two ends.
#[derive(Clone, Copy, Debug)]
pub struct Corridor {
    from: Pos,
    to: Pos,
    radius: u32,
}

impl Corridor {
    /// The corridors to try before the full search. Together they cost a small part of it.
    pub fn widening(from: Pos, to: Pos, grid: &Grid) -> impl Iterator<Item = Self> + use<> {
        const NARROWEST: u32 = 16;
        let apart = from.manhattan(to);
        let flood = u64::from(apart).pow(2).min((grid.rows() * grid.cols()) as u64);
        let widest = (flood / 12 / u64::from(apart.max(1))) as u32;
        let wider = (0..8).rev().map(move |times| widest >> (2 * times));
        let first = (apart >= 16 * NARROWEST).then_some(NARROWEST);
        let radii = first.into_iter().chain(wider.filter(|&radius| radius >= 2 * NARROWEST));
        radii.map(move |radius| Self { from, to, radius })
    }

    #[inline(always)]
    fn holds(&self, area: Area) -> bool {
        let offset = |at: Pos| {
            [
                f64::from(at.row) - f64::from(self.from.row),
                f64::from(at.col) - f64::from(self.from.col),
            ]
        };
        let dot = |a: [f64; 2], b: [f64; 2]| a[0] * b[0] + a[1] * b[1];
        let centre =
            Pos::new(area.min.row.midpoint(area.max.row), area.min.col.midpoint(area.max.col));
        let (line, point) = (offset(self.to), offset(centre));
        let along = (dot(line, point) / dot(line, line)).clamp(0.0, 1.0);
        let aside = [point[0] - along * line[0], point[1] - along * line[1]];
        dot(aside, aside) <= f64::from(self.radius).powi(2)
    }
}

/// The limits of one search.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub corridor: Option<Corridor>,
    /// No longer route is wanted.
    pub longest: u64,
}

impl Scope {
    pub const ALL: Self = Self { corridor: None, longest: u64::MAX };

    /// Whether a wave that first comes to `area` at `time` may enter it.
    #[inline(always)]
    pub fn admits(&self, area: Area, time: u64, bearings: &Bearings) -> bool {
        time + bearings.to_go(area) <= self.longest
            && self.corridor.is_none_or(|corridor| corridor.holds(area))
    }
}
