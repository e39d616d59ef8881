use patrol_core::Cell;
use patrol_io::{Array, Legend, LoadOptions, load, load_array};

use super::{Folder, cells, legend, read, refused};

const COVER: &str = "11 41 42\n0 2 nan\n";

#[test]
fn lists_print_as_they_parse() {
    let list = "4,41..43,-90..,..0.5,T,.,nodata,unknown,-2..-1";
    assert_eq!(Legend::default().with(Cell::Wall, list).unwrap().list(Cell::Wall), list);
    assert_eq!(
        Legend::default().with(Cell::Free, " .GS, NoData ,").unwrap().list(Cell::Free),
        ".,G,S,nodata"
    );
    for bad in ["", "forest", "1,,2", "41-43", "..", "1...5", "1..2..3", "nan..3", "é"] {
        refused(Legend::default().with(Cell::Free, bad), "--free: expected");
    }
    refused(Legend::default().with(Cell::Wall, "5..3"), "3..5");
}

#[test]
fn free_is_complete_and_the_worse_kind_wins() {
    assert_eq!(cells("a.txt", COVER, "41..43"), "100/112");
    assert_eq!(cells("a.txt", COVER, "0../41../42"), "012/002");
    assert_eq!(cells("a.txt", COVER, "41,nodata"), "101/110");
    assert_eq!(cells("a.txt", COVER, "/2..,nodata/11"), "211/011");
    assert_eq!(cells("a.txt", "1 0 1\n", "1"), "010");
}

#[test]
fn ranges_agree_with_their_definition() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..600 {
        let (descr, scale) = [("|u1", 1.0), ("<f8", 1.0), ("<f8", -0.5)][round % 3];
        let cols = random.usize(1..200);
        let values: Vec<_> = (0..cols).map(|_| f64::from(random.u8(..)) * scale).collect();
        let mask: Vec<_> =
            (0..cols).map(|_| u8::from(round % 2 == 0 && random.u8(..9) == 0)).collect();
        let mut end = || f64::from(random.i32(-300..600)) / 2.0;
        let [obstacle, wall] = [(); 2].map(|()| (end(), end())).map(|(a, b)| a.min(b)..=a.max(b));
        let kind = |(value, &gone)| match () {
            () if gone == 1 || wall.contains(value) => '2',
            () if obstacle.contains(value) => '1',
            () => '0',
        };
        let bytes: Vec<u8> = match descr {
            "|u1" => values.iter().map(|&value| value as u8).collect(),
            _ => values.iter().flat_map(|value| value.to_le_bytes()).collect(),
        };
        let array = Array {
            mask: (round % 2 == 0).then_some(&mask),
            ..Array::new(&bytes, descr.parse().unwrap(), 1, cols)
        };
        let lists = format!(
            "-999../{}..{}/{}..{}",
            obstacle.start(),
            obstacle.end(),
            wall.start(),
            wall.end()
        );
        let present: Vec<_> =
            values.iter().zip(&mask).filter(|pair| *pair.1 == 0).map(|pair| pair.0).collect();
        if !present.is_empty() {
            let map = load_array(array, &legend(&lists)).unwrap();
            assert_eq!(
                map.grid.to_string(),
                values.iter().zip(&mask).map(kind).collect::<String>()
            );
            let idle =
                [&obstacle, &wall].map(|range| !present.iter().any(|value| range.contains(*value)));
            assert_eq!(map.warnings.len(), idle.iter().filter(|&&idle| idle).count());
        }
    }
}

#[test]
fn nothing_is_guessed() {
    refused(read("a.txt", COVER, ""), "cell 0,0 is 11, which the legend does not name");
    refused(read("a.txt", COVER, ""), "0 (1 cell), 2 (1 cell), 11 (1 cell), 41 (1 cell), 42");
    refused(read("a.txt", COVER, "5,6"), "--free 5,6 matches no cell");
    let warnings = read("a.txt", COVER, "41,5//T").unwrap().warnings;
    assert_eq!(warnings, ["--free 5 matches no cell", "--wall T matches no cell"]);
}

#[test]
fn the_legend_in_words() {
    let words = |text, lists| read("a.txt", text, lists).unwrap().legend_in_words();
    assert_eq!(words("0 1", ""), "free = 0; obstacle = 1; wall = 2");
    assert_eq!(words("0 1", "//1"), "free = 0; wall = 1, 2");
    assert_eq!(words(COVER, "41..43//11"), "free = 41..43; obstacle = all else; wall = 11");
}

#[test]
fn tallies() {
    let options = LoadOptions { tally: true, ..legend("..41") };
    let listed = |map: patrol_io::Map| -> Vec<_> {
        map.tallies.iter().map(|t| format!("{} {:?} {}", t.value, t.kind, t.cells)).collect()
    };
    let map = load(Folder::new().put("a.txt", "-1.5 41 41\n300 nan 41"), &options).unwrap();
    assert_eq!(listed(map), ["-1.5 Free 1", "41 Free 3", "300 Obstacle 1", "nodata Wall 1"]);

    // Values that first turn up late, and then more of them than are counted one by one.
    let late: Vec<_> = (0..100_000).map(|at| (at / 5000) as u8).collect();
    let map = load_array(Array::new(&late, patrol_io::Dtype::U8, 10, 10_000), &options).unwrap();
    assert_eq!(listed(map), (0..20).map(|value| format!("{value} Free 5000")).collect::<Vec<_>>());

    let ramp: Vec<_> = (0..1000).flat_map(|step| (step as f32 / 4.0).to_le_bytes()).collect();
    let map = load_array(Array::new(&ramp, "<f4".parse().unwrap(), 10, 100), &options).unwrap();
    assert_eq!(listed(map), ["0..41 Free 165", "41.25..249.75 Obstacle 835"]);
}
