//! The one place that chooses which search answers.

use crate::search::{Seed, Setting, arrivals};
use crate::{Pos, Result};

/// The searches, each with its working memory.
#[derive(Default)]
pub(super) struct Engines {
    /// Those of other threads, kept for the next question.
    pub spare: Vec<Engines>,
}

impl Engines {
    /// The cells of the best route.
    pub fn route(
        &mut self,
        setting: &Setting,
        starts: &[Pos],
        goals: &[Pos],
    ) -> Result<Option<Vec<Pos>>> {
        let seeds: Vec<_> = starts.iter().copied().map(Seed::start).collect();
        Ok(arrivals(setting, &seeds, |at| goals.contains(&at), true)?.0.pop().map(|found| found.2))
    }

    /// The cost of the best route.
    pub fn cost(
        &mut self,
        setting: &Setting,
        starts: &[Pos],
        goals: &[Pos],
    ) -> Result<Option<f64>> {
        let cells = self.route(setting, starts, goals)?;
        Ok(cells.map(|cells| super::check::measure_legal(setting, cells).cost))
    }

    /// Whether there is any route.
    pub fn connected(&mut self, setting: &Setting, starts: &[Pos], goals: &[Pos]) -> Result<bool> {
        Ok(self.route(setting, starts, goals)?.is_some())
    }

    /// Writes the cost of the best route to every cell.
    pub fn field(&mut self, setting: &Setting, starts: &[Pos], out: &mut [f64]) -> Result<()> {
        let seeds: Vec<_> = starts.iter().copied().map(Seed::start).collect();
        out.copy_from_slice(&arrivals(setting, &seeds, |_| false, false)?.1);
        Ok(())
    }
}
