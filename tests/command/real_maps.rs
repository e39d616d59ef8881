//! Checks on the public maps in the folder `PATROL_DATA`, some of them through GDAL.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::Folder;

fn data() -> Option<PathBuf> {
    std::env::var_os("PATROL_DATA").map(|folder| PathBuf::from(crate::ROOT).join(folder))
}

fn with_land_cover() -> Option<Folder> {
    let (data, folder) = (data()?, Folder::new());
    fs::copy(data.join("raster/nlcd.tif"), folder.path("nlcd.tif")).unwrap();
    Some(folder)
}

fn gdal(folder: &Folder, line: &str) -> String {
    let words: Vec<_> = line.split(' ').collect();
    let done = Command::new(words[0]).args(&words[1..]).current_dir(&folder.0).output();
    let done = done.expect("GDAL's tools are needed when PATROL_DATA is set");
    assert!(done.status.success(), "{line}: {}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

const FOREST: &str = "nlcd.tif --free 4 --wall 1 --max-gap 120 --from 200,300";

#[test]
fn batch_gives_every_published_length() {
    let Some(data) = data() else { return };
    let files = fs::read_dir(data.join("movingai")).unwrap().map(|file| file.unwrap().path());
    let scenarios: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|e| e == "scen")).collect();
    assert!(!scenarios.is_empty());
    for scenario in scenarios {
        let text = fs::read_to_string(&scenario).unwrap();
        let lines: Vec<Vec<_>> =
            text.lines().skip(1).map(|l| l.split_whitespace().collect()).collect();
        let lines: Vec<_> = lines.iter().filter(|fields| !fields.is_empty()).collect();
        let map = scenario.with_file_name(lines[0][1].rsplit('/').next().unwrap());
        let done =
            Folder::new().command("batch").current_dir(&data).args([&map, &scenario]).output();
        let out = String::from_utf8(done.unwrap().stdout).unwrap();
        assert_eq!(out.lines().count(), lines.len(), "{scenario:?}");
        for (ours, fields) in out.lines().zip(lines) {
            let [ours, published] = [ours, fields[8]].map(|text| text.parse::<f64>().unwrap());
            assert!((ours - published).abs() <= 1e-5 * published, "{fields:?}: {ours}");
        }
    }
}

#[test]
fn gdal_places_a_route_on_the_raster() {
    let Some(folder) = with_land_cover() else { return };
    let route = folder.json(0, &format!("route {FOREST} --to 700,800 -o route.geojson"));
    assert!(route["map_longest_gap"].as_f64().unwrap() <= 120.0);
    // By way of longitude and latitude, so that both files' coordinate systems count.
    gdal(&folder, "ogr2ogr -t_srs EPSG:4326 degrees.geojson route.geojson");
    let line: Value = serde_json::from_str(&folder.read("degrees.geojson")).unwrap();
    let points = line["features"][0]["geometry"]["coordinates"].as_array().unwrap();
    for index in [0, points.len() / 2, points.len() - 1] {
        let (point, cell) = (&points[index], &route["cells"][index]);
        let report =
            gdal(&folder, &format!("gdallocationinfo -wgs84 nlcd.tif {} {}", point[0], point[1]));
        assert!(report.contains(&format!("({}P,{}L)", cell[1], cell[0])), "{cell}: {report}");
    }
}

#[test]
fn gdal_reads_a_field_with_the_frame_of_its_map() {
    let Some(folder) = with_land_cover() else { return };
    folder.run(0, &format!("field {FOREST} -o field.tif"));
    let info =
        |name| serde_json::from_str(&gdal(&folder, &format!("gdalinfo -json {name}"))).unwrap();
    let [map, field]: [Value; 2] = ["nlcd.tif", "field.tif"].map(info);
    for key in ["size", "geoTransform", "coordinateSystem"] {
        assert!(!map[key].is_null() && map[key] == field[key], "{key}: {}", field[key]);
    }
    let route = folder.json(0, &format!("route {FOREST} --to 700,800"));
    let value: f64 =
        gdal(&folder, "gdallocationinfo -valonly field.tif 800 700").trim().parse().unwrap();
    assert!((value - route["map_length"].as_f64().unwrap()).abs() < 1e-4);
}
