//! What a picture of a map shows, whatever it is drawn on.

use patrol_core::{Grid, Pos, Route};

use super::palette::{GOAL, INK, ROUTE, Rgb, START};
use super::tint::Tint;

pub(crate) struct View<'a> {
    pub grid: &'a Grid,
    pub tint: Tint<'a>,
    pub route: Option<&'a Route>,
    pub marks: Vec<(Pos, Mark)>,
    /// The width of a cell and its unit, for a scale bar.
    pub scale: Option<(f64, &'a str)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    Start,
    Goal,
    Stop(usize),
    /// Where the rule is broken.
    Fault,
}

impl Mark {
    pub(super) fn label(self) -> String {
        match self {
            Self::Start => "S".into(),
            Self::Goal => "G".into(),
            Self::Stop(number) => number.to_string(),
            Self::Fault => "!".into(),
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Goal => "goal",
            Self::Stop(_) => "stop",
            Self::Fault => "fails here",
        }
    }

    pub(super) fn colour(self) -> Rgb {
        match self {
            Self::Start | Self::Stop(0) => START,
            Self::Goal => GOAL,
            Self::Stop(_) => ROUTE,
            Self::Fault => INK,
        }
    }
}

impl View<'_> {
    /// One mark of each kind that is shown.
    pub(super) fn kinds_of_mark(&self) -> Vec<Mark> {
        let mut kinds: Vec<_> = self.marks.iter().map(|&(_, mark)| mark).collect();
        kinds.dedup_by_key(|mark| mark.name());
        kinds
    }

    /// Each cell of a gap, with its place in that gap from 1. A start is not counted.
    pub(super) fn gap_cells(&self) -> impl Iterator<Item = (Pos, usize)> {
        let cells = |route: &'_ Route| -> Vec<_> {
            let gaps = route.gaps.iter().map(|gap| &route.cells[gap.first.max(1)..gap.last + 1]);
            gaps.flat_map(|cells| cells.iter().copied().zip(1..)).collect()
        };
        self.route.into_iter().flat_map(cells)
    }
}
