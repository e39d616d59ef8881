//! Many queries on one map.

use std::io::Write;
use std::path::Path;

use patrol_core::{Moves, Pos};

use super::{Job, Place, RuleOptions};
use crate::write::Sink;
use crate::{Error, Queries, Result};

/// Queries at a time: enough for the planner to see whether preparing the map repays.
const CHUNK: usize = 1 << 16;

impl Job {
    /// The cost for each `[from, to]` in cell widths, or infinity where there is no route.
    pub fn batch(&mut self, queries: impl IntoIterator<Item = [Place; 2]>) -> Result<Vec<f64>> {
        let query = |(number, places)| {
            self.query(places).map_err(|error| Error::new(format!("query {number}: {error}")))
        };
        let queries = queries.into_iter().enumerate().map(query).collect::<Result<Vec<_>>>()?;
        Ok(self.planner.batch(&queries)?)
    }

    /// Answers a file of queries as text: a line each, with -1 for no route, or as
    /// `{"costs": […]}` with null.
    pub fn batch_file(&mut self, path: &Path, json: bool, out: &mut dyn Write) -> Result<()> {
        let (mut sink, mut between) = (Sink::new(out), "");
        sink.text(if json { r#"{"costs":["# } else { "" });
        self.batch_chunks(path, |costs, last| {
            sink.list("", costs, |sink, cost| match json {
                true => sink.text(std::mem::replace(&mut between, ",")).number(cost),
                false => sink.number(if cost.is_finite() { cost } else { -1.0 }).text("\n"),
            })?;
            Ok(sink.text(if json && last { "]}\n" } else { "" }).flush()?)
        })
    }

    /// Answers a file of queries a chunk at a time, and tells `take` which chunk is the last. The
    /// answers before a bad query are given too. For a Moving AI scenario the moves become eight,
    /// unless the options name them.
    pub fn batch_chunks(
        &mut self,
        path: &Path,
        mut take: impl FnMut(Vec<f64>, bool) -> Result<()>,
    ) -> Result<()> {
        let mut queries = Queries::open(path, &self.map)?;
        if queries.is_scenario() {
            let moves = self.options.moves.or(Some(Moves::Eight));
            self.set_rule(RuleOptions { moves, ..self.options })?;
        }
        let mut chunk = Vec::new();
        loop {
            chunk.clear();
            let read = queries.by_ref().take(CHUNK).try_for_each(|query| {
                let query = query?;
                let ends = self.query([query.from.into(), query.to.into()]);
                chunk.push(ends.map_err(|error| error.on_line(query.line).in_file(path))?);
                Ok(())
            });
            let costs = if chunk.is_empty() { Vec::new() } else { self.planner.batch(&chunk)? };
            take(costs, chunk.len() < CHUNK)?;
            if chunk.len() < CHUNK {
                return read;
            }
        }
    }

    fn query(&self, [from, to]: [Place; 2]) -> Result<(Pos, Pos)> {
        Ok((self.open_cell(from, "the start")?, self.open_cell(to, "the goal")?))
    }
}
