//! The general searches: any moves, costs and limit. `docs/general-search.md` explains them.

mod flood;
mod guide;
mod labels;
mod queue;
mod setting;
mod steps;
mod tiles;
mod trail;

pub(crate) use flood::{Flood, UNREACHED};
pub(crate) use labels::{Aim, Event, Offshore, Search, Seed, Shores, Sweep};
pub(crate) use setting::Setting;
