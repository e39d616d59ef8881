//! Pickles. Each is a map, with a little more for a planner or a route. They carry objects between
//! processes, so only the release that wrote one reads it.

use patrol_core::{Cell, Costs, Grid, GridBuilder, Moves, Pages};
use patrol_io::{Format, Frame, Map, Origin, RuleOptions, Tally};
use pyo3::PyTypeInfo;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::errors::raise;

const RELEASE: &str = env!("CARGO_PKG_VERSION");
/// Cells packed at a time.
const CHUNK: usize = 4096;

type Bytes<'py> = Bound<'py, PyBytes>;
/// The release, the header, the costs, and the grid with its states before the layers and the radius.
pub type State<'py> = (String, Bytes<'py>, Option<Bytes<'py>>, [Option<Bytes<'py>>; 3]);
/// What `__reduce__` returns.
pub type Reduced<'py> = (Bound<'py, PyAny>, (State<'py>,));

#[derive(Serialize, Deserialize)]
struct Header<T> {
    shape: [usize; 2],
    frame: Option<Frame>,
    format: Format,
    k: Option<f64>,
    tallies: Vec<(String, u8, usize)>,
    origin: Origin,
    more: T,
}

/// [`RuleOptions`] in a form that can be stored.
#[derive(Serialize, Deserialize)]
pub struct StoredRule(Option<f64>, Option<f64>, Option<u8>, bool);

impl From<RuleOptions> for StoredRule {
    fn from(RuleOptions { k, max_gap, moves, cut_corners }: RuleOptions) -> Self {
        Self(k, max_gap, moves.map(|moves| moves as u8), cut_corners)
    }
}

impl From<StoredRule> for RuleOptions {
    fn from(StoredRule(k, max_gap, code, cut_corners): StoredRule) -> Self {
        let mut all = [Moves::Four, Moves::Eight, Moves::King].into_iter();
        Self { k, max_gap, moves: all.find(|&moves| Some(moves as u8) == code), cut_corners }
    }
}

/// The pickle of a `Class`, whose `_restore` gets the state.
pub fn reduce<'py, Class: PyTypeInfo>(
    py: Python<'py>,
    map: &Map,
    more: impl Serialize,
) -> PyResult<Reduced<'py>> {
    let header = Header {
        shape: [map.grid.rows(), map.grid.cols()],
        frame: map.frame.clone(),
        format: map.format,
        k: map.k,
        tallies: map.tallies.iter().map(|t| (t.value.clone(), t.kind as u8, t.cells)).collect(),
        origin: map.origin.clone(),
        more,
    };
    let header = postcard::to_stdvec(&header)
        .map_err(|_| PyValueError::new_err("a map's paths must be valid Unicode to be pickled"))?;
    let costs = map.costs.as_ref().map(|costs| {
        PyBytes::new_with(py, size_of_val(costs.values()), |bytes| {
            let pairs = bytes.as_chunks_mut().0.iter_mut().zip(costs.values());
            pairs.for_each(|(bytes, cost)| *bytes = cost.to_le_bytes());
            Ok(())
        })
    });
    let Origin { before_layers, before_radius, .. } = &map.origin;
    let [grid, layers, radius] = [Some(&map.grid), before_layers.as_ref(), before_radius.as_ref()]
        .map(|grid| grid.map(|grid| pack(py, grid)).transpose());
    let state =
        (RELEASE.into(), PyBytes::new(py, &header), costs.transpose()?, [grid?, layers?, radius?]);
    Ok((py.get_type::<Class>().getattr("_restore")?, (state,)))
}

/// The map of a pickle, and what came with it.
pub fn restore<T: DeserializeOwned>(state: &State<'_>) -> PyResult<(Map, T)> {
    let (release, header, costs, grids) = state;
    if release != RELEASE {
        let problem = format!("this pickle is from patrol-robot {release}, but {RELEASE} is here");
        return Err(PyValueError::new_err(problem));
    }
    let Header { shape, frame, format, k, tallies, origin, more } =
        postcard::from_bytes(header.as_bytes()).map_err(|_| damaged())?;
    let [grid, layers, radius] = grids
        .each_ref()
        .map(|bytes| bytes.as_ref().map(|b| unpack(shape, b.as_bytes())).transpose());
    let costs = costs.as_ref().map(|bytes| {
        let numbers = bytes.as_bytes().as_chunks().0;
        let mut values = Pages::zeroed(numbers.len())?;
        values.iter_mut().zip(numbers).for_each(|(cost, bytes)| *cost = f64::from_le_bytes(*bytes));
        Costs::new(shape[0], shape[1], values)
    });
    let tally = |(value, kind, cells)| {
        Some(Tally { value, kind: *Cell::ALL.get(usize::from(kind))?, cells })
    };
    let map = Map {
        grid: grid?.ok_or_else(damaged)?,
        frame,
        costs: costs.transpose().map_err(raise)?,
        format,
        k,
        warnings: Vec::new(),
        tallies: tallies.into_iter().map(tally).collect::<Option<_>>().ok_or_else(damaged)?,
        origin: Origin { before_layers: layers?, before_radius: radius?, ..origin },
    };
    Ok((map, more))
}

fn damaged() -> PyErr {
    PyValueError::new_err("this pickle is damaged")
}

/// Four cells a byte, the first in the lowest bits.
fn pack<'py>(py: Python<'py>, grid: &Grid) -> PyResult<Bytes<'py>> {
    let cells = grid.rows() * grid.cols();
    PyBytes::new_with(py, cells.div_ceil(4), |bytes| {
        for (first, bytes) in (0..).step_by(CHUNK).zip(bytes.chunks_mut(CHUNK / 4)) {
            let mut codes = [0; CHUNK];
            grid.read_codes(first, &mut codes[..CHUNK.min(cells - first)]);
            for (byte, [a, b, c, d]) in bytes.iter_mut().zip(codes.as_chunks().0) {
                *byte = a | b << 2 | c << 4 | d << 6;
            }
        }
        Ok(())
    })
}

fn unpack([rows, cols]: [usize; 2], bytes: &[u8]) -> PyResult<Grid> {
    let cells = Grid::check_shape(rows, cols).ok().filter(|cells| cells.div_ceil(4) == bytes.len());
    let cells = cells.ok_or_else(damaged)?;
    let mut builder = GridBuilder::new(rows, cols).map_err(raise)?;
    let (mut part, mut codes) = (builder.whole(), [0; CHUNK]);
    for (first, bytes) in (0..).step_by(CHUNK).zip(bytes.chunks(CHUNK / 4)) {
        for (four, byte) in codes.as_chunks_mut().0.iter_mut().zip(bytes) {
            *four = [0, 2, 4, 6].map(|shift| byte >> shift & 3);
        }
        part.push(&codes[..CHUNK.min(cells - first)]).map_err(|_| damaged())?;
    }
    Ok(builder.finish())
}
