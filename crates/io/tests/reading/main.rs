//! Maps and tables, read from files that the tests write.

mod arrays;
mod geotiff;
mod images;
mod layers;
mod legend;
mod real_maps;
mod tables;
mod text;

use std::path::PathBuf;

use patrol_io::{Legend, LoadOptions, Map, Result, load};

/// A folder that goes away with the test.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    }
}

/// Options with a legend written as `FREE/OBSTACLE/WALL`.
fn legend(lists: &str) -> LoadOptions<'static> {
    let kinds = patrol_core::Cell::ALL.into_iter().zip(lists.split('/'));
    let legend = (kinds.filter(|(_, list)| !list.is_empty()))
        .fold(Legend::default(), |legend, (kind, list)| legend.with(kind, list).unwrap());
    LoadOptions { legend, ..LoadOptions::default() }
}

fn read(name: &str, bytes: impl AsRef<[u8]>, lists: &str) -> Result<Map> {
    load(Folder::new().put(name, bytes), &legend(lists))
}

#[track_caller]
fn cells(name: &str, bytes: impl AsRef<[u8]>, lists: &str) -> String {
    match read(name, bytes, lists) {
        Ok(map) => map.grid.to_string(),
        Err(error) => panic!("{error}"),
    }
}

#[track_caller]
fn refused<T>(result: Result<T>, words: &str) {
    let Err(error) = result else { panic!("expected an error with {words:?}") };
    assert!(error.to_string().contains(words), "expected {words:?} in: {error}");
}

fn utf16(text: &str) -> Vec<u8> {
    [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

fn npy(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

fn random_codes(count: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(count as u64);
    (0..count).map(|_| random.u8(..3)).collect()
}
