//! The geometry of a leap: a shortest way between two cells, with nothing in between.

use crate::search::Setting;
use crate::search::guide::half_costs;
use crate::{Pos, gap};

/// How many straight and how many diagonal steps a leap has.
#[derive(Clone, Copy)]
pub(super) struct Steps([u32; 2]);

impl Steps {
    #[inline(always)]
    pub fn between(from: Pos, to: Pos) -> Self {
        let (rows, cols) = (to.row.abs_diff(from.row), to.col.abs_diff(from.col));
        Self([rows.abs_diff(cols), rows.min(cols)])
    }

    /// To the nearest cell of the box with these first and last cells.
    #[inline(always)]
    pub fn to_nearest(from: Pos, [first, last]: [Pos; 2]) -> Self {
        let near = |x: u32, first: u32, last: u32| x.max(first).min(last);
        Self::between(
            from,
            Pos::new(near(from.row, first.row, last.row), near(from.col, first.col, last.col)),
        )
    }

    #[inline(always)]
    pub fn to_farthest(from: Pos, [first, last]: [Pos; 2]) -> Self {
        let far = |x: u32, first: u32, last: u32| {
            if x.abs_diff(first) > x.abs_diff(last) { first } else { last }
        };
        Self::between(
            from,
            Pos::new(far(from.row, first.row, last.row), far(from.col, first.col, last.col)),
        )
    }
}

/// What leaps cost and which are legal, under a rule with diagonals.
#[derive(Clone, Copy)]
pub(super) struct Ruler {
    costs: [f64; 2],
    halves: [u64; 2],
    limit: u64,
}

impl Ruler {
    pub fn new(setting: &Setting) -> Self {
        let rule = setting.rule;
        let costs = half_costs(rule.moves).map(|half| 2.0 * half);
        Self { costs, halves: gap::halves(rule.moves), limit: gap::limit(rule) }
    }

    #[inline(always)]
    pub fn cost(self, Steps([straight, diagonal]): Steps) -> f64 {
        f64::from(straight) * self.costs[0] + f64::from(diagonal) * self.costs[1]
    }

    /// A linear function that is nowhere above the cost of a leap from `from`, and meets it at `at`.
    #[inline(always)]
    pub fn plane_below(self, from: Pos, at: Pos) -> impl Fn(Pos) -> f64 {
        let offset = move |to: Pos| {
            [f64::from(to.row) - f64::from(from.row), f64::from(to.col) - f64::from(from.col)]
        };
        let ([down, right], [straight, diagonal]) = (offset(at), self.costs);
        let rates = [straight, diagonal - straight];
        let steep = usize::from(down.abs() >= right.abs());
        let slopes = [rates[1 - steep].copysign(down), rates[steep].copysign(right)];
        move |to| slopes[0] * offset(to)[0] + slopes[1] * offset(to)[1]
    }

    #[inline(always)]
    fn length(self, Steps([straight, diagonal]): Steps) -> u64 {
        2 * (u64::from(straight) * self.halves[0] + u64::from(diagonal) * self.halves[1])
    }

    /// Whether a leap is legal. Half of its first step lies outside the gap, and half of the last,
    /// unless it `ends_inside`. Those two are diagonals where possible.
    #[inline(always)]
    pub fn allows(self, steps: Steps, ends_inside: bool) -> bool {
        let [first, last] = [0, 1].map(|before| self.halves[usize::from(steps.0[1] > before)]);
        let (more, less) = if ends_inside { (self.halves[0], first) } else { (0, first + last) };
        self.length(steps) + more <= self.limit + less
    }

    /// False if no leap this long or longer is legal.
    #[inline(always)]
    pub fn may_reach(self, steps: Steps) -> bool {
        self.length(steps) <= self.limit + 2 * self.halves[1]
    }

    /// True if every leap this long or shorter is legal.
    #[inline(always)]
    pub fn surely_reaches(self, steps: Steps) -> bool {
        self.length(steps) <= self.limit
    }
}

/// The cells after `from` on a shortest way to `to`: one diagonal, the straight steps, the others.
pub(super) fn line(from: Pos, to: Pos) -> impl Iterator<Item = Pos> {
    let next = move |&at: &Pos| {
        let (rows, cols) = (at.row.abs_diff(to.row), at.col.abs_diff(to.col));
        let towards = |x: u32, goal: u32, moves: bool| {
            if moves || at == from { x + u32::from(x < goal) - u32::from(x > goal) } else { x }
        };
        (at != to).then(|| {
            Pos::new(towards(at.row, to.row, rows >= cols), towards(at.col, to.col, cols >= rows))
        })
    };
    std::iter::successors(Some(from), next).skip(1)
}
