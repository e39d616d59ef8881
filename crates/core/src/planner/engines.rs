//! The one place that chooses which search answers.

use crate::search::{Seed, Setting, arrivals};
use crate::wave::{Job, Wave};
use crate::{Moves, Pos, Result};

/// The searches, each with its working memory.
#[derive(Default)]
pub(super) struct Engines {
    pub wave: Wave,
    pub ledger: super::batch::Ledger,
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
        if let Some(job) = wave_job(setting) {
            return self.wave.route(&job, starts, goals);
        }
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
        if let Some(job) = wave_job(setting) {
            return Ok(self.wave.length(&job, starts, goals)?.map(|length| length as f64));
        }
        let cells = self.route(setting, starts, goals)?;
        Ok(cells.map(|cells| super::check::measure_legal(setting, cells).cost))
    }

    /// Whether there is any route.
    pub fn connected(&mut self, setting: &Setting, starts: &[Pos], goals: &[Pos]) -> Result<bool> {
        if let Some(job) = wave_job(setting) {
            return self.wave.connected(&job, starts, goals);
        }
        Ok(self.route(setting, starts, goals)?.is_some())
    }

    /// Writes the cost of the best route to every cell.
    pub fn field(&mut self, setting: &Setting, starts: &[Pos], out: &mut [f64]) -> Result<()> {
        if let Some(job) = wave_job(setting) {
            return self.wave.field(&job, starts, out);
        }
        let seeds: Vec<_> = starts.iter().copied().map(Seed::start).collect();
        out.copy_from_slice(&arrivals(setting, &seeds, |_| false, false)?.1);
        Ok(())
    }
}

/// The vector kernel's job, if that can answer.
fn wave_job(setting: &Setting) -> Option<Job<'_>> {
    (setting.rule.moves == Moves::Four && setting.costs.is_none()).then(|| Job {
        grid: &setting.grid,
        k: setting.rule.k() as u32,
        threads: setting.threads(),
        progress: &setting.progress,
        level: setting.level,
    })
}
