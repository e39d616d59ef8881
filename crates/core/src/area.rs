//! Rectangles of cells, which bound the distance to what they hold from below.

use crate::Pos;

/// A rectangle of cells, both corners included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub min: Pos,
    pub max: Pos,
}

impl Area {
    #[inline(always)]
    pub fn of(at: Pos) -> Self {
        Self { min: at, max: at }
    }

    /// At most `most` areas that hold all the cells, each a run of them.
    pub fn around(cells: &[Pos], most: usize) -> impl Iterator<Item = Self> {
        cells.chunks(cells.len().div_ceil(most).max(1)).map(|run| {
            run.iter().fold(Self::of(run[0]), |Self { min, max }, at| Self {
                min: Pos::new(min.row.min(at.row), min.col.min(at.col)),
                max: Pos::new(max.row.max(at.row), max.col.max(at.col)),
            })
        })
    }

    /// The rows and the columns from the nearest cell of one to that of the other.
    #[inline(always)]
    pub fn apart(self, other: Self) -> [u32; 2] {
        let beyond = |a: Pos, b: Pos| [a.row.saturating_sub(b.row), a.col.saturating_sub(b.col)];
        let (after, before) = (beyond(self.min, other.max), beyond(other.min, self.max));
        [after[0] + before[0], after[1] + before[1]]
    }
}
