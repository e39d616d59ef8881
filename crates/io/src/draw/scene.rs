//! A picture as a list of shapes, from which both PNG and SVG are made.

use ttf_parser::Face;

use super::palette::{FAINT_INK, INK, Rgb};

/// `[x, y]` in points from the top left. A point is one SVG pixel.
pub type Point = [f32; 2];

/// PNG pixels to a point.
pub const DENSITY: f32 = 2.0;
/// The empty border, in points.
pub const MARGIN: f32 = 24.0;

pub struct Scene {
    pub size: Point,
    pub title: String,
    pub shapes: Vec<Shape>,
}

pub enum Shape {
    Box {
        corner: Point,
        size: Point,
        fill: Rgb,
    },
    Disc {
        centre: Point,
        radius: f32,
        fill: Rgb,
    },
    /// Polylines with round ends and joins.
    Lines {
        lines: Vec<Vec<Point>>,
        width: f32,
        colour: Rgb,
    },
    /// One line of text, whose capitals are centred on the height of `at`.
    Text {
        at: Point,
        text: String,
        style: Type,
    },
    /// Pixels stretched over a box, with hard edges.
    Image {
        corner: Point,
        size: Point,
        cols: usize,
        pixels: Vec<Rgb>,
    },
}

#[derive(Clone, Copy)]
pub struct Type {
    pub size: f32,
    pub bold: bool,
    pub colour: Rgb,
    /// The share of the text that lies left of its point.
    pub anchor: f32,
}

impl Type {
    pub const TITLE: Self = Self { size: 19.0, bold: true, colour: INK, anchor: 0.0 };
    pub const BODY: Self = Self { size: 13.5, bold: false, colour: INK, anchor: 0.0 };
    pub const NOTE: Self = Self { colour: FAINT_INK, ..Self::BODY };
    pub const TICK: Self = Self { size: 11.5, anchor: 0.5, ..Self::NOTE };

    pub fn face(self) -> Face<'static> {
        use dejavu::sans_condensed::{bold, regular};
        Face::parse(if self.bold { bold() } else { regular() }, 0).expect("the font is built in")
    }

    /// The distance from the middle of a capital down to the baseline.
    pub fn drop(self) -> f32 {
        0.365 * self.size
    }

    pub fn width(self, text: &str) -> f32 {
        let face = self.face();
        let advance = |letter| face.glyph_hor_advance(face.glyph_index(letter).unwrap_or_default());
        let units: f32 = text.chars().filter_map(advance).map(f32::from).sum();
        units * self.size / f32::from(face.units_per_em())
    }
}

impl Scene {
    /// A scene with a title and a note below it. It is made wide enough for both, and its height
    /// so far is where they end.
    pub fn headed(width: f32, title: &str, note: &str) -> Self {
        let text_width = Type::TITLE.width(title).max(Type::NOTE.width(note));
        let size = [width.max(text_width + 2.0 * MARGIN).ceil(), MARGIN + 54.0];
        let mut scene = Self { size, title: format!("{title}. {note}"), shapes: Vec::new() };
        scene.text([MARGIN, MARGIN + 8.0], title, Type::TITLE);
        scene.text([MARGIN, MARGIN + 33.0], note, Type::NOTE);
        scene
    }

    pub fn fill(&mut self, corner: Point, size: Point, fill: Rgb) {
        self.shapes.push(Shape::Box { corner, size, fill });
    }

    pub fn square(&mut self, [x, y]: Point, radius: f32, fill: Rgb) {
        self.fill([x - radius, y - radius], [2.0 * radius; 2], fill);
    }

    pub fn disc(&mut self, centre: Point, radius: f32, fill: Rgb) {
        self.shapes.push(Shape::Disc { centre, radius, fill });
    }

    pub fn lines(&mut self, lines: Vec<Vec<Point>>, width: f32, colour: Rgb) {
        if !lines.is_empty() {
            self.shapes.push(Shape::Lines { lines, width, colour });
        }
    }

    pub fn line(&mut self, from: Point, to: Point, width: f32, colour: Rgb) {
        self.lines(vec![vec![from, to]], width, colour);
    }

    pub fn text(&mut self, at: Point, text: impl Into<String>, style: Type) {
        self.shapes.push(Shape::Text { at, text: text.into(), style });
    }
}

/// The smallest of 1, 2, 5, 10, … (and 0.1, 0.2, …) that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|f| f * power).into_iter().find(|&s| s >= least).unwrap_or(10.0 * power)
}
