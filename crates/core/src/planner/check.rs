//! Holding a route against the rule. This is also the one place that measures a route.

use std::f64::consts::SQRT_2;
use std::fmt;

use crate::search::Setting;
use crate::{Cell, Error, Gap, Moves, Planner, Pos, Result, Route, gap};

/// The first step of a route that breaks the rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Violation {
    /// The step's number, which is the index of the cell that it leads to; 0 is the start itself.
    pub step: usize,
    /// The cell that the step leads to.
    pub at: Pos,
    /// What is wrong with it.
    pub fault: Fault,
}

/// How a step breaks the rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The cell is not one move from the last.
    NotAMove {
        /// The cell before.
        from: Pos,
    },
    /// The cell is a wall.
    Wall,
    /// A diagonal passes the corner of a wall or, below k = 1, of an obstacle.
    Corner {
        /// The cell whose corner it is.
        of: Pos,
        /// The kind of that cell.
        cell: Cell,
    },
    /// From this step on, this gap cannot end within the limit.
    Gap(Gap),
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { step, at, fault } = *self;
        if step == 0 {
            return write!(f, "the route starts on a wall, at {at}");
        }
        write!(f, "step {step}, to {at}, ")?;
        match fault {
            Fault::NotAMove { from } => write!(f, "is not one move from {from}"),
            Fault::Wall => write!(f, "enters a wall"),
            Fault::Corner { of, cell } => {
                let kind = if cell == Cell::Wall { "wall" } else { "obstacle" };
                write!(f, "passes the corner of the {kind} at {of}")
            }
            Fault::Gap(Gap { length, .. }) => {
                write!(f, "takes a gap past the limit; the whole gap is {length} long")
            }
        }
    }
}

impl Planner {
    /// Measures a route if it obeys the rule, or else finds the first step that does not.
    /// No cells, or a cell off the map, is an error.
    ///
    /// ```
    /// use patrol_core::{Planner, Pos, Rule};
    ///
    /// let cells = [0, 1, 2, 3].map(|col| Pos::new(0, col));
    /// let mut planner = Planner::new("0110".parse()?, Rule::new(2)?);
    /// assert_eq!(planner.check(&cells)?.unwrap().longest_gap(), 2.0);
    /// planner.set_rule(Rule::new(1)?);
    /// assert_eq!(planner.check(&cells)?.unwrap_err().step, 2);
    /// # Ok::<(), patrol_core::Error>(())
    /// ```
    pub fn check(&self, cells: &[Pos]) -> Result<Result<Route, Violation>> {
        if cells.is_empty() {
            return Err(Error::NoPositions("cell"));
        }
        cells.iter().try_for_each(|&at| self.grid().index(at).map(drop))?;
        Ok(measure(&self.setting, cells).map(|route| Route { cells: cells.to_vec(), ..route }))
    }
}

/// Measures a route that a search has found.
pub(super) fn measure_legal(setting: &Setting, cells: Vec<Pos>) -> Route {
    // Here a route has nothing to measure, and in a maze it has millions of cells.
    if setting.rule.moves == Moves::Four && setting.rule.k() < 1.0 && setting.costs.is_none() {
        let length = (cells.len() - 1) as f64;
        return Route { cells, length, cost: length, gaps: Vec::new() };
    }
    let route = measure(setting, &cells).expect("the searches find only legal routes");
    Route { cells, ..route }
}

/// Whether the rule allows a route whose cells are on the map.
pub(super) fn is_legal(setting: &Setting, cells: &[Pos]) -> bool {
    measure(setting, cells).is_ok()
}

/// All of a route but its cells, which must be on the map.
fn measure(setting: &Setting, cells: &[Pos]) -> Result<Route, Violation> {
    let Walk { gaps, diagonals, broken } = walk(setting, cells);
    let rule = setting.rule;
    if let Some(&gap) = gaps.iter().find(|gap| gap.length > rule.k()) {
        let doomed = |&step: &usize| {
            let so_far = &cells[gap.first - 1..=step];
            gap_length(rule.moves, so_far, true) > rule.k()
        };
        let steps: Vec<_> = (gap.first..=gap.last).collect();
        let step = gap.first + steps.partition_point(|step| !doomed(step));
        return Err(Violation { step, at: cells[step], fault: Fault::Gap(gap) });
    }
    if let Some((step, fault)) = broken {
        return Err(Violation { step, at: cells[step], fault });
    }
    let diagonal = if rule.moves == Moves::Eight { SQRT_2 } else { 1.0 };
    let length = (cells.len() - 1 - diagonals) as f64 + diagonals as f64 * diagonal;
    let cost = setting.costs.as_ref().map_or(length, |costs| {
        let (values, cols) = (costs.values(), costs.cols());
        let cost = |at: Pos| values[at.row as usize * cols + at.col as usize];
        let mut sums = [0.0; 2];
        for step in cells.windows(2) {
            sums[usize::from(is_diagonal(step))] += cost(step[0]) + cost(step[1]);
        }
        (sums[0] + sums[1] * diagonal) / 2.0
    });
    Ok(Route { cells: Vec::new(), length, cost, gaps })
}

/// A route up to the first step that is wrong whatever the gaps.
struct Walk {
    gaps: Vec<Gap>,
    diagonals: usize,
    broken: Option<(usize, Fault)>,
}

fn walk(setting: &Setting, cells: &[Pos]) -> Walk {
    let (rule, bits, cols) = (setting.rule, setting.grid.bits(), setting.grid.cols());
    let kind = |at: Pos| bits.cell(at.row as usize * cols + at.col as usize);
    let mut walk = Walk { gaps: Vec::new(), diagonals: 0, broken: None };
    if kind(cells[0]) == Cell::Wall {
        return Walk { broken: Some((0, Fault::Wall)), ..walk };
    }
    // The gap from `first` to `last`, measured up to the cell `end`.
    let gap = |first: usize, last: usize, end: usize| {
        let length = gap_length(rule.moves, &cells[first - 1..=end], end == last);
        Gap { first, last, length }
    };
    let mut entered = None;
    for (step, pair) in (1..).zip(cells.windows(2)) {
        let (from, to, cell) = (pair[0], pair[1], kind(pair[1]));
        let mut fault = (cell == Cell::Wall).then_some(Fault::Wall);
        let (down, across) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
        if down + across != 1 {
            if down != 1 || across != 1 || rule.moves == Moves::Four {
                fault = Some(Fault::NotAMove { from });
            } else if !rule.cut_corners && fault.is_none() {
                let corners = [Pos::new(from.row, to.col), Pos::new(to.row, from.col)];
                let closed = corners.into_iter().find(|&at| kind(at) >= setting.closed());
                fault = closed.map(|of| Fault::Corner { of, cell: kind(of) });
            }
            walk.diagonals += 1;
        }
        if let Some(fault) = fault {
            walk.broken = Some((step, fault));
            break;
        }
        if cell == Cell::Obstacle {
            entered.get_or_insert(step);
        } else if let Some(first) = entered.take() {
            walk.gaps.push(gap(first, step - 1, step));
        }
    }
    if let Some(first) = entered {
        let last = walk.broken.map_or(cells.len(), |(step, _)| step) - 1;
        walk.gaps.push(gap(first, last, last));
    }
    walk
}

/// The length of a gap, given with the cell before it and, unless it `ends_inside`, the one after.
#[inline]
fn gap_length(moves: Moves, cells: &[Pos], ends_inside: bool) -> f64 {
    let obstacles = cells.len() as u64 - 2 + u64::from(ends_inside);
    if moves != Moves::Eight {
        return obstacles as f64;
    }
    let diagonal = |step: &[Pos]| u64::from(is_diagonal(step));
    let outside =
        diagonal(cells) + if ends_inside { 0 } else { diagonal(&cells[cells.len() - 2..]) };
    let diagonal_halves = 2 * cells.windows(2).map(diagonal).sum::<u64>() - outside;
    gap::length(2 * obstacles - diagonal_halves, diagonal_halves)
}

#[inline]
fn is_diagonal(step: &[Pos]) -> bool {
    (step[0].row != step[1].row) & (step[0].col != step[1].col)
}
