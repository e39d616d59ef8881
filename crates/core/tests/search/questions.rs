//! The least k, the tradeoff and regions.

use std::cmp::Reverse;

use patrol_core::Cell;

use crate::maps::{Case, for_seeds};
use crate::oracle;
use crate::validate::close;

#[test]
fn least_k_matches_the_oracle() {
    for_seeds(1000, |rng| {
        let case = Case::any(rng, 12);
        let (starts, goals) = (case.ends(rng), case.ends(rng));
        let expected = oracle::least_k(&case, |case| oracle::distance(case, &starts, &goals));
        assert_eq!(case.planner().least_k(&starts, &goals), Ok(expected), "{case}");
    });
}

#[test]
fn least_k_is_where_the_field_first_reaches_a_goal() {
    for_seeds(100, |rng| {
        let case = Case { costs: None, ..Case::any(rng, 150) };
        let (starts, goals) = (case.ends(rng), case.ends(rng));
        let reaches = |k: f64| {
            let field = case.with_k(k).planner().field(&starts).unwrap();
            goals.iter().any(|&at| field[case.index(at)].is_finite())
        };
        match case.planner().least_k(&starts, &goals).unwrap() {
            Some(k) => assert!(reaches(k as f64) && (k == 0 || !reaches(k as f64 - 1.0)), "{case}"),
            None => assert!(!reaches(f64::INFINITY), "{case}"),
        }
    });
}

#[test]
fn tradeoff_matches_a_search_for_each_k() {
    for_seeds(500, |rng| {
        let case = Case::any(rng, 10);
        let (starts, goals) = (case.ends(rng), case.ends(rng));
        let up_to = rng.bool().then(|| rng.f64() * 6.0);
        let cost = |k: f64| oracle::distance(&case.with_k(k), &starts, &goals);
        let (best, mut expected) = (cost(f64::INFINITY), Vec::<(u64, f64)>::new());
        for k in (0..).take_while(|&k| best.is_some() && up_to.is_none_or(|top| k as f64 <= top)) {
            let Some(cost) = cost(k as f64) else { continue };
            if expected.last().is_none_or(|last| cost < last.1 * (1.0 - 1e-13)) {
                expected.push((k, cost));
            }
            if cost * (1.0 - 1e-13) <= best.unwrap() {
                break;
            }
        }
        let points = case.planner().tradeoff(&starts, &goals, up_to).unwrap();
        assert_eq!(points.len(), expected.len(), "{points:?} {expected:?} {case}");
        for (point, (k, cost)) in points.iter().zip(expected) {
            assert!(point.k == k && close(point.cost, cost), "{points:?} {case}");
        }
    });
}

#[test]
fn regions_match_a_search_from_each_patch() {
    let compare = |case: Case, field: &dyn Fn(&Case, patrol_core::Pos) -> Vec<f64>| {
        let mut left: Vec<_> =
            case.positions().filter(|&at| case.grid.get(at) == Some(Cell::Free)).collect();
        let mut groups = Vec::new();
        while let Some(&first) = left.first() {
            let field = field(&case, first);
            let group: Vec<_>;
            (group, left) = left.iter().partition(|&&at| field[case.index(at)].is_finite());
            groups.push(group);
        }
        groups.sort_by_key(|group| Reverse(group.len()));
        let mut labels = vec![0; case.positions().count()];
        for (label, group) in (1..).zip(&groups) {
            group.iter().for_each(|&at| labels[case.index(at)] = label);
        }
        let regions = case.planner().regions().unwrap();
        assert_eq!(regions.labels[..], labels, "{case}");
        assert_eq!(regions.sizes, groups.iter().map(Vec::len).collect::<Vec<_>>(), "{case}");
    };
    for_seeds(1500, |rng| compare(Case::any(rng, 14), &|case, at| oracle::field(case, &[at])));
    let field = |case: &Case, at| case.planner().field(&[at]).unwrap().to_vec();
    for_seeds(60, |rng| compare(Case::any(rng, 100), &field));
}

/// Depths are measured in bands of rows, whose seams lie elsewhere once the map is turned.
#[test]
fn regions_are_the_same_across_bands() {
    for_seeds(6, |rng| {
        let (k, obstacles) = [(1.0, 0.75), (2.5, 0.92), (5.0, 0.975)][rng.usize(..3)];
        let wide = crate::maps::noise(rng, 120, 5000, obstacles, 0.05);
        let tall = patrol_core::Grid::from_fn(5000, 120, |at| wide.get((at.col, at.row)).unwrap())
            .unwrap();
        let rule =
            patrol_core::Rule::new(k).unwrap().with_moves(crate::maps::MOVES[rng.usize(..3)]);
        let sizes =
            [wide, tall].map(|grid| Case::new(grid, rule).planner().regions().unwrap().sizes);
        assert!(sizes[0].len() > 10 && sizes[0] == sizes[1]);
    });
}
