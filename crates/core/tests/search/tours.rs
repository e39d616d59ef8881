//! Tours, in the given order and in the best one.

use patrol_core::{Cell, Error, Grid, Pos, Rule, Tour, TourAnswer, TourOptions};

use crate::maps::{Case, MOVES, for_seeds, noise};
use crate::oracle;
use crate::validate::{assert_cost, assert_valid};

fn visits(stops: &[Pos], order: &[usize], open: bool) -> Vec<Pos> {
    order.iter().chain((!open).then_some(&0)).map(|&stop| stops[stop]).collect()
}

/// Asserts that the tour is legal, and the best one that keeps to its order.
fn assert_follows_its_order(case: &Case, tour: &Tour, stops: &[Pos], open: bool) {
    let visits = visits(stops, &tour.order, open);
    assert_valid(case, &tour.route, &visits[..1], &visits[visits.len() - 1..]);
    let mut rest = &tour.route.cells[..];
    for visit in &visits {
        rest = &rest[rest.iter().position(|at| at == visit).expect("a stop is missed")..];
    }
    assert_cost(Some(tour.route.cost), oracle::chain(case, &visits), case);
}

#[test]
fn tours_in_order_match_the_oracle() {
    for_seeds(2000, |rng| {
        let (case, open, count) = (Case::any(rng, 8), rng.bool(), rng.usize(..6));
        let mut stops = case.pick(rng, 1, if open { Cell::Obstacle } else { Cell::Free });
        stops.extend(case.pick(rng, count, Cell::Obstacle));
        let order: Vec<_> = (0..stops.len()).collect();
        match case.planner().tour(&stops, TourOptions { open, any_order: false }).unwrap() {
            TourAnswer::Found(tour) => {
                assert!(tour.optimal && tour.order == order, "{case}");
                assert_follows_its_order(&case, &tour, &stops, open);
            }
            TourAnswer::Blocked { stop, least_k } => {
                let visits = visits(&stops, &order, open);
                let visits = &visits[..=if stop == 0 { stops.len() } else { stop }];
                assert!(oracle::chain(&case, &visits[..visits.len() - 1]).is_some(), "{case}");
                assert_eq!(oracle::chain(&case, visits), None, "{case}");
                assert_eq!(least_k, oracle::least_k(&case, |c| oracle::chain(c, visits)), "{case}");
            }
        }
    });
}

/// The least cost over all orders of the visits from `fixed` on, the last one aside.
fn best_of_all_orders(case: &Case, visits: &[Pos], fixed: usize) -> Option<f64> {
    if fixed + 2 >= visits.len() {
        return oracle::chain(case, visits);
    }
    let cost = |next| {
        let mut visits = visits.to_vec();
        visits.swap(fixed, next);
        best_of_all_orders(case, &visits, fixed + 1)
    };
    (fixed..visits.len() - 1).filter_map(cost).reduce(f64::min)
}

#[test]
fn tours_in_any_order_match_the_best_of_all_orders() {
    for_seeds(1000, |rng| {
        let (case, open, count) = (Case::any(rng, 6), rng.bool(), rng.usize(2..5));
        let mut stops = case.pick(rng, 1, if open { Cell::Obstacle } else { Cell::Free });
        let worst = Cell::ALL[rng.usize(..2)];
        stops.extend(case.pick(rng, count, worst));
        let given: Vec<_> = (0..stops.len()).collect();
        let best = best_of_all_orders(&case, &visits(&stops, &given, open), 1);
        match case.planner().tour(&stops, TourOptions { open, any_order: true }).unwrap() {
            TourAnswer::Found(mut tour) => {
                assert_follows_its_order(&case, &tour, &stops, open);
                assert!(tour.optimal || worst == Cell::Obstacle, "{case}");
                if tour.optimal {
                    assert_cost(Some(tour.route.cost), best, &case);
                }
                tour.order[1..stops.len() - usize::from(open)].sort_unstable();
                assert_eq!(tour.order, given, "{case}");
            }
            TourAnswer::Blocked { least_k, .. } => {
                assert_eq!(best, None, "{case} {stops:?}");
                assert!(least_k.is_none_or(|k| k as f64 > case.rule.k()), "{case} {stops:?}");
            }
        }
    });
}

#[test]
fn long_tours_are_legal_and_the_same_on_any_threads() {
    for_seeds(6, |rng| {
        let grid = noise(rng, 50, 60, 0.3, 0.0);
        let case = Case { grid, ..Case::shaped(rng, 50, 60) }.with_k(3.0);
        let stops = [case.pick(rng, 1, Cell::Free), case.pick(rng, 30, Cell::Obstacle)].concat();
        let mut planner = case.planner();
        let [one, three] = [1, 3].map(|threads| {
            planner.set_threads(threads);
            planner.tour(&stops, TourOptions { open: false, any_order: true }).unwrap()
        });
        assert_eq!(one, three, "{case}");
        let TourAnswer::Found(tour) = one else { panic!("{case}") };
        assert!(!tour.optimal);
        assert_follows_its_order(&case, &tour, &stops, false);
    });
}

const OPEN_ANY: TourOptions = TourOptions { open: true, any_order: true };

#[test]
fn stops_along_a_legal_walk_always_have_a_tour() {
    for_seeds(400, |rng| {
        let grid = noise(rng, 9, 9, 0.96, 0.1);
        let case = Case { grid, ..Case::shaped(rng, 9, 9) }.with_k(f64::from(rng.u8(4..13)));
        let (mut planner, mut walk) = (case.planner(), case.pick(rng, 1, Cell::Obstacle));
        for _ in 0..150 {
            let Pos { row, col } = walk[walk.len() - 1];
            let [row, col] = [row, col].map(|x| x.wrapping_add_signed(rng.i32(-1..=1)));
            let next = Pos { row, col };
            if case.grid.get(next).is_some() && !walk.contains(&next) {
                walk.push(next);
                if planner.check(&walk).unwrap().is_err() {
                    walk.pop();
                }
            }
        }
        if let [_, middle @ .., _] = &mut walk[..] {
            rng.shuffle(middle);
        }
        match planner.tour(&walk, OPEN_ANY).unwrap() {
            TourAnswer::Found(tour) => assert_follows_its_order(&case, &tour, &walk, true),
            blocked => panic!("{blocked:?} {walk:?} {case}"),
        }
    });
}

#[test]
fn crowded_end_gaps_are_blocked_only_if_every_order_is() {
    for_seeds(100, |rng| {
        let grid = noise(rng, 4, 4, 0.92, 0.05);
        let case = Case { grid, ..Case::shaped(rng, 4, 4) }.with_k(2.0 + 7.0 * rng.f64());
        let stops = case.pick(rng, 6, Cell::Obstacle);
        let found = matches!(case.planner().tour(&stops, OPEN_ANY).unwrap(), TourAnswer::Found(_));
        assert_eq!(found, best_of_all_orders(&case, &stops, 1).is_some(), "{case} {stops:?}");
    });
}

#[test]
fn a_tour_too_hard_to_settle_is_refused() {
    // One gap would have to take in all 64 cells, and both ends have one colour on a chessboard.
    let grid = Grid::from_fn(8, 8, |_| Cell::Obstacle).unwrap();
    let case = Case::new(grid, Rule::new(63).unwrap());
    let answer = case.planner().tour(&case.positions().collect::<Vec<_>>(), OPEN_ANY);
    assert!(matches!(answer, Err(Error::TourUndecided { .. })), "{answer:?}");
}

#[test]
fn the_heuristic_order_is_close_to_the_best_on_grids() {
    let mut excess = Vec::new();
    for_seeds(20, |rng| {
        let rule = Rule::new(1).unwrap().with_moves(MOVES[rng.usize(..3)]);
        let case = Case { grid: noise(rng, 60, 60, 0.3, 0.2), rule, ..Case::shaped(rng, 60, 60) };
        let case = Case { costs: case.costs.filter(|costs| costs.range().1 < 9.0), ..case };
        let (count, open) = (rng.usize(12..=16), rng.bool());
        let stops = case.pick(rng, count, Cell::Free);
        // Stops given twice change no cost, but make them too many for the exact method.
        let answers = [stops.clone(), [&stops[..8], &stops].concat()].map(|stops| {
            case.planner().tour(&stops, TourOptions { open, any_order: true }).unwrap()
        });
        if let [TourAnswer::Found(best), TourAnswer::Found(good)] = answers {
            assert!(best.optimal && !good.optimal);
            excess.push(good.route.cost / best.route.cost - 1.0);
        }
    });
    assert!(excess.len() >= 10 && excess.iter().all(|&excess| excess > -1e-12), "{excess:?}");
    assert!(excess.iter().sum::<f64>() < 0.03 * excess.len() as f64, "{excess:?}");
}
