use image::ExtendedColorType;
use image::codecs::bmp::BmpEncoder;
use patrol_io::{Map, Result, load};
use png::{BitDepth, ColorType};

use super::{Folder, cells, legend, read, refused};

fn png(cols: u32, colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, cols, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[255, 255, 255, 0, 0, 255, 255, 255, 255][..]);
        encoder.set_trns(&[255, 255, 0][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

#[test]
fn png_of_every_kind() {
    use {BitDepth::*, ColorType::*};
    for (colour, depth, data, expected) in [
        (Grayscale, Eight, &[128, 127, 0][..], "011"),
        (Grayscale, One, &[0b1010_0000], "010"),
        (Grayscale, Sixteen, &[128, 0, 127, 255, 0, 255], "011"),
        (GrayscaleAlpha, Eight, &[255, 1, 0, 255, 255, 0], "012"),
        (Rgb, Eight, &[0, 255, 0, 255, 0, 255, 128, 128, 128], "010"),
        (Rgba, Eight, &[0, 255, 0, 255, 255, 0, 0, 9, 255, 255, 255, 0], "012"),
        (GrayscaleAlpha, Sixteen, &[255, 0, 0, 1, 0, 9, 255, 255, 255, 255, 0, 0], "012"),
        (Indexed, Two, &[0b0001_1000], "012"),
    ] {
        assert_eq!(
            cells("a.png", png(3, colour, depth, data), ""),
            expected,
            "{colour:?} {depth:?}"
        );
    }
    assert_eq!(
        cells("a.png", png(3, Rgb, Eight, &[255, 0, 0, 0, 255, 0, 0, 0, 255]), "76/150/29"),
        "012"
    );
    let file = png(3, Grayscale, Eight, &[0; 3]);
    refused(read("a.png", &file[..file.len() - 20], ""), "cannot decode this PNG");
}

#[test]
fn netpbm() {
    assert_eq!(cells("a.pgm", b"P5\n# saved\n2 2\n255\n\xff\x00\x0a\x80", ""), "01/10");
    assert_eq!(cells("a.pgm", "P2 2 2 15 15 0 7 8", ""), "01/10");
    assert_eq!(cells("a.pgm", b"P5 2 1 65535\n\xff\x00\x00\xff", ""), "01");
    assert_eq!(cells("a.ppm", b"P6 2 1 255\n\x00\xff\x00\xff\x00\x00", ""), "01");
    assert_eq!(cells("a.pbm", b"P4 3 1\n\x40", ""), "010");
    refused(read("a.pgm", "P5 40000 40000 255\n..", ""), "promises");
    refused(read("a.pgm", "P2 40000 40000 255\n0 0", ""), "promises");
}

#[test]
fn bitmaps() {
    let bmp = |data: &[u8], cols, rows, colour, palette: Option<&[[u8; 3]]>| {
        let mut file = Vec::new();
        BmpEncoder::new(&mut file).encode_with_palette(data, cols, rows, colour, palette).unwrap();
        file
    };
    let (grey, rgb) = (ExtendedColorType::L8, ExtendedColorType::Rgb8);
    assert_eq!(cells("a.bmp", bmp(&[255, 0, 0, 0, 0, 128], 3, 2, grey, None), ""), "011/110");
    assert_eq!(cells("a.bmp", bmp(&[0, 1], 1, 2, grey, Some(&[[255; 3], [0; 3]])), ""), "0/1");
    assert_eq!(cells("a.bmp", bmp(&[255, 0, 0, 0, 0, 255], 1, 2, rgb, None), "76//29"), "0/2");
    let clear = bmp(&[255, 255, 255, 255, 255, 255, 255, 0], 2, 1, ExtendedColorType::Rgba8, None);
    assert_eq!(cells("a.bmp", clear, ""), "02");
    let wide = bmp(&vec![255; 70_000], 70_000, 1, grey, None);
    assert_eq!(read("a.bmp", &wide, "").unwrap().grid.counts().free, 70_000);
    refused(read("a.bmp", &wide[..2000], ""), "promises");
}

/// A map of the greys 0, 50, 100, 204, 205, 254 and, half transparent, 0.
fn ros(changes: &[&str], lists: &str) -> Result<Map> {
    let folder = Folder::new();
    let pixels = [0, 255, 50, 255, 100, 255, 204, 255, 205, 255, 254, 255, 0, 254];
    folder.put("map.png", png(7, ColorType::GrayscaleAlpha, BitDepth::Eight, &pixels));
    let usual = [
        "image: map.png",
        "resolution: 0.5",
        "origin: [1, 2, -nan]",
        "negate: 0",
        "free_thresh: 0.25",
        "occupied_thresh: 0.65",
    ];
    let key = |line: &str| line.split(':').next().map(str::to_owned);
    let kept = usual.iter().filter(|line| changes.iter().all(|change| key(change) != key(line)));
    let lines: Vec<_> = kept.chain(changes).copied().collect();
    load(folder.put("map.yaml", lines.join("\n")), &legend(lists))
}

#[test]
fn ros_modes() {
    let cells = |changes: &[&str], lists| ros(changes, lists).unwrap().grid.to_string();
    assert_eq!(cells(&[], ""), "2220101");
    assert_eq!(cells(&[], "/partial/unknown"), "2210202");
    assert_eq!(cells(&[], "free,unknown"), "2220000");
    assert_eq!(cells(&["mode: Scale"], ""), "2220001");
    assert_eq!(cells(&["negate: true"], ""), "0022221");
    assert_eq!(cells(&["mode: raw", "negate: 1"], "/partial"), "0121110");
    // In 32-bit floats, 1 - 204/255 is just under 0.2.
    assert_eq!(cells(&["free_thresh: 0.19999999"], ""), "2220101");
    refused(ros(&["mode: fancy"], ""), "trinary, scale or raw");
    refused(ros(&["image: gone.pgm"], ""), "gone.pgm is not there");
    refused(ros(&["image: map.yaml"], ""), "a PGM, PNG or BMP image");
    refused(ros(&["resolution: 0"], ""), "above 0");
    refused(ros(&["origin: [1, 2"], ""), "map.yaml, line");
    refused(read("a.yaml", "image: a.pgm", ""), "resolution");
}

#[test]
fn ros_origin_is_the_bottom_left_corner() {
    assert_eq!(ros(&[], "").unwrap().frame.unwrap().xy((0, 1)), [1.75, 2.25]);
    let turned = ros(&["origin: [1, 2, 1.5707963267948966]"], "").unwrap().frame.unwrap();
    let [x, y] = turned.xy((0, 1));
    assert!((x - 0.75).abs() < 1e-12 && (y - 2.75).abs() < 1e-12);
    assert_eq!(turned.cell([0.6, 2.9], 1, 7).unwrap(), (0, 1).into());
}
