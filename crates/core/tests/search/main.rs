//! Every question, held against a naive search on seeded random maps.

mod batches;
mod contract;
mod kernel;
mod maps;
mod oracle;
mod questions;
mod routes;
mod tours;
mod validate;
