//! The native module of the Python package. It converts arguments and results: the work is
//! [`patrol_io::Job`]'s. Doc comments on what Python sees are its `help()`.

mod arrays;
mod errors;
mod forms;
mod functions;
mod keywords;
mod map;
mod pickle;
mod places;
mod planner;
mod questions;
mod route;
mod watch;

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

/// Patrol's compiled part. Import `patrol_robot` instead.
#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        functions::{batch, check, distance, field, least_k, regions, route, tour, tradeoff},
        main,
        map::{Map, info, load},
        planner::Planner,
        route::Route,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}

/// Run the `patrol` command on `sys.argv`, and return its exit code.
#[pyfunction]
fn main(py: Python<'_>) -> PyResult<u8> {
    let args: Vec<OsString> = py.import("sys")?.getattr("argv")?.extract()?;
    // Python's handler would only note a Ctrl-C. `signal` is this module under slow imports.
    let signal = py.import("_signal")?;
    let interrupt = signal.getattr("SIGINT")?;
    if signal.call_method1("getsignal", (&interrupt,))?.is(signal.getattr("default_int_handler")?) {
        signal.call_method1("signal", (interrupt, signal.getattr("SIG_DFL")?))?;
    }
    let code = py.detach(|| patrol_robot::cli::run(args));
    let _ = std::io::stdout().flush();
    Ok(code)
}

/// A class of the package's `_types` module, which is imported only when one is needed.
fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("patrol_robot._types")?.getattr(name)
}
