//! Where a map lies in the world.

use patrol_core::Pos;

use crate::{Crs, Error, Result};

/// The unit of a frame's coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Units {
    /// Metres.
    Metres,
    /// International or US survey feet.
    Feet,
    /// Longitude and latitude, in which no length can be measured.
    Degrees,
    /// The file does not say.
    #[default]
    Unknown,
}

impl Units {
    /// What to write after a number: `m`, `ft`, `degrees` or `map units`.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Metres => "m",
            Self::Feet => "ft",
            Self::Degrees => "degrees",
            Self::Unknown => "map units",
        }
    }
}

/// Origin, cell size, rotation and coordinate system.
///
/// ```
/// let frame = patrol_io::Frame::north_up([100.0, 500.0], 10.0, 10.0);
/// assert_eq!(frame.xy((0, 2)), [125.0, 495.0]);
/// assert_eq!(frame.cell([125.0, 495.0], 4, 6)?, (0, 2).into());
/// assert_eq!(frame.to_cells(35.0)?, 3.5);
/// # Ok::<(), patrol_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Frame {
    /// The outer corner of cell 0,0, even if the file gave its centre.
    pub origin: [f64; 2],
    /// How x and y change from one column to the next.
    pub col_step: [f64; 2],
    /// How x and y change from one row to the next.
    pub row_step: [f64; 2],
    /// The unit of x and y.
    pub units: Units,
    /// The coordinate system, if the file names one.
    pub crs: Option<Crs>,
}

impl Frame {
    /// An unrotated frame with this top-left corner and cell size, in unknown units.
    pub fn north_up(origin: [f64; 2], width: f64, height: f64) -> Self {
        let (col_step, row_step) = ([width, 0.0], [0.0, -height]);
        Self { origin, col_step, row_step, units: Units::Unknown, crs: None }
    }

    /// Whether x grows with the column alone and y falls with the row alone.
    pub fn is_north_up(&self) -> bool {
        let ([width, rise], [drift, fall]) = (self.col_step, self.row_step);
        width > 0.0 && fall < 0.0 && rise == 0.0 && drift == 0.0
    }

    /// A cell's width and height.
    pub fn cell_size(&self) -> [f64; 2] {
        [self.col_step, self.row_step].map(|[x, y]| x.hypot(y))
    }

    /// The angle from the x axis to the rows, anticlockwise, in radians.
    pub fn rotation(&self) -> f64 {
        self.col_step[1].atan2(self.col_step[0])
    }

    /// The point that lies `row` cells down and `col` cells across from the origin.
    pub fn point(&self, row: f64, col: f64) -> [f64; 2] {
        [0, 1].map(|axis| self.origin[axis] + col * self.col_step[axis] + row * self.row_step[axis])
    }

    /// The centre of a cell.
    pub fn xy(&self, at: impl Into<Pos>) -> [f64; 2] {
        let at = at.into();
        self.point(f64::from(at.row) + 0.5, f64::from(at.col) + 0.5)
    }

    /// The least and the greatest `[x, y]` of a map of this shape.
    pub fn bounds(&self, rows: usize, cols: usize) -> [[f64; 2]; 2] {
        let corners = self.corners(rows, cols);
        [f64::min, f64::max].map(|pick: fn(f64, f64) -> f64| {
            [0, 1]
                .map(|axis| corners.iter().fold(corners[0][axis], |best, xy| pick(best, xy[axis])))
        })
    }

    /// The cell that holds a point, on a map of this shape. A point on a border between cells
    /// belongs to the one right of it or above it, and the map's own edges belong to the map.
    pub fn cell(&self, [x, y]: [f64; 2], rows: usize, cols: usize) -> Result<Pos> {
        self.find([x, y], rows, cols).ok_or_else(|| {
            let [[left, bottom], [right, top]] =
                self.bounds(rows, cols).map(|xy| xy.map(|value| (value * 1e6).round() / 1e6));
            let turned = if self.is_north_up() { "" } else { "is turned and " };
            let swap = match self.find([y, x], rows, cols) {
                Some(_) => format!("; points are X,Y, and swapped, {y},{x} would fit"),
                None => String::new(),
            };
            Error::new(format!(
                "{x},{y} is off the map, which {turned}spans x {left} to {right} \
                 and y {bottom} to {top}{swap}"
            ))
        })
    }

    fn find(&self, [x, y]: [f64; 2], rows: usize, cols: usize) -> Option<Pos> {
        // In cells. It keeps rounding from deciding which side of a border a point is on.
        const SLACK: f64 = 1e-7;
        let (x, y, area) = (x - self.origin[0], y - self.origin[1], self.signed_area());
        let col = (x * self.row_step[1] - y * self.row_step[0]) / area;
        let row = (y * self.col_step[0] - x * self.col_step[1]) / area;
        let index = |place: f64, nudge: f64, count: usize| {
            (place >= -SLACK && place <= count as f64 + SLACK)
                .then(|| ((place + nudge) as u32).min(count.saturating_sub(1) as u32))
        };
        Some(Pos::new(index(row, -SLACK, rows)?, index(col, SLACK, cols)?))
    }

    /// The width of a cell, by which lengths in cells become lengths in map units. It is an error
    /// if the cells are more than 1% from square or measured in degrees.
    pub fn cell_width(&self) -> Result<f64> {
        let [width, height] = self.cell_size();
        let lean = self.col_step[0] * self.row_step[0] + self.col_step[1] * self.row_step[1];
        let reason = if self.units == Units::Degrees {
            "are measured in degrees, whose length changes with latitude".into()
        } else if width.max(height) > width.min(height) * (1.01 + 1e-12) {
            format!("are {width} wide and {height} high, more than 1% from square")
        } else if lean.abs() > 0.01 * width * height {
            "are sheared, more than 1% from square".into()
        } else {
            return Ok(width);
        };
        Err(Error::new(format!("lengths in map units cannot be used: this map's cells {reason}"))
            .hint("project the map onto square cells first, as `gdalwarp -t_srs CRS -tr SIZE SIZE` does"))
    }

    /// A length in map units as cell widths; within 1e-6 of a whole number it snaps to it.
    pub fn to_cells(&self, length: f64) -> Result<f64> {
        let cells = length / self.cell_width()?;
        Ok(if (cells - cells.round()).abs() <= 1e-6 { cells.round() } else { cells })
    }

    /// The area of a cell in square map units, unless those are degrees.
    pub fn cell_area(&self) -> Option<f64> {
        (self.units != Units::Degrees).then(|| self.signed_area().abs())
    }

    /// Whether two rasters of this shape cover the same ground, to a hundredth of a cell, and do
    /// not name different coordinate systems.
    pub fn matches(&self, other: &Self, rows: usize, cols: usize) -> bool {
        let [width, height] = self.cell_size();
        let near = |(a, b): ([f64; 2], [f64; 2])| {
            (a[0] - b[0]).hypot(a[1] - b[1]) <= 0.01 * width.min(height)
        };
        let codes = self.epsg().zip(other.epsg());
        self.corners(rows, cols).into_iter().zip(other.corners(rows, cols)).all(near)
            && codes.is_none_or(|(ours, theirs)| ours == theirs)
    }

    /// The coordinate system's EPSG code, if it has one.
    pub fn epsg(&self) -> Option<u32> {
        self.crs.as_ref()?.epsg
    }

    fn corners(&self, rows: usize, cols: usize) -> [[f64; 2]; 4] {
        [(0, 0), (0, cols), (rows, 0), (rows, cols)].map(|(r, c)| self.point(r as f64, c as f64))
    }

    fn signed_area(&self) -> f64 {
        self.col_step[0] * self.row_step[1] - self.col_step[1] * self.row_step[0]
    }

    /// Refuses a frame whose cells have no size or no place.
    pub(crate) fn checked(self) -> Result<Self> {
        if self.signed_area().is_normal() && self.origin.iter().all(|value| value.is_finite()) {
            return Ok(self);
        }
        Err(Error::expected("a finite origin and a cell size above 0", self))
    }
}

impl std::fmt::Display for Frame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // Twelve digits hide what arithmetic added to the file's own numbers.
        let short = |value: f64| format!("{value:.11e}").parse().unwrap_or(value);
        let ([x, y], [width, height]) = (self.origin.map(short), self.cell_size().map(short));
        write!(f, "top-left corner {x},{y}, cells {width} by {height} {}", self.units.symbol())?;
        if self.rotation() != 0.0 {
            write!(f, ", turned by {:.4} rad", self.rotation())?;
        }
        self.epsg().iter().try_for_each(|code| write!(f, ", EPSG:{code}"))
    }
}
