use std::process::Stdio;

use serde_json::json;

use crate::{Folder, ROOT};

#[test]
fn data_sets_come_from_a_file_or_standard_input() {
    let folder = Folder::new();
    assert_eq!(folder.run(0, "examples/contest.txt --threads 1")[0], "7\n10\n-1\n");
    let sets = std::fs::File::open(folder.path("examples/contest.txt")).unwrap();
    assert_eq!(folder.command("").stdin(sets).output().unwrap().stdout, b"7\n10\n-1\n");
    assert_eq!(folder.json(0, "route examples/contest.txt --set 2")["length"], 10);
    assert_eq!(folder.json(0, "route examples/contest.txt --set 2 -k inf")["length"], 8);
}

#[test]
fn a_route_or_the_least_k() {
    let folder = Folder::new();
    let expected = json!({
        "found": true, "length": 2, "cost": 2, "longest_gap": 1, "cells": [[0, 1], [0, 2], [0, 3]],
        "gaps": [{ "first": 1, "last": 1, "length": 1 }],
    });
    assert_eq!(folder.json(0, "route row.txt -k 1 --from 0,0 --from 0,1 --to 0,3"), expected);
    assert_eq!(folder.json(1, "route map.txt"), json!({ "found": false, "least_k": 1 }));
    assert_eq!(folder.json(1, "route row.txt -k 9"), json!({ "found": false, "least_k": null }));
    folder.write("cost.txt", "1 3 3 0.5 1 1\n");
    assert_eq!(folder.json(0, "route row.txt -k 1 --to 0,3 --cost cost.txt")["cost"], 6.75);
    assert!(folder.run(1, "route row.txt --show")[0].contains(" S + # .██ G\n"));
}

#[test]
fn a_frame_gives_map_units_and_eight_moves() {
    let line = "route examples/office.yaml --from-xy -3.99,2.01 --to-xy -3.84,1.86";
    let route = Folder::new().json(0, line);
    assert_eq!(route["xy"][0], json!([-3.975, 2.025]));
    assert_eq!(route["cells"], json!([[19, 20], [20, 21], [21, 22], [22, 23]]));
    assert!((route["map_length"].as_f64().unwrap() - 0.15 * 2f64.sqrt()).abs() < 1e-9);
}

#[test]
fn a_batch_prints_the_answers_before_a_bad_query() {
    let folder = Folder::new();
    let good =
        "from_row,from_col,to_row,to_col\n".to_owned() + &"0,0,0,3\n0,0,0,5\n".repeat(40_000);
    folder.write("good.csv", &good);
    folder.write("bad.csv", &(good + "0,0,0,4\n0,0,0,1\n"));
    assert!(folder.run(0, "batch row.txt good.csv -k 1")[0] == "3\n-1\n".repeat(40_000));
    assert!(
        folder.json(0, "batch row.txt good.csv -k 1")["costs"].as_array().unwrap().len() == 80_000
    );
    let [out, error] = folder.run(2, "batch row.txt bad.csv -k 1");
    assert!(out == "3\n-1\n".repeat(40_000));
    assert!(error.contains("bad.csv, line 80002: the goal, 0,4, is a wall"), "{error}");
}

#[test]
fn tradeoff_regions_and_info() {
    let folder = Folder::new();
    folder.write("dip.txt", "01110\n00000\n");
    let point = |k, length| json!({ "k": k, "length": length, "cost": length });
    let points = |flags: &str| folder.json(0, &format!("tradeoff dip.txt --to 0,4 {flags}"));
    assert_eq!(points(""), json!({ "points": [point(0, 6), point(3, 4)] }));
    assert_eq!(points("-k 2"), json!({ "points": [point(0, 6)] }));
    assert_eq!(folder.json(1, "tradeoff map.txt -k 0")["least_k"], 1);
    assert_eq!(folder.json(0, "regions row.txt -k 1"), json!({ "count": 2, "sizes": [3, 1] }));
    let info = folder.json(0, "info row.txt");
    assert_eq!(["rows", "cols", "free", "obstacle", "wall"].map(|key| &info[key]), [1, 6, 4, 1, 1]);
}

#[test]
fn a_tour_or_the_stop_that_blocks_it() {
    let folder = Folder::new();
    folder.write("stops.csv", "row,col\n0,0\n0,3\n0,1\n");
    let tour = folder.json(0, "tour row.txt stops.csv -k 1");
    assert_eq!(
        [&tour["length"], &tour["order"], &tour["optimal"]],
        [&json!(6), &json!([0, 1, 2]), &json!(true)]
    );
    assert_eq!(folder.json(0, "tour row.txt stops.csv -k 1 --open")["length"], 5);
    let blocked = json!({ "found": false, "least_k": 1, "stop": 1 });
    assert_eq!(folder.json(1, "tour row.txt stops.csv"), blocked);
    folder.write("stops.csv", "row,col\n0,0\n0,3\n0,1\n0,3\n");
    assert_eq!(folder.json(0, "tour row.txt stops.csv -k 1 --open --any-order")["length"], 3);
}

/// The stored file stands for those that users keep. It must never be changed.
#[test]
fn a_stored_route_still_opens() {
    let folder = Folder::new();
    std::fs::copy(format!("{ROOT}/tests/command/route-0.1.json"), folder.path("old.json")).unwrap();
    let valid = json!({ "valid": true, "length": 10, "cost": 10, "longest_gap": 1 });
    assert_eq!(folder.json(0, "check map.txt old.json -k 1"), valid);
    let broken = folder.json(1, "check map.txt old.json");
    assert_eq!([&broken["step"], &broken["cell"]], [&json!(3), &json!([1, 2])]);
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::new();
    for (line, words) in [
        ("rout map.txt -k 1", "did you mean `patrol route`?"),
        ("missing.txt", "missing.txt"),
        ("route map.txt -k -1", "from 0 up"),
        ("route map.txt --from 5,3", "swapped, 3,5 would fit"),
        ("route map.txt --from -1,3", "4 rows and 6 columns"),
        ("route map.txt --from-xy 1,3", "no frame"),
        ("route map.txt --max-gap 3", "no frame"),
        ("route map.txt --moves 6", "4, 8 or king"),
        ("route row.txt --to 0,4", "the goal, 0,4, is a wall: its value is 2"),
        ("route row.txt --to 0,4", "the nearest cell that is not a wall is 0,3"),
        ("route examples/office.yaml", "--from-xy"),
        ("info map.txt -k 1", "unexpected argument"),
        ("regions map.txt --from 0,0", "unexpected argument"),
        ("field map.txt --to 0,0", "unexpected argument"),
        ("batch - -", "only one of the inputs"),
    ] {
        folder.refuses(line, words);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    for line in ["examples/contest.txt", "route map.txt -k 1 --json", "completions bash", "man"] {
        let (_, closed) = std::io::pipe().unwrap();
        let done = folder.command(line).stdout(closed).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((done.status.code(), &done.stderr[..]), (Some(0), &b""[..]), "{line}");
    }
}

#[test]
fn help_completions_and_manual() {
    let folder = Folder::new();
    assert!(folder.run(0, "route --help")[0].contains("Examples:"));
    assert!(folder.run(0, "completions zsh")[0].contains("--cut-corners"));
    assert!(folder.run(0, "man tour")[0].contains(r"any\-order"));
}
