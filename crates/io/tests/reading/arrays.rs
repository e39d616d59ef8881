use patrol_core::Grid;
use patrol_io::{Array, Dtype, LoadOptions, load, load_array};

use super::{Folder, cells, legend, npy, random_codes, read, refused};

/// `value` as NumPy stores it under `descr`.
fn stored(descr: &str, value: f64) -> Vec<u8> {
    let mut bytes = match &descr[1..] {
        "f2" => half::f16::from_f64(value).to_le_bytes().to_vec(),
        "f4" => (value as f32).to_le_bytes().to_vec(),
        "f8" => value.to_le_bytes().to_vec(),
        name => (value as i64).to_le_bytes()[..name[1..].parse().unwrap()].to_vec(),
    };
    if descr.starts_with('>') {
        bytes.reverse();
    }
    bytes
}

#[test]
fn every_type_and_order() {
    for name in ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"] {
        for descr in [format!("<{name}"), format!(">{name}")] {
            let data = |values: [f64; 6]| values.map(|value| stored(&descr, value)).concat();
            let plain = data([0.0, 1.0, 2.0, 1.0, 0.0, 0.0]);
            assert_eq!(
                cells("a.npy", npy(&descr, false, "2, 3", &plain), ""),
                "012/100",
                "{descr}"
            );
            assert_eq!(cells("a.npy", npy(&descr, true, "2, 3", &plain), ""), "020/110", "{descr}");
            let odd = match name {
                "u1" => 200.0,
                _ if name.starts_with('u') => 256.0,
                _ => -100.0,
            };
            let file = npy(&descr, false, "2, 3", &data([0.0, odd, 2.0, 1.0, 0.0, odd]));
            assert_eq!(cells("a.npy", &file, &format!("//{odd}")), "022/102", "{descr}");
            refused(read("a.npy", file, ""), &format!("cell 0,1 is {odd}"));
        }
    }
    assert_eq!(cells("a.npy", npy("|b1", false, "1, 3", &[0, 1, 2]), ""), "011");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn long_doubles() {
    let data =
        [0, 0x3fff_8000 << 48, 0x4000_8000 << 48, 0xbffe_c000_u128 << 48].map(u128::to_le_bytes);
    assert_eq!(cells("a.npy", npy("<f16", false, "1, 4", data.as_flattened()), "/-0.75/"), "0121");
}

#[test]
fn a_legend_is_rounded_as_the_raster_was() {
    for descr in ["<f2", "<f4", "<f8"] {
        let data = [0.1, 0.3, 0.7, f64::NAN].map(|value| stored(descr, value)).concat();
        assert_eq!(cells("a.npy", npy(descr, false, "1, 4", &data), "..0.1//0.7"), "0122");
    }
}

#[test]
fn large_files_are_the_same_on_any_number_of_threads() {
    let folder = Folder::new();
    for (rows, cols) in [(1301, 1237), (3, 400_003), (400_003, 3)] {
        let codes = random_codes(rows * cols);
        let turned: Vec<_> =
            (0..rows * cols).map(|at| codes[at % rows * cols + at / rows]).collect();
        let expected = Grid::from_codes(rows, cols, &codes).unwrap();
        for (fortran, data) in [(false, &codes), (true, &turned)] {
            let path = folder.put("a.npy", npy("|u1", fortran, &format!("{rows}, {cols}"), data));
            for (threads, lists) in [(1, ""), (3, ""), (2, "0//2")] {
                let map =
                    load(&path, &LoadOptions { threads, tally: true, ..legend(lists) }).unwrap();
                let patrol_core::Counts { free, obstacle, wall } = expected.counts();
                assert!(map.tallies.iter().map(|tally| tally.cells).eq([free, obstacle, wall]));
                assert!(map.grid == expected && map.warnings.is_empty());
            }
        }
    }
}

#[test]
fn bad_files() {
    refused(read("a.npy", npy("|u1", false, "40000, 40000", &[0; 9]), ""), "promises 40000 rows");
    refused(read("a.npy", npy("|u1", false, "70000, 70000", &[0; 9]), ""), "over the limit");
    refused(read("a.npy", npy("|u1", false, "0, 3", &[]), ""), "no cells");
    refused(read("a.npy", npy("|u1", false, "4,", &[0; 4]), ""), "two dimensions");
    refused(read("a.npy", npy("<c8", false, "1, 1", &[0; 8]), ""), "integers, floats or bools");
    refused(read("a.npy", npy("|O", false, "1, 1", &[0; 8]), ""), "integers, floats or bools");
    refused(read("a.npy", "0 1\n", ""), "not a .npy file");
    refused(read("a.npz", "PK\x03\x04", ""), "ZIP archive");
}

#[test]
fn strides_and_masks() {
    let array = Array::new(&[0, 1, 2, 0, 0, 1], Dtype::U8, 2, 3);
    let grid = |array| load_array(array, &LoadOptions::default()).map(|map| map.grid.to_string());
    assert_eq!(grid(array).unwrap(), "012/001");
    assert_eq!(grid(Array { rows: 3, cols: 2, strides: [1, 3], ..array }).unwrap(), "00/10/21");
    assert_eq!(grid(Array { offset: 5, strides: [-3, -1], ..array }).unwrap(), "100/210");
    assert_eq!(grid(Array { cols: 2, ..array }).unwrap(), "01/00");
    assert_eq!(grid(Array { strides: [0, 1], ..array }).unwrap(), "012/012");
    assert_eq!(grid(Array { mask: Some(&[1, 0, 0, 0, 1, 0]), ..array }).unwrap(), "212/021");
    refused(grid(Array { rows: 3, ..array }), "does not fit");
    refused(grid(Array { strides: [-3, 1], ..array }), "does not fit");
}

#[test]
fn loading_can_be_cancelled() {
    let (codes, options) = (vec![0; 1 << 18], LoadOptions::default());
    options.progress.cancel();
    refused(load_array(Array::new(&codes, Dtype::U8, 512, 512), &options), "cancelled");
}
