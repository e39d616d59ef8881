//! Which free cells can reach each other.
//!
//! Let a cell's *depth* be the shortest gap from its centre to a free cell. A step *links* two cells
//! if their depths and the step's own share of a gap add up to at most k: then the free cells nearest
//! to them are one legal gap apart. Every step of a legal gap is such a link, as its cells are no
//! deeper than the gap's ends are far. So the regions are the components of the links.

use std::cmp::Reverse;

use crate::search::{Flood, Setting, UNREACHED};
use crate::{Cell, Grid, Moves, Pages, Planner, Pos, Result, bits, gap, in_parallel};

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
    /// Groups the free cells by which can reach each other under the rule, in near-linear time.
    ///
    /// ```
    /// use patrol_core::{Planner, Rule};
    ///
    /// let regions = Planner::new("0110100".parse()?, Rule::new(1)?).regions()?;
    /// assert_eq!(regions.labels[..], [2, 0, 0, 1, 0, 1, 1]);
    /// assert_eq!(regions.sizes, [3, 1]);
    /// # Ok::<(), patrol_core::Error>(())
    /// ```
    pub fn regions(&mut self) -> Result<Regions> {
        let setting = &self.setting;
        let (rows, cols) = (setting.grid.rows(), setting.grid.cols());
        setting.progress.start(rows as u64);
        let mut depths = setting.counts_gaps().then(|| Depths::new(setting));
        let mut labels = Pages::zeroed(rows * cols)?;
        let (mut above, mut line, mut runs) = (Line::new(cols), Line::new(cols), Runs::new());
        let mut links = vec![0; cols];
        for row in 0..rows {
            setting.progress.advance(1)?;
            let depths = depths.as_mut().map(|depths| depths.around(setting, row)).transpose()?;
            fearless_simd::dispatch!(setting.level.simd(), _simd => {
                line.read(setting, depths, row);
                line.link(setting, &above, &mut links);
            });
            let (done, rest) = labels.split_at_mut(row * cols);
            runs.add(&line, &mut rest[..cols]);
            runs.join(&links, &done[row.saturating_sub(1) * cols..], rest);
            std::mem::swap(&mut above, &mut line);
        }

        let (regions, sizes) = runs.number();
        for (row, labels) in labels.chunks_mut(cols).enumerate() {
            setting.progress.check()?;
            setting.grid.read_codes(row * cols, &mut links);
            for (label, &code) in labels.iter_mut().zip(&links) {
                *label = regions[*label as usize] * u32::from(code == Cell::Free as u8);
            }
        }
        Ok(Regions { labels, sizes })
    }
}

/// The depths up to k / 2, which is all that a link can use. They depend on nearby rows alone, so
/// they are measured a band at a time on each thread, in memory that is used again.
struct Depths {
    /// The rows of a band, and those that it needs to see above and below.
    height: usize,
    margin: usize,
    floods: Vec<Flood>,
}

impl Depths {
    fn new(setting: &Setting) -> Self {
        let (rows, cols) = (setting.grid.rows(), setting.grid.cols());
        let margin = (setting.rule.k() / 2.0).min(rows as f64) as usize + 2;
        let height = (8 * margin).max((1 << 17) / cols);
        let floods = (0..setting.threads().min(rows.div_ceil(height))).map(|_| Flood::default());
        Self { height, margin, floods: floods.collect() }
    }

    /// The flood that has `row`, and the row at which it begins. Rows must be asked for in order.
    fn around(&mut self, setting: &Setting, row: usize) -> Result<(&Flood, usize)> {
        let (height, margin, count, grid) =
            (self.height, self.margin, self.floods.len(), &setting.grid);
        if row.is_multiple_of(height * count) {
            let bands = (row..grid.rows()).step_by(height).zip(&mut self.floods);
            let measured = in_parallel(bands, |(first, flood)| {
                let rows = first.saturating_sub(margin)..grid.rows().min(first + height + margin);
                let mut codes = vec![0; rows.len() * grid.cols()];
                grid.read_codes(rows.start * grid.cols(), &mut codes);
                let grid = Grid::from_codes(rows.len(), grid.cols(), &codes)?;
                let band = Setting { grid, costs: None, ..setting.clone() };
                flood.measure_depths(&band, gap::limit(setting.rule) / 2)
            });
            measured.into_iter().collect::<Result<()>>()?;
        }
        Ok((&self.floods[row / height % count], (row - row % height).saturating_sub(margin)))
    }
}

/// One row of the map, with a wall added at each end.
struct Line {
    codes: Vec<u8>,
    depths: Vec<u64>,
    /// 1 for each cell that is linked to the one on its left, and to the one above.
    left: Vec<u8>,
    up: Vec<u8>,
}

impl Line {
    fn new(cols: usize) -> Self {
        let (codes, depths) = (vec![Cell::Wall as u8; cols + 2], vec![UNREACHED; cols + 2]);
        Self { codes, depths, left: vec![0; cols + 2], up: vec![0; cols + 2] }
    }

    #[inline(always)]
    fn read(&mut self, setting: &Setting, flood: Option<(&Flood, usize)>, row: usize) {
        let (cols, closed) = (setting.grid.cols(), setting.closed() as u8);
        setting.grid.read_codes(row * cols, &mut self.codes[1..=cols]);
        let Some((flood, top)) = flood else {
            for (depth, &code) in self.depths.iter_mut().zip(&self.codes) {
                *depth = if code < closed { 0 } else { UNREACHED };
            }
            return;
        };
        let mut col = 0;
        while col < cols {
            let depths = flood.depths(Pos::new((row - top) as u32, col as u32));
            let count = depths.len().min(cols - col);
            self.depths[1 + col..][..count].copy_from_slice(&depths[..count]);
            col += count;
        }
    }

    /// Sets bit 0, 1 or 2 of each cell's `links` for a link up and left, up, or up and right,
    /// leaving out those that other links imply.
    #[inline(always)]
    fn link(&mut self, setting: &Setting, above: &Self, links: &mut [u8]) {
        let (rule, closed, cols) = (setting.rule, setting.closed() as u8, links.len());
        let (limit, halves) = (gap::limit(rule), gap::halves(rule.moves));
        let linked = |a: u64, b: u64, half: u64| {
            let to_edge = |depth: u64| if depth > 0 { depth + half } else { 0 };
            u8::from(to_edge(a) + to_edge(b) <= limit)
        };
        let depths = &self.depths[1..=cols];
        for (links, others) in
            [(&mut self.left, &self.depths[..]), (&mut self.up, &above.depths[1..])]
        {
            for ((link, &a), &b) in links[1..].iter_mut().zip(depths).zip(others) {
                *link = linked(a, b, halves[0]);
            }
        }
        // Each of these is lined up with `links`, after a shift of 0, 1 or 2 to the right.
        fn from<T>(items: &[T], shift: usize, cols: usize) -> &[T] {
            &items[shift..][..cols]
        }
        let (up, up_before) = (from(&self.up, 1, cols), from(&self.up, 0, cols));
        let (left, left_above) = (from(&self.left, 1, cols), from(&above.left, 1, cols));
        for col in 0..cols {
            links[col] = (up[col] & !(up_before[col] & left[col] & left_above[col])) << 1;
        }
        for side in [0, 2].into_iter().filter(|_| rule.moves != Moves::Four) {
            let (others, up_beside) = (from(&above.depths, side, cols), from(&self.up, side, cols));
            let [along, along_above] =
                [&self.left, &above.left].map(|left| from(left, 1 + side / 2, cols));
            let corners = [from(&self.codes, side, cols), from(&above.codes, 1, cols)];
            for col in 0..cols {
                let clear = rule.cut_corners | (corners[0][col].max(corners[1][col]) < closed);
                let implied = along[col] & up_beside[col] | up[col] & along_above[col];
                links[col] |=
                    (linked(depths[col], others[col], halves[1]) & u8::from(clear) & !implied)
                        << side;
            }
        }
    }
}

/// Runs of linked cells along the rows, numbered from 1 in row order, and joined by union-find.
struct Runs {
    /// Never above the run's own number.
    parents: Vec<u32>,
    /// How many free cells there are up to the end of each run.
    free: Vec<u32>,
    /// The columns of one row that have links.
    linked: Vec<u32>,
}

impl Runs {
    fn new() -> Self {
        Self { parents: vec![0], free: vec![0], linked: Vec::new() }
    }

    /// Gives each cell of a row its run's number. Cells in no run get that of the last one.
    fn add(&mut self, line: &Line, numbers: &mut [u32]) {
        let mut run = self.parents.len() - 1;
        let mut free = self.free[run];
        self.free.resize(run + 1 + numbers.len(), 0);
        let cells = line.codes[1..].iter().zip(&line.depths[1..]).zip(&line.left[1..]);
        for (number, ((&code, &depth), &left)) in numbers.iter_mut().zip(cells) {
            run += usize::from(u8::from(depth < UNREACHED) & !left);
            free += u32::from(code == Cell::Free as u8);
            (*number, self.free[run]) = (run as u32, free);
        }
        self.free.truncate(run + 1);
        self.parents.extend(self.parents.len() as u32..=run as u32);
    }

    /// Joins the runs of a row to those of the row above.
    fn join(&mut self, links: &[u8], above: &[u32], numbers: &[u32]) {
        self.linked.resize(links.len(), 0);
        let mut count = 0;
        for (col, &links) in (0..).zip(links) {
            self.linked[count] = col;
            count += usize::from(links != 0);
        }
        for index in 0..count {
            let col = self.linked[index] as usize;
            for side in bits::ones(links[col].into()) {
                let other = above[col + side as usize - 1];
                let (a, b) = (self.root(numbers[col]), self.root(other));
                self.parents[a.max(b) as usize] = a.min(b);
            }
        }
    }

    #[inline]
    fn root(&mut self, mut run: u32) -> u32 {
        loop {
            let parent = self.parents[run as usize];
            let grandparent = self.parents[parent as usize];
            if parent == grandparent {
                return parent;
            }
            (self.parents[run as usize], run) = (grandparent, grandparent);
        }
    }

    /// Each run's region, and the regions' sizes.
    fn number(mut self) -> (Vec<u32>, Vec<usize>) {
        let (mut tally, mut roots) = (vec![0; self.parents.len()], Vec::new());
        for run in 1..self.parents.len() {
            let root = self.parents[self.parents[run] as usize];
            self.parents[run] = root;
            let free = self.free[run] - self.free[run - 1];
            if tally[root as usize] == 0 && free > 0 {
                roots.push(root as usize);
            }
            tally[root as usize] += free;
        }
        roots.sort_by_key(|&root| Reverse(tally[root]));
        let sizes = roots.iter().map(|&root| tally[root] as usize).collect();
        (1..).zip(roots).for_each(|(region, root)| tally[root] = region);
        self.parents.iter_mut().for_each(|root| *root = tally[*root as usize]);
        (self.parents, sizes)
    }
}
