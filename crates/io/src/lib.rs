//! Files in and out: map formats, legends, frames, tables, reports and pictures.

pub mod contest;
mod crs;
mod error;
mod frame;
mod input;
mod legend;
mod map;
mod table;
mod text;

pub use crs::{Crs, GeoKeys};
pub use error::{Cause, Error, Result, file_name, printable, quote};
pub use frame::{Frame, Units};
pub use input::{decode_text, open_text};
pub use legend::{Item, Legend, RosClass};
pub use map::{
    Array, Dtype, Format, LoadOptions, Map, Origin, Source, Tally, Vocabulary, load, load_array,
};
pub use table::{Queries, Query, Stop, read_route, read_stops};
