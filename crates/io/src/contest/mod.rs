//! Patrol Robot data sets (UVa 1600): answering a file of them, and taking one as a map.

mod scanner;
mod sets;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Mutex;

use patrol_core::{CornerSolver, Grid, in_parallel, thread_count};

use self::sets::{Batch, Sets};
use crate::{Error, Result, open_text};

/// Writes the fewest moves for each data set of a file, or -1, one a line. `None` and `-` are
/// standard input. The answers before an error are written.
pub fn answer(input: Option<&Path>, threads: usize, out: &mut (dyn Write + Send)) -> Result<()> {
    let path = input.unwrap_or(Path::new("-"));
    answer_text(open_text(path)?, path, threads, out)
}

/// Like [`answer`], for UTF-8 text from any source, which errors call `name`.
///
/// ```
/// let mut out = Vec::new();
/// patrol_io::contest::answer_text(&b"1  1 3  1  0 1 0"[..], "sets".as_ref(), 1, &mut out)?;
/// assert_eq!(out, b"2\n");
/// # Ok::<(), patrol_io::Error>(())
/// ```
pub fn answer_text(
    text: impl Read + Send,
    name: &Path,
    threads: usize,
    out: &mut (dyn Write + Send),
) -> Result<()> {
    let pipeline = Pipeline {
        input: Mutex::new(Input { sets: Some(Sets::new(text)), batches: 0 }),
        output: Mutex::new(Output { out, batches: 0, waiting: BTreeMap::new(), result: Ok(()) }),
        name,
        threads: thread_count(threads),
    };
    let mut worker = pipeline.worker();
    // A file of contest size is done before a thread could start. Reading takes turns and is about
    // half of the work, so a few threads are all that can help.
    if worker() && worker() {
        in_parallel(0..pipeline.threads.min(4), |_| {
            let mut worker = pipeline.worker();
            while worker() {}
        });
    }
    drop(worker);
    pipeline.output.into_inner().expect("no worker panicked").result
}

/// Data set `number`, counted from 1, with its k.
pub fn read_set(path: &Path, number: u64) -> Result<(Grid, f64)> {
    let (mut sets, mut batch, mut seen) = (Sets::new(open_text(path)?), Batch::default(), 0);
    loop {
        let more = sets.read(&mut batch);
        for (set, codes) in batch.sets() {
            seen += 1;
            if seen == number {
                return Ok((Grid::from_codes(set.rows, set.cols, codes)?, set.k as f64));
            }
        }
        if !more.map_err(|error| error.in_file(path))? || !(1..=sets.count).contains(&number) {
            let problem = format!(
                "there is no data set {number}: the file has {}, counted from 1",
                sets.count
            );
            return Err(Error::new(problem).in_file(path));
        }
    }
}

/// Each worker reads a batch in its turn, solves it beside the others, and hands in the answers.
struct Pipeline<'a, R> {
    input: Mutex<Input<R>>,
    output: Mutex<Output<'a>>,
    name: &'a Path,
    threads: usize,
}

struct Input<R> {
    /// `None` after the end or an error.
    sets: Option<Sets<R>>,
    batches: u64,
}

struct Output<'a> {
    out: &'a mut (dyn Write + Send),
    batches: u64,
    /// The answers that are ahead of their turn, each with the error that follows them.
    waiting: BTreeMap<u64, (Vec<u8>, Result<()>)>,
    result: Result<()>,
}

impl<R: Read> Pipeline<'_, R> {
    /// A function that does one batch and says whether to go on.
    fn worker(&self) -> impl FnMut() -> bool {
        let (mut batch, mut solver) = (Batch::default(), CornerSolver::new(self.threads));
        move || {
            let mut input = self.input.lock().expect("no worker panicked");
            let Some(sets) = &mut input.sets else { return false };
            let (more, turn) = (sets.read(&mut batch), input.batches);
            input.batches += 1;
            input.sets.take_if(|_| !matches!(more, Ok(true)));
            drop(input);

            let mut lines = Vec::new();
            let result = solve(&batch, &mut solver, &mut lines).and(more.map(drop));
            let result = result.map_err(|error| error.in_file(self.name));
            self.output.lock().expect("no worker panicked").hand_in(turn, lines, result)
        }
    }
}

fn solve(batch: &Batch, solver: &mut CornerSolver, lines: &mut Vec<u8>) -> Result<()> {
    for (set, codes) in batch.sets() {
        let moves =
            solver.fewest_moves(set.rows, set.cols, set.k.try_into().unwrap_or(u32::MAX), codes)?;
        lines.extend_from_slice(
            itoa::Buffer::new().format(moves.map_or(-1, u64::cast_signed)).as_bytes(),
        );
        lines.push(b'\n');
    }
    Ok(())
}

impl Output<'_> {
    /// Writes all that is in turn, and says whether there has been no error.
    fn hand_in(&mut self, turn: u64, lines: Vec<u8>, result: Result<()>) -> bool {
        self.waiting.insert(turn, (lines, result));
        while self.result.is_ok()
            && let Some((lines, result)) = self.waiting.remove(&self.batches)
        {
            self.batches += 1;
            let written = self.out.write_all(&lines).and_then(|()| self.out.flush());
            self.result = written.map_err(Error::from).and(result);
        }
        self.result.is_ok()
    }
}
