//! The forms that an answer takes besides its value: files, pictures and printed text.

use std::path::Path;

use patrol_io::report::Answer;
use patrol_io::{FileKind, Map, OutputFile, Terminal};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::errors::{raise, warn};
use crate::keywords::Keywords;

type AnyAnswer = dyn Answer + Sync;

/// What `output`, `draw` and `show` ask for.
pub struct Forms {
    files: Vec<OutputFile>,
    show: bool,
}

impl Forms {
    /// Checks the files before any work is done. `table` is the question's other input.
    pub fn new(
        keywords: &Keywords<'_>,
        kinds: &[FileKind],
        map: &Map,
        table: Option<&Path>,
    ) -> PyResult<Self> {
        let mut files = Vec::new();
        for (name, kinds) in [("output", kinds), ("draw", FileKind::PICTURE)] {
            if let Some(path) = keywords.path(name)? {
                files.push(OutputFile::new(&path, kinds, map, table.as_slice()).map_err(raise)?);
            }
        }
        Ok(Self { files, show: keywords.flag("show")? })
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && !self.show
    }

    pub fn present(&self, py: Python<'_>, answer: &AnyAnswer) -> PyResult<()> {
        self.files.iter().try_for_each(|file| save(py, answer, file))?;
        if self.show { show(py, answer) } else { Ok(()) }
    }
}

pub fn save(py: Python<'_>, answer: &AnyAnswer, file: &OutputFile) -> PyResult<()> {
    warn(py, py.detach(|| file.save(answer)).map_err(raise)?)
}

/// Prints the summary and the picture to Python's standard output, wherever that leads.
pub fn show(py: Python<'_>, answer: &AnyAnswer) -> PyResult<()> {
    let window = py.import("shutil")?.call_method1("get_terminal_size", ((100, 64),))?;
    let (width, height) = window.extract()?;
    let is_terminal = py.import("sys")?.getattr("stdout")?.call_method0("isatty");
    let colour = is_terminal.and_then(|answer| answer.is_truthy()).unwrap_or(false)
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let terminal = Terminal { width, height, colour };
    let picture =
        py.detach(|| answer.picture().map(|picture| picture.text(terminal))).map_err(raise)?;
    let text = format!("{}\n{}", answer.summary(), picture.trim_end_matches('\n'));
    py.import("builtins")?.call_method1("print", (text,)).map(drop)
}

/// The picture for a notebook.
pub fn png<'py>(py: Python<'py>, answer: &AnyAnswer) -> PyResult<Bound<'py, PyBytes>> {
    let bytes = py.detach(|| answer.picture().map(|picture| picture.png()));
    Ok(PyBytes::new(py, &bytes.map_err(raise)?))
}

pub fn json(answer: &AnyAnswer) -> PyResult<String> {
    let mut text = Vec::new();
    answer.write_json(&mut text)?;
    Ok(String::from_utf8_lossy(text.trim_ascii_end()).into())
}
