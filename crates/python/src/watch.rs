//! Running a job without the GIL, in a way that Ctrl-C can stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError::Timeout};
use std::time::{Duration, Instant};
use std::{panic, thread};

use patrol_core::{Error::Cancelled, Progress};
use patrol_io::Cause;
use pyo3::prelude::*;

use crate::errors::raise;

/// The size of a job that cannot be known ahead.
pub const UNKNOWN: usize = usize::MAX;
/// A search of this many cells is over too soon for anyone to interrupt, under any rule.
const SMALL: usize = 1 << 16;
const POLL: Duration = Duration::from_millis(50);

/// Runs `work`, which takes about as long as a search of `size` cells at worst.
///
/// Only the calling thread can run Python's signal handlers, so a large job gets a thread of its
/// own. If a handler raises, the job is cancelled and the exception passed on.
pub fn run<T: Send>(
    py: Python<'_>,
    size: usize,
    work: impl FnOnce(Progress) -> patrol_io::Result<T> + Send,
) -> PyResult<T> {
    let progress = Progress::default();
    if size <= SMALL {
        return py.detach(|| work(progress)).map_err(raise);
    }
    py.detach(|| {
        thread::scope(|scope| {
            let ((running, ended), shared) = (mpsc::channel::<()>(), progress.clone());
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                work(shared)
            })?;
            let mut signals = Ok(());
            while signals.is_ok() && ended.recv_timeout(POLL) == Err(Timeout) {
                // An interpreter that is shutting down has no more signals to handle.
                signals = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
            }
            if signals.is_err() {
                progress.cancel();
            }
            let result = worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
            signals.and_then(|()| result.map_err(raise))
        })
    })
}

/// Whether a planner's last job was quick. On a large map most are, between near cells or once the
/// map is prepared, and starting a thread would take far longer than they do.
#[derive(Default)]
pub struct Pace {
    quick: AtomicBool,
}

impl Pace {
    const QUICK: Duration = Duration::from_micros(300);
    const PATIENCE: Duration = Duration::from_millis(2);

    /// As [`run`]. After a quick job, the next is first tried on this thread, for a moment only.
    /// A job of [`UNKNOWN`] size is never begun twice, so it may read a pipe.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        size: usize,
        mut work: impl FnMut(Progress) -> patrol_io::Result<T> + Send,
    ) -> PyResult<T> {
        if size <= SMALL || size == UNKNOWN {
            return run(py, size, work);
        }
        let mut timed = |progress| {
            let (clock, result) = (Instant::now(), work(progress));
            self.quick.store(clock.elapsed() < Self::QUICK, Relaxed);
            result
        };
        if self.quick.load(Relaxed) {
            match py.detach(|| timed(Progress::until(Instant::now() + Self::PATIENCE))) {
                Err(error) if matches!(error.cause(), Cause::Core(Cancelled)) => {}
                result => return result.map_err(raise),
            }
        }
        run(py, size, timed)
    }
}
