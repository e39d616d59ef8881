//! Files in and out: map formats, legends, frames, tables, reports and pictures.

pub mod contest;
mod crs;
mod draw;
mod error;
mod frame;
mod input;
mod job;
mod legend;
mod map;
pub mod report;
mod table;
mod text;
mod words;
mod write;

pub use crs::{Crs, GeoKeys};
pub use draw::{Picture, Terminal};
pub use error::{Cause, Error, Result, file_name, printable, quote};
pub use frame::{Frame, Units};
pub use input::{decode_text, open_text};
pub use job::{Ends, Job, Place, RuleOptions, parse_moves};
pub use legend::{Item, Legend, RosClass};
pub use map::{
    Array, Dtype, Format, LoadOptions, Map, Origin, Source, Tally, Vocabulary, load, load_array,
};
pub use table::{Queries, Query, Stop, read_route, read_stops};
pub use write::{FileKind, OutputFile};
