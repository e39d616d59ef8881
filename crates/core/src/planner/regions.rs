//! Which free cells can reach each other.

use crate::{Cell, Pages, Planner, Pos, Result};

/// The free cells, grouped by which can reach each other.
#[derive(Debug)]
pub struct Regions {
    /// Each cell's region, row by row, or 0 if it is not free. Regions are numbered from 1, the
    /// largest first; of equals, the one that begins first in row order.
    pub labels: Pages<u32>,
    /// How many free cells each region has; region 1 is at index 0.
    pub sizes: Vec<usize>,
}

impl Planner {
    /// Groups the free cells by which can reach each other under the rule.
    pub fn regions(&mut self) -> Result<Regions> {
        let grid = self.grid().clone();
        let free = |index: usize| grid.bits().cell(index) == Cell::Free;
        let (mut groups, mut seen) = (Vec::new(), vec![false; self.setting.cells()]);
        for index in (0..seen.len()).filter(|&index| free(index)) {
            if !seen[index] {
                let at = Pos::new((index / grid.cols()) as u32, (index % grid.cols()) as u32);
                let field = self.field(&[at])?;
                let group: Vec<_> =
                    (0..seen.len()).filter(|&i| free(i) && field[i].is_finite()).collect();
                group.iter().for_each(|&i| seen[i] = true);
                groups.push(group);
            }
        }
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        let mut labels = Pages::zeroed(seen.len())?;
        for (label, group) in (1..).zip(&groups) {
            group.iter().for_each(|&i| labels[i] = label);
        }
        Ok(Regions { labels, sizes: groups.iter().map(Vec::len).collect() })
    }
}
