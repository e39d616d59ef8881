//! Files in and out: map formats, legends, frames, tables, reports and pictures.
