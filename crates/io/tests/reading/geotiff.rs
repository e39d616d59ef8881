//! GeoTIFFs as GDAL writes them.

use std::path::{Path, PathBuf};
use std::process::Command;

use patrol_io::{LoadOptions, Map, Units, load};

use super::{Folder, legend, random_codes, refused};

const ROWS: usize = 70;
const COLS: usize = 45;

/// What a GDAL program prints; `None` if GDAL is absent and not required.
fn gdal(program: &str, args: &str, more: &[&Path]) -> Option<String> {
    let Ok(output) = Command::new(program).args(args.split_whitespace()).args(more).output() else {
        assert!(std::env::var_os("PATROL_DATA").is_none(), "GDAL is needed with PATROL_DATA");
        return None;
    };
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8(output.stdout).unwrap())
}

/// A random grid of 0, 1 and 2, whose first 32 rows are zeros.
fn source(folder: &Folder) -> (PathBuf, Map) {
    let mut codes = random_codes(ROWS * COLS);
    codes[..32 * COLS].fill(0);
    let cells: String = codes.iter().map(|code| format!("{code} ")).collect();
    let text =
        format!("ncols {COLS}\nnrows {ROWS}\nxllcorner 10\nyllcorner 20\ncellsize 0.5\n{cells}");
    let path = folder.put("source.asc", text);
    let map = load(&path, &LoadOptions::default()).unwrap();
    (path, map)
}

fn translate(source: &Path, args: &str) -> Option<PathBuf> {
    let out = source.with_file_name("out.tif");
    gdal("gdal_translate", &format!("-q {args}"), &[source, &out]).map(|_| out)
}

#[test]
fn every_layout_gives_the_same_cells() {
    let folder = Folder::new();
    let (source, expected) = source(&folder);
    let tiled = "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=32";
    for (args, lists) in [
        ("-ot Byte -co BLOCKYSIZE=9".into(), ""),
        ("-ot Byte -co NBITS=2 -co COMPRESS=PACKBITS".into(), ""),
        (format!("-ot Byte -co NBITS=4 {tiled}"), ""),
        ("-ot Byte -co PHOTOMETRIC=MINISWHITE -co ENDIANNESS=BIG".into(), ""),
        ("-ot Byte -co PHOTOMETRIC=PALETTE -co COMPRESS=LZW".into(), ""),
        ("-ot UInt16 -co PHOTOMETRIC=PALETTE -co BIGTIFF=YES -co ENDIANNESS=BIG".into(), ""),
        (
            format!("-ot Int16 -scale 0 2 0 -600 -co COMPRESS=LZW -co PREDICTOR=2 {tiled}"),
            "0//-600",
        ),
        (
            format!(
                "-ot Float32 -scale 0 2 0 0.2 -a_nodata 0.2 -co COMPRESS=DEFLATE -co PREDICTOR=3 {tiled}"
            ),
            "0/0.1",
        ),
        (format!("-ot Float64 -co SPARSE_OK=YES {tiled}"), ""),
        (
            "-ot Int32 -scale 0 2 7 9 -a_nodata 7 -co SPARSE_OK=YES -co BLOCKYSIZE=8".into(),
            "nodata//9",
        ),
        ("-ot Byte -of COG -mo AREA_OR_POINT=Point -a_srs EPSG:32612".into(), ""),
        ("-ot Byte -mask 1 --config GDAL_TIFF_INTERNAL_MASK YES".into(), "nodata/1/2"),
        ("-ot Byte -b 1 -b 1 -colorinterp gray,alpha -co ALPHA=YES".into(), "nodata/1/2"),
        ("-ot Byte -b 1 -b 1 -b 1 -co PHOTOMETRIC=RGB".into(), "0//2"),
        ("-ot Byte -b 1 -b 1 -b 1 -co PHOTOMETRIC=RGB -a_nodata 2".into(), "0"),
    ] {
        let args: String = args;
        let Some(path) = translate(&source, &args) else { return };
        let map = load(path, &legend(lists)).unwrap_or_else(|error| panic!("{args}: {error}"));
        assert!(map.grid == expected.grid, "{args}");
        assert_eq!(map.frame.unwrap().xy((ROWS as u32 - 1, 1)), [10.75, 20.25], "{args}");
    }
}

#[test]
fn bad_files() {
    let folder = Folder::new();
    let (source, _) = source(&folder);
    let Some(path) = translate(&source, "-b 1 -b 1") else { return };
    refused(load(&path, &legend("")), "found 2 bands");
    let whole = std::fs::read(translate(&source, "").unwrap()).unwrap();
    refused(load(folder.put("cut.tif", &whole[..whole.len() / 2]), &legend("")), "promises");
}

#[test]
fn coordinate_systems_keep_their_meaning() {
    let folder = Folder::new();
    let (source, _) = source(&folder);
    let proj = |system: &str| gdal("gdalsrsinfo", "-o proj4", &[system.as_ref()]);
    for (system, epsg, units) in [
        ("EPSG:26912", Some(26912), Units::Metres),
        ("EPSG:2263", Some(2263), Units::Feet),
        ("EPSG:4326", Some(4326), Units::Degrees),
        (
            "+proj=aea +lat_0=23 +lon_0=-96 +lat_1=29.5 +lat_2=45.5 +datum=WGS84",
            None,
            Units::Metres,
        ),
        ("+proj=tmerc +lon_0=7 +k=0.99 +x_0=3048 +datum=NAD83 +units=ft", None, Units::Feet),
        ("+proj=moll +datum=WGS84", None, Units::Metres),
    ] {
        let out = source.with_file_name("out.tif");
        if gdal("gdal_translate", "-q -a_srs", &[system.as_ref(), &source, &out]).is_none() {
            return;
        }
        let frame = load(&out, &legend("")).unwrap().frame.unwrap();
        assert_eq!((frame.epsg(), frame.units), (epsg, units), "{system}");
        assert_eq!(proj(&frame.crs.unwrap().geojson_name().unwrap()), proj(system));
    }
}

#[test]
fn plain_strips_of_any_height() {
    use tiff::encoder::{TiffEncoder, colortype::Gray8};
    let (rows, cols) = (1100, 1001);
    let codes = random_codes(rows * cols);
    for height in [7, 500, 1100] {
        let mut file = std::io::Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap();
        let mut image = encoder.new_image::<Gray8>(cols as u32, rows as u32).unwrap();
        image.rows_per_strip(height).unwrap();
        image.write_data(&codes).unwrap();
        let map = super::read("a.tif", file.into_inner(), "").unwrap();
        assert!(map.grid == patrol_core::Grid::from_codes(rows, cols, &codes).unwrap());
        assert_eq!(map.frame, None);
    }
}
