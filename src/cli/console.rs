//! Standard output, warnings and the progress bar.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError::Timeout};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use patrol_core::Progress;
use patrol_io::Terminal;

/// Standard output without its line buffer: all that we write comes in blocks.
#[cfg(unix)]
pub fn stdout() -> io::Result<std::fs::File> {
    Ok(std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?.into())
}

#[cfg(not(unix))]
pub fn stdout() -> io::Result<io::Stdout> {
    Ok(io::stdout())
}

/// The window, or a page of 100 columns if the output goes elsewhere.
pub fn terminal() -> Terminal {
    let window = terminal_size::terminal_size_of(io::stdout());
    let (width, height) = window.map_or((100, 64), |(w, h)| (w.0.into(), h.0.into()));
    Terminal { width, height, colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never }
}

type SharedBar = Arc<Mutex<Option<ProgressBar>>>;

/// Prints, while a bar on a terminal shows the progress of work that takes over a second.
pub struct Console {
    pub progress: Progress,
    bar: SharedBar,
    watcher: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Console {
    pub fn new() -> Self {
        let (progress, bar) = (Progress::default(), SharedBar::default());
        let watcher = io::stderr().is_terminal().then(|| {
            let ((stop, stopped), progress, bar) = (mpsc::channel(), progress.clone(), bar.clone());
            (stop, thread::spawn(move || watch(&progress, &bar, &stopped)))
        });
        Self { progress, bar, watcher }
    }

    pub fn warn(&self, warning: &str) {
        let _ = self.without_bar(|| writeln!(io::stderr(), "warning: {warning}"));
    }

    /// Standard output, on which the bar never lands in the middle of a block.
    pub fn out(&self) -> io::Result<impl Write> {
        Ok(Out { console: self, out: stdout()?, written: 0 })
    }

    fn without_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut bar = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        bar.take().inspect(ProgressBar::finish_and_clear);
        print()
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        if let Some((stop, watcher)) = self.watcher.take() {
            drop(stop);
            let _ = watcher.join();
            self.without_bar(|| ());
        }
    }
}

fn watch(progress: &Progress, bar: &SharedBar, stopped: &mpsc::Receiver<()>) {
    let (clock, mut wait) = (std::time::Instant::now(), Duration::from_secs(1));
    while stopped.recv_timeout(wait) == Err(Timeout) {
        wait = Duration::from_millis(100);
        let template = match progress.fraction() {
            Some(_) => "{spinner} {bar:30} {percent:>3}%  {elapsed}",
            None => "{spinner} {elapsed}",
        };
        let mut bar = bar.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = bar.get_or_insert_with(|| ProgressBar::new(1000).with_elapsed(clock.elapsed()));
        bar.set_style(ProgressStyle::with_template(template).expect("the template is well formed"));
        bar.set_position((progress.fraction().unwrap_or(0.0) * 1000.0) as u64);
        bar.tick();
    }
}

struct Out<'a, W> {
    console: &'a Console,
    out: W,
    written: usize,
}

impl<W: Write> Write for Out<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A pipe holds 64 KiB. A larger one lets us run ahead of its reader, who then never waits.
        #[cfg(target_os = "linux")]
        if (self.written..self.written + bytes.len()).contains(&(1 << 16)) {
            let _ = rustix::pipe::fcntl_setpipe_size(io::stdout(), 1 << 20);
        }
        self.written += bytes.len();
        self.console.without_bar(|| self.out.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
