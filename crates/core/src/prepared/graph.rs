//! The links between waypoints, and the one search over them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::metric::FAR;
use crate::{Pages, Result};

/// Two waypoints' numbers and the weight between them.
pub type Edge = [u32; 3];
/// A waypoint's number and the weight of the way to it.
pub type Link = [u32; 2];

pub struct Graph {
    /// Where each waypoint's links begin, and after the last, where they end.
    starts: Vec<u32>,
    links: Pages<Link>,
    /// For each waypoint, the least number among those that it can reach.
    pub parts: Vec<u32>,
}

impl Graph {
    pub fn new(waypoints: usize, edges: &[Vec<Edge>]) -> Result<Self> {
        let mut starts = vec![0; waypoints + 1];
        let mut parts: Vec<u32> = (0..waypoints as u32).collect();
        for &[from, to, _] in edges.iter().flatten() {
            let roots = [from, to].map(|mut end| {
                starts[end as usize] += 1;
                while parts[end as usize] != end {
                    parts[end as usize] = parts[parts[end as usize] as usize];
                    end = parts[end as usize];
                }
                end
            });
            parts[roots[0].max(roots[1]) as usize] = roots[0].min(roots[1]);
        }
        for waypoint in 0..waypoints {
            parts[waypoint] = parts[parts[waypoint] as usize];
            starts[waypoint + 1] += starts[waypoint];
        }
        let mut links = Pages::zeroed(starts[waypoints] as usize)?;
        let slots = &mut *links;
        for &[from, to, weight] in edges.iter().flatten() {
            for [from, to] in [[from, to], [to, from]] {
                starts[from as usize] -= 1;
                slots[starts[from as usize] as usize] = [to, weight];
            }
        }
        Ok(Self { starts, links, parts })
    }

    pub fn link_count(&self) -> usize {
        self.links.len()
    }
}

/// A* with its working memory.
#[derive(Default)]
pub struct GraphSearch {
    states: Vec<State>,
    touched: Vec<u32>,
    /// Estimate and waypoint in one word.
    heap: BinaryHeap<Reverse<u64>>,
    /// Waypoints with the estimate of the last one taken. Ties abound, and going deep into them
    /// finds the goal without visiting them all.
    level: Vec<u32>,
}

#[derive(Clone, Copy)]
struct State {
    weight: u32,
    /// The bound on the rest of the way.
    rest: u32,
}

const UNSEEN: State = State { weight: u32::MAX, rest: 0 };

impl GraphSearch {
    /// Visits waypoints in order of weight plus `bound`, which must be consistent. Each visit is
    /// told the waypoint and its weight, and returns the estimate at which to stop.
    #[inline(always)]
    pub fn run(
        &mut self,
        graph: &Graph,
        sources: &[Link],
        bound: impl Fn(u32) -> u32,
        mut visit: impl FnMut(u32, u32) -> u32,
    ) {
        self.touched.drain(..).for_each(|waypoint| self.states[waypoint as usize] = UNSEEN);
        self.states.resize(graph.parts.len(), UNSEEN);
        self.heap.clear();
        self.level.clear();
        let (states, all_links) = (&mut self.states[..], &graph.links[..]);
        let (mut links, mut weight, mut estimate, mut stop) = (sources, 0, 0, u32::MAX);
        while estimate < stop {
            for &[to, step] in links {
                let (state, weight) = (&mut states[to as usize], (weight + step).min(FAR));
                if weight < state.weight {
                    if state.weight == UNSEEN.weight {
                        state.rest = bound(to).min(FAR);
                        self.touched.push(to);
                    }
                    state.weight = weight;
                    match weight + state.rest {
                        same if same <= estimate => self.level.push(to),
                        later => self.heap.push(Reverse(u64::from(later) << 32 | u64::from(to))),
                    }
                }
            }
            let waypoint = loop {
                if let Some(waypoint) = self.level.pop() {
                    break waypoint;
                }
                let Some(Reverse(entry)) = self.heap.pop() else { return };
                let state = states[entry as u32 as usize];
                if state.weight + state.rest == (entry >> 32) as u32 {
                    estimate = (entry >> 32) as u32;
                    break entry as u32;
                }
            };
            weight = states[waypoint as usize].weight;
            stop = visit(waypoint, weight);
            links = &all_links[graph.starts[waypoint as usize] as usize
                ..graph.starts[waypoint as usize + 1] as usize];
        }
    }
}
