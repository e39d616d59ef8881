use patrol_core::{Cell, Grid};
use patrol_io::{Array, Dtype, LoadOptions, Source, load, load_array};

use super::{Folder, refused};

#[test]
fn radius_agrees_with_its_definition() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let (rows, cols, rarity) = (random.usize(1..14), random.usize(1..14), random.u8(3..60));
        let codes: Vec<_> = (0..rows * cols)
            .map(|_| Some(random.u8(..rarity)).filter(|&c| c < 3).unwrap_or(0))
            .collect();
        let radius = [f64::from(random.u8(..12)) / 2.0, random.f64() * 9.0, f64::INFINITY]
            [random.usize(..9) / 4];
        let expected = Grid::from_fn(rows, cols, |at| {
            let gap = |a: u32, b: usize| ((f64::from(a) - b as f64).abs() - 0.5).max(0.0);
            let near = |&other: &usize| {
                let distance = gap(at.row, other / cols).hypot(gap(at.col, other % cols));
                distance < radius || distance == 0.0
            };
            (0..rows * cols)
                .filter(near)
                .map(|other| Cell::ALL[codes[other] as usize])
                .max()
                .unwrap()
        });
        let options = LoadOptions { radius: Some(radius), ..LoadOptions::default() };
        let map = load_array(Array::new(&codes, Dtype::U8, rows, cols), &options).unwrap();
        assert_eq!(map.grid.to_string(), expected.unwrap().to_string(), "radius {radius}");
    }
}

fn esri(left: f64, no_data: i32, cells: &str) -> String {
    let cols = cells.split(' ').count();
    format!(
        "ncols {cols}\nnrows 1\nxllcorner {left}\nyllcorner 0\ncellsize 0.1\nnodata_value {no_data}\n{cells}"
    )
}

#[test]
fn each_wall_knows_its_cause() {
    let folder = Folder::new();
    let path = folder.put("map.asc", esri(0.0, -1, "2 -1 0 0 0 0 0 0 1"));
    let options = LoadOptions {
        keep_out: vec![
            folder.put("a.txt", "001000000").into(),
            folder.put("b.asc", esri(0.0, 0, "0 0 0 -7 0 0 0 0 0")).into(),
        ],
        cost: Some(folder.put("cost.csv", "1,1,1,1,inf,1,0.5,1,1").into()),
        // Exactly a cell and a half, which is not closer than the next cell but one.
        radius: Some(0.15),
        ..LoadOptions::default()
    };
    let map = load(&path, &options).unwrap();
    assert_eq!(map.grid.to_string(), "222222011");
    assert_eq!(map.costs.as_ref().unwrap().values()[6], 0.5);
    assert_eq!((map.files().count(), map.warnings.len()), (4, 0));
    let causes =
        ["value is 2", "no-data", "a.txt is not zero", "b.asc is not zero", "cost.csv", "0.15"];
    for (col, words) in (0..).zip(causes) {
        let why = map.why_wall((0, col)).unwrap();
        assert!(why.contains(words), "{why}");
    }
    assert_eq!(map.why_wall((0, 8)), None);
}

#[test]
fn layers_must_fit() {
    let folder = Folder::new();
    let path = folder.put("map.asc", esri(0.0, -1, "0 0 0"));
    let cost = |name, text: &str| {
        load(
            &path,
            &LoadOptions { cost: Some(folder.put(name, text).into()), ..LoadOptions::default() },
        )
    };
    refused(cost("c.txt", "1\n1\n1\n"), "transpose it");
    refused(cost("c.txt", "1 1"), "c.txt: the --cost raster has 1 rows and 2 columns");
    refused(cost("c.asc", &esri(0.05, -1, "1 1 1")), "is not the map's");
    refused(cost("c.txt", "1 0 1"), "0,1");
    refused(cost("c.txt", "1#1"), "a digit as the cost of cell 0,1");
    assert_eq!(cost("c.txt", "191").unwrap().costs.unwrap().values(), [1.0, 9.0, 1.0]);
    assert_eq!(cost("c.asc", &esri(1e-9, -1, "1 -1 1")).unwrap().grid.to_string(), "020");
    refused(
        load(&path, &LoadOptions { radius: Some(-1.0), ..LoadOptions::default() }),
        "from 0 up",
    );
}

#[test]
fn arrays_as_layers() {
    let array = |bytes| Array::new(bytes, Dtype::U8, 1, 4);
    let options = LoadOptions {
        keep_out: vec![Source::Array(array(&[0, 9, 0, 0]))],
        cost: Some(Source::Array(Array { mask: Some(&[0, 0, 1, 0]), ..array(&[1, 2, 0, 4]) })),
        ..LoadOptions::default()
    };
    let map = load_array(array(&[0, 0, 0, 1]), &options).unwrap();
    assert_eq!(map.grid.to_string(), "0221");
    assert_eq!(map.why_wall((0, 1)).unwrap(), "--keep-out array is not zero there");
}
