//! Seeded square maps, one code a cell, with a free patch in the first and the last corner.

use fastrand::Rng;

pub const FREE: u8 = 0;
pub const OBSTACLE: u8 = 1;
pub const WALL: u8 = 2;

pub struct Map {
    pub side: usize,
    pub codes: Vec<u8>,
}

impl Map {
    fn filled(side: usize, code: u8) -> Self {
        Self { side, codes: vec![code; side * side] }
    }

    /// Paints the cells within `reach` of a centre whose offsets pass `inside`.
    fn stamp(
        &mut self,
        [row, col]: [usize; 2],
        reach: usize,
        code: u8,
        inside: impl Fn(usize, usize) -> bool,
    ) {
        let span =
            |centre: usize| centre.saturating_sub(reach)..(centre + reach + 1).min(self.side);
        for (y, x) in span(row).flat_map(|y| span(col).map(move |x| (y, x))).collect::<Vec<_>>() {
            if inside(y.abs_diff(row), x.abs_diff(col)) {
                self.codes[y * self.side + x] = code;
            }
        }
    }

    fn with_clear_corners(mut self, reach: usize) -> Self {
        for corner in [0, self.side - 1] {
            self.stamp([corner, corner], reach, FREE, |_, _| true);
        }
        self
    }

    /// Each cell is an obstacle with this chance.
    pub fn noise(rng: &mut Rng, side: usize, chance: f64) -> Self {
        let codes = (0..side * side).map(|_| u8::from(rng.f64() < chance)).collect();
        Self { side, codes }.with_clear_corners(side / 50)
    }

    /// Free discs in a sea of obstacles, one for every `area` cells.
    pub fn islands(rng: &mut Rng, side: usize, radius: usize, area: usize) -> Self {
        let mut map = Self::filled(side, OBSTACLE);
        for _ in 0..side * side / area {
            map.stamp([rng.usize(..side), rng.usize(..side)], radius, FREE, |y, x| {
                y * y + x * x <= radius * radius
            });
        }
        map.with_clear_corners(side / 16)
    }

    /// Square and diamond blocks of obstacles on free ground.
    pub fn town(rng: &mut Rng, side: usize) -> Self {
        let mut map = Self::filled(side, FREE);
        for _ in 0..side * side / 1500 {
            let (centre, reach, square) =
                ([rng.usize(..side), rng.usize(..side)], rng.usize(4..24), rng.bool());
            map.stamp(centre, reach, OBSTACLE, |y, x| square || y + x <= reach);
        }
        map.with_clear_corners(side / 16)
    }

    /// Passages `width` wide between walls, dug depth first.
    pub fn maze(rng: &mut Rng, side: usize, width: usize) -> Self {
        let (mut map, pitch) = (Self::filled(side, WALL), width + 1);
        let mut trail = vec![[0_usize; 2]];
        while let Some(&[row, col]) = trail.last() {
            let mut ways = [
                [row + pitch, col],
                [row, col + pitch],
                [row.wrapping_sub(pitch), col],
                [row, col.wrapping_sub(pitch)],
            ];
            rng.shuffle(&mut ways);
            let undug =
                |&[y, x]: &[usize; 2]| y < side && x < side && map.codes[y * side + x] == WALL;
            let Some([y, x]) = ways.into_iter().find(undug) else {
                trail.pop();
                continue;
            };
            for line in map.codes.chunks_mut(side).take(row.max(y) + width).skip(row.min(y)) {
                line[col.min(x)..side.min(col.max(x) + width)].fill(FREE);
            }
            trail.push([y, x]);
        }
        map.with_clear_corners(pitch)
    }
}
