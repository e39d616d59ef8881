//! The answer to `info`.

use std::io::{self, Write};
use std::sync::Arc;

use patrol_core::{Cell, Counts, Rule};
use serde_json::json;

use super::{Answer, Setting, write_value};
use crate::draw::Subject;
use crate::words::{figure, table, thousands};
use crate::{Map, Picture, Result};

/// What a map is made of.
#[derive(Debug)]
pub struct Info(Setting);

impl Info {
    /// Describes a map. Its values are listed if [`LoadOptions::tally`](crate::LoadOptions) was set.
    pub fn new(map: impl Into<Arc<Map>>) -> Self {
        Self(Setting { map: map.into(), edits: None, rule: Rule::default() })
    }

    fn counts(&self) -> String {
        let Counts { free, obstacle, wall } = self.0.map.grid.counts();
        let [free, obstacle, wall] = [free, obstacle, wall].map(thousands);
        format!("{free} free, {obstacle} obstacle, {wall} wall")
    }
}

fn name(kind: Cell) -> &'static str {
    ["free", "obstacle", "wall"][kind as usize]
}

impl Answer for Info {
    fn summary(&self) -> String {
        let map = &self.0.map;
        let mut text = format!("Map:    {}\nFormat: {}\n", self.0.name(), map.format);
        if let Some(frame) = &map.frame {
            let bounds = frame.bounds(map.grid.rows(), map.grid.cols());
            let [[left, bottom], [right, top]] = bounds.map(|xy| xy.map(figure));
            text += &format!("Frame:  {frame}\nSpans:  x {left} to {right}, y {bottom} to {top}\n");
        }
        if let Some(k) = map.k {
            text += &format!("Limit:  {}\n", self.0.limit(k));
        }
        text += &format!("Legend: {}\nCells:  {}\n", map.legend_in_words(), self.counts());
        let mut lines = vec![["value", "kind", "cells"].map(String::from).to_vec()];
        for tally in &map.tallies {
            lines.push(vec![tally.value.clone(), name(tally.kind).into(), thousands(tally.cells)]);
        }
        if map.tallies.is_empty() { text } else { text + &table(&lines) }
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let map = &self.0.map;
        let (rows, cols) = (map.grid.rows(), map.grid.cols());
        let Counts { free, obstacle, wall } = map.grid.counts();
        let frame = map.frame.as_ref().map(|frame| {
            json!({
                "top_left": frame.origin, "cell_size": frame.cell_size(),
                "rotation": frame.rotation(), "bounds": frame.bounds(rows, cols),
                "units": frame.units.symbol(), "epsg": frame.epsg(),
            })
        });
        let values: Vec<_> = (map.tallies.iter())
            .map(|t| json!({ "value": t.value, "kind": name(t.kind), "cells": t.cells }))
            .collect();
        let value = json!({
            "rows": rows, "cols": cols, "free": free, "obstacle": obstacle, "wall": wall,
            "format": map.format.to_string(), "frame": frame, "k": map.k,
            "legend": map.legend_in_words(), "values": values,
        });
        write_value(out, &value)
    }

    fn picture(&self) -> Result<Picture<'_>> {
        Ok(Picture {
            title: self.0.name(),
            note: self.counts(),
            subject: Subject::Map(self.0.view()),
        })
    }
}
