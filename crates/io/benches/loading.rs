//! How long maps and tables take to load, beside each image decoder alone.
//!
//! `cargo bench -p patrol-robot-io --bench loading -- [WORD]` runs the cases whose name has WORD.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufReader, Cursor};
use std::path::Path;
use std::time::{Duration, Instant};

use image::codecs::bmp::{BmpDecoder, BmpEncoder};
use image::codecs::pnm::PnmDecoder;
use image::{ExtendedColorType, ImageDecoder};
use patrol_core::Grid;
use patrol_io::{Array, Dtype, LoadOptions, Queries, load, load_array};
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, colortype};

const SIDE: usize = 4096;

/// A name, how to write the cells, and the decoder to race.
type Case = (&'static str, fn(&[u8]) -> Vec<u8>, Option<fn(&Path)>);

const CASES: &[Case] = &[
    ("npy uint8", |cells| npy("|u1", "False", cells), None),
    ("npy uint8, Fortran order", |cells| npy("|u1", "True", &transposed(cells)), None),
    (
        "npy float64",
        |cells| npy("<f8", "False", &spread(cells, |c| f64::from(c).to_le_bytes())),
        None,
    ),
    ("text, characters", |cells| text(cells, ""), None),
    ("text, digits", |cells| text(cells, " "), None),
    ("text, decimals", |cells| text(cells, ".0,"), None),
    (
        "png grey",
        |cells| png(&spread(cells, grey::<1>), png::ColorType::Grayscale),
        Some(png_alone),
    ),
    ("png rgb", |cells| png(&spread(cells, grey::<3>), png::ColorType::Rgb), Some(png_alone)),
    ("png rgba", |cells| png(&spread(cells, opaque), png::ColorType::Rgba), Some(png_alone)),
    ("pgm", pgm, Some(|path| image_alone(PnmDecoder::new(open(path)).unwrap()))),
    ("bmp grey", |cells| bmp(&spread(cells, grey::<1>), ExtendedColorType::L8), Some(bmp_alone)),
    ("bmp rgb", |cells| bmp(&spread(cells, grey::<3>), ExtendedColorType::Rgb8), Some(bmp_alone)),
    ("tiff plain", |cells| tiff(cells, Compression::Uncompressed), Some(tiff_alone)),
    ("tiff lzw", |cells| tiff(cells, Compression::Lzw), Some(tiff_alone)),
    (
        "tiff deflate",
        |cells| tiff(cells, Compression::Deflate(DeflateLevel::Fast)),
        Some(tiff_alone),
    ),
];

fn main() {
    let word = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    let folder = tempfile::tempdir().unwrap();
    let (path, mut random) = (folder.path().join("map"), fastrand::Rng::with_seed(1));
    let mut cells = Vec::new();
    while cells.len() < SIDE * SIDE {
        cells.extend(std::iter::repeat_n(random.u8(..2), random.usize(1..40)));
    }
    cells.truncate(SIDE * SIDE);
    let expected = Grid::from_codes(SIDE, SIDE, &cells).unwrap();

    println!(
        "{:<28}{:>12}{:>12}{:>15}",
        format!("{SIDE} by {SIDE}"),
        "all cores",
        "one thread",
        "decoder alone"
    );
    for (name, write, decoder) in CASES.iter().filter(|case| case.0.contains(&word)) {
        fs::write(&path, write(&cells)).unwrap();
        let [all, one] = [0, 1].map(|threads| {
            let options = LoadOptions { threads, ..LoadOptions::default() };
            assert!(load(&path, &options).unwrap().grid == expected, "{name}");
            best(|| load(&path, &options))
        });
        let alone =
            decoder.map_or(String::new(), |decode| format!("{:.1?}", best(|| decode(&path))));
        println!("{name:<28}{all:>12.1?}{one:>12.1?}{alone:>15}");
    }
    let report = |name: &str, work: &mut dyn FnMut(), count: u32| {
        if name.contains(&word) {
            println!("{name:<28}{:>12.1?}", best(&mut *work) / count);
        }
    };
    let array = Array::new(&cells, Dtype::U8, SIDE, SIDE);
    for radius in [2.0, 2000.0] {
        let options = LoadOptions { radius: Some(radius), ..LoadOptions::default() };
        report(&format!("radius {radius}"), &mut || drop(load_array(array, &options).unwrap()), 1);
    }
    let (wide, options) =
        (spread(&cells[..400], |cell| i64::from(cell).to_le_bytes()), LoadOptions::default());
    let small = Array::new(&wide, "<i8".parse().unwrap(), 20, 20);
    report(
        "array, 20 by 20 int64",
        &mut || (0..1000).for_each(|_| drop(load_array(black_box(small), &options).unwrap())),
        1000,
    );

    let map = load_array(array, &options).unwrap();
    for (name, header, lead, tail) in [
        ("a query, CSV", "from_row,from_col,to_row,to_col", String::new(), ""),
        (
            "a query, scenario",
            "version 1",
            format!("0\tmaps/a.map\t{SIDE}\t{SIDE}\t"),
            "\t123.45678901",
        ),
    ] {
        let line = |_| {
            let ends = [(); 4].map(|()| random.usize(..SIDE).to_string());
            format!("\n{lead}{}{tail}", ends.join(if tail.is_empty() { "," } else { "\t" }))
        };
        fs::write(&path, header.to_owned() + &(0..100_000).map(line).collect::<String>()).unwrap();
        report(
            name,
            &mut || assert_eq!(Queries::open(&path, &map).unwrap().flatten().count(), 100_000),
            100_000,
        );
    }
}

/// The shortest of at least three runs, and of as many as fit in a fifth of a second.
fn best<T>(mut work: impl FnMut() -> T) -> Duration {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || began.elapsed() < Duration::from_millis(200) {
        let start = Instant::now();
        black_box(work());
        times.push(start.elapsed());
    }
    times.into_iter().min().unwrap()
}

fn spread<const N: usize>(cells: &[u8], each: impl Fn(u8) -> [u8; N]) -> Vec<u8> {
    cells.iter().flat_map(|&cell| each(cell)).collect()
}

fn grey<const N: usize>(cell: u8) -> [u8; N] {
    [255 - 255 * cell; N]
}

fn opaque(cell: u8) -> [u8; 4] {
    let [level] = grey(cell);
    [level, level, level, 255]
}

fn transposed(cells: &[u8]) -> Vec<u8> {
    (0..cells.len()).map(|at| cells[at % SIDE * SIDE + at / SIDE]).collect()
}

fn npy(descr: &str, fortran: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': ({SIDE}, {SIDE})}}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:<117}\n").as_bytes(), data].concat()
}

fn text(cells: &[u8], after_each: &str) -> Vec<u8> {
    let mut text = Vec::new();
    for row in cells.chunks(SIDE) {
        text.extend(
            row.iter().flat_map(|cell| [b'0' + cell].into_iter().chain(after_each.bytes())),
        );
        text.push(b'\n');
    }
    text
}

fn pgm(cells: &[u8]) -> Vec<u8> {
    [format!("P5 {SIDE} {SIDE} 255\n").into_bytes(), spread(cells, grey::<1>)].concat()
}

fn png(pixels: &[u8], colour: png::ColorType) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIDE as u32, SIDE as u32);
    encoder.set_color(colour);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    file
}

fn bmp(pixels: &[u8], colour: ExtendedColorType) -> Vec<u8> {
    let mut file = Vec::new();
    BmpEncoder::new(&mut file).encode(pixels, SIDE as u32, SIDE as u32, colour).unwrap();
    file
}

fn tiff(cells: &[u8], compression: Compression) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(compression);
    encoder.write_image::<colortype::Gray8>(SIDE as u32, SIDE as u32, cells).unwrap();
    file.into_inner()
}

fn open(path: &Path) -> BufReader<File> {
    BufReader::with_capacity(64 << 10, File::open(path).unwrap())
}

fn png_alone(path: &Path) {
    let mut reader = png::Decoder::new(open(path)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(black_box(&mut pixels)).unwrap();
}

fn bmp_alone(path: &Path) {
    image_alone(BmpDecoder::new(open(path)).unwrap());
}

fn image_alone(decoder: impl ImageDecoder) {
    let mut pixels = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(black_box(&mut pixels)).unwrap();
}

fn tiff_alone(path: &Path) {
    black_box(tiff::decoder::Decoder::new(open(path)).unwrap().read_image().unwrap());
}
