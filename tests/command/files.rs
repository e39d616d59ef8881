use std::fs;

use crate::Folder;

#[test]
fn saved_routes_pass_the_check() {
    let folder = Folder::new();
    for name in ["r.json", "r.CSV"] {
        let rule = "--max-gap 1.5 --radius 0.2";
        folder.run(
            0,
            &format!("route examples/office.yaml --from 19,20 --to 55,180 {rule} -o {name}"),
        );
        folder.run(0, &format!("check examples/office.yaml {name} {rule}"));
    }
    folder.run(0, "route row.txt --to 0,0 -o r.geojson");
    assert!(folder.read("r.geojson").contains(r#""coordinates":[[0.5,0.5],[0.5,0.5]]"#));
    assert!(folder.run(1, "route row.txt -o none.csv")[1].contains("not written"));
    assert!(!folder.path("none.csv").exists());
}

#[test]
fn rasters_hold_their_values() {
    let folder = Folder::new();
    folder.write("in.asc", "ncols 4\nnrows 1\nxllcorner 10\nyllcorner 20\ncellsize 2.5\n0 1 0 2\n");
    folder.run(0, "field in.asc --from 0,0 -k 1 -o f.asc");
    let header = "ncols 4\nnrows 1\nxllcorner 10\nyllcorner 20\ncellsize 2.5\nNODATA_value -9999\n";
    assert_eq!(folder.read("f.asc"), format!("{header}0 2.5 5 -9999\n"));
    folder.run(0, "regions in.asc -o r.asc");
    assert_eq!(folder.read("r.asc"), format!("{header}1 0 2 0\n"));
    folder.run(0, "field in.asc --from 0,0 -k 1 -o f.npy");
    let values = [0.0, 2.5, 5.0, f64::INFINITY].map(f64::to_ne_bytes);
    assert_eq!(&fs::read(folder.path("f.npy")).unwrap()[128..], values.as_flattened());
    for name in ["r.npy", "r.tif"] {
        folder.run(0, &format!("regions in.asc -o {name}"));
        let info = folder.json(0, &format!("info {name}"));
        assert_eq!(["free", "obstacle", "wall"].map(|key| &info[key]), [2, 1, 1]);
    }
}

#[test]
fn every_answer_is_drawn_at_any_shape() {
    let folder = Folder::new();
    folder.write("dot.txt", "0\n");
    folder.write("tall.txt", &"0 0\n".repeat(5000));
    folder.write("wide.txt", &("0 1 ".repeat(9000) + "0\n"));
    folder.write("stops.csv", "row,col\n0,0\n");
    for map in ["dot.txt", "tall.txt", "wide.txt"] {
        for (command, table) in [
            ("route", ""),
            ("tradeoff", ""),
            ("field", ""),
            ("regions", ""),
            ("tour", "stops.csv"),
            ("check", "stops.csv"),
        ] {
            let [text, _] =
                folder.run(0, &format!("{command} {map} {table} -k 1 --show --draw p.svg"));
            assert!(text.lines().all(|line| line.chars().count() <= 100) && !text.contains('\x1b'));
            assert!(folder.read("p.svg").ends_with("</svg>\n"));
        }
        folder.run(0, &format!("route {map} -k 1 --draw p.png"));
        assert!(folder.json(0, "info p.png")["cols"].as_u64().unwrap() < 2600);
    }
}

#[test]
fn bad_outputs_are_refused() {
    let folder = Folder::new();
    folder.write("stops.csv", "row,col\n0,0\n");
    folder.write("map.csv", "0,0\n0,0\n");
    fs::hard_link(folder.path("map.csv"), folder.path("hard.csv")).unwrap();
    fs::create_dir(folder.path("folder.csv")).unwrap();
    folder.run(0, "info map.csv --draw image.png");
    folder
        .write("ros.yaml", &folder.read("examples/office.yaml").replace("office.pgm", "image.png"));
    for (line, words) in [
        ("route map.csv -o ./map.csv", "replace an input"),
        ("route map.csv -o hard.csv", "replace an input"),
        ("route hard.csv --keep-out map.csv -o map.csv", "replace an input"),
        ("tour map.txt stops.csv -o stops.csv", "replace an input"),
        ("info ros.yaml --draw image.png", "replace an input"),
        ("route map.csv -o r.npy", ".json or .csv or .geojson"),
        ("route map.csv -o r.json --draw nowhere/r.png", "cannot write in its folder"),
        ("route map.csv -o folder.csv", "not an ordinary file"),
    ] {
        folder.refuses(line, words);
    }
    let map = fs::File::open(folder.path("map.csv")).unwrap();
    let done = folder.command("route - -o map.csv").stdin(map).output().unwrap();
    assert_eq!((done.status.code(), folder.read("map.csv")), (Some(2), "0,0\n0,0\n".into()));
    assert!(!folder.path("r.json").exists());
}

#[cfg(unix)]
#[test]
fn links_permissions_and_odd_names() {
    let folder = Folder::new();
    folder.write("<b>&\x1b.csv", "0,0\n");
    std::os::unix::fs::symlink("<b>&\x1b.csv", folder.path("link.csv")).unwrap();
    folder.refuses("route <b>&\x1b.csv -o link.csv", "replace an input");
    assert!(!folder.run(0, "route <b>&\x1b.csv --draw r.svg")[0].contains('\x1b'));
    assert!(folder.read("r.svg").contains(r"&lt;b&gt;&amp;\u{1b}.csv"));
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions();
    assert_eq!(mode("r.svg"), mode("map.txt"));
}
