//! A quick try for a four-move route that never turns away from its goal.
//!
//! No route is shorter, so one that is found needs no proof. Very many queries have one, and going
//! depth first finds it in a few nanoseconds a cell. A try that fails proves nothing.

use std::hint::select_unpredictable as select;

use crate::{Grid, Pos};

/// Dead ends that are remembered at once.
const MEMORY: usize = 1 << 13;

#[derive(Debug, Default)]
pub(crate) struct Dive {
    /// The way so far.
    way: Vec<Step>,
    /// Recent dead ends by a hash of their cell, and the places that are in use.
    dead: Vec<Step>,
    used: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Step {
    index: u32,
    /// 1 + the obstacles that may still be entered.
    fuel: u32,
}

impl Dive {
    /// Whether it finds such a route with at most `k` obstacles in a row. It gives up after about
    /// `patience` steps back for each step that it has gained.
    pub fn reaches(&mut self, grid: &Grid, k: u32, from: Pos, to: Pos, patience: usize) -> bool {
        let Self { way, dead, used } = self;
        used.drain(..).for_each(|place| dead[place as usize] = Step::default());
        way.clear();
        let (bits, cols, full) = (grid.bits(), grid.cols() as u32, k.saturating_add(1));
        let memory = (grid.rows() * grid.cols()).next_power_of_two().min(MEMORY);
        let place = |index: u32| (index.wrapping_mul(0x9e37_79b1) >> 16) as usize & (memory - 1);
        let strides = [
            if to.row < from.row { cols.wrapping_neg() } else { cols },
            if to.col < from.col { u32::MAX } else { 1 },
        ];
        let mut left = [from.row.abs_diff(to.row), from.col.abs_diff(to.col)];
        let mut here = Step { index: from.row * cols + from.col, fuel: full };
        // No dead end lies farther along than this.
        let (mut deepest, mut retreats) = (0, 0);
        while left != [0, 0] {
            let [down, across] = [0, 1].map(|axis| {
                let index = here.index.wrapping_add(select(left[axis] > 0, strides[axis], 0));
                let [blocked, wall] = bits.flags(index as usize);
                let mut fuel =
                    select(wall | (left[axis] == 0), 0, select(blocked, here.fuel - 1, full));
                if way.len() < deepest {
                    let known = dead[place(index)];
                    fuel = select((known.index == index) & (known.fuel >= fuel), 0, fuel);
                }
                Step { index, fuel }
            });
            if down.fuel | across.fuel != 0 {
                // Keep off obstacles, and else keep the most ways open.
                let sideways = (across.fuel, left[1]) > (down.fuel, left[0]);
                way.push(here);
                here = select(sideways, across, down);
                // On new, free ground, go straight on for a stretch without weighing each step.
                let (stride, to_go) =
                    select(sideways, (strides[1], left[1]), (strides[0], left[0]));
                let (mut steps, most) = (1, if way.len() > deepest { to_go / 4 } else { 0 });
                while steps < most && !bits.flags(here.index.wrapping_add(stride) as usize)[0] {
                    way.push(here);
                    (here, steps) =
                        (Step { index: here.index.wrapping_add(stride), fuel: full }, steps + 1);
                }
                left = [left[0] - select(sideways, 0, steps), left[1] - select(sideways, steps, 0)];
                continue;
            }
            (deepest, retreats) = (deepest.max(way.len()), retreats + 1);
            let Some(before) = way.pop().filter(|_| retreats < patience * (deepest + 32)) else {
                return false;
            };
            dead.resize(dead.len().max(memory), Step::default());
            if std::mem::replace(&mut dead[place(here.index)], here).fuel == 0 {
                used.push(place(here.index) as u32);
            }
            let sideways = here.index.wrapping_sub(before.index) != strides[0];
            left = [left[0] + u32::from(!sideways), left[1] + u32::from(sideways)];
            here = before;
        }
        way.push(here);
        true
    }

    /// The route that [`reaches`](Self::reaches) has just found.
    pub fn cells(&self, grid: &Grid) -> Vec<Pos> {
        let cols = grid.cols() as u32;
        self.way.iter().map(|step| Pos::new(step.index / cols, step.index % cols)).collect()
    }
}
