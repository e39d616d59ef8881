//! Tours, in the given order and in the best one.

use patrol_core::{Cell, Pos, Tour, TourAnswer, TourOptions};

use crate::maps::{Case, for_seeds};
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
        let grid = crate::maps::noise(rng, 50, 60, 0.3, 0.0);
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
