//! The waypoints of a map, and which of them a cell has in plain sight.
//!
//! On free ground a shortest route can be pulled taut, so that it bends only at convex corners and
//! grazes each of them. A corner is grazed by lines of one *slant*, falling or rising. Between two
//! bends, either all the straightest ways are clear, or one of them passes another corner of that
//! slant. So it is enough to link waypoints whose straightest ways hold no other waypoint of their
//! slant and no closed cell. Those ways fill a rectangle with four moves, else a parallelogram.
//!
//! This is the simple subgoal graph of Uras, Koenig and Hernández, less the links that graze nothing.

use super::plane::{Plane, Point, moved};
use crate::Result;

pub struct Sight {
    closed: Plane,
    /// For each slant, the closed cells and its waypoints: by rows, and by columns.
    stops: [[Plane; 2]; 2],
    waypoints: Plane,
    /// The waypoints before each word, which numbers them in row order.
    before: Vec<u32>,
    diagonals: bool,
}

impl Sight {
    /// `extra` are waypoints of both slants, beside the corners of `closed`.
    pub fn new(closed: Plane, extra: impl Iterator<Item = Point>, diagonals: bool) -> Result<Self> {
        let corners = |at: Point, slant: i32| {
            let corner = |[down, right]: Point| {
                let closed = |step| closed.window(moved(at, step, 1));
                closed([down, right]) & !closed([down, 0]) & !closed([0, right])
            };
            closed.window(at) | corner([-1, slant]) | corner([1, -slant])
        };
        let mut falling = closed.map(u64::MAX, |at| corners(at, 1))?;
        let mut rising = closed.map(u64::MAX, |at| corners(at, -1))?;
        for at in extra {
            falling.set(at);
            rising.set(at);
        }
        let waypoints =
            closed.map(0, |at| (falling.window(at) | rising.window(at)) & !closed.window(at))?;
        let counts = waypoints.words.iter().map(|word| word.count_ones());
        let before =
            counts.scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))).collect();
        let columns = [falling.transposed()?, rising.transposed()?];
        let [falling_columns, rising_columns] = columns;
        Ok(Self {
            closed,
            stops: [[falling, falling_columns], [rising, rising_columns]],
            waypoints,
            before,
            diagonals,
        })
    }

    /// Every waypoint, in the order of their numbers.
    pub fn waypoints(&self) -> impl Iterator<Item = Point> {
        self.waypoints.ones()
    }

    #[inline(always)]
    pub fn number(&self, waypoint: Point) -> u32 {
        let place = self.waypoints.place(waypoint);
        self.before[place / 64]
            + (self.waypoints.words[place / 64] & !(u64::MAX << (place % 64))).count_ones()
    }

    #[inline(always)]
    pub fn is_open(&self, at: Point) -> bool {
        !self.closed.get(at)
    }

    /// The waypoints that a waypoint is linked to, of those later in row order.
    #[inline(always)]
    pub fn later_links(&self, from: Point, found: &mut Vec<Point>) {
        for step in [[0, 1], [1, 0]] {
            self.straight(from, step, found);
        }
        if self.stops[0][0].get(from) {
            self.fan(from, [1, 1], found);
        }
        if self.stops[1][0].get(from) {
            self.fan(from, [1, -1], found);
        }
    }

    /// The waypoints by which a route from or to this open cell may join the graph.
    #[inline(always)]
    pub fn entrances(&self, from: Point, found: &mut Vec<Point>) {
        found.extend(self.waypoints.get(from).then_some(from));
        for step in [[0, 1], [1, 0], [0, -1], [-1, 0]] {
            self.straight(from, step, found);
        }
        // Spelled out, so that each is compiled for its direction.
        self.fan(from, [1, 1], found);
        self.fan(from, [1, -1], found);
        self.fan(from, [-1, 1], found);
        self.fan(from, [-1, -1], found);
    }

    /// Whether one of the straightest ways is open. If it is not, a route needs waypoints.
    #[inline(always)]
    pub fn is_clear(&self, mut at: Point, to: Point) -> bool {
        while at != to {
            let [down, right] = [(to[0] - at[0]).signum(), (to[1] - at[1]).signum()];
            let step = [down, if down != 0 && !self.diagonals { 0 } else { right }];
            if !self.can_step(at, step) {
                return false;
            }
            at = moved(at, step, 1);
        }
        true
    }

    #[inline(always)]
    fn can_step(&self, at: Point, [down, right]: Point) -> bool {
        let closed = |step| self.closed.get(moved(at, step, 1));
        !(closed([down, right]) | closed([down, 0]) | closed([0, right]))
    }

    /// The steps along a row or column to the next stop of a slant.
    #[inline(always)]
    fn scan(&self, slant: usize, [y, x]: Point, [down, right]: Point, most: i32) -> i32 {
        let [rows, columns] = &self.stops[slant];
        if down == 0 {
            rows.scan([y, x], right > 0, most)
        } else {
            columns.scan([x, y], down > 0, most)
        }
    }

    #[inline(always)]
    fn straight(&self, from: Point, step: Point, found: &mut Vec<Point>) {
        let steps = self.scan(0, from, step, i32::MAX);
        let stop = moved(from, step, steps.min(self.scan(1, from, step, steps)));
        found.extend(self.is_open(stop).then_some(stop));
    }

    /// Sweeps a quadrant: walks down its lead (the diagonal, or else the column) and looks along
    /// rays from there, each no farther than the last.
    #[inline(always)]
    fn fan(&self, mut at: Point, [down, right]: Point, found: &mut Vec<Point>) {
        let slant = usize::from(down != right);
        let lead = [down, if self.diagonals { right } else { 0 }];
        let mut along_row = self.scan(slant, at, [0, right], i32::MAX) - 1;
        let mut along_column =
            if self.diagonals { self.scan(slant, at, [down, 0], i32::MAX) - 1 } else { 0 };
        // A diagonal step passes the first cell of each ray, so clear rays vouch for it.
        while if self.diagonals {
            along_row.min(along_column) > 0 || self.can_step(at, lead)
        } else {
            along_row > 0
        } {
            at = moved(at, lead, 1);
            if self.stops[slant][0].get(at) {
                found.extend((self.diagonals && self.is_open(at)).then_some(at));
                return;
            }
            along_row = self.look(slant, at, [0, right], along_row, found);
            along_column = self.look(slant, at, [down, 0], along_column, found);
        }
    }

    /// Looks `reach` steps along a ray, and returns how many of them are clear.
    #[inline(always)]
    fn look(
        &self,
        slant: usize,
        from: Point,
        ray: Point,
        reach: i32,
        found: &mut Vec<Point>,
    ) -> i32 {
        let steps = if reach > 0 { self.scan(slant, from, ray, reach) } else { 1 };
        if steps > reach {
            return reach;
        }
        let stop = moved(from, ray, steps);
        found.extend(self.is_open(stop).then_some(stop));
        steps - 1
    }
}
