use patrol_core::Pos;
use patrol_io::{Map, Queries, Result, read_route, read_stops};

use super::{Folder, read, refused, utf16};

/// Three rows and five columns, with cells of 10 by 10 from 100,200 if `framed`.
fn map(framed: bool) -> Map {
    let header =
        if framed { "ncols 5\nnrows 3\nxllcorner 100\nyllcorner 200\ncellsize 10\n" } else { "" };
    read("a.txt", header.to_owned() + &"0 0 0 0 0\n".repeat(3), "").unwrap()
}

fn queries(text: impl AsRef<[u8]>, framed: bool) -> Result<String> {
    let queries = Queries::open(Folder::new().put("q.csv", text), &map(framed))?;
    queries.map(|query| query.map(|q| format!("{}>{} ", q.from, q.to))).collect()
}

#[test]
fn queries_as_people_save_them() {
    for text in [
        "from_row,from_col,to_row,to_col\n0,1,2,3\n2,4,0,0\n",
        "0,1,2,3\n2,4,0,0",
        "Trips, 2027\r\n\r\nFrom Row;FROM_COL;to-row;To Column;\r\n0;1;2;3;\r\n;;;;\r\n2,0;4;0;0;\r\n",
        "name,to_col,to_row,from_col,from_row\n\"a, \"\"b\"\"\",3,2,1,0\n\"two\nlines\",0,0,4,2\n",
        "from_row,from_col,to_row,to_col,note\n0,1,2,3,\"see\n1,1,1,1\"\n2,4,0,0,5\" pipe\n",
        ",from_row,from_col,to_row,to_col\n0,0,1,2,3\n1,2.0,4,0,0\n",
        "# from_row from_col to_row to_col\n0.0e+00 1 2 3\n# back\n2  4\t0 0\n",
        "start_row\tstart_col\tgoal_row\tgoal_col\n0\t1\t2\t3\n2\t4\t0\t0\n",
        "version 1\n0\told maps/a.map\t5\t3\t1\t0\t3\t2\t2.8\n1 a.map 5 3 4 2 0 0 4.8\n",
    ] {
        assert_eq!(queries(text, false).unwrap(), "0,1>2,3 2,4>0,0 ", "{text:?}");
        assert_eq!(queries(utf16(text), false).unwrap(), "0,1>2,3 2,4>0,0 ");
    }
    assert_eq!(queries("from_y;from_x;to_x;to_y\n225,5;111;139;201\n", true).unwrap(), "0,1>2,3 ");
    assert_eq!(queries("from_row,from_col,to_row,to_col\n", false).unwrap(), "");
}

#[test]
fn bad_queries_name_their_line() {
    for (rows, words) in [
        ("\n0,0,4,2", "q.csv, line 3, column 5: 4,2 is off the map"),
        ("0,0,1", "line 2, column 6: expected a number for to_col"),
        ("0,0,1,1,1", "line 2, column 9: expected 4 fields"),
        ("0,-1,1,1", "a whole number from 0 up for from_col, found `-1`"),
        ("0,\"1,005.5\",1,1", "thousands with no mark"),
        ("0,0.5,1,1", "found `0.5`"),
        ("0,0,1,99999999999", "a whole number"),
        ("0,0,1,\"1\n0,0,1,1", "line 2, column 7: this quote is never closed"),
    ] {
        refused(queries(format!("from_row,from_col,to_row,to_col\n{rows}"), false), words);
    }
    refused(queries("", false), "an empty file");
    refused(queries("Trips\na,b,c,d\n0,0,1,1", false), "line 2: expected the header from_row");
    refused(queries("0,0,1,1", true), "or from_x,from_y,to_x,to_y");
    refused(queries("from_x,from_y,to_x,to_y\n0,0,1,1", false), "need a map with a frame");
    refused(
        queries("from_row,from_col,to_row,to_col,to_row\n", false),
        "two columns are named to_row",
    );
    refused(queries("version 1\n0 a.map 3 5 0 0 1 1 1.4", false), "for a map 3 wide and 5 high");
    refused(queries("version 1\n0 a.map 5 3 0 0 1 1", false), "expected 9 fields");
}

#[test]
fn stops_and_routes() {
    let (folder, map) = (Folder::new(), map(true));
    let expected = [Pos::new(0, 1), Pos::new(1, 1)];
    for text in ["row,col\n0,1\n1,1", "Y,X\n225,115\n215,115", "x,y,col,row\n0,0,1,0\n0,0,1,1"] {
        let path = folder.put("a.csv", text);
        let stops = read_stops(&path, &map).unwrap();
        assert!(stops.iter().map(|stop| (stop.at, stop.line)).eq(expected.into_iter().zip(2..)));
        assert_eq!(read_route(&path, &map).unwrap(), expected);
    }
    let route = |text: &str| read_route(folder.put("a.json", text), &map);
    assert_eq!(
        route(r#" {"later": {"a": [1]}, "found": true, "cells": [[0,1],[1.0,1]]}"#).unwrap(),
        expected
    );
    assert_eq!(route("[[0,1],[1,1]]").unwrap(), expected);
    refused(route(r#"{"found": false, "least_k": 1}"#), "holds no route");
    refused(route("{\"cells\":\n[[0,1],[1"), "a.json, line 2");
    refused(route(r#"{"cells": [[0,-1]]}"#), "whole numbers from 0 up");
    refused(route("// saved\n{}"), "a.json, line 1, column 1");
    refused(route(r#"{"type": "Feature"}"#), "a list of `cells`");
    refused(read_stops(folder.put("a.csv", "row,col\n"), &map), "at least one position");
}
