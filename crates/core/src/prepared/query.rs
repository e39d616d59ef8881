//! One query on the prepared graph.

use fearless_simd::{dispatch, i32x16, prelude::*};

use super::Prepared;
use super::graph::{GraphSearch, Link};
use super::metric::FAR;
use super::plane::{Point, point};
use crate::dive::Dive;
use crate::search::Setting;
use crate::{Moves, Pos};

/// One thread's working memory.
#[derive(Default)]
pub struct Scratch {
    dive: Dive,
    search: GraphSearch,
    seen: Vec<Point>,
    ends: [Vec<Link>; 2],
    /// For each waypoint, whether the goal is linked to it.
    exits: Vec<bool>,
}

impl Prepared {
    /// The length of the best route, infinity if there is none, or `None` if the graph cannot
    /// tell: an end is on an obstacle, or the route is too long for its integers.
    pub fn distance(
        &self,
        setting: &Setting,
        scratch: &mut Scratch,
        from: Pos,
        to: Pos,
    ) -> Option<f64> {
        let (grid, rule) = (&setting.grid, setting.rule);
        if rule.moves == Moves::Four && scratch.dive.reaches(grid, rule.k() as u32, from, to, 1) {
            return Some(from.manhattan(to).into());
        }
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
        let Scratch { search, seen, ends, exits, .. } = scratch;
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
