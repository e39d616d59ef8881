//! A map prepared for many queries: a small graph with the same distances between free cells.
//!
//! Its waypoints are the corners that routes bend around ([`sight`]) and the ends of the gaps that
//! they need ([`crossings`], [`shortcuts`]). A query joins its two ends to the graph and runs A*,
//! guided by the distances to a few landmarks if those have been worth finding.

mod crossings;
mod graph;
mod landmarks;
mod metric;
mod plane;
mod query;
mod shortcuts;
mod sight;

use fearless_simd::dispatch;

use self::graph::{Edge, Graph};
use self::landmarks::Marks;
use self::metric::Metric;
use self::plane::{Plane, Point, moved};
pub use self::query::Scratch;
use self::shortcuts::Shortcuts;
use self::sight::Sight;
use crate::search::Setting;
use crate::{Error, Moves, Pages, Result, in_parallel};

/// With walls or diagonals, the cells that a gap can reach must fit in a window of one word a row.
const K_BELOW: f64 = 30.0;
/// Past this many free cells beside closed ones, or this many edges, the graph is not small.
const MOST_SHORE: usize = 1 << 23;
const MOST_EDGES: usize = 1 << 25;

pub struct Prepared {
    sight: Sight,
    metric: Metric,
    points: Vec<Point>,
    graph: Graph,
    marks: Pages<Marks>,
    has_landmarks: bool,
}

/// The layer of the grid that is closed and the longest gap in it, if the rule can be prepared.
fn plan(setting: &Setting) -> Option<(usize, f64)> {
    match setting.rule.k() {
        _ if setting.costs.is_some() => None,
        ..1.0 => Some((0, 0.0)),
        k @ ..K_BELOW => Some((0, k)),
        k if k >= 2.0 * setting.cells() as f64 => Some((1, 0.0)),
        k => (setting.rule.moves == Moves::Four).then_some((0, k)),
    }
}

/// Four moves and no walls.
fn is_plain(setting: &Setting) -> bool {
    setting.rule.moves == Moves::Four && setting.grid.counts().wall == 0
}

/// The open cells that have one of `beside` next to them, on a diagonal too if the rule has those.
fn shore(setting: &Setting, closed: &Plane, beside: impl Fn(Point) -> u64) -> Result<Plane> {
    let steps = [[0, 1], [1, 0], [0, -1], [-1, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]];
    let steps = &steps[..if setting.rule.moves == Moves::Four { 4 } else { 8 }];
    let around = |at| steps.iter().fold(0, |any, &step| any | beside(moved(at, step, 1)));
    closed.map(0, |at| around(at) & !closed.window(at))
}

/// The ways between open cells that leave open ground and are needed, with their weights.
fn needed_ways(setting: &Setting, closed: &Plane, k: f64) -> Result<Vec<Vec<(Point, Point, u32)>>> {
    let (moves, level) = (setting.rule.moves, setting.level.simd());
    let cut_corners = setting.rule.cut_corners && moves != Moves::Four;
    if k == 0.0 && !cut_corners {
        return Ok(Vec::new());
    }
    let walls = Plane::of(&setting.grid, 1)?;
    let passable = |at| closed.window(at) & if cut_corners { u64::MAX } else { !walls.window(at) };
    let shore: Vec<_> = shore(setting, closed, passable)?.ones().collect();
    let free = is_plain(setting)
        .then(|| closed.map(u64::MAX, |at| !closed.window(at) | walls.window(at)))
        .transpose()?;
    gather(setting, &shore, |points, ways| {
        if let Some(free) = &free {
            dispatch!(level, _simd => for &from in points {
                crossings::crossings_without_walls(closed, free, from, k as u32, |to, weight| ways.push((from, to, weight)));
            });
        } else if moves == Moves::Four {
            dispatch!(level, _simd => for &from in points {
                crossings::crossings(closed, &walls, from, k as u32, |to, weight| ways.push((from, to, weight)));
            });
        } else {
            let mut search = Shortcuts::new(closed, &walls, Metric::new(moves), k, cut_corners);
            dispatch!(level, simd => for &from in points {
                search.from(simd, from, |to, weight| ways.push((from, to, weight)));
            });
        }
    })
}

impl Prepared {
    /// Roughly the least that preparing takes, in seconds of one thread, without a look at the map.
    pub fn least_price(setting: &Setting) -> Option<f64> {
        let [stride, rows] = Plane::shape(&setting.grid);
        let fits = stride.max(rows) < 1 << 24;
        plan(setting).filter(|_| fits).map(|_| 20e-6 + 30e-9 * (stride * rows) as f64)
    }

    /// Roughly what preparing takes; infinity if the graph would be too large.
    pub fn price(setting: &Setting) -> Result<f64> {
        let (Some((layer, k)), Some(least)) = (plan(setting), Self::least_price(setting)) else {
            return Ok(f64::INFINITY);
        };
        let closed = Plane::of(&setting.grid, layer)?;
        let shore: usize = shore(setting, &closed, |at| closed.window(at))?
            .words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum();
        let each = 100e-9
            + 3e-9
                * match setting.rule.moves {
                    _ if is_plain(setting) => 8.0 * k.min(100.0),
                    _ if k >= K_BELOW => return Ok(f64::INFINITY),
                    Moves::Four => k * k,
                    Moves::Eight | Moves::King => k * (k + 4.0).powi(2),
                };
        Ok(if shore > MOST_SHORE { f64::INFINITY } else { least + each * shore as f64 })
    }

    /// Prepares a map whose [`price`](Self::price) is finite. May run out of memory.
    pub fn new(setting: &Setting) -> Result<Self> {
        let (layer, k) = plan(setting).expect("the price is finite");
        let (closed, metric) = (Plane::of(&setting.grid, layer)?, Metric::new(setting.rule.moves));
        let gaps = needed_ways(setting, &closed, k)?;
        let ends = gaps.iter().flatten().flat_map(|&(from, to, _)| [from, to]);
        let sight = Sight::new(closed, ends, setting.rule.moves != Moves::Four)?;
        let points: Vec<_> = sight.waypoints().collect();
        let mut edges = gather(setting, &points, |points, edges: &mut Vec<Edge>| {
            let mut seen = Vec::new();
            dispatch!(setting.level.simd(), _simd => for &from in points {
                sight.later_links(from, &mut seen);
                for to in seen.drain(..) {
                    edges.push([sight.number(from), sight.number(to), metric.between(from, to)]);
                }
            });
        })?;
        edges.push(
            gaps.iter()
                .flatten()
                .map(|&(from, to, weight)| [sight.number(from), sight.number(to), weight])
                .collect(),
        );
        let graph = Graph::new(points.len(), &edges)?;
        let mut marks = Pages::<Marks>::zeroed(points.len())?;
        for (marks, &at) in marks.iter_mut().zip(&points) {
            marks.0[..4].copy_from_slice(&metric.bearings(at));
        }
        Ok(Self { sight, metric, points, graph, marks, has_landmarks: false })
    }
}

/// What `work` finds for all the points, a run of them at a time, in a list for each thread.
fn gather<T: Send>(
    setting: &Setting,
    points: &[Point],
    work: impl Fn(&[Point], &mut Vec<T>) + Sync,
) -> Result<Vec<Vec<T>>> {
    const RUN: usize = 1024;
    let threads = setting.threads().min(points.len().div_ceil(RUN));
    let lists = in_parallel(0..threads, |thread| {
        let mut found = Vec::new();
        for run in points.chunks(RUN).skip(thread).step_by(threads) {
            setting.progress.check()?;
            work(run, &mut found);
            if found.len() > MOST_EDGES / threads {
                return Err(Error::OutOfMemory { bytes: size_of_val(&found[..]) });
            }
        }
        Ok(found)
    });
    lists.into_iter().collect()
}
