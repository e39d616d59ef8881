//! The public maps in the folder that `PATROL_DATA` names. The counts were worked out apart from
//! Patrol, with NumPy, Pillow and GDAL.

use std::path::PathBuf;

use patrol_core::Counts;
use patrol_io::{Queries, load};

use super::legend;

/// File, rows, columns, and the free, obstacle and wall cells under the default legend.
const MAPS: &[(&str, usize, usize, [usize; 3])] = &[
    ("movingai/8room_000.map", 512, 512, [206642, 55502, 0]),
    ("movingai/Aftershock.map", 512, 512, [166076, 96068, 0]),
    ("movingai/Berlin_0_1024.map", 1024, 1024, [794748, 253828, 0]),
    ("movingai/Boston_0_512.map", 512, 512, [196725, 65419, 0]),
    ("movingai/battleground.map", 512, 512, [92268, 169876, 0]),
    ("movingai/maze512-32-0.map", 512, 512, [253840, 8304, 0]),
    ("movingai/random512-10-0.map", 512, 512, [235900, 26244, 0]),
    ("movingai/warehouse-10-20-10-2-1.map", 63, 161, [5699, 4444, 0]),
    ("ros/grupp/data/dummy_maps/dummy_map_lores.png", 562, 1422, [756932, 42232, 0]),
    ("ros/grupp/data/dummy_maps/dummy_map_rot.yaml", 562, 1422, [190112, 66, 608986]),
    ("ros/grupp/tests/maps/dummy_map_raw.yaml", 562, 1422, [24048, 763033, 12083]),
    ("ros/grupp/tests/maps/dummy_map_raw_negate.yaml", 562, 1422, [24048, 763033, 12083]),
    ("ros/grupp/tests/maps/dummy_map_scale.yaml", 562, 1422, [190112, 0, 609052]),
    ("ros/grupp/tests/maps/dummy_map_scale_negate.yaml", 562, 1422, [32004, 0, 767160]),
    ("ros/grupp/tests/maps/dummy_map_trinary.yaml", 562, 1422, [190112, 66, 608986]),
    ("ros/grupp/tests/maps/dummy_map_trinary_negate.yaml", 562, 1422, [32004, 0, 767160]),
    ("ros/nav2_benchmark/100by100_10.pgm", 2000, 2000, [413060, 3586940, 0]),
    ("ros/nav2_benchmark/100by100_10.yaml", 2000, 2000, [3586940, 0, 413060]),
    ("ros/nav2_bringup/depot.pgm", 307, 604, [179481, 5947, 0]),
    ("ros/nav2_bringup/depot.yaml", 307, 604, [170587, 8894, 5947]),
    ("ros/nav2_bringup/depot_speed.pgm", 307, 604, [152991, 32437, 0]),
    ("ros/nav2_bringup/depot_speed.yaml", 307, 604, [0, 0, 185428]),
    ("ros/nav2_bringup/tb3_sandbox.pgm", 384, 384, [146586, 870, 0]),
    ("ros/nav2_bringup/tb3_sandbox.yaml", 384, 384, [7903, 138683, 870]),
    ("ros/nav2_bringup/warehouse.pgm", 1674, 1006, [1653093, 30951, 0]),
    ("ros/nav2_bringup/warehouse.yaml", 1674, 1006, [1422292, 230801, 30951]),
    ("ros/nav2_testmap/testmap.bmp", 10, 10, [71, 29, 0]),
    ("ros/nav2_testmap/testmap.pgm", 10, 10, [71, 29, 0]),
    ("ros/nav2_testmap/testmap.png", 10, 10, [71, 29, 0]),
    ("ros/nav2_testmap/testmap.yaml", 10, 10, [71, 0, 29]),
    ("ros/turtlebot3/map.pgm", 384, 384, [146661, 795, 0]),
    ("ros/turtlebot3/map.yaml", 384, 384, [7939, 138722, 795]),
];

fn data() -> Option<PathBuf> {
    std::env::var_os("PATROL_DATA").map(PathBuf::from)
}

#[test]
fn every_map_has_its_counts() {
    let Some(data) = data() else { return };
    let rasters = [
        (("raster/nlcd.tif", 1359, 1073, [767_537, 689_461, 1209]), "4//1"),
        (("raster/resistance_TestArea1.asc", 355, 481, [65_063, 102_554, 3138]), "..10//80.."),
    ];
    for ((name, rows, cols, [free, obstacle, wall]), lists) in
        MAPS.iter().map(|&map| (map, "")).chain(rasters)
    {
        let grid = load(data.join(name), &legend(lists)).unwrap().grid;
        assert_eq!(
            (grid.rows(), grid.cols(), grid.counts()),
            (rows, cols, Counts { free, obstacle, wall }),
            "{name}"
        );
    }
}

#[test]
fn land_cover_lies_where_gdal_puts_it() {
    let Some(data) = data() else { return };
    let frame = load(data.join("raster/nlcd.tif"), &legend("4")).unwrap().frame.unwrap();
    let [x, y] = frame.point(1359.0, 1073.0);
    assert!((x - 335_735.354).abs() < 1e-3 && (y - 4_111_244.461).abs() < 1e-3);
    assert_eq!(frame.epsg(), Some(26912));
}

#[test]
fn scenarios_start_and_end_on_free_cells() {
    let Some(data) = data() else { return };
    let map = load(data.join("movingai/warehouse-10-20-10-2-1.map"), &legend("")).unwrap();
    let queries =
        Queries::open(data.join("movingai/warehouse-10-20-10-2-1-even-1.scen"), &map).unwrap();
    assert!(queries.is_scenario());
    let ends: Vec<_> =
        queries.map(Result::unwrap).flat_map(|query| [query.from, query.to]).collect();
    assert_eq!(ends[..2], [(39, 69).into(), (11, 139).into()]);
    assert!(ends.iter().all(|&at| map.grid.get(at) == Some(patrol_core::Cell::Free)));
}
