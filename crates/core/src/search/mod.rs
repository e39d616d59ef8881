//! The general search: any moves, costs and limit.

mod setting;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(crate) use setting::Setting;

use crate::{Cell, Moves, Pos, Result, gap};

/// A way to be at a cell: what it has cost, and how long the open gap is.
#[derive(Clone, Copy)]
pub(crate) struct Seed {
    pub at: Pos,
    pub cost: f64,
    pub gap: u64,
}

impl Seed {
    pub fn start(at: Pos) -> Self {
        Self { at, cost: 0.0, gap: 0 }
    }
}

/// A way to a goal, with the number of its seed and its cells.
type Arrival = (Seed, usize, Vec<Pos>);

/// The useful ways to the goals, cheapest first, and the least cost of each cell seen.
pub(crate) fn arrivals(
    setting: &Setting,
    seeds: &[Seed],
    is_goal: impl Fn(Pos) -> bool,
    first_only: bool,
) -> Result<(Vec<Arrival>, Vec<f64>)> {
    let (grid, rule) = (&setting.grid, setting.rule);
    let (limit, halves) = (gap::limit(rule), gap::halves(rule.moves));
    let index = |at: Pos| at.row as usize * grid.cols() + at.col as usize;
    let weight = |at| setting.costs.as_ref().map_or(1.0, |costs| costs.values()[index(at)]);
    let open = |at: Pos| grid.get(at).is_some_and(|cell| cell < setting.closed());
    let (mut settled, mut field) =
        (vec![u64::MAX; setting.cells()], vec![f64::INFINITY; setting.cells()]);
    let mut trail: Vec<_> = seeds.iter().map(|seed| (seed.at, 0)).collect();
    let mut queue: BinaryHeap<_> =
        seeds.iter().enumerate().map(|(id, s)| Reverse((s.cost.to_bits(), s.gap, id))).collect();
    let mut found = Vec::new();
    while let Some(Reverse((cost, gap, id))) = queue.pop() {
        setting.progress.check()?;
        let (at, cost) = (trail[id].0, f64::from_bits(cost));
        if gap >= settled[index(at)] {
            continue;
        }
        settled[index(at)] = gap;
        field[index(at)] = field[index(at)].min(cost);
        if is_goal(at) {
            let (mut cells, mut id) = (vec![at], id);
            while id >= seeds.len() {
                id = trail[id].1;
                cells.push(trail[id].0);
            }
            cells.reverse();
            found.push((Seed { at, cost, gap }, id, cells));
            if first_only || gap == 0 {
                break;
            }
        }
        for (down, across) in [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]
        {
            let to = Pos::new(at.row.wrapping_add_signed(down), at.col.wrapping_add_signed(across));
            let diagonal = down != 0 && across != 0;
            let clear = rule.cut_corners
                || open(Pos { row: at.row, ..to }) && open(Pos { col: at.col, ..to });
            if !open(to) || diagonal && (rule.moves == Moves::Four || !clear) {
                continue;
            }
            let half = halves[usize::from(diagonal)];
            let out = if gap > 0 { gap + half } else { 0 };
            let inside = grid.get(to) == Some(Cell::Obstacle) && limit < gap::UNLIMITED;
            let (next, needs) =
                if inside { (out + half, out + half + halves[0]) } else { (0, out) };
            if needs <= limit && next < settled[index(to)] {
                let length = half as f64 / halves[0] as f64;
                let cost = cost + length * (weight(at) + weight(to)) / 2.0;
                queue.push(Reverse((cost.to_bits(), next, trail.len())));
                trail.push((to, id));
            }
        }
    }
    Ok((found, field))
}
