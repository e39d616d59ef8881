//! Four moves on generated maps, beside three scalar searches. Every answer is checked.
//!
//! Patrol's times include making its `Grid` from the same bytes, and tracing the route.

mod maps;
mod peers;

use std::time::Instant;

use fastrand::Rng;
use patrol_core::{CornerSolver, Grid, Planner, Pos, Rule, VectorLevel, all_cores, vector_level};

use crate::maps::{FREE, Map};
use crate::peers::{At, Peer};

const SIDE: usize = 2048;
const PEERS: [Peer; 3] = [peers::textbook, peers::pruned_a_star, peers::pathfinding];

/// Prints the best milliseconds of up to seven runs, each of which must give `expected`.
fn time<T: PartialEq>(expected: &T, mut work: impl FnMut() -> T) {
    let (all, mut best) = (Instant::now(), f64::INFINITY);
    for _ in (0..7).take_while(|_| all.elapsed().as_secs_f64() < 0.4) {
        let clock = Instant::now();
        let answer = work();
        best = best.min(clock.elapsed().as_secs_f64());
        assert!(answer == *expected, "the answers differ");
    }
    print!("{:>13.2}", best * 1e3);
}

fn heading(title: &str, columns: &[&str]) {
    print!("\n{title:<32}");
    columns.iter().for_each(|column| print!("{column:>13}"));
    println!();
}

fn planner(map: &Map, k: u8, threads: usize, level: VectorLevel) -> Planner {
    let grid = Grid::from_codes(map.side, map.side, &map.codes).unwrap();
    let mut planner = Planner::new(grid, Rule::new(k).unwrap());
    planner.set_threads(threads);
    planner.set_vector_level(level);
    planner
}

fn single_routes(rng: &mut Rng) {
    type Family = (&'static str, u8, fn(&mut Rng) -> Map);
    let families: [Family; 8] = [
        ("noise 0.37", 0, |rng| Map::noise(rng, SIDE, 0.37)),
        ("noise 0.88", 3, |rng| Map::noise(rng, SIDE, 0.88)),
        ("noise 0.98", 12, |rng| Map::noise(rng, SIDE, 0.98)),
        ("noise 0.4, an easy way", 2, |rng| Map::noise(rng, SIDE, 0.4)),
        ("islands", 12, |rng| Map::islands(rng, SIDE, 15, 1000)),
        ("town", 4, |rng| Map::town(rng, SIDE)),
        ("maze 8 wide", 0, |rng| Map::maze(rng, SIDE, 8)),
        ("maze 1 wide", 0, |rng| Map::maze(rng, SIDE, 1)),
    ];
    let levels = VectorLevel::available();
    let mut columns = vec!["textbook", "pruned A*", "pathfinding", "Patrol"];
    columns.extend(levels.iter().map(|level| level.name()));
    heading(&format!("one route, {SIDE}²"), &columns);
    let goal = (SIDE as u16 - 1, SIDE as u16 - 1);
    for (name, k, make) in families {
        let with_route = |map| Some((peers::pruned_a_star(&map, k, (0, 0), goal)?, map));
        let (length, map) = std::iter::repeat_with(|| make(rng)).find_map(with_route).unwrap();
        print!("{:<32}", format!("{name}, k = {k}"));
        for peer in PEERS {
            time(&Some(length), || peer(&map, k, (0, 0), goal));
        }
        for (threads, level) in [(all_cores(), vector_level())]
            .into_iter()
            .chain(levels.iter().map(|&level| (1, level)))
        {
            time(&Some(length), || {
                let route = planner(&map, k, threads, level).route((0, 0), position(goal)).unwrap();
                route.map(|route| route.length as u32)
            });
        }
        println!();
    }
}

fn position((row, col): At) -> Pos {
    Pos::new(row.into(), col.into())
}

fn many_queries(rng: &mut Rng) {
    heading("2,000 queries, 512²", &["pruned A*", "Patrol", "one thread"]);
    for (name, k, map) in [
        ("town", 4, Map::town(rng, 512)),
        ("islands", 12, Map::islands(rng, 512, 15, 1000)),
        ("maze 8 wide", 0, Map::maze(rng, 512, 8)),
    ] {
        let free = |&(row, col): &At| map.codes[usize::from(row) * 512 + usize::from(col)] == FREE;
        let ends: Vec<At> = std::iter::repeat_with(|| (rng.u16(..512), rng.u16(..512)))
            .filter(free)
            .take(4000)
            .collect();
        let plain = || {
            let lengths =
                ends.chunks(2).map(|ends| peers::pruned_a_star(&map, k, ends[0], ends[1]));
            lengths.map(|length| length.map_or(f64::INFINITY, f64::from)).collect::<Vec<_>>()
        };
        let queries: Vec<_> =
            ends.chunks(2).map(|ends| (position(ends[0]), position(ends[1]))).collect();
        let batch = |threads| planner(&map, k, threads, vector_level()).batch(&queries).unwrap();
        let expected = batch(1);
        print!("{:<32}", format!("{name}, k = {k}"));
        time(&expected, plain);
        time(&expected, || batch(all_cores()));
        time(&expected, || batch(1));
        println!();
    }
}

fn contest_grids(rng: &mut Rng) {
    heading("10,000 grids, 20²", &["textbook", "pruned A*", "pathfinding", "one thread"]);
    let set = |index| (Map::noise(rng, 20, 0.2 + f64::from(index % 70) / 100.0), rng.u8(..7));
    let sets: Vec<_> = (0..10_000).map(set).collect();
    let by = |peer: Peer| {
        sets.iter()
            .map(|(map, k)| peer(map, *k, (0, 0), (19, 19)).map(u64::from))
            .collect::<Vec<_>>()
    };
    let (expected, mut solver) = (by(peers::textbook), CornerSolver::new(1));
    print!("{:<32}", "noise, k = 0 to 6");
    for peer in PEERS {
        time(&expected, || by(peer));
    }
    time(&expected, || {
        sets.iter()
            .map(|(map, k)| solver.fewest_moves(20, 20, (*k).into(), &map.codes).unwrap())
            .collect()
    });
    println!();
}

fn main() {
    println!(
        "Milliseconds. `Patrol` has {} threads; a vector level's column has one.",
        all_cores()
    );
    let mut rng = Rng::with_seed(1);
    single_routes(&mut rng);
    many_queries(&mut rng);
    contest_grids(&mut rng);
}
