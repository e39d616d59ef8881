//! Maps: file or array → values → legend → layers → [`Grid`].

mod array;
mod dtype;
mod explain;
mod formats;
mod layers;
mod paint;
mod radius;
mod raster;
mod tally;
mod vocabulary;

use std::path::{Path, PathBuf};

pub use array::Array;
pub use dtype::Dtype;
pub use explain::Origin;
pub use formats::Format;
use paint::{Painted, Painter};
use patrol_core::{Cell, Costs, Grid, Progress};
use raster::Raster;
pub use tally::Tally;
pub use vocabulary::Vocabulary;

use crate::legend::flag;
use crate::{Cause, Error, Frame, Legend, Result};

/// Where a layer's values come from.
#[derive(Clone, Debug)]
pub enum Source<'a> {
    /// A file in any map format, or standard input for `-`.
    File(PathBuf),
    /// An array in memory.
    Array(Array<'a>),
}

impl<P: Into<PathBuf>> From<P> for Source<'_> {
    fn from(path: P) -> Self {
        Self::File(path.into())
    }
}

impl Source<'_> {
    fn path(&self) -> Option<PathBuf> {
        match self {
            Self::File(path) => Some(path.clone()),
            Self::Array(_) => None,
        }
    }

    fn with_raster<T>(&self, work: impl FnOnce(&dyn Raster) -> Result<T>) -> Result<T> {
        match self {
            Self::File(path) => formats::open(path)
                .and_then(|raster| work(&*raster))
                .map_err(|error| error.in_file(path)),
            Self::Array(array) => work(&array.open()?),
        }
    }
}

/// How values become cells. The default is the format's own legend, no layers, and all cores.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions<'a> {
    /// Which values are free, obstacles and walls.
    pub legend: Legend,
    /// Rasters that make a wall wherever they are not zero.
    pub keep_out: Vec<Source<'a>>,
    /// The cost of each cell.
    pub cost: Option<Source<'a>>,
    /// How far obstacles and walls grow: in map units, or in cell widths without a frame.
    pub radius: Option<f64>,
    /// Takes this data set, counted from 1, of a Patrol Robot file.
    pub set: Option<u64>,
    /// Fills [`Map::tallies`].
    pub tally: bool,
    /// The most threads to use; 0 for all cores.
    pub threads: usize,
    /// Watches and stops the loading.
    pub progress: Progress,
}

/// A grid, with all else that its file says.
#[derive(Clone, Debug)]
pub struct Map {
    /// The cells, after every layer.
    pub grid: Grid,
    /// Where the map lies in the world.
    pub frame: Option<Frame>,
    /// The cost of each cell. Its walls are in the grid already.
    pub costs: Option<Costs>,
    /// The format that was read.
    pub format: Format,
    /// The limit that comes with a Patrol Robot data set.
    pub k: Option<f64>,
    /// What the user should be told, a sentence each.
    pub warnings: Vec<String>,
    /// What the legend made of each value, if [`LoadOptions::tally`] asked for it.
    pub tallies: Vec<Tally>,
    /// What the map was made from.
    pub origin: Origin,
}

/// Reads a map in any format from a file, or from standard input for `-`.
///
/// ```no_run
/// use patrol_io::{Legend, LoadOptions, load};
///
/// let legend = Legend::parse(&["41..43"], &[], &["11"])?;
/// let map = load("land-cover.tif", &LoadOptions { legend, ..LoadOptions::default() })?;
/// println!("{} cells of forest", map.grid.counts().free);
/// # Ok::<(), patrol_io::Error>(())
/// ```
pub fn load(path: impl AsRef<Path>, options: &LoadOptions<'_>) -> Result<Map> {
    let path = path.as_ref();
    let source = Source::from(path);
    let mut sources =
        options.keep_out.iter().chain(&options.cost).chain([&source]).filter_map(Source::path);
    if sources.any(|path| path == Path::new("-")) && sources.any(|path| path == Path::new("-")) {
        return Err(Error::new("standard input can serve as only one raster"));
    }
    let map = match options.set {
        Some(number) => {
            let (set, k) = formats::data_set::open(path, number)?;
            let map =
                classify(&set, source.path(), options).map_err(|error| error.in_file(path))?;
            Map { k: Some(k), ..map }
        }
        None => source.with_raster(|raster| classify(raster, source.path(), options))?,
    };
    map.with_layers(options)
}

/// Makes a map of an array, through the same legend and layers as a file.
///
/// ```
/// use patrol_io::{Array, Legend, LoadOptions, load_array};
///
/// let signal = [-60.0_f32, -95.5, f32::NAN, -71.0].map(f32::to_le_bytes);
/// let array = Array::new(signal.as_flattened(), "<f4".parse()?, 2, 2);
/// let legend = Legend::parse(&["-90.."], &[], &[])?;
/// let map = load_array(array, &LoadOptions { legend, ..LoadOptions::default() })?;
/// assert_eq!(map.grid.to_string(), "01/20");
/// # Ok::<(), patrol_io::Error>(())
/// ```
pub fn load_array(array: Array<'_>, options: &LoadOptions<'_>) -> Result<Map> {
    if options.set.is_some() {
        return Err(Error::new("--set picks a data set of a Patrol Robot file, not of an array"));
    }
    classify(&array.open()?, None, options)?.with_layers(options)
}

impl Map {
    /// Lays the keep-out rasters, costs and radius of `options` over the map.
    pub fn with_layers(mut self, options: &LoadOptions<'_>) -> Result<Self> {
        if self.origin.radius.is_some() || self.costs.is_some() && options.cost.is_some() {
            let layer = if self.origin.radius.is_some() { "--radius" } else { "--cost" };
            return Err(Error::new(format!("this map has its {layer} already"))
                .hint("load it again, with all its layers at once"));
        }
        layers::apply(&mut self, options)?;
        Ok(self)
    }
}

/// Applies the legend, and holds it to the values that are there.
fn classify(raster: &dyn Raster, path: Option<PathBuf>, options: &LoadOptions<'_>) -> Result<Map> {
    let (header, LoadOptions { legend, progress, .. }) = (raster.header(), options);
    let painter = Painter::for_map(legend, &header.vocabulary);
    progress.start(header.cells() as u64);
    let painted = painter.grid(raster, options, options.tally);
    let Painted { grid, matched, counters } = painted.map_err(|error| {
        let Cause::Core(patrol_core::Error::BadCell { at, .. }) = error.cause() else {
            return error;
        };
        let value = raster.value(at.row as usize * header.cols + at.col as usize);
        value.map_or_else(std::convert::identity, |value| {
            let value = header.vocabulary.name(value);
            let problem = format!("cell {at} is {value}, which the legend does not name");
            tally::misfit(&problem, raster, &painter, progress)
        })
    })?;
    let free = &matched[..legend.items[Cell::Free as usize].len()];
    if !free.is_empty() && !free.contains(&true) {
        let problem = format!("--free {} matches no cell", legend.list(Cell::Free));
        return Err(tally::misfit(&problem, raster, &painter, progress));
    }
    let idle = legend.entries().zip(matched).filter(|&(_, matched)| !matched);
    let idle = idle.map(|((kind, item), _)| format!("{} {item} matches no cell", flag(kind)));
    Ok(Map {
        grid,
        frame: header.frame.clone(),
        costs: None,
        format: header.format,
        k: None,
        warnings: header.warnings.iter().cloned().chain(idle).collect(),
        tallies: tally::tallies(&counters, &painter, &header.vocabulary),
        origin: Origin {
            path,
            companions: header.companions.clone(),
            vocabulary: header.vocabulary.clone(),
            has_no_data: header.no_data.is_some(),
            legend: legend.clone(),
            keep_out: Vec::new(),
            cost: None,
            radius: None,
            before_layers: None,
            before_radius: None,
        },
    })
}
