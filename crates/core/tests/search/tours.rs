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
