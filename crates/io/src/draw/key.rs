//! The legend below a map.

use super::map::{Track, mark};
use super::palette::{FREE, INK, OBSTACLE, RULING, Rgb, WALL};
use super::scene::{MARGIN, Point, Scene, Type, round_step};
use super::tint::{Class, Tint};
use super::view::View;
use crate::words::figure;

const LINE: f32 = 28.0;

/// Sets entries from left to right, and starts a new line when one is full.
struct Key<'a> {
    scene: &'a mut Scene,
    next: Point,
}

impl Key<'_> {
    /// Writes a name and returns the left end of the `room` that is kept for its symbol.
    fn entry(&mut self, room: f32, name: &str) -> Point {
        let width = room + 7.0 + Type::BODY.width(name);
        if self.next[0] > MARGIN && self.next[0] + width > self.scene.size[0] - MARGIN {
            self.next = [MARGIN, self.next[1] + LINE];
        }
        let [x, y] = self.next;
        self.scene.text([x + room + 7.0, y], name, Type::BODY);
        self.next[0] += width.ceil() + 20.0;
        [x, y]
    }

    fn swatch(&mut self, colour: Rgb, name: &str) {
        let [x, y] = self.entry(16.0, name);
        self.scene.square([x + 8.0, y], 8.0, RULING);
        self.scene.square([x + 8.0, y], 7.0, colour);
    }

    fn track(&mut self, gap: bool, name: &str) {
        let [x, y] = self.entry(26.0, name);
        let line = vec![[x + 3.0, y], [x + 23.0, y]];
        Track { gaps: if gap { vec![line.clone()] } else { vec![] }, route: line }
            .draw(self.scene, 6.0);
    }

    fn colour_bar(&mut self, classes: &[Class], step: f64) {
        let each = ((self.scene.size[0] - 2.0 * MARGIN - 16.0) / classes.len() as f32).floor();
        let (each, y) = (each.min(96.0), self.next[1]);
        for (band, class) in classes.iter().enumerate() {
            self.scene.fill([MARGIN + band as f32 * each, y - 7.0], [each, 14.0], class.colour);
        }
        for band in 0..=classes.len() {
            let at = [MARGIN + band as f32 * each, y + 18.0];
            self.scene.text(at, figure(band as f64 * step), Type::TICK);
        }
        self.next[1] += LINE + 18.0;
    }
}

/// Adds the legend at the foot of the scene. A cell is `cell_width` points wide.
pub fn add(scene: &mut Scene, view: &View<'_>, classes: &[Class], cell_width: f32) {
    let mut key = Key { next: [MARGIN, scene.size[1] + LINE], scene };
    let counts = view.grid.counts();
    match view.tint {
        Tint::Field { step, .. } => key.colour_bar(classes, step),
        Tint::Reach(_) => {
            key.swatch(classes[0].colour, "in reach");
            key.swatch(classes[0].on_obstacle, "obstacle in reach");
        }
        _ => classes.iter().for_each(|class| key.swatch(class.colour, &class.name)),
    }
    let unreached = if let Tint::Field { .. } = view.tint { ", out of reach" } else { "" };
    if !matches!(view.tint, Tint::Regions(_)) {
        key.swatch(FREE, &format!("free{unreached}"));
    }
    key.swatch(OBSTACLE, &format!("obstacle{unreached}"));
    if counts.wall > 0 {
        key.swatch(WALL, "wall");
    }
    if let Some(route) = view.route {
        key.track(false, "route");
        if !route.gaps.is_empty() {
            key.track(true, "gap");
        }
    }
    for kind in view.kinds_of_mark() {
        let [x, y] = key.entry(18.0, kind.name());
        mark(key.scene, [x + 9.0, y], 9.0, kind);
    }
    if let Some((size, unit)) = view.scale {
        let per_point = size / f64::from(cell_width);
        let length = round_step(40.0 * per_point);
        let width = (length / per_point) as f32;
        let [x, y] = key.entry(width, &format!("{} {unit}", figure(length)));
        let bar = vec![[x, y - 3.0], [x, y + 3.0], [x + width, y + 3.0], [x + width, y - 3.0]];
        key.scene.lines(vec![bar], 1.5, INK);
    }
    scene.size[1] = key.next[1] + MARGIN;
}
