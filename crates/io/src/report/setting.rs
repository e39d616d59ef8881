//! The map and the rule behind an answer, in words.

use std::path::Path;
use std::sync::Arc;

use patrol_core::{Grid, Moves, Pos, Rule};

use crate::draw::{Subject, Tint, View};
use crate::job::Edits;
use crate::words::{counted, figure};
use crate::{Map, Picture, file_name};

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub map: Arc<Map>,
    /// The cells that have been changed since the map was made.
    pub edits: Option<Edits>,
    pub rule: Rule,
}

impl Setting {
    /// The cells as they were when the question was asked.
    pub fn grid(&self) -> &Grid {
        self.edits.as_ref().map_or(&self.map.grid, Edits::grid)
    }

    /// The width of a cell and its unit, if lengths in map units have a meaning.
    pub fn scale(&self) -> Option<(f64, &'static str)> {
        let frame = self.map.frame.as_ref()?;
        Some((frame.cell_width().ok()?, frame.units.symbol()))
    }

    /// A length or a cost in cell widths, as a number in map units if there are any.
    pub fn scaled(&self, cells: f64) -> f64 {
        cells * self.scale().map_or(1.0, |(width, _)| width)
    }

    /// The unit of [`scaled`](Self::scaled) lengths.
    pub fn unit(&self) -> &'static str {
        self.scale().map_or("cells", |(_, unit)| unit)
    }

    /// `10`, or `120 m`. A map whose frame has no usable unit says `10 cells`.
    pub fn length(&self, cells: f64) -> String {
        let unit = self.map.frame.as_ref().map(|_| format!(" {}", self.unit()));
        figure(self.scaled(cells)) + &unit.unwrap_or_default()
    }

    /// `k = 4`, or `k = 4 (120 m)`.
    pub fn limit(&self, k: f64) -> String {
        let in_units = self.scale().filter(|_| k.is_finite() && k > 0.0);
        let in_units = in_units.map(|_| format!(" ({})", self.length(k))).unwrap_or_default();
        format!("k = {}{in_units}", figure(k))
    }

    /// What would open a way that the rule shuts.
    pub fn remedy(&self, least_k: Option<u64>) -> String {
        match least_k {
            Some(k) => format!("The least limit that gives one is {}.", self.limit(k as f64)),
            None => "Walls are in the way, so no k gives one.".into(),
        }
    }

    /// `3,5`, with x and y if the map has a frame.
    pub fn position(&self, at: Pos) -> String {
        let Some(frame) = &self.map.frame else { return at.to_string() };
        // Enough decimals to name the cell again.
        let scale = 10f64.powi((2.0 - frame.cell_size()[0].log10().floor()).max(0.0) as i32);
        let [x, y] = frame.xy(at).map(|value| (value * scale).round() / scale + 0.0);
        format!("{at} (xy {x},{y})")
    }

    /// One position, or how many there are.
    pub fn positions(&self, cells: &[Pos], noun: &str) -> String {
        if let [at] = cells { self.position(*at) } else { counted(cells.len(), noun) }
    }

    pub fn moves(&self) -> String {
        let cut = if self.rule.cut_corners { ", corners cut" } else { "" };
        match self.rule.moves {
            Moves::Four => "4 moves".into(),
            Moves::Eight => format!("8 moves{cut}"),
            Moves::King => format!("king moves{cut}"),
        }
    }

    pub fn rule(&self) -> String {
        format!("{}, {}", self.limit(self.rule.k()), self.moves())
    }

    /// The map's name and size.
    pub fn name(&self) -> String {
        let name = self.map.origin.path.as_deref().and_then(Path::file_name);
        let name = name.map_or("array".into(), |name| file_name(Path::new(name)));
        format!("{name}, {} × {} cells", self.map.grid.rows(), self.map.grid.cols())
    }

    /// The closing lines of a summary.
    pub fn footer(&self, rule: &str) -> String {
        format!("Rule:   {rule}\nMap:    {}\nLegend: {}\n", self.name(), self.map.legend_in_words())
    }

    /// The bare map.
    pub fn view(&self) -> View<'_> {
        let (grid, scale) = (self.grid(), self.scale());
        View { grid, tint: Tint::None, route: None, marks: Vec::new(), scale }
    }

    pub fn picture<'a>(&self, title: String, view: View<'a>) -> Picture<'a> {
        let note = format!("{}  ·  {}", self.rule(), self.name());
        Picture { title, note, subject: Subject::Map(view) }
    }
}
