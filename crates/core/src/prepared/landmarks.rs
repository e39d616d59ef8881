//! Lower bounds on the way between two waypoints, from their distances to a few far-off ones.

use bytemuck::{Pod, Zeroable};

use super::Prepared;
use super::graph::GraphSearch;
use super::metric::Metric;
use super::plane::{Point, point};
use crate::search::Setting;
use crate::{Moves, Pos, Result, in_parallel};

const LANDMARKS: usize = 12;

/// A point's four bearings, then its distances from the landmarks. No way between two points is
/// shorter than the largest difference.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Marks(pub [i32; 4 + LANDMARKS]);

impl Prepared {
    /// Roughly what [`add_landmarks`](Self::add_landmarks) takes; infinity once it is done.
    pub fn landmark_price(&self) -> f64 {
        let one = 40e-9 * self.points.len() as f64 + 3e-9 * self.graph.link_count() as f64;
        if self.has_landmarks { f64::INFINITY } else { 50e-6 + LANDMARKS as f64 * one }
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
}
