//! Seeded maps, rules and costs.

use std::f64::consts::SQRT_2;
use std::fmt;

use fastrand::Rng;
use patrol_core::{Cell, Costs, Grid, Moves, Planner, Pos, Rule};

pub const MOVES: [Moves; 3] = [Moves::Four, Moves::Eight, Moves::King];

/// Each cell is a wall, or else an obstacle, with these chances.
pub fn noise(rng: &mut Rng, rows: usize, cols: usize, obstacles: f64, walls: f64) -> Grid {
    let cell = |_| match (rng.f64() < walls, rng.f64() < obstacles) {
        (true, _) => Cell::Wall,
        (_, true) => Cell::Obstacle,
        _ => Cell::Free,
    };
    Grid::from_fn(rows, cols, cell).unwrap()
}

/// Rectangles of all kinds, laid over each other: wide gaps, rooms and sealed-off places.
pub fn patches(rng: &mut Rng, rows: usize, cols: usize) -> Grid {
    let mut codes = vec![rng.u8(0..2); rows * cols];
    for _ in 0..rng.usize(2..24) {
        let (top, left, code) =
            (rng.usize(..rows), rng.usize(..cols), [0, 0, 1, 1, 2][rng.usize(..5)]);
        let mut size = [rng.usize(1..=rows.div_ceil(2)), rng.usize(1..=cols.div_ceil(2))];
        if code == 2 {
            size[rng.usize(..2)] = 1;
        }
        for row in top..rows.min(top + size[0]) {
            codes[row * cols..][left..cols.min(left + size[1])].fill(code);
        }
    }
    Grid::from_codes(rows, cols, &codes).unwrap()
}

/// Free boxes and diamonds in a sea of obstacles, with a few reefs of walls if wanted.
pub fn islands(rng: &mut Rng, rows: usize, cols: usize, reefs: usize) -> Grid {
    let shapes: Vec<_> = (0..reefs + rng.usize(20..60))
        .map(|_| {
            (Pos::new(rng.u32(..rows as u32), rng.u32(..cols as u32)), rng.u32(..9), rng.bool())
        })
        .collect();
    let cell = |at: Pos| {
        let covers = |&(centre, radius, diamond): &(Pos, u32, bool)| {
            let square = at.row.abs_diff(centre.row).max(at.col.abs_diff(centre.col));
            radius >= if diamond { at.manhattan(centre) } else { square }
        };
        let kind = |shape| if shape < reefs { Cell::Wall } else { Cell::Free };
        shapes.iter().position(covers).map_or(Cell::Obstacle, kind)
    };
    Grid::from_fn(rows, cols, cell).unwrap()
}

/// Noise or patches, with at least one cell that is no wall.
pub fn any_grid(rng: &mut Rng, rows: usize, cols: usize) -> Grid {
    let obstacles = [0.1, 0.4, 0.6, 0.8, 0.9, 0.97][rng.usize(..6)];
    let walls = [0.0, 0.0, 0.1, 0.3][rng.usize(..4)];
    let mut grid = if rng.u8(..3) == 0 {
        patches(rng, rows, cols)
    } else {
        noise(rng, rows, cols, obstacles, walls)
    };
    grid.set((rng.u32(..rows as u32), rng.u32(..cols as u32)), Cell::Free).unwrap();
    grid
}

/// Any moves, and limits on both sides of the lengths that gaps can have.
pub fn any_rule(rng: &mut Rng) -> Rule {
    let k = match rng.u8(..10) {
        0 => 0.0,
        1 => f64::INFINITY,
        2..=4 => f64::from(rng.u8(1..5)),
        5 => f64::from(rng.u8(5..12)),
        6 | 7 => rng.f64() * 5.0,
        _ => {
            let gap = (f64::from(rng.u8(0..4)) + f64::from(rng.u8(1..5)) * SQRT_2) / 2.0;
            [gap.next_down(), gap, gap.next_up()][rng.usize(..3)]
        }
    };
    Rule::new(k).unwrap().with_moves(MOVES[rng.usize(..3)]).with_cut_corners(rng.u8(..4) == 0)
}

/// Costs with many ties, with none, nearly level, or over many orders of magnitude.
pub fn any_costs(rng: &mut Rng, rows: usize, cols: usize) -> Costs {
    let style = rng.u8(..6);
    let cost = |_| match style {
        0 => f64::from(rng.u8(1..4)),
        1 => 0.05 + rng.f64(),
        2 => 1.0 + rng.f64() * 1e-3,
        3 => 10f64.powf(rng.f64() * 12.0 - 6.0),
        4 => [0.1, 0.1, 0.1, 0.1, 0.1, 0.7][rng.usize(..6)],
        _ => [1e-30, 1.0, 1.0, 2.5, 2.5, 1e30][rng.usize(..6)],
    };
    Costs::new(rows, cols, (0..rows * cols).map(cost).collect::<Vec<_>>().into()).unwrap()
}

/// A map with its rule and costs.
#[derive(Clone)]
pub struct Case {
    pub grid: Grid,
    pub rule: Rule,
    pub costs: Option<Costs>,
}

impl Case {
    /// A case without costs.
    pub fn new(grid: Grid, rule: Rule) -> Self {
        Self { grid, rule, costs: None }
    }

    /// Anything with sides up to `side`.
    pub fn any(rng: &mut Rng, side: usize) -> Self {
        let (rows, cols) = (rng.usize(1..=side), rng.usize(1..=side));
        Self::shaped(rng, rows, cols)
    }

    pub fn shaped(rng: &mut Rng, rows: usize, cols: usize) -> Self {
        let costs = rng.bool().then(|| any_costs(rng, rows, cols));
        Self { grid: any_grid(rng, rows, cols), rule: any_rule(rng), costs }
    }

    pub fn with_k(&self, k: f64) -> Self {
        Self { rule: self.rule.with_k(k).unwrap(), ..self.clone() }
    }

    pub fn planner(&self) -> Planner {
        let planner = Planner::new(self.grid.clone(), self.rule);
        match &self.costs {
            Some(costs) => planner.with_costs(costs.clone()).unwrap(),
            None => planner,
        }
    }

    /// Every position, in row order.
    pub fn positions(&self) -> impl Iterator<Item = Pos> + use<> {
        let last = self.grid.last();
        (0..=last.row).flat_map(move |row| (0..=last.col).map(move |col| Pos { row, col }))
    }

    pub fn index(&self, at: Pos) -> usize {
        self.grid.index(at).unwrap()
    }

    /// `count` positions, not always distinct, on cells no worse than `worst`.
    pub fn pick(&self, rng: &mut Rng, count: usize, worst: Cell) -> Vec<Pos> {
        let all: Vec<_> = self.positions().filter(|&at| self.grid.get(at) <= Some(worst)).collect();
        (0..count).map(|_| all[rng.usize(..all.len())]).collect()
    }

    /// Starts or goals: mostly one, free or not.
    pub fn ends(&self, rng: &mut Rng) -> Vec<Pos> {
        let (count, worst) = ([1, 1, 1, 2, 5][rng.usize(..5)], Cell::ALL[rng.usize(..2)]);
        self.pick(rng, count, worst)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?} costs {:?}", self.grid, self.rule, self.costs.as_ref().map(Costs::range))
    }
}

/// Runs `test` with a generator for each seed below `count`, and names the seed that fails.
/// The variable `PATROL_SEEDS` multiplies the count.
pub fn for_seeds(count: u64, mut test: impl FnMut(&mut Rng)) {
    struct Seed(u64);
    impl Drop for Seed {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("failed at seed {}", self.0);
            }
        }
    }
    let times = std::env::var("PATROL_SEEDS").map_or(1, |times| times.parse().unwrap());
    for seed in (0..count * times).map(Seed) {
        test(&mut Rng::with_seed(seed.0));
    }
}
