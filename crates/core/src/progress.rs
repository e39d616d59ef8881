//! Watching and stopping a long job from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use crate::{Error, Result};

/// A handle on a running job. Clones share one state: give one to the job and keep one to watch it.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    cancelled: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
    deadline: Option<Instant>,
}

impl Progress {
    /// A handle that counts as cancelled from `deadline` on.
    pub fn until(deadline: Instant) -> Self {
        Self(Arc::new(State { deadline: Some(deadline), ..State::default() }))
    }

    /// Makes every job that holds this handle return [`Error::Cancelled`] soon.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// The share of the current job that is done, from 0 to 1, if its size is known.
    pub fn fraction(&self) -> Option<f64> {
        let (done, total) = (self.0.done.load(Relaxed), self.0.total.load(Relaxed));
        (total > 0).then(|| (done as f64 / total as f64).min(1.0))
    }

    /// Starts a job of `total` units, 0 if unknown. Only the outermost job counts its work.
    pub fn start(&self, total: u64) {
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    /// Counts `units` more as done, then does [`check`](Self::check).
    pub fn advance(&self, units: u64) -> Result<()> {
        self.0.done.fetch_add(units, Relaxed);
        self.check()
    }

    /// Fails once the job is cancelled. Long loops call this every few milliseconds.
    #[inline]
    pub fn check(&self) -> Result<()> {
        let late = self.0.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if late || self.0.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
