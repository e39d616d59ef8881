//! One data set of a Patrol Robot file, as a raster of zeros and ones.

use std::path::Path;

use patrol_core::Grid;

use crate::map::raster::{Block, Feed, Header, Raster};
use crate::map::{Format, Vocabulary};
use crate::{Result, contest};

struct DataSet {
    header: Header,
    grid: Grid,
}

/// The set with this number, counted from 1, and its k.
pub(in crate::map) fn open(path: &Path, number: u64) -> Result<(impl Raster, f64)> {
    let (grid, k) = contest::read_set(path, number)?;
    let header = Header::new(Format::PatrolRobot, grid.rows(), grid.cols(), Vocabulary::Numbers)?;
    Ok((DataSet { header, grid }, k))
}

impl Raster for DataSet {
    fn header(&self) -> &Header {
        &self.header
    }

    fn send(&self, feed: &mut Feed<'_>) -> Result<()> {
        let (cells, mut codes) = (feed.skip_to_cells(), [0; 4096]);
        cells.clone().step_by(codes.len()).try_for_each(|first| {
            let count = codes.len().min(cells.end - first);
            self.grid.read_codes(first, &mut codes[..count]);
            feed.send(Block::Bytes(&codes[..count]))
        })
    }
}
