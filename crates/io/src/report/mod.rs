//! Answers, and the forms that they take: a summary, JSON, a file and a picture.

mod check;
mod info;
mod rasters;
mod setting;
mod tradeoff;
mod trip;

use std::fs::File;
use std::io::{self, Write};

pub use check::Check;
pub use info::Info;
pub use rasters::{Field, Regions};
pub(crate) use setting::Setting;
pub use tradeoff::Tradeoff;
pub use trip::{Itinerary, Trip};

use crate::{FileKind, Picture, Result};

/// What every answer can do. [`OutputFile`](crate::OutputFile) saves one.
pub trait Answer {
    /// False if there is no route, or the check failed.
    fn found(&self) -> bool {
        true
    }

    /// A few lines for a person.
    fn summary(&self) -> String;

    /// One line of JSON.
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()>;

    /// The answer, drawn.
    fn picture(&self) -> Result<Picture<'_>>;

    /// Writes a format that is particular to this kind of answer.
    fn write_file(&self, _kind: FileKind, _file: &mut File) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

fn write_value(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    out.write_all((serde_json::to_string(value)? + "\n").as_bytes())
}
