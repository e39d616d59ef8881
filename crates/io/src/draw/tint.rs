//! Answers that cover the map, as a few classes of cells.

use patrol_core::Regions;

use super::palette::{FREE, INK, OBSTACLE, REACH, REGIONS, Rgb, mix, ramp};
use super::scene::round_step;
use crate::words::{figure, thousands};

/// What colours the cells, on top of their kind.
#[derive(Clone, Copy, Default)]
pub(crate) enum Tint<'a> {
    #[default]
    None,
    /// The cells with a finite distance.
    Reach(&'a [f64]),
    /// Distances in `bands` bands of width `step`.
    Field {
        values: &'a [f64],
        step: f64,
        bands: usize,
    },
    Regions(&'a Regions),
}

pub struct Class {
    pub colour: Rgb,
    pub on_obstacle: Rgb,
    /// Stands for the colour in a terminal that has none.
    pub symbol: char,
    pub name: String,
}

impl<'a> Tint<'a> {
    /// Distances up to `farthest`, in at most ten bands.
    pub fn field(values: &'a [f64], farthest: f64) -> Self {
        let step = if farthest > 0.0 { round_step(farthest / 10.0) } else { 1.0 };
        Self::Field { values, step, bands: ((farthest / step).ceil() as usize).clamp(1, 10) }
    }

    pub(super) fn classes(&self) -> Vec<Class> {
        let digit = |index: usize| char::from(b'0' + index as u8);
        let class = |colour, on_obstacle, symbol, name| Class { colour, on_obstacle, symbol, name };
        match *self {
            Self::None => Vec::new(),
            Self::Reach(_) => vec![class(REACH, mix(REACH, INK, 0.3), '+', "in reach".into())],
            Self::Field { step, bands, .. } => (0..bands)
                .map(|band| {
                    // Obstacles show faintly, so that they are not taken for the next band.
                    let colour = ramp(band as f32 / (bands - 1).max(1) as f32);
                    let name = format!("from {}", figure(band as f64 * step));
                    class(colour, mix(colour, INK, 0.06), digit(band), name)
                })
                .collect(),
            Self::Regions(regions) => {
                let rest = regions.sizes.len().saturating_sub(REGIONS.len());
                let rest = (rest > 0).then(|| format!("{} smaller", thousands(rest)));
                (1..=regions.sizes.len())
                    .zip(REGIONS)
                    .map(|(n, colour)| {
                        class(colour, mix(colour, OBSTACLE, 0.6), digit(n), format!("region {n}"))
                    })
                    .chain(rest.map(|name| class(FREE, OBSTACLE, '+', name)))
                    .collect()
            }
        }
    }

    /// The class of the cell at `index` in row order.
    #[inline]
    pub(super) fn class(&self, index: usize) -> Option<u8> {
        match *self {
            Self::None => None,
            Self::Reach(values) => values[index].is_finite().then_some(0),
            Self::Field { values, step, bands } => {
                let value = values[index];
                value.is_finite().then(|| ((value / step) as usize).min(bands - 1) as u8)
            }
            Self::Regions(regions) => {
                regions.labels[index].checked_sub(1).map(|n| n.min(REGIONS.len() as u32) as u8)
            }
        }
    }

    /// The number to write in a cell that is large enough.
    pub(super) fn value(&self, index: usize) -> Option<String> {
        self.class(index).and_then(|_| match self {
            Self::Field { values, .. } if values[index] >= 100.0 => {
                Some(format!("{:.0}", values[index]))
            }
            Self::Field { values, .. } => Some(figure((values[index] * 10.0).round() / 10.0)),
            Self::Regions(regions) => Some(regions.labels[index].to_string()),
            _ => None,
        })
    }
}
