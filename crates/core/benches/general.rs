//! Diagonals, costs and the other questions on generated maps. Routes and fields are timed beside
//! the `pathfinding` crate over (cell, gap) states, and checked against it.
//!
//! Patrol's times include making its `Grid`, `Costs` and `Planner`. A number as argument sets the
//! maps' side, and any other argument keeps only the lines that contain it.

#[path = "four_moves/maps.rs"]
mod maps;

use std::f64::consts::SQRT_2;
use std::time::Instant;

use fastrand::Rng;
use pathfinding::prelude::{astar, dijkstra_reach};
use patrol_core::Moves::{Eight, Four, King};
use patrol_core::{Costs, Grid, Moves, Pages, Planner, Pos, Rule, TourAnswer, TourOptions};

use crate::maps::{FREE, Map, OBSTACLE, WALL};

/// The peer needs whole costs: this many to a cell width.
const SCALE: f64 = 1e8;

struct Case<'a> {
    map: &'a Map,
    costs: Option<&'a [f64]>,
    moves: Moves,
    k: f64,
}

/// A cell, and the halves of straight and of diagonal steps in the open gap.
type State = (u32, [u16; 2]);

impl Case<'_> {
    fn planner(&self) -> Planner {
        let side = self.map.side;
        let grid = Grid::from_codes(side, side, &self.map.codes).unwrap();
        let planner = Planner::new(grid, Rule::new(self.k).unwrap().with_moves(self.moves));
        let Some(costs) = self.costs else { return planner };
        planner.with_costs(Costs::new(side, side, Pages::copy_of(costs).unwrap()).unwrap()).unwrap()
    }

    fn corners(&self) -> [[Pos; 1]; 2] {
        [0, self.map.side as u32 - 1].map(|corner| [Pos::new(corner, corner)])
    }

    fn successors(&self, (cell, gap): State) -> impl Iterator<Item = (State, u64)> {
        const STEPS: [(isize, isize); 8] =
            [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
        let Map { side, codes } = self.map;
        let (row, col) = (cell as usize / side, cell as usize % side);
        let closed = if self.k < 1.0 { OBSTACLE } else { WALL };
        let open = move |row, col| row < *side && col < *side && codes[row * side + col] < closed;
        STEPS[..if self.moves == Four { 4 } else { 8 }].iter().filter_map(move |&(down, right)| {
            let (y, x) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
            let diagonal = down != 0 && right != 0;
            (open(y, x) && (!diagonal || open(row, x) && open(y, col))).then_some(())?;
            let (next, kind) = (y * side + x, usize::from(diagonal && self.moves == Eight));
            let (inside, mut after) = (codes[next] == OBSTACLE, gap);
            after[kind] += u16::from(gap != [0, 0]) + u16::from(inside);
            let halves = f64::from(after[0] + u16::from(inside)) + f64::from(after[1]) * SQRT_2;
            let mean = self.costs.map_or(1.0, |costs| costs[cell as usize].midpoint(costs[next]));
            let cost = (mean * [1.0, SQRT_2][kind] * SCALE).ceil() as u64;
            (halves <= 2.0 * self.k)
                .then_some(((next as u32, if inside { after } else { [0, 0] }), cost))
        })
    }

    /// The peer's cost from corner to corner. No cell costs less than 1.
    fn peer_route(&self) -> f64 {
        let (side, last) = (self.map.side, self.map.codes.len() - 1);
        let extra = match self.moves {
            Four => 1.0,
            Eight => SQRT_2 - 1.0,
            King => 0.0,
        };
        let bound = |&(cell, _): &State| {
            let (rows, cols) = ((last - cell as usize) / side, (last - cell as usize) % side);
            (rows.max(cols) as u64 * SCALE as u64)
                + rows.min(cols) as u64 * (extra * SCALE).ceil() as u64
        };
        let found = astar(
            &(0, [0, 0]),
            |&state| self.successors(state),
            bound,
            |state| state.0 as usize == last,
        );
        found.expect("the corners are connected").1 as f64 / SCALE
    }

    /// The sum of the peer's costs from the first corner.
    fn peer_field(&self) -> f64 {
        let mut seen = vec![false; self.map.codes.len()];
        let reached = dijkstra_reach(&(0, [0, 0]), |&state| self.successors(state));
        let firsts =
            reached.filter(|item| !std::mem::replace(&mut seen[item.node.0 as usize], true));
        firsts.map(|item| item.total_cost as f64 / SCALE).sum()
    }
}

/// The answer, and the best milliseconds of up to five runs.
fn time<T>(mut work: impl FnMut() -> T) -> (T, f64) {
    let (all, mut runs) = (Instant::now(), Vec::new());
    while runs.len() < 5 && all.elapsed().as_secs_f64() < 1.0 {
        let clock = Instant::now();
        runs.push((work(), clock.elapsed().as_secs_f64() * 1e3));
    }
    runs.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).expect("it ran")
}

fn is_wanted(title: &str) -> bool {
    let is_filter = |word: &String| !word.starts_with('-') && word.parse::<usize>().is_err();
    let filters: Vec<_> = std::env::args().skip(1).filter(is_filter).collect();
    filters.is_empty() || filters.iter().any(|filter| title.contains(filter))
}

/// Routes with costs whose wide limit binds. They have too many states for the peer.
fn wide_limits(rng: &mut Rng, side: usize, costs: &[f64]) {
    for k in [40, 100, 300] {
        let map = &Map::islands(rng, side, k / 6 + 3, k * k * 7 / 10);
        let title = format!("wide limit, discs, Eight, k = {k}, costs");
        if is_wanted(&title) {
            let case = Case { map, costs: Some(costs), moves: Eight, k: k as f64 };
            let [start, goal] = case.corners();
            let (route, ms) = time(|| case.planner().route_among(&start, &goal).unwrap());
            println!("{title:<60}{ms:>10.2}{}", if route.is_some() { "" } else { "  no route" });
        }
    }
}

fn race(name: &str, case: &Case<'_>, whole_field: bool) {
    let costs = if case.costs.is_some() { ", costs" } else { "" };
    let title = format!("{name}, {:?}, k = {}{costs}", case.moves, case.k);
    if !is_wanted(&title) {
        return;
    }
    let [start, goal] = case.corners();
    let ((found, ours), (expected, theirs)) = if whole_field {
        let (field, ours) = time(|| case.planner().field(&start).unwrap());
        ((field.iter().filter(|cost| cost.is_finite()).sum(), ours), time(|| case.peer_field()))
    } else {
        let cost = || case.planner().route_among(&start, &goal).unwrap().unwrap().cost;
        (time(cost), time(|| case.peer_route()))
    };
    assert!((found / expected - 1.0).abs() < 1e-7, "{name}: {found}, not {expected}");
    println!("{title:<48}{theirs:>12.1}{ours:>10.2}{:>7.0}×", theirs / ours);
}

/// The questions that the peer cannot answer, each checked against routes.
fn questions(rng: &mut Rng, map: &Map) {
    let case = Case { map, costs: None, moves: Eight, k: 12.0 };
    let [start, goal] = case.corners();
    let show = |title: String, ms: f64| println!("{title:<60}{ms:>10.2}");
    let cost =
        |k: f64, from: Pos, to: Pos| Case { k, ..case }.planner().distance(from, to).unwrap();

    let (least, ms) = time(|| case.planner().least_k(&start, &goal).unwrap().unwrap() as f64);
    assert!(
        cost(least, start[0], goal[0]).is_some() && cost(least - 1.0, start[0], goal[0]).is_none()
    );
    show(format!("least k, which is {least}"), ms);

    let (points, ms) = time(|| case.planner().tradeoff(&start, &goal, None).unwrap());
    assert_eq!(points.last().map(|point| point.cost), cost(f64::INFINITY, start[0], goal[0]));
    show(format!("tradeoff, {} points up to k = {}", points.len(), points[points.len() - 1].k), ms);

    let (regions, ms) = time(|| case.planner().regions().unwrap());
    let field = case.planner().field(&start).unwrap();
    let home: Vec<_> =
        (0..field.len()).filter(|&i| map.codes[i] == FREE && field[i].is_finite()).collect();
    assert_eq!(regions.sizes[regions.labels[0] as usize - 1], home.len());
    show(format!("regions, of which there are {}", regions.sizes.len()), ms);

    let stop = |index: usize| Pos::new((index / map.side) as u32, (index % map.side) as u32);
    let stops: Vec<_> = (0..50).map(|_| stop(home[rng.usize(..home.len())])).collect();
    let options = TourOptions { open: true, any_order: true };
    let (TourAnswer::Found(tour), ms) = time(|| case.planner().tour(&stops, options).unwrap())
    else {
        panic!("the stops are in one region")
    };
    let legs = tour.order.windows(2).map(|leg| cost(case.k, stops[leg[0]], stops[leg[1]]).unwrap());
    assert!((legs.sum::<f64>() / tour.route.cost - 1.0).abs() < 1e-9);
    show("tour of 50 stops in any order".into(), ms);
}

fn main() {
    let side = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1024);
    let rng = &mut Rng::with_seed(1);
    let rough: Vec<_> = (0..side * side).map(|_| 1.0 + 9.0 * rng.f64()).collect();
    let [sparse, dense, middling] = [0.25, 0.87, 0.8].map(|chance| Map::noise(rng, side, chance));
    let (islands, town, maze) =
        (Map::islands(rng, side, 15, 1000), Map::town(rng, side), Map::maze(rng, side, 8));

    println!("{:<48}{:>12}{:>10}", format!("milliseconds, {side}²"), "pathfinding", "Patrol");
    let (plain, costs) = (None, Some(&rough[..]));
    for (name, map, costs, moves, k) in [
        ("route, noise 0.25", &sparse, costs, Four, 0.0),
        ("route, noise 0.25", &sparse, costs, Eight, 0.0),
        ("route, maze", &maze, plain, Eight, 0.0),
        ("route, noise 0.87", &dense, costs, Four, 3.0),
        ("route, noise 0.87", &dense, costs, Eight, 3.0),
        ("route, noise 0.87", &dense, plain, Eight, 3.0),
        ("route, noise 0.8", &middling, plain, King, 2.0),
        ("route, town", &town, plain, Eight, 4.5),
        ("route, islands", &islands, plain, Eight, 12.0),
        ("field, noise 0.25", &sparse, plain, Eight, 0.0),
        ("field, noise 0.87", &dense, plain, Eight, 3.0),
    ] {
        race(name, &Case { map, costs, moves, k }, name.starts_with("field"));
    }
    wide_limits(&mut rng.fork(), side, &rough);
    let title = "questions on the islands, with eight moves and k = 12";
    if is_wanted(title) {
        println!("\n{title}");
        questions(rng, &islands);
    }
}
