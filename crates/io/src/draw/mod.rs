//! Pictures of answers: PNG, SVG and text for a terminal.

mod chart;
mod ground;
mod key;
mod map;
mod palette;
mod png;
mod scene;
mod svg;
mod terminal;
mod tint;
mod view;

pub(crate) use chart::Chart;
pub use terminal::Terminal;
pub(crate) use tint::Tint;
pub(crate) use view::{Mark, View};

/// An answer laid out for drawing.
pub struct Picture<'a> {
    pub(crate) title: String,
    pub(crate) note: String,
    pub(crate) subject: Subject<'a>,
}

pub(crate) enum Subject<'a> {
    Map(View<'a>),
    Chart(Chart),
}

impl Picture<'_> {
    /// The bytes of a PNG file, at most about 2,500 pixels a side however large the map is.
    pub fn png(&self) -> Vec<u8> {
        png::render(&self.scene())
    }

    /// The text of an SVG file.
    pub fn svg(&self) -> String {
        svg::Svg(&self.scene()).to_string()
    }

    /// Lines of text that fit the terminal.
    pub fn text(&self, terminal: Terminal) -> String {
        match &self.subject {
            Subject::Map(view) => terminal.draw(view),
            Subject::Chart(chart) => chart.bars(terminal.width, terminal.height.saturating_sub(2)),
        }
    }

    fn scene(&self) -> scene::Scene {
        match &self.subject {
            Subject::Map(view) => map::scene(view, &self.title, &self.note),
            Subject::Chart(chart) => chart.scene(&self.title, &self.note),
        }
    }
}
