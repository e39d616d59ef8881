//! Earlier states of a grid whose cells change.
//!
//! An answer must be able to draw the grid that it was found on. If it held that grid, every change
//! would copy all cells, so it holds an older grid and the changes since.

use std::sync::{Arc, OnceLock};

use patrol_core::{Cell, Grid, Pos};

/// A state of a grid. Clones are cheap, and stay as they are when the original changes.
#[derive(Clone, Debug)]
pub(crate) struct Edits {
    base: Grid,
    newest: Option<Arc<Edit>>,
    count: usize,
    replayed: OnceLock<Grid>,
}

struct Edit {
    at: Pos,
    cell: Cell,
    before: Option<Arc<Edit>>,
}

impl Edits {
    pub fn new(base: Grid) -> Self {
        Self { base, newest: None, count: 0, replayed: OnceLock::new() }
    }

    /// Notes the change that has led to `now`.
    pub fn record(&mut self, at: Pos, cell: Cell, now: &Grid) {
        // Starting afresh costs a copy, so it waits until the list is about as large as the grid.
        if self.count >= now.rows() * now.cols() / 128 {
            *self = Self::new(now.clone());
        } else {
            self.newest = Some(Arc::new(Edit { at, cell, before: self.newest.take() }));
            self.count += 1;
            self.replayed.take();
        }
    }

    pub fn grid(&self) -> &Grid {
        self.replayed.get_or_init(|| {
            let edits =
                std::iter::successors(self.newest.as_deref(), |edit| edit.before.as_deref());
            let mut grid = self.base.clone();
            for edit in edits.collect::<Vec<_>>().into_iter().rev() {
                grid.set(edit.at, edit.cell).expect("there is memory for a copy of the grid");
            }
            grid
        })
    }
}

// Left to the compiler, both of these would recurse as deep as the list is long.

impl Drop for Edit {
    fn drop(&mut self) {
        while let Some(mut before) = self.before.take().and_then(Arc::into_inner) {
            self.before = before.before.take();
        }
    }
}

impl std::fmt::Debug for Edit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} = {:?}", self.at, self.cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_state_replays_to_the_grid_of_its_time() {
        let (mut random, mut grid) = (fastrand::Rng::with_seed(1), Grid::new(40, 50).unwrap());
        let (mut edits, mut states) = (Edits::new(grid.clone()), Vec::new());
        for _ in 0..200 {
            let at = Pos::new(random.u32(..3), random.u32(..3));
            let cell = Cell::ALL[random.usize(..3)];
            grid.set(at, cell).unwrap();
            edits.record(at, cell, &grid);
            states.push((edits.clone(), grid.clone()));
        }
        assert!(states.iter().all(|(edits, grid)| edits.grid() == grid));
    }

    #[test]
    fn a_long_list_is_dropped_without_recursion() {
        let grid = Grid::new(8192, 8192).unwrap();
        let mut edits = Edits::new(grid.clone());
        (0..500_000).for_each(|_| edits.record(Pos::new(1, 1), Cell::Free, &grid));
        assert_eq!(edits.count, 500_000);
    }
}
