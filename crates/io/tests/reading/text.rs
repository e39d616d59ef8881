use patrol_io::{Format, LoadOptions, Units, load};

use super::{Folder, cells, read, refused, utf16};

#[test]
fn matrices_as_people_save_them() {
    for text in [
        "0 1 2\n1 0 0\n",
        "0,1,2\r\n1,0,0",
        "0;1;2;\r1;0;0;\r",
        "\u{feff}0\t1\t2\n\n1\t0\t0\n\n\x1a",
        "  0   1  2 \n  1 \t 0  0\n",
        "0, 1, 2\n,,\n1, 0, 0,,\n",
        "\"0\",\"1\",\"2\"\n\"1\",\"0\",\"0\"\n",
        "0\u{a0}1\u{a0}2\n1\u{a0}0\u{a0}0\n",
        "0.0e+00 1.0e+00 2.0e+00\n1.0e+00 0.0e+00 -0.0e+00\n",
        "0,0;1,0;2,0\n1,0;0,0;0,0\n",
        ",0,1,2\n,1,0,0\n",
        "FALSE,TRUE,NA\nTrue,false,0\n",
        "Floor 2\n\n0 1 2\n1 0 0\n",
        "Floor,,\nsep=,\n0,1,2\n1,0,0\n",
        "# 2 3\n0 1 2\n1 0 0\n# the end\n",
        "012\n100\n",
        ".#2\r\n#..\r\n",
        ". # 2\n# . .\n",
        "Warehouse\n012\n100\n",
        "2027-01-02\n0 1 2\n1 0 0\n",
        "Level 1\nby hand\n.#2\n#..\n",
    ] {
        assert_eq!(cells("a.csv", text, ""), "012/100", "{text:?}");
        assert_eq!(
            cells("a.txt", utf16(text.trim_start_matches('\u{feff}')), ""),
            "012/100",
            "{text:?}"
        );
    }
    assert_eq!(cells("a.csv", "a,b,c\n1,0,2\n1,0,0\n", ""), "102/100");
    assert_eq!(cells("a.txt", "0\n1\n1\n", ""), "0/1/1");
    assert_eq!(cells("a.txt", "0.0\n1.0\n", ""), "0/1");
    assert_eq!(cells("a.txt", "1.0\n..#\n", ""), "100/001");
    assert_eq!(cells("a.txt", "F F W\nW F x\n", "F//x"), "001/102");
    assert_eq!(cells("a.txt", "S F F\n. . #\n", "S,."), "011/001");
    assert_eq!(cells("a.txt", "FFW\nWFx\n", "F//x"), "001/102");
    assert_eq!(cells("a.txt", "S.#\n..G\n", "S,G,."), "001/000");
}

#[test]
fn rows_longer_than_the_buffer() {
    let codes = super::random_codes(3 * 50_001);
    let expected = patrol_core::Grid::from_codes(3, 50_001, &codes).unwrap();
    for (gap, end) in [("", "\r\n"), (" ", "\n"), (".0,", "\r")] {
        let row =
            |row: &[u8]| row.iter().map(|code| format!("{code}{gap}")).collect::<String>() + end;
        assert!(
            read("a.txt", codes.chunks(50_001).map(row).collect::<String>(), "").unwrap().grid
                == expected
        );
    }
}

#[test]
fn threads_share_the_lines() {
    let (rows, cols) = (1301, 1237);
    let codes = super::random_codes(rows * cols);
    let expected = patrol_core::Grid::from_codes(rows, cols, &codes).unwrap();
    let words = ["0.000000000000000000e+00 ", "1  ", "-9999 "];
    let row =
        |row: &[u8]| row.iter().map(|&code| words[usize::from(code)]).collect::<String>() + "\n\n";
    let body: String = codes.chunks(cols).map(row).collect();
    let esri = format!("ncols {cols}\nnrows {rows}\nxllcorner 0\nyllcorner 0\ncellsize 1\n");
    let (folder, options) = (Folder::new(), LoadOptions { threads: 3, ..super::legend("//..-1") });
    for top in ["A title\n", &esri] {
        assert!(
            load(folder.put("a.txt", format!("{top}{body}")), &options).unwrap().grid == expected
        );
        let slip = format!("{top}{} x", body.trim_end());
        refused(
            load(folder.put("a.txt", slip), &options),
            &format!("line {}", top.lines().count() + 2 * rows - 1),
        );
    }
}

#[test]
fn decimals_are_read_to_the_last_bit() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut decimal = |_| {
        format!("{:.*}", random.usize(..18), 1.0 + random.f64() * 10f64.powi(random.i32(0..16)))
    };
    let words: Vec<_> = (0..5000).map(&mut decimal).collect();
    let folder = Folder::new();
    let options = LoadOptions {
        cost: Some(folder.put("cost.csv", words.join(",")).into()),
        ..LoadOptions::default()
    };
    let map = load(folder.put("a.txt", "0".repeat(5000)), &options).unwrap();
    let expected: Vec<f64> = words.iter().map(|word| word.parse().unwrap()).collect();
    assert_eq!(map.costs.unwrap().values(), expected);
}

#[test]
fn headers_and_indices_are_never_silently_cells() {
    for text in [
        ",0,1\n0,0,1\n1,1,0\n",
        "\"\",\"V1\",\"V2\"\n\"1\",0,1\n\"2\",1,0\n",
        "\t0\t1\n0\t0\t1\n1\t1\t0\n",
        "id,a,b\n0,0,1\n1,1,0\n",
        "\"V1\" \"V2\"\n\"1\" 0 1\n\"2\" 1 0\n",
        "0,1,2,3\n0,0,1,0\n1,0,0,0\n",
        "1,0,1\n2,1,0\n3,0,0\n",
    ] {
        refused(read("a.csv", text, "0"), "index=False");
    }
    let warnings = |text| read("a.csv", text, "0").unwrap().warnings.join("\n");
    assert!(warnings("0,1,2\n0,0,1\n").contains("like a header"));
    assert!(warnings("a,b\n0,1\n0,0\n").contains("line 1 (`a,b`) was taken for a title"));
    assert_eq!(warnings("0.0,1,2,3\n0,0,1,0\n1,0,0,0\n"), "");
}

#[test]
fn bad_matrices() {
    for (text, words) in [
        ("", "an empty file"),
        ("\n \n", "only blank lines"),
        ("0 1 0\n0 1\n", "line 2: expected 3 cells, as in line 1, found 2"),
        ("0 1 0\n0 x 1\n", "line 2, column 3: expected a number, found `x`"),
        ("0 x 1\n0 1 0\n", "line 1, column 3: expected a number"),
        ("0,,1\n0,1,0\n", "line 1, column 3: expected a number, found an empty field"),
        (",1,0\n0,1,0\n", "line 2, column 1"),
        ("0\t1,500\n0\t1\n", "decimals or thousands"),
        ("#####\n#   #\n", "line 2, column 2: expected one visible ASCII character"),
        ("## ##\n#S  #\n#####\n", "line 1, column 3: expected one visible ASCII character"),
        ("1O 0 1\n0 1 0\n", "line 1, column 1: expected a number, found `1O`"),
        ("about 0\t0\t1\n0\t1\t0\n", "line 1, column 1: expected a number, found `about`"),
        ("#DIV/0!,0,1\n0,1,0\n", "line 1, column 1: expected a number"),
        ("forest,water\nwater,town\n", "line 1: expected rows of numbers"),
        ("010\n01\n", "line 2, column 3: expected 3 cells"),
        ("0 1\n\x1b[2J 1\n", "`\\u{1b}[2J`"),
        ("1\n2 2\n0\n0 1\n1 0\n", "--set N"),
    ] {
        refused(read("a.txt", text, ""), words);
    }
}

#[test]
fn a_data_set_is_a_map_with_a_limit() {
    let path = Folder::new();
    let path = path.put("sets.txt", "2\n1 2\n0\n0 0\n2 2\n3\n0 1\n1 0\n");
    let map = load(&path, &LoadOptions { set: Some(2), ..LoadOptions::default() }).unwrap();
    assert_eq!(
        (map.grid.to_string(), map.k, map.format),
        ("01/10".into(), Some(3.0), Format::PatrolRobot)
    );
}

#[test]
fn moving_ai() {
    let text = "type octile\r\nHEIGHT 2\r\nwidth 4\r\nMap\r\n.Gs@\r\nOtW.";
    assert_eq!(cells("a.map", text, ""), "0001/1110");
    assert_eq!(cells("a.map", text, "/S/@,t"), "0012/1210");
    refused(read("a.map", text.replace("HEIGHT 2", "height 3"), ""), "expected 3 rows");
    refused(read("a.map", text.replace("HEIGHT 2", "height 1"), ""), "line 6: expected 1 rows");
    refused(read("a.map", text.replace('W', "?"), ""), "cell 1,2 is ?");
    refused(read("a.map", "type octile\nheight 40000\nwidth 40000\nmap\n..", ""), "promises");
}

const ESRI: &str =
    "NCOLS 3\nnrows 2\nxllcenter 105\nYLLCORNER 200\ncellsize 10\nNODATA_value -9999\n";

#[test]
fn esri_ascii() {
    let map = read("a.asc", format!("{ESRI}0 1 -9999.0\n2\n0\t0"), "").unwrap();
    assert_eq!(map.grid.to_string(), "012/200");
    assert_eq!(map.frame.unwrap().xy((1, 0)), [105.0, 205.0]);
    assert_eq!(cells("a.txt", ESRI.replace("-9999", "0") + "0 1 1\n1 1 0", "1"), "200/002");
    assert_eq!(cells("a.asc", ESRI.replace("-9999", "nan") + "nan 1 1\n1 1 0", ""), "211/110");
    let least = ESRI.replace("-9999", "-3.4028234663852886e+38");
    assert_eq!(cells("a.asc", least + "-3.402823e+38 0,5 1\n1 1 0", "..0.5"), "201/110");
    refused(read("a.asc", format!("{ESRI}0 1 0\n0 1"), ""), "line 8: expected 3 values");
    refused(read("a.asc", format!("{ESRI}0 1 0 1"), ""), "line 7: expected 2 rows of 3 values");
    refused(read("a.asc", format!("{ESRI}0 1 0\n0 1 0\n0 1 0"), ""), "there are 3 rows");
    refused(read("a.asc", ESRI.replace("cellsize 10\n", ""), ""), "no cellsize");
    refused(read("a.asc", "ncols 40000\nnrows 40000\n0 1", ""), "promises");
}

#[test]
fn frames() {
    let frame = |header: &str, prj: &str| {
        let folder = Folder::new();
        folder.put("a.prj", prj);
        let path = folder.put("a.asc", format!("{header}0 0 0 0 0 0"));
        load(path, &LoadOptions::default()).unwrap().frame.unwrap()
    };
    let degrees = r#"GEOGCS["WGS 84",UNIT["Degree",0.0174],AUTHORITY["EPSG","4326"]]"#;
    let metres = frame(ESRI, &format!(r#"PROJCS["Ours",{degrees},UNIT["Meter",1.0]]"#));
    assert_eq!((metres.units, metres.epsg()), (Units::Metres, None));
    assert_eq!(metres.to_cells(30.000_001).unwrap(), 3.0);
    let tenths = patrol_io::Frame::north_up([0.0, 0.1 + 0.2], 0.1, 0.1);
    assert_eq!(tenths.to_string(), "top-left corner 0,0.3, cells 0.1 by 0.1 map units");
    assert_eq!(frame(ESRI, degrees).epsg(), Some(4326));
    refused(frame(ESRI, degrees).to_cells(1.0), "degrees");
    refused(frame(ESRI, "Projection GEOGRAPHIC\nUnits DD\n").to_cells(1.0), "degrees");
    refused(
        frame(&ESRI.replace("cellsize 10", "dx 10\ndy 10.2"), "").to_cells(1.0),
        "1% from square",
    );

    for (xy, at) in [([100.0, 200.0], (1, 0)), ([110.0, 210.0], (0, 1)), ([130.0, 220.0], (0, 2))] {
        assert_eq!(metres.cell(xy, 2, 3).unwrap(), at.into());
    }
    refused(metres.cell([99.9, 205.0], 2, 3), "spans x 100 to 130 and y 200 to 220");
    refused(metres.cell([205.0, 105.0], 2, 3), "105,205 would fit");
    refused(metres.cell([f64::NAN, 205.0], 2, 3), "off the map");
}
