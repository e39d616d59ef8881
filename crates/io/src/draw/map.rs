//! Laying out a picture of a map: ground, axes, route and marks.

use patrol_core::{Grid, Pos, Route};

use super::ground::Ground;
use super::palette::{GAP, INK, PAPER, REGIONS, ROUTE, RULING, Rgb, ink_on};
use super::scene::{DENSITY, MARGIN, Point, Scene, Shape, Type, round_step};
use super::tint::Tint;
use super::view::{Mark, View};

/// The longer side of the map, in points, give or take a third.
const SIDE: f32 = 800.0;
/// From this size up, cells are ruled and carry numbers.
const ROOMY: f32 = 22.0;
/// A route with more corners than this is painted into the ground, not drawn as a line.
const MOST_CORNERS: usize = 20_000;

/// Where the cells go.
struct Layout {
    corner: Point,
    size: Point,
    /// The width and height of a cell.
    cell: Point,
    /// The cells along one side of a patch.
    block: usize,
}

impl Layout {
    fn new(grid: &Grid) -> Self {
        let pixels = SIDE * DENSITY / grid.rows().max(grid.cols()) as f32;
        // Patches are a whole number of pixels wide, or they would shimmer.
        let (block, patch) = match pixels {
            0.75.. => (1, (pixels.round() / DENSITY).min(72.0)),
            _ => ((DENSITY / pixels).round() as usize, 1.0),
        };
        let patches = [grid.cols(), grid.rows()].map(|cells| cells.div_ceil(block) as f32);
        let size = patches.map(|count| (count * patch).max(12.0));
        let cell = [size[0] / grid.cols() as f32, size[1] / grid.rows() as f32];
        let indent = Type::TICK.width(&grid.last().row.to_string()).ceil() + 14.0;
        Self { corner: [MARGIN + indent, 0.0], size, cell, block }
    }

    fn centre(&self, at: Pos) -> Point {
        let place = [at.col, at.row];
        [0, 1].map(|i| self.corner[i] + (place[i] as f32 + 0.5) * self.cell[i])
    }

    fn cell_size(&self) -> f32 {
        self.cell[0].min(self.cell[1])
    }
}

pub fn scene(view: &View<'_>, title: &str, note: &str) -> Scene {
    let mut layout = Layout::new(view.grid);
    let width = (layout.corner[0] + layout.size[0] + MARGIN).max(480.0);
    let mut scene = Scene::headed(width, title, note);
    layout.corner[1] = scene.size[1] + 22.0;
    scene.size[1] = layout.corner[1] + layout.size[1];

    let ground = Ground::new(view.grid, view.tint, [layout.block; 2]);
    let classes = view.tint.classes();
    let mut pixels: Vec<_> = ground.patches.iter().map(|patch| patch.colour(&classes)).collect();
    let track = view.route.and_then(|route| {
        let track = Track::new(route, &layout);
        if track.is_none() {
            let index = |at: Pos| {
                at.row as usize / layout.block * ground.cols + at.col as usize / layout.block
            };
            // A light rim sets the route off from dark ground.
            let (last, reach) = (view.grid.last(), layout.block as u32);
            let around = |n: u32, last: u32| [n.saturating_sub(reach), n, last.min(n + reach)];
            for at in &route.cells {
                for row in around(at.row, last.row) {
                    for col in around(at.col, last.col) {
                        pixels[index(Pos { row, col })] = PAPER;
                    }
                }
            }
            route.cells.iter().for_each(|&at| pixels[index(at)] = ROUTE);
            view.gap_cells().for_each(|(at, _)| pixels[index(at)] = GAP);
        }
        track
    });
    let values = cell_values(view, &layout, &pixels);
    let (corner, size) = (layout.corner, layout.size);
    scene.fill(corner.map(|v| v - 1.0), size.map(|v| v + 2.0), RULING);
    scene.shapes.push(Shape::Image { corner, size, cols: ground.cols, pixels });
    axes(&mut scene, view.grid, &layout);
    scene.shapes.extend(values);

    if let Some(track) = track {
        track.draw(&mut scene, (layout.cell_size() * 0.3).clamp(5.5, 9.0));
    }
    let radius = (layout.cell_size() * 0.3).clamp(10.0, 17.0);
    if layout.cell_size() >= ROOMY {
        for (at, number) in view.gap_cells() {
            badge(&mut scene, layout.centre(at), radius - 2.0, [ROUTE, GAP], &number.to_string());
        }
    } else if let Tint::Regions(_) = view.tint {
        for (index, class) in classes.iter().enumerate().take(REGIONS.len()).rev() {
            if let Some([row, col]) = ground.heart(index as u8) {
                let at = Pos::new((row * layout.block) as u32, (col * layout.block) as u32);
                let label = class.symbol.to_string();
                badge(&mut scene, layout.centre(at), 9.0, [INK, class.colour], &label);
            }
        }
    }
    let crowded = view.marks.len() > 40 && layout.cell_size() < ROOMY;
    for &(at, kind) in view.marks.iter().rev() {
        mark(&mut scene, layout.centre(at), if crowded { 7.0 } else { radius }, kind);
    }
    super::key::add(&mut scene, view, &classes, layout.cell[0]);
    scene
}

/// Row and column numbers, and lines between cells that are large enough.
fn axes(scene: &mut Scene, grid: &Grid, layout: &Layout) {
    let ([left, top], [width, height]) = (layout.corner, layout.size);
    let room = Type::TICK.width(&grid.last().col.max(grid.last().row).to_string());
    let room = if layout.cell_size() >= ROOMY { room } else { room + 44.0 };
    let step = round_step(f64::from(room / layout.cell_size()).max(1.0)) as usize;
    for col in (0..grid.cols() as u32).step_by(step) {
        scene.text([layout.centre(Pos::new(0, col))[0], top - 15.0], col.to_string(), Type::TICK);
    }
    for row in (0..grid.rows() as u32).step_by(step) {
        let at = [left - 12.0, layout.centre(Pos::new(row, 0))[1]];
        scene.text(at, row.to_string(), Type { anchor: 1.0, ..Type::TICK });
    }
    if layout.cell_size() >= ROOMY {
        let down = (1..grid.cols()).map(|col| left + col as f32 * layout.cell[0]);
        let across = (1..grid.rows()).map(|row| top + row as f32 * layout.cell[1]);
        let lines = (down.map(|x| vec![[x, top], [x, top + height]]))
            .chain(across.map(|y| vec![[left, y], [left + width, y]]));
        scene.lines(lines.collect(), 1.0, RULING);
    }
}

fn cell_values(view: &View<'_>, layout: &Layout, pixels: &[Rgb]) -> Vec<Shape> {
    let cells = if layout.cell_size() >= ROOMY { pixels } else { &[] };
    let cols = view.grid.cols();
    let shape = |(index, &ground)| {
        let text = view.tint.value(index)?;
        let style = Type { colour: ink_on(ground), size: 15.0, ..Type::TICK };
        let size = style.size * (0.8 * layout.cell_size() / style.width(&text).max(24.0)).min(1.0);
        let at = layout.centre(Pos::new((index / cols) as u32, (index % cols) as u32));
        Some(Shape::Text { at, text, style: Type { size, ..style } })
    };
    cells.iter().enumerate().filter_map(shape).collect()
}

/// A route as lines, with no more detail than the picture can show.
pub struct Track {
    pub route: Vec<Point>,
    pub gaps: Vec<Vec<Point>>,
}

impl Track {
    fn new(route: &Route, layout: &Layout) -> Option<Self> {
        let centre = |index: usize| layout.centre(route.cells[index]);
        let last = route.cells.len() - 1;
        let mut track = Self { route: vec![centre(0)], gaps: Vec::new() };
        for index in 1..=last {
            extend(&mut track.route, centre(index), index == last);
            if track.route.len() > MOST_CORNERS {
                return None;
            }
        }
        for gap in &route.gaps {
            // A gap begins and ends on the border between two cells.
            let border = |a: usize, b: usize| [0, 1].map(|i| (centre(a)[i] + centre(b)[i]) / 2.0);
            let from = border(gap.first.saturating_sub(1), gap.first);
            if track.gaps.last().is_none_or(|line| apart(line[line.len() - 1], from)) {
                track.gaps.push(vec![from, from]);
            }
            let line = track.gaps.last_mut().expect("one was just added");
            (gap.first..=gap.last).for_each(|index| extend(line, centre(index), false));
            let to = border(gap.last, last.min(gap.last + 1));
            extend(line, to, layout.block == 1);
        }
        Some(track)
    }

    /// Gaps are a light core in the dark line, so they show without colour too.
    pub fn draw(self, scene: &mut Scene, width: f32) {
        let width = if self.route.len() > MOST_CORNERS / 8 { width * 0.5 } else { width };
        scene.lines(vec![self.route.clone()], width * 1.25 + 1.0, PAPER);
        scene.lines(vec![self.route], width, ROUTE);
        scene.lines(self.gaps, width * 0.66, GAP);
    }
}

fn apart(a: Point, b: Point) -> bool {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) >= 1.5
}

/// Adds a point to a line, unless it is too near to tell; a point straight ahead replaces the last.
fn extend(line: &mut Vec<Point>, point: Point, always: bool) {
    if !always && !apart(line[line.len() - 1], point) {
        return;
    }
    if let [.., a, b] = line[..] {
        let (u, v) = ([b[0] - a[0], b[1] - a[1]], [point[0] - b[0], point[1] - b[1]]);
        if (u[0] * v[1] - u[1] * v[0]).abs() < 0.01 && u[0] * v[0] + u[1] * v[1] >= 0.0 {
            line.pop();
        }
    }
    line.push(point);
}

fn badge(scene: &mut Scene, at: Point, radius: f32, [rim, fill]: [Rgb; 2], label: &str) {
    scene.disc(at, radius + 1.5, rim);
    scene.disc(at, radius, fill);
    lettering(scene, at, radius, fill, label);
}

fn lettering(scene: &mut Scene, at: Point, radius: f32, ground: Rgb, label: &str) {
    let size = radius * 1.25 * (2.0 / label.len() as f32).min(1.0);
    scene.text(at, label, Type { size, bold: true, colour: ink_on(ground), anchor: 0.5 });
}

pub fn mark(scene: &mut Scene, at: Point, radius: f32, kind: Mark) {
    if let Mark::Goal | Mark::Fault = kind {
        scene.square(at, radius * 0.9 + 1.5, PAPER);
        scene.square(at, radius * 0.9, kind.colour());
        lettering(scene, at, radius, kind.colour(), &kind.label());
    } else {
        badge(scene, at, radius, [PAPER, kind.colour()], &kind.label());
    }
}
