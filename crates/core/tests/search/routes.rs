//! Routes and fields under every kind of rule.

use fastrand::Rng;
use patrol_core::{Cell, Costs, Planner, Pos, VectorLevel};

use crate::maps::{Case, any_rule, for_seeds, islands, noise, patches};
use crate::oracle;
use crate::validate::{assert_cost, assert_valid, close, is_legal};

/// Holds a field, and routes to several sets of goals, against the oracle.
fn compare(rng: &mut Rng, case: &Case, planner: &mut Planner) {
    let starts = case.ends(rng);
    let expected = oracle::field(case, &starts);
    let field = planner.field(&starts).unwrap();
    for (at, (&found, &expected)) in case.positions().zip(field.iter().zip(&expected)) {
        assert!(close(found, expected), "{starts:?} to {at}: {found}, not {expected}: {case}");
    }
    for _ in 0..4 {
        let goals = case.ends(rng);
        let best = goals.iter().map(|&at| expected[case.index(at)]).reduce(f64::min);
        let route = planner.route_among(&starts, &goals).unwrap();
        assert_cost(route.as_ref().map(|route| route.cost), best, case);
        if let ([from], [to]) = (&starts[..], &goals[..]) {
            assert_cost(planner.distance(*from, *to).unwrap(), best, case);
        }
        if let Some(route) = route {
            assert_valid(case, &route, &starts, &goals);
            assert_eq!(planner.check(&route.cells), Ok(Ok(route)));
        }
    }
}

/// For maps too large for the oracle: a field is found by another search than a route.
fn assert_route_matches_field(case: &Case, starts: &[Pos], goals: &[Pos]) {
    let mut planner = case.planner();
    let field = planner.field(starts).unwrap();
    let best = goals.iter().map(|&at| field[case.index(at)]).reduce(f64::min);
    let route = planner.route_among(starts, goals).unwrap();
    assert_cost(route.as_ref().map(|route| route.cost), best, case);
    route.inspect(|route| assert_valid(case, route, starts, goals));
}

#[test]
fn small_maps_match_the_oracle() {
    for_seeds(3000, |rng| {
        let case = Case::any(rng, 9);
        compare(rng, &case, &mut case.planner());
    });
}

#[test]
fn maps_of_several_tiles_match_the_oracle() {
    for_seeds(120, |rng| {
        let [rows, cols] = [(); 2].map(|()| [1, 2, 15, 31, 32, 33, 64, 65, 97][rng.usize(..9)]);
        let case = Case::shaped(rng, rows, cols);
        compare(rng, &case, &mut case.planner());
    });
}

#[test]
fn long_gaps_match_the_oracle() {
    for_seeds(40, |rng| {
        let case = Case { grid: patches(rng, 16, 50), ..Case::shaped(rng, 16, 50) };
        let case = case.with_k(8.0 + rng.f64() * 14.0);
        if case.grid.counts().free > 0 {
            compare(rng, &case, &mut case.planner());
        }
    });
}

#[test]
fn a_planner_forgets_earlier_questions_rules_and_cells() {
    for_seeds(12, |rng| {
        let mut case = Case::shaped(rng, 20, 40);
        let mut planner = case.planner();
        for _ in 0..12 {
            case.rule = any_rule(rng);
            planner.set_rule(case.rule);
            for at in case.pick(rng, 6, Cell::Wall) {
                let cell = Cell::ALL[rng.usize(..3)];
                case.grid.set(at, cell).unwrap();
                planner.set_cell(at, cell).unwrap();
            }
            compare(rng, &case, &mut planner);
            let (starts, goals) = (case.ends(rng), case.ends(rng));
            let fresh = case.planner().route_among(&starts, &goals);
            assert_eq!(planner.route_among(&starts, &goals), fresh, "{case}");
        }
    });
}

#[test]
fn long_routes_match_their_field() {
    for_seeds(150, |rng| {
        let (rows, cols) = (rng.usize(20..130), rng.usize(250..400));
        let mut case = Case::shaped(rng, rows, cols);
        if rng.u8(..4) == 0 {
            case = Case { grid: patches(rng, rows, cols), ..case }.with_k(rng.f64() * 40.0);
        }
        let mut ends = |left: u32| {
            let ends: Vec<_> = (0..[1, 1, 3][rng.usize(..3)])
                .map(|_| Pos::new(rng.u32(..rows as u32), left + rng.u32(..40)))
                .collect();
            ends.iter().for_each(|&at| case.grid.set(at, Cell::ALL[rng.usize(..2)]).unwrap());
            ends
        };
        let (starts, goals) = (ends(0), ends(cols as u32 - 40));
        assert_route_matches_field(&case, &starts, &goals);
    });
}

#[test]
fn wide_gaps_match_a_plain_label_search() {
    for_seeds(24, |rng| {
        let reefs = [0, 0, 4][rng.usize(..3)];
        let mut case = Case { grid: islands(rng, 70, 240, reefs), ..Case::shaped(rng, 70, 240) };
        case.costs.take_if(|_| rng.bool());
        let [starts, goals] = [(); 2].map(|()| case.ends(rng));
        let least = case.planner().least_k(&starts[..1], &goals[..1]).unwrap().unwrap_or(0);
        let case = case.with_k(least as f64 + [0.0, rng.f64() * 9.0][rng.usize(..2)]);
        let mut planner = case.planner();
        // Costs of 1 change no answer, but rule out leaps.
        let ones = Costs::new(70, 240, vec![1.0; 70 * 240].into()).ok();
        let plain = Case { costs: case.costs.clone().or(ones), ..case.clone() };
        let field = plain.planner().field(&starts).unwrap();
        let own = planner.field(&starts).unwrap();
        assert!(own.iter().zip(field.iter()).all(|(&a, &b)| close(a, b)), "{case}");
        for goals in [goals, case.ends(rng), case.ends(rng), case.ends(rng)] {
            let best = goals.iter().map(|&at| field[case.index(at)]).reduce(f64::min);
            let route = planner.route_among(&starts, &goals).unwrap();
            assert_cost(route.as_ref().map(|route| route.cost), best, &case);
            route.inspect(|route| assert_valid(&case, route, &starts, &goals));
        }
    });
}

#[test]
fn binding_wide_limits_with_costs_or_walls_match_the_field() {
    for_seeds(60, |rng| {
        let (rows, cols) = (rng.usize(8..50), rng.usize(140..200));
        let walls = [0.0, 0.05, 0.25][rng.usize(..3)];
        let obstacles = 1.0 - 4.0 / (rows as f64 * (20.0 + 100.0 * rng.f64()));
        let mut case = Case {
            grid: noise(rng, rows, cols, obstacles, walls),
            ..Case::shaped(rng, rows, cols)
        };
        let [starts, goals] = [0, cols as u32 - 4].map(|left| {
            let ends: Vec<_> = (0..rng.usize(1..3))
                .map(|_| Pos::new(rng.u32(..rows as u32), left + rng.u32(..4)))
                .collect();
            ends.iter().for_each(|&at| case.grid.set(at, Cell::ALL[rng.usize(..2)]).unwrap());
            ends
        });
        let least = case.planner().least_k(&starts, &goals).unwrap().unwrap_or(0).max(16);
        let case = case.with_k(least as f64 + [0.0, rng.f64() * 9.0][rng.usize(..2)]);
        assert_route_matches_field(&case, &starts, &goals);
    });
}

#[test]
fn a_route_is_the_same_on_any_threads_and_vectors() {
    for_seeds(3, |rng| {
        let case = Case { grid: noise(rng, 700, 700, 0.7, 0.0), ..Case::shaped(rng, 700, 700) };
        let mut planner = case.with_k(3.0).planner();
        let mut routes = (1..).zip(VectorLevel::available()).map(|(threads, level)| {
            planner.set_threads(threads);
            planner.set_vector_level(level);
            planner.route((5, 5), (690, 690)).unwrap().unwrap()
        });
        let first = routes.next().unwrap();
        assert!(routes.all(|route| route == first));
    });
}

#[test]
fn a_larger_k_is_never_worse_and_free_ends_can_swap() {
    for_seeds(300, |rng| {
        let case = Case::any(rng, 40);
        let [from, to] = case.pick(rng, 2, Cell::Free)[..] else { unreachable!() };
        let mut last = f64::INFINITY;
        for k in [0.0, 0.5, 1.0, 1.3, 1.5, 2.0, 2.9, 4.0, 9.0, 30.0, 300.0, 7e4, 1e300] {
            let mut planner = case.with_k(k).planner();
            let there = planner.distance(from, to).unwrap();
            assert_cost(planner.distance(to, from).unwrap(), there, &case);
            let cost = there.unwrap_or(f64::INFINITY);
            assert!(cost < last || close(cost, last), "k = {k}: {case}");
            last = cost;
        }
    });
}

#[test]
fn check_agrees_with_the_validator_on_random_walks() {
    for_seeds(5000, |rng| {
        let case = Case::any(rng, 6);
        let mut cells = case.pick(rng, 1, Cell::Obstacle);
        for _ in 0..rng.usize(..8) {
            let Pos { row, col } = *cells.last().unwrap();
            let [row, col] = [row, col].map(|x| x.wrapping_add_signed(rng.i32(-1..=1)));
            cells.extend(case.grid.get((row, col)).map(|_| Pos { row, col }));
        }
        match case.planner().check(&cells).unwrap() {
            Ok(route) => assert_valid(&case, &route, &cells[..1], &cells[cells.len() - 1..]),
            Err(violation) => {
                assert!(is_legal(&case, &cells[..violation.step]), "{case} {cells:?}");
                assert!(!is_legal(&case, &cells[..=violation.step]), "{case} {cells:?}");
            }
        }
    });
}
