//! The answers to `field` and `regions`.

use std::fs::File;
use std::io::{self, Write};

use patrol_core::{Pages, Pos};
use serde_json::json;

use super::{Answer, Setting, write_value};
use crate::draw::{Mark, Tint, View};
use crate::words::{counted, figure, table, thousands};
use crate::write::{Sink, raster};
use crate::{FileKind, Picture, Result};

/// The distance from the nearest start to every cell.
#[derive(Debug)]
pub struct Field {
    setting: Setting,
    starts: Vec<Pos>,
    /// Row by row, in map units if the map has them; infinity where there is no route.
    pub values: Pages<f64>,
    reached: usize,
    farthest: f64,
}

impl Field {
    pub(crate) fn new(setting: Setting, starts: Vec<Pos>, mut values: Pages<f64>) -> Self {
        let (width, mut reached, mut farthest) = (setting.scaled(1.0), 0, 0);
        for value in values.iter_mut() {
            *value *= width;
            // Distances are not negative, so their bits are in order, and those compare faster.
            let finite = value.is_finite();
            reached += usize::from(finite);
            farthest = farthest.max(value.to_bits() * u64::from(finite));
        }
        Self { setting, starts, values, reached, farthest: f64::from_bits(farthest) }
    }

    fn measure(&self) -> String {
        match self.setting.map.costs {
            Some(_) => format!("Cost (× {})", self.setting.unit()),
            None => format!("Distance ({})", self.setting.unit()),
        }
    }
}

impl Answer for Field {
    fn summary(&self) -> String {
        format!(
            "{} from {}: {} of {} in reach, the farthest at {}.\n{}",
            self.measure(),
            self.setting.positions(&self.starts, "start"),
            thousands(self.reached),
            counted(self.values.len(), "cell"),
            figure(self.farthest),
            self.setting.footer(&self.setting.rule()),
        )
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (grid, unit) = (&self.setting.map.grid, self.setting.unit());
        let value = json!({
            "rows": grid.rows(), "cols": grid.cols(),
            "reached": self.reached, "farthest": self.farthest, "unit": unit,
        });
        write_value(out, &value)
    }

    fn picture(&self) -> Result<Picture<'_>> {
        let marks = self.starts.iter().map(|&at| (at, Mark::Start)).collect();
        let view =
            View { tint: Tint::field(&self.values, self.farthest), marks, ..self.setting.view() };
        let start = if self.starts.len() > 1 { "nearest start" } else { "start" };
        Ok(self.setting.picture(format!("{} from the {start}", self.measure()), view))
    }

    fn write_file(&self, kind: FileKind, file: &mut File) -> io::Result<()> {
        raster::write(file, kind, &self.values, &self.setting.map)
    }
}

/// Which free cells can reach each other.
#[derive(Debug)]
pub struct Regions {
    pub(crate) setting: Setting,
    /// The labels and the sizes.
    pub regions: patrol_core::Regions,
}

impl Regions {
    /// The most regions that a summary lists.
    const LISTED: usize = 20;

    fn cell_area(&self) -> Option<f64> {
        self.setting.map.frame.as_ref()?.cell_area()
    }

    fn headline(&self) -> String {
        format!("{} of free cells", counted(self.regions.sizes.len(), "region"))
    }
}

impl Answer for Regions {
    fn summary(&self) -> String {
        let (sizes, setting) = (&self.regions.sizes, &self.setting);
        let all: usize = sizes.iter().sum();
        let area = self.cell_area().zip(setting.map.frame.as_ref());
        let heading = ["region", "cells", "share"].map(String::from).into_iter();
        let heading =
            heading.chain(area.map(|(_, frame)| format!("area ({}²)", frame.units.symbol())));
        let line = |name: String, cells: usize| {
            let share = format!("{:.1}%", 100.0 * cells as f64 / all as f64);
            let area = area.map(|(area, _)| figure(area * cells as f64));
            [name, thousands(cells), share].into_iter().chain(area).collect()
        };
        let (listed, rest) = sizes.split_at(sizes.len().min(Self::LISTED));
        let mut lines = vec![heading.collect()];
        lines.extend(listed.iter().zip(1..).map(|(&cells, n)| line(n.to_string(), cells)));
        if !rest.is_empty() {
            lines.push(line(format!("{} more", thousands(rest.len())), rest.iter().sum()));
        }
        format!("{}:\n{}{}", self.headline(), table(&lines), setting.footer(&setting.rule()))
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (mut sink, sizes) = (Sink::new(out), &self.regions.sizes);
        sink.text(r#"{"count":"#).whole(sizes.len()).text(r#","sizes":["#);
        sink.list(",", sizes, |sink, &cells| sink.whole(cells))?;
        if let Some(area) = self.cell_area() {
            sink.text(r#"],"areas":["#)
                .list(",", sizes, |sink, &n| sink.number(n as f64 * area))?;
        }
        sink.text("]}\n").flush()
    }

    fn picture(&self) -> Result<Picture<'_>> {
        let view = View { tint: Tint::Regions(&self.regions), ..self.setting.view() };
        Ok(self.setting.picture(self.headline(), view))
    }

    fn write_file(&self, kind: FileKind, file: &mut File) -> io::Result<()> {
        raster::write(file, kind, &self.regions.labels, &self.setting.map)
    }
}
