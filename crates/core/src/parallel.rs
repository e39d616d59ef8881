//! Scoped threads. There is no global pool, so everything still works after `fork`.

use std::sync::OnceLock;
use std::{panic, thread};

/// How many threads this process can run at once.
pub fn all_cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
}

/// Runs `work` on each part at once, the first on this thread, and returns the results in order.
pub fn in_parallel<P: Send, R: Send>(
    parts: impl IntoIterator<Item = P>,
    work: impl Fn(P) -> R + Sync,
) -> Vec<R> {
    let mut parts = parts.into_iter();
    let first = parts.next();
    thread::scope(|scope| {
        let others: Vec<_> = parts.map(|part| scope.spawn(|| work(part))).collect();
        let joined =
            others.into_iter().map(|t| t.join().unwrap_or_else(|e| panic::resume_unwind(e)));
        first.map(&work).into_iter().chain(joined).collect()
    })
}
