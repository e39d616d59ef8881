//! A scene as PNG.

use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform,
};

use super::palette::Rgb;
use super::scene::{DENSITY, Point, Scene, Shape, Type};

pub fn render(scene: &Scene) -> Vec<u8> {
    let [width, height] = scene.size.map(|points| (points * DENSITY).ceil() as u32);
    let mut canvas = Pixmap::new(width, height).expect("a scene has a modest size");
    canvas.fill(Color::WHITE);
    for shape in &scene.shapes {
        match shape {
            &Shape::Box { corner: [x, y], size: [w, h], fill: colour } => {
                fill(&mut canvas, Rect::from_xywh(x, y, w, h).map(PathBuilder::from_rect), colour);
            }
            &Shape::Disc { centre: [x, y], radius, fill: colour } => {
                fill(&mut canvas, PathBuilder::from_circle(x, y, radius), colour);
            }
            Shape::Lines { lines, width, colour } => stroke(&mut canvas, lines, *width, *colour),
            Shape::Text { at, text, style } => {
                fill(&mut canvas, outline(*at, text, *style), style.colour);
            }
            Shape::Image { corner, size, cols, pixels } => {
                stretch(&mut canvas, *corner, *size, *cols, pixels);
            }
        }
    }
    let (pixels, _) = canvas.data().as_chunks::<4>();
    encode(width as usize, &pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>())
}

pub fn encode(cols: usize, pixels: &[Rgb]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, cols as u32, (pixels.len() / cols) as u32);
    encoder.set_color(png::ColorType::Rgb);
    // Maps have few colours, whose repeats deflate finds best when no filter blurs them.
    encoder.set_deflate_compression(png::DeflateCompression::Level(4));
    encoder.set_filter(png::Filter::NoFilter);
    (encoder.write_header())
        .and_then(|mut writer| writer.write_image_data(pixels.as_flattened()).and(writer.finish()))
        .expect("whole rows are written to memory");
    bytes
}

fn paint([red, green, blue]: Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

fn fill(canvas: &mut Pixmap, path: Option<Path>, colour: Rgb) {
    if let Some(path) = path {
        let scale = Transform::from_scale(DENSITY, DENSITY);
        canvas.fill_path(&path, &paint(colour), FillRule::Winding, scale, None);
    }
}

fn stroke(canvas: &mut Pixmap, lines: &[Vec<Point>], width: f32, colour: Rgb) {
    // Filling a path takes more than linear time, so long lines go in overlapping pieces.
    const PIECE: usize = 128;
    let pen =
        Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
    for line in lines {
        for first in (0..line.len()).step_by(PIECE) {
            let mut path = PathBuilder::new();
            path.move_to(line[first][0], line[first][1]);
            line[first..].iter().skip(1).take(PIECE).for_each(|&[x, y]| path.line_to(x, y));
            fill(canvas, path.finish().and_then(|path| path.stroke(&pen, DENSITY)), colour);
        }
    }
}

fn stretch(canvas: &mut Pixmap, corner: Point, size: Point, cols: usize, pixels: &[Rgb]) {
    let [[left, top], [width, height]] =
        [corner, size].map(|pair| pair.map(|points| (points * DENSITY).round() as usize));
    let (rows, stride) = (pixels.len() / cols, canvas.width() as usize);
    let sources: Vec<_> = (0..width).map(|x| x * cols / width).collect();
    let (targets, _) = canvas.data_mut().as_chunks_mut::<4>();
    for y in 0..height {
        let row = &pixels[y * rows / height * cols..];
        for (target, &col) in targets[(top + y) * stride + left..].iter_mut().zip(&sources) {
            target[..3].copy_from_slice(&row[col]);
        }
    }
}

fn outline([x, y]: Point, text: &str, style: Type) -> Option<Path> {
    let face = style.face();
    let mut pen = Pen {
        path: PathBuilder::new(),
        origin: [x - style.anchor * style.width(text), y + style.drop()],
        scale: style.size / f32::from(face.units_per_em()),
    };
    for glyph in text.chars().map(|letter| face.glyph_index(letter).unwrap_or_default()) {
        face.outline_glyph(glyph, &mut pen);
        pen.origin[0] += pen.scale * f32::from(face.glyph_hor_advance(glyph).unwrap_or(0));
    }
    pen.path.finish()
}

/// Traces glyphs, whose y runs upward from the baseline.
struct Pen {
    path: PathBuilder,
    origin: Point,
    scale: f32,
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> Point {
        [self.origin[0] + x * self.scale, self.origin[1] - y * self.scale]
    }
}

impl ttf_parser::OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let [x, y] = self.place(x, y);
        self.path.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let [x, y] = self.place(x, y);
        self.path.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let ([x1, y1], [x, y]) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let ([x1, y1], [x2, y2], [x, y]) =
            (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
