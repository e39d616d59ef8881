//! The keyword arguments that several calls share.

use std::path::PathBuf;

use patrol_io::{RuleOptions, parse_moves};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};

use crate::errors::{raise, wrong_type, wrong_value};

/// Keywords that go together.
pub type Group = &'static [&'static str];

pub const RULE: Group = &["k", "max_gap", "moves", "cut_corners"];
pub const THREADS: Group = &["threads"];
pub const LEGEND: Group = &["free", "obstacle", "wall", "set"];
pub const LAYERS: Group = &["keep_out", "cost", "radius"];
pub const PICTURE: Group = &["draw", "show"];

/// The `**options` of a call, without those that are `None`.
pub struct Keywords<'py> {
    pub py: Python<'py>,
    given: Vec<(&'static str, Bound<'py, PyAny>)>,
}

impl<'py> Keywords<'py> {
    /// Refuses any keyword that is in none of the groups.
    pub fn new(
        py: Python<'py>,
        call: &str,
        options: Option<&Bound<'py, PyDict>>,
        groups: &[&[Group]],
    ) -> PyResult<Self> {
        let known = || groups.iter().copied().flatten().copied().flatten().copied();
        let mut given = Vec::new();
        for (key, value) in options.into_iter().flatten() {
            let key = key.cast::<PyString>()?.to_str()?;
            let Some(name) = known().find(|&name| name == key) else {
                return Err(PyTypeError::new_err(format!(
                    "{call}() got an unexpected keyword argument '{key}'; its options are {}",
                    known().collect::<Vec<_>>().join(", ")
                )));
            };
            if !value.is_none() {
                given.push((name, value));
            }
        }
        Ok(Self { py, given })
    }

    pub fn get(&self, name: &str) -> Option<&Bound<'py, PyAny>> {
        self.given.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// The first keyword of a group that was given.
    pub fn any(&self, group: Group) -> Option<&'static str> {
        self.given.iter().map(|&(key, _)| key).find(|key| group.contains(key))
    }

    fn typed<T: FromPyObjectOwned<'py>>(&self, name: &str, expected: &str) -> PyResult<Option<T>> {
        let Some(value) = self.get(name) else { return Ok(None) };
        value.extract::<T>().map(Some).map_err(|error| {
            match error.into().is_instance_of::<PyOverflowError>(self.py) {
                true => wrong_value(name, expected, "one that is too large"),
                false => wrong_type(name, expected, value),
            }
        })
    }

    pub fn number(&self, name: &str) -> PyResult<Option<f64>> {
        self.typed(name, "a number")
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        Ok(self.typed(name, "True or False")?.unwrap_or(false))
    }

    /// A whole number from 1 up.
    pub fn count(&self, name: &str) -> PyResult<Option<usize>> {
        match self.typed::<isize>(name, "a whole number")? {
            Some(count @ ..1) => Err(wrong_value(name, "a whole number from 1 up", count)),
            count => Ok(count.map(isize::unsigned_abs)),
        }
    }

    pub fn path(&self, name: &str) -> PyResult<Option<PathBuf>> {
        let named = |value| path(value)?.ok_or_else(|| wrong_type(name, "a path", value));
        self.get(name).map(named).transpose()
    }

    /// The rule, with `usual` for what is not given. Either form of the limit replaces both.
    pub fn rule(&self, usual: RuleOptions) -> PyResult<RuleOptions> {
        let (k, max_gap) = match (self.number("k")?, self.number("max_gap")?) {
            (None, None) => (usual.k, usual.max_gap),
            given => given,
        };
        let moves = match self.get("moves") {
            Some(moves) => Some(parse_moves(moves.str()?.to_str()?).map_err(raise)?),
            None => usual.moves,
        };
        let cut_corners = self.typed("cut_corners", "True or False")?.unwrap_or(usual.cut_corners);
        Ok(RuleOptions { k, max_gap, moves, cut_corners })
    }
}

/// The path that a value stands for, if it is text or a path.
pub fn path(value: &Bound<'_, PyAny>) -> PyResult<Option<PathBuf>> {
    let py = value.py();
    if value.is_exact_instance_of::<numpy::PyUntypedArray>() {
        return Ok(None);
    }
    let is_text = value.is_instance_of::<PyString>() || value.is_instance_of::<PyBytes>();
    if !is_text && !value.hasattr(pyo3::intern!(py, "__fspath__"))? {
        return Ok(None);
    }
    py.import("os")?.call_method1("fsdecode", (value,))?.extract().map(Some)
}
