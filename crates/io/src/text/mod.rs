//! Lines, fields and numbers, as matrices and tables both need them.

mod fields;
mod lines;
mod numbers;

pub(crate) use fields::{Field, Separator, is_blank};
pub(crate) use lines::{Line, Lines};
pub(crate) use numbers::{Row, leading_whole, number, value};
