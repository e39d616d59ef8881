//! A map prepared for many queries: a small graph with the same distances between free cells.
//!
//! Its waypoints are the corners that routes bend around ([`sight`]) and the ends of the gaps that
//! they need ([`crossings`], [`shortcuts`]). A query joins its two ends to the graph and runs A*, guided by the
//! distances to a few landmarks if those have been worth finding.

mod crossings;
mod graph;
mod metric;
mod plane;
mod shortcuts;
mod sight;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{dispatch, i32x16, prelude::*};

use self::graph::{Edge, Graph, GraphSearch, Link};
use self::metric::{FAR, Metric};
use self::plane::{Plane, Point, moved, point};
use self::shortcuts::Shortcuts;
use self::sight::Sight;
use crate::search::Setting;
use crate::{Error, Moves, Pages, Pos, Result, in_parallel};

const LANDMARKS: usize = 12;
/// The cells that a gap can reach must fit in a window of one word a row.
const K_BELOW: f64 = 30.0;
/// Past this many free cells beside closed ones, or this many edges, the graph is not small.
const MOST_SHORE: usize = 1 << 23;
const MOST_EDGES: usize = 1 << 25;

/// A point's four bearings, then its distances from the landmarks. No way between two points is
/// shorter than the largest difference.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Marks([i32; 4 + LANDMARKS]);

pub struct Prepared {
    sight: Sight,
    metric: Metric,
    points: Vec<Point>,
    graph: Graph,
    marks: Pages<Marks>,
    has_landmarks: bool,
}

/// One thread's working memory.
#[derive(Default)]
pub struct Scratch {
    search: GraphSearch,
    seen: Vec<Point>,
    ends: [Vec<Link>; 2],
    /// For each waypoint, whether the goal is linked to it.
    exits: Vec<bool>,
}

/// The layer of the grid that is closed and the longest gap in it, if the rule can be prepared.
fn plan(setting: &Setting) -> Option<(usize, f64)> {
    match setting.rule.k() {
        _ if setting.costs.is_some() => None,
        ..1.0 => Some((0, 0.0)),
        k @ ..K_BELOW => Some((0, k)),
        k => (k >= 2.0 * setting.cells() as f64).then_some((1, 0.0)),
    }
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
    gather(setting, &shore, |points, ways| {
        if moves == Moves::Four {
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
            + 3e-9 * if setting.rule.moves == Moves::Four { k * k } else { k * (k + 4.0).powi(2) };
        Ok(if shore > MOST_SHORE { f64::INFINITY } else { least + each * shore as f64 })
    }

    /// Roughly what [`add_landmarks`](Self::add_landmarks) takes; infinity once it is done.
    pub fn landmark_price(&self) -> f64 {
        let one = 40e-9 * self.points.len() as f64 + 3e-9 * self.graph.link_count() as f64;
        if self.has_landmarks { f64::INFINITY } else { 50e-6 + LANDMARKS as f64 * one }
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

    /// Finds the distances from landmarks spread around the rim of the graph's largest part.
    pub fn add_landmarks(&mut self, setting: &Setting) -> Result<()> {
        let (graph, points) = (&self.graph, &self.points);
        let mut sizes = vec![0_u32; points.len()];
        graph.parts.iter().for_each(|&part| sizes[part as usize] += 1);
        if let Some(largest) = (0..points.len() as u32).max_by_key(|&part| sizes[part as usize]) {
            // Every corner of the map, and two places along each side.
            let rim = (0..4)
                .flat_map(|y| (0..4).map(move |x| [y, x]))
                .filter(|at| at.iter().any(|third| third % 3 == 0));
            let last = setting.grid.last();
            let rim: Vec<_> =
                rim.map(|[y, x]| point(Pos::new(last.row / 3 * y, last.col / 3 * x))).collect();
            let columns = in_parallel(rim.chunks(LANDMARKS.div_ceil(setting.threads())), |rim| {
                let mut search = GraphSearch::default();
                let distances = |&place: &Point| {
                    setting.progress.check()?;
                    let members =
                        (0..points.len() as u32).filter(|&at| graph.parts[at as usize] == largest);
                    let landmark = members.min_by_key(|&at| {
                        Metric::new(Moves::Four).between(place, points[at as usize])
                    });
                    let mut column = vec![0; points.len()];
                    search.run(
                        graph,
                        &[[landmark.unwrap_or(largest), 0]],
                        |_| 0,
                        |at, weight| {
                            column[at as usize] = weight as i32;
                            u32::MAX
                        },
                    );
                    Ok(column)
                };
                rim.iter().map(distances).collect::<Vec<Result<_>>>()
            });
            let columns = columns.into_iter().flatten().collect::<Result<Vec<_>>>()?;
            for (at, marks) in self.marks.iter_mut().enumerate() {
                marks.0[4..].iter_mut().zip(&columns).for_each(|(mark, column)| *mark = column[at]);
            }
        }
        self.has_landmarks = true;
        Ok(())
    }

    /// The length of the best route, infinity if there is none, or `None` if the graph cannot
    /// tell: an end is on an obstacle, or the route is too long for its integers.
    pub fn distance(
        &self,
        setting: &Setting,
        scratch: &mut Scratch,
        from: Pos,
        to: Pos,
    ) -> Option<f64> {
        let (from, to) = (point(from), point(to));
        if !self.sight.is_open(from) || !self.sight.is_open(to) {
            return None;
        }
        match dispatch!(setting.level.simd(), simd => self.weight(simd, scratch, from, to)) {
            u32::MAX => Some(f64::INFINITY),
            weight => (weight < FAR).then(|| self.metric.length(weight)),
        }
    }

    #[inline(always)]
    fn weight<S: Simd>(&self, simd: S, scratch: &mut Scratch, from: Point, to: Point) -> u32 {
        let Scratch { search, seen, ends, exits } = scratch;
        if self.sight.is_clear(from, to) {
            return self.metric.between(from, to);
        }
        for (links, end) in ends.iter_mut().zip([from, to]) {
            self.sight.entrances(end, seen);
            links.clear();
            for at in seen.drain(..) {
                links.push([self.sight.number(at), self.metric.between(end, at)]);
            }
        }
        let ([sources, goals], marks) = (ends, &self.marks[..]);
        let part = |at: u32| self.graph.parts[at as usize];
        sources.retain(|source| goals.iter().any(|goal| part(goal[0]) == part(source[0])));

        // The goal is no waypoint, so its marks are a range: by way of its links, no waypoint
        // with marks outside the range is nearer to the goal than it is to the range.
        let (mut low, mut high) =
            (i32x16::splat(simd, i32::MAX), i32x16::splat(simd, -(FAR as i32)));
        exits.resize(marks.len(), false);
        for &[at, weight] in &*goals {
            let marks = i32x16::load_array_ref(simd, &marks[at as usize].0);
            (low, high) =
                (low.min(marks.saturating_add(weight as i32)), high.max(marks - weight as i32));
            exits[at as usize] = true;
        }
        for range in [&mut low, &mut high] {
            range.as_mut_slice()[..4].copy_from_slice(&self.metric.bearings(to));
        }
        let mut best = u32::MAX;
        search.run(
            &self.graph,
            sources,
            #[inline(always)]
            |at| {
                let marks = i32x16::load_array_ref(simd, &marks[at as usize].0);
                (low - marks).max(marks - high).reduce_max().max(0) as u32
            },
            |at, weight| {
                if exits[at as usize] {
                    best = best.min(weight + self.metric.between(self.points[at as usize], to));
                }
                best
            },
        );
        goals.iter().for_each(|&[at, _]| exits[at as usize] = false);
        best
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
