//! A scene as SVG.

use std::fmt::{self, Display, Formatter};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::palette::Rgb;
use super::scene::{Point, Scene, Shape};

/// Up to this many pixels, an image becomes rectangles, which every viewer keeps sharp.
const VECTOR_PIXELS: usize = 16_384;

pub struct Svg<'a>(pub &'a Scene);

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [width, height] = self.0.size.map(f32::ceil);
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="DejaVu Sans Condensed, Helvetica, Arial, sans-serif" stroke-linecap="round" stroke-linejoin="round">"#
        )?;
        writeln!(f, "<title>{}</title>", escape(&self.0.title))?;
        writeln!(f, r##"<rect width="{width}" height="{height}" fill="#fff"/>"##)?;
        self.0.shapes.iter().try_for_each(|item| shape(f, item))?;
        writeln!(f, "</svg>")
    }
}

fn shape(f: &mut Formatter<'_>, shape: &Shape) -> fmt::Result {
    match shape {
        Shape::Box { corner, size, fill } => {
            let ([x, y], [w, h], fill) = (short(*corner), short(*size), hex(*fill));
            writeln!(f, r#"<rect x="{x}" y="{y}" width="{w}" height="{h}" fill="{fill}"/>"#)
        }
        Shape::Disc { centre, radius, fill } => {
            let ([x, y], fill) = (short(*centre), hex(*fill));
            writeln!(f, r#"<circle cx="{x}" cy="{y}" r="{radius:.1}" fill="{fill}"/>"#)
        }
        Shape::Lines { lines, width, colour } => {
            write!(
                f,
                r#"<path fill="none" stroke="{}" stroke-width="{width:.1}" d=""#,
                hex(*colour)
            )?;
            for (index, &point) in lines.iter().flat_map(|line| line.iter().enumerate()) {
                let [x, y] = short(point);
                write!(f, "{}{x} {y}", if index == 0 { 'M' } else { ' ' })?;
            }
            writeln!(f, r#""/>"#)
        }
        Shape::Text { at: [x, y], text, style } => {
            let [x, y] = short([*x, y + style.drop()]);
            let anchor = ["start", "middle", "end"][(style.anchor * 2.0) as usize];
            let weight = if style.bold { r#" font-weight="bold""# } else { "" };
            let (size, fill, text) = (style.size, hex(style.colour), escape(text));
            writeln!(
                f,
                r#"<text x="{x}" y="{y}" font-size="{size:.1}"{weight} text-anchor="{anchor}" fill="{fill}">{text}</text>"#
            )
        }
        Shape::Image { corner: [x, y], size: [w, h], cols, pixels } => {
            if pixels.len() <= VECTOR_PIXELS {
                let (across, down) = (w / *cols as f32, h / (pixels.len() / cols) as f32);
                writeln!(
                    f,
                    r#"<g transform="translate({x} {y}) scale({across} {down})" shape-rendering="crispEdges">"#
                )?;
                return rectangles(f, *cols, pixels).and_then(|()| writeln!(f, "</g>"));
            }
            let data = BASE64_STANDARD.encode(super::png::encode(*cols, pixels));
            writeln!(
                f,
                r#"<image x="{x}" y="{y}" width="{w}" height="{h}" preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" xlink:href="data:image/png;base64,{data}"/>"#
            )
        }
    }
}

/// One path for each colour, with a rectangle for each run of it in a row.
fn rectangles(f: &mut Formatter<'_>, cols: usize, pixels: &[Rgb]) -> fmt::Result {
    let mut paths = std::collections::BTreeMap::<Rgb, String>::new();
    for (y, row) in pixels.chunks(cols).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let len = run.len();
            *paths.entry(run[0]).or_default() += &format!("M{x} {y}h{len}v1h-{len}z");
            x += len;
        }
    }
    paths.iter().try_for_each(|(&fill, d)| writeln!(f, r#"<path fill="{}" d="{d}"/>"#, hex(fill)))
}

fn short(point: Point) -> Point {
    point.map(|value| (value * 10.0).round() / 10.0)
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escape(text: &str) -> String {
    let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
