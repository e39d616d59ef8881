//! The step chart of a trade-off.

use super::palette::{FAINT_INK, PAPER, ROUTE, RULING, mix};
use super::scene::{MARGIN, Scene, Type, round_step};
use crate::words::figure;

const SIZE: [f32; 2] = [680.0, 340.0];

/// `[k, value]` wherever the value drops, by rising k.
pub(crate) struct Chart {
    pub points: Vec<[f64; 2]>,
    /// What the values are.
    pub measure: String,
}

/// An axis that runs between multiples of a round step.
struct Axis {
    first: f64,
    step: f64,
    steps: usize,
}

impl Axis {
    fn over(low: f64, high: f64, least_step: f64) -> Self {
        let step = round_step(((high - low) / 8.0).max(least_step));
        let first = (low / step).floor() * step;
        Self { first, step, steps: ((high - first) / step).floor() as usize + 1 }
    }

    fn share(&self, value: f64) -> f32 {
        ((value - self.first) / (self.step * self.steps as f64)) as f32
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(|index| self.first + index as f64 * self.step)
    }
}

impl Chart {
    pub(super) fn scene(&self, title: &str, note: &str) -> Scene {
        let (Some(&[first_k, worst]), Some(&[last_k, best])) =
            (self.points.first(), self.points.last())
        else {
            return Scene::headed(0.0, title, note);
        };
        let across =
            Axis::over((first_k - 0.15 * (last_k - first_k) - 1.0).max(0.0), 1.04 * last_k, 1.0);
        let up =
            Axis::over((best - (worst - best) * 0.05).max(0.0), worst, (worst / 200.0).max(1e-9));
        let left =
            MARGIN + 10.0 + up.ticks().map(|v| Type::TICK.width(&figure(v))).fold(0.0, f32::max);
        let mut scene = Scene::headed(left + SIZE[0] + MARGIN + 8.0, title, note);
        let top = scene.size[1] + 36.0;
        let (right, bottom) = (left + SIZE[0], top + SIZE[1]);
        let x = |k| left + across.share(k) * SIZE[0];
        let y = |value| bottom - up.share(value) * SIZE[1];
        scene.size[1] = bottom + 44.0 + MARGIN;

        let barred = x(first_k) - left;
        if barred > 0.0 {
            scene.fill([left, top], [barred, SIZE[1]], mix(PAPER, RULING, 0.45));
        }
        for value in up.ticks() {
            scene.line([left, y(value)], [right, y(value)], 1.0, RULING);
            scene.text([left - 8.0, y(value)], figure(value), Type { anchor: 1.0, ..Type::TICK });
        }
        if barred > 50.0 {
            scene.text([left + barred / 2.0, bottom - 14.0], "no route", Type::TICK);
        }
        for k in across.ticks() {
            scene.line([x(k), bottom], [x(k), bottom + 4.0], 1.0, FAINT_INK);
            scene.text([x(k), bottom + 15.0], figure(k), Type::TICK);
        }
        scene.line([left, bottom], [right, bottom], 1.0, FAINT_INK);
        scene.text([MARGIN, top - 24.0], &self.measure, Type::BODY);
        let middle = [(left + right) / 2.0, bottom + 38.0];
        scene.text(
            middle,
            "k, the longest gap allowed, in cells",
            Type { anchor: 0.5, ..Type::BODY },
        );

        let ends = self.points.iter().skip(1).map(|&[k, _]| x(k)).chain([right]);
        let steps = self.points.iter().zip(ends).map(|(&[k, v], end)| [[x(k), y(v)], [end, y(v)]]);
        scene.lines(vec![steps.flatten().collect()], 2.5, ROUTE);
        // A dot or a figure is left out where it would cover the last one.
        let (mut dot, mut label) = ([f32::MIN; 2], [f32::MIN; 2]);
        for &[k, value] in &self.points {
            let (at, text) = ([x(k), y(value)], figure(value));
            if at[0] - dot[0] > 10.0 || at[1] - dot[1] > 10.0 {
                scene.disc(at, 5.5, PAPER);
                scene.disc(at, 4.0, ROUTE);
                dot = at;
            }
            let end = at[0] + 7.0 + Type::TICK.width(&text);
            if self.points.len() <= 24
                && (at[0] > label[0] || at[1] - label[1] > 26.0)
                && end < right
            {
                let style = Type { anchor: 0.0, colour: ROUTE, ..Type::TICK };
                scene.text([at[0] + 7.0, at[1] - 11.0], text, style);
                label = [end, at[1]];
            }
        }
        scene
    }

    /// One bar for each point, or for an even choice of them, in a terminal of this size.
    pub(super) fn bars(&self, width: usize, height: usize) -> String {
        let Some(&[_, worst]) = self.points.first() else { return String::new() };
        let (last, rows) = (self.points.len() - 1, self.points.len().min(height.max(2)));
        let shown = (0..rows).map(|row| self.points[row * last / (rows - 1).max(1)]);
        let lines: Vec<_> = shown.map(|[k, value]| (figure(k), figure(value), value)).collect();
        let k_width = lines[rows - 1].0.len();
        let widest = lines.iter().map(|line| line.1.len()).max().unwrap_or(0);
        let room = width.saturating_sub(k_width + widest + 7).clamp(1, 60);
        let line = |(k, text, value): &(String, String, f64)| {
            let eighths = (value / worst * (8 * room) as f64).round() as usize;
            let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
            format!("k = {k:>k_width$} {}{tip} {text}\n", "█".repeat(eighths / 8))
        };
        lines.iter().map(line).collect()
    }
}
