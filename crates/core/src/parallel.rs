//! Scoped threads. There is no global pool, so everything still works after `fork`.

use std::sync::{OnceLock, mpsc};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::{io, panic};

/// How many threads this process can run at once.
pub fn all_cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
}

/// The threads that a request stands for: 0 means all cores.
pub fn thread_count(requested: usize) -> usize {
    if requested == 0 { all_cores() } else { requested }
}

/// [`in_parallel`] if threads are `worthwhile`, or else one part after another.
pub(crate) fn in_parallel_if<P: Send, R: Send>(
    worthwhile: bool,
    parts: impl IntoIterator<Item = P>,
    work: impl Fn(P) -> R + Sync,
) -> Vec<R> {
    if worthwhile { in_parallel(parts, work) } else { parts.into_iter().map(work).collect() }
}

/// Runs `work` on each part at once, the first on this thread, and returns the results in order.
pub fn in_parallel<P: Send, R: Send>(
    parts: impl IntoIterator<Item = P>,
    work: impl Fn(P) -> R + Sync,
) -> Vec<R> {
    let mut parts = parts.into_iter();
    let first = parts.next();
    let (work, mut others) = (&work, parts.peekable());
    if others.peek().is_none() {
        return first.map(work).into_iter().collect();
    }
    thread::scope(|scope| {
        let others = start(scope, others.map(|part| move || work(part)));
        let join = |thread: io::Result<ScopedJoinHandle<'_, R>>| {
            thread
                .expect("the system gives a thread")
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause))
        };
        first.map(work).into_iter().chain(others.into_iter().map(join)).collect()
    })
}

/// Starts a thread for each job, and returns once they are all running on other cores.
///
/// Linux may queue a new thread behind its parent and leave it there for many milliseconds while a
/// core idles, above all in virtual machines. That is longer than most of our jobs.
pub(crate) fn start<'scope, R: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    jobs: impl IntoIterator<Item = impl FnOnce() -> R + Send + 'scope>,
) -> Vec<io::Result<ScopedJoinHandle<'scope, R>>> {
    let (parent, (running, all_running)) = (cores::current(), mpsc::channel::<()>());
    let threads = jobs
        .into_iter()
        .enumerate()
        .map(|(number, job)| {
            let running = running.clone();
            thread::Builder::new().spawn_scoped(scope, move || {
                cores::leave(parent, number);
                drop(running);
                job()
            })
        })
        .collect();
    drop(running);
    let _ = all_running.recv();
    threads
}

#[cfg(target_os = "linux")]
mod cores {
    pub use rustix::thread::sched_getcpu as current;
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    /// If this thread is on `core`, moves it to the `nth` other one. It is not pinned there.
    pub fn leave(core: usize, nth: usize) {
        if current() == core
            && let Ok(allowed) = sched_getaffinity(None)
        {
            let after = (1..CpuSet::MAX_CPU).map(|step| (core + step) % CpuSet::MAX_CPU);
            if let Some(other) = after.filter(|&other| allowed.is_set(other)).nth(nth) {
                let mut only = CpuSet::new();
                only.set(other);
                let _ =
                    sched_setaffinity(None, &only).and_then(|()| sched_setaffinity(None, &allowed));
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod cores {
    pub fn current() -> usize {
        0
    }

    pub fn leave(_core: usize, _nth: usize) {}
}
