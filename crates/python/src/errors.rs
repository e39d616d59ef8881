//! Patrol's errors and warnings as Python's.

use std::ffi::CString;
use std::io::{self, ErrorKind};

use patrol_io::Cause;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyTypeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

/// The exception for an error, in the command's words.
pub fn raise(error: impl Into<patrol_io::Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match error.cause() {
        Cause::Core(patrol_core::Error::OutOfMemory { .. }) => PyMemoryError::new_err(message),
        Cause::Io(cause) => match (cause.kind(), cause.raw_os_error()) {
            (ErrorKind::OutOfMemory, _) => PyMemoryError::new_err(message),
            // Python picks the subclass by the number.
            (_, Some(number)) if cfg!(unix) => PyOSError::new_err((number, message)),
            (ErrorKind::InvalidData | ErrorKind::UnexpectedEof | ErrorKind::Other, None) => {
                PyValueError::new_err(message)
            }
            (kind, _) => io::Error::new(kind, message).into(),
        },
        _ => PyValueError::new_err(message),
    }
}

/// The `TypeError` for an argument of the wrong type.
pub fn wrong_type(name: &str, expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(found) => PyTypeError::new_err(format!("{name}: expected {expected}, found {found}")),
        Err(error) => error,
    }
}

/// The `ValueError` for an argument of the right type.
pub fn wrong_value(name: &str, expected: &str, found: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(format!("{name}: expected {expected}, found {found}"))
}

/// Issues each as a `UserWarning` of the calling line.
pub fn warn(py: Python<'_>, warnings: impl IntoIterator<Item = impl AsRef<str>>) -> PyResult<()> {
    warnings.into_iter().try_for_each(|warning| {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(warning.as_ref())?, 1)
    })
}
