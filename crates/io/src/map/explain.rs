//! Saying how a map came to be: its legend in words, and what made a cell a wall.

use std::path::{Path, PathBuf};

use patrol_core::{Cell, Grid, Pos};

use super::paint::{Painter, standing_defaults};
use super::{Map, Vocabulary, formats};
use crate::{Item, Legend, file_name};

/// What a map was made from. Values are not kept: a file is read again when one is asked for.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Origin {
    /// The map's file; `None` for an array.
    pub path: Option<PathBuf>,
    /// Other files that were read for the map or its layers: a ROS map's image, a `.prj`.
    pub companions: Vec<PathBuf>,
    /// What the map's values stand for.
    pub vocabulary: Vocabulary,
    /// Whether the map's file names a no-data value.
    pub has_no_data: bool,
    /// The user's legend.
    pub legend: Legend,
    /// The keep-out files; `None` for an array.
    pub keep_out: Vec<Option<PathBuf>>,
    /// The cost file.
    pub cost: Option<PathBuf>,
    /// The radius, as it was given.
    pub radius: Option<f64>,
    /// The grid as the legend made it, if there are layers.
    #[serde(skip)]
    pub before_layers: Option<Grid>,
    /// The grid before the radius, if there is one.
    #[serde(skip)]
    pub before_radius: Option<Grid>,
}

impl Map {
    /// Every file that was read, none of which an output may replace.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let Origin { path, companions, keep_out, cost, .. } = &self.origin;
        path.iter().chain(companions).chain(keep_out.iter().flatten()).chain(cost).map(|p| &**p)
    }

    /// The legend and layers that were used, such as `free = 4; obstacle = all else; wall = 1`.
    pub fn legend_in_words(&self) -> String {
        let Origin { legend, vocabulary, .. } = &self.origin;
        let painter = Painter::for_map(legend, vocabulary);
        // A default is left out if the flags name it, or give its ends another kind.
        let stands = |&(kind, item): &(Cell, Item)| {
            let mut kept = false;
            vocabulary.ranges(item, |low, high| {
                kept |= [low, high].iter().any(|&v| painter.kind(v) == Some(kind))
            });
            kept && legend.entries().all(|entry| entry.1 != item)
                && (item != Item::NoData || self.origin.has_no_data)
        };
        let entries: Vec<_> =
            legend.entries().chain(standing_defaults(legend, vocabulary).filter(stands)).collect();
        let mut parts = Vec::new();
        for (kind, name) in Cell::ALL.into_iter().zip(["free", "obstacle", "wall"]) {
            let mut items: Vec<_> = entries
                .iter()
                .filter(|entry| entry.0 == kind)
                .map(|entry| entry.1.to_string())
                .collect();
            if kind == Cell::Obstacle && !legend.items[Cell::Free as usize].is_empty() {
                items.push("all else".into());
            }
            if !items.is_empty() {
                parts.push(format!(
                    "{name} = {}",
                    items.join(if vocabulary.is_text() { " " } else { ", " })
                ));
            }
        }
        parts.extend(
            self.origin.keep_out.iter().map(|path| format!("keep out {}", layer_name(path))),
        );
        parts.extend(self.radius_in_words().map(|radius| format!("radius {radius}")));
        parts.join("; ")
    }

    /// What made a cell a wall, as a clause such as `its value is 2`; `None` if it is not one.
    /// This may read the map's files again.
    pub fn why_wall(&self, at: impl Into<Pos>) -> Option<String> {
        let (at, origin) = (at.into(), &self.origin);
        let is_wall = |grid: Option<&Grid>| grid.unwrap_or(&self.grid).get(at) == Some(Cell::Wall);
        let index = self.grid.index(at).ok().filter(|_| is_wall(None))?;
        Some(if is_wall(origin.before_layers.as_ref()) {
            match self.read_again(&origin.path, index).map(|(value, _)| value) {
                Some(value) if origin.vocabulary.is_ros() => {
                    format!("the map has it as {}", origin.vocabulary.name(value))
                }
                Some(value) if value.is_nan() => "it is no-data".into(),
                Some(value) => format!("its value is {}", origin.vocabulary.name(value)),
                None => format!("it has no value, or a wall's ({})", self.legend_in_words()),
            }
        } else if !is_wall(origin.before_radius.as_ref()) {
            format!("it is within the --radius of {} of a wall", self.radius_in_words()?)
        } else if self.costs.as_ref().is_some_and(|costs| !costs.values()[index].is_finite()) {
            format!("its --cost in {} is infinite or no-data", layer_name(&origin.cost))
        } else {
            // A layer that cannot be read again is to blame only if no other is.
            let verdict = |path| self.read_again(path, index).map(|(_, kept_out)| kept_out);
            let blamed = (origin.keep_out.iter().find(|path| verdict(path) == Some(true)))
                .or_else(|| origin.keep_out.iter().find(|path| verdict(path).is_none()));
            format!("--keep-out {} is not zero there", blamed.map_or("raster".into(), layer_name))
        })
    }

    /// A cell's value in a file, and whether it is a wall if that file is a keep-out raster.
    fn read_again(&self, path: &Option<PathBuf>, index: usize) -> Option<(f64, bool)> {
        let path = path.as_deref().filter(|path| *path != Path::new("-") && path.is_file())?;
        let raster = formats::open(path).ok()?;
        let header = raster.header();
        if (header.rows, header.cols) != (self.grid.rows(), self.grid.cols()) {
            return None;
        }
        let value = raster.value(index).ok()?;
        let kind = Painter::for_keep_out(&header.vocabulary, header.no_data).kind(value);
        Some((value, kind == Some(Cell::Wall)))
    }

    fn radius_in_words(&self) -> Option<String> {
        let unit = self.frame.as_ref().map_or("cells", |frame| frame.units.symbol());
        self.origin.radius.map(|radius| format!("{radius} {unit}"))
    }
}

fn layer_name(path: &Option<PathBuf>) -> String {
    path.as_deref().map_or("array".into(), file_name)
}
