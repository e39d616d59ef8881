//! A tile of cells in two vectors, and one step of the wave across it.
//!
//! A straight move always changes a cell's checkerboard colour, so a step reads one colour and
//! writes the other, in place. Each colour of a tile is one 64-byte vector, a `u64` a row: lane `j`
//! of row `r` in colour `c` is column `2j + (r + c) % 2`.
//!
//! A lane holds the cell's kind and its state in one number:
//!
//! | value | cell |
//! |---|---|
//! | 0 | a wall, or outside the search |
//! | 1 | free, not reached |
//! | 2 | an obstacle, not reached |
//! | 3 + n | an obstacle, reached with n more obstacles to spare, so n < k |
//! | 3 + k and up | free and reached; the excess stamps the time |

use bytemuck::{Pod, Zeroable};
use fearless_simd::{SimdIntElement, prelude::*, u8x64, u16x32, u32x16, u64x8};

#[cfg(target_endian = "big")]
compile_error!("the tile layout assumes little-endian lanes");

pub const WALL: u32 = 0;
pub const FREE: u32 = 1;
pub const OBSTACLE: u32 = 2;
pub const TILE_ROWS: usize = 8;

/// Both colours of a tile.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tile(pub [[u64; TILE_ROWS]; 2]);

/// The integer that holds one cell. A larger k needs a wider one, and gets narrower tiles.
pub trait Lane: SimdIntElement + Pod + Into<u32> + Send + Sync {
    type Vector<S: Simd>: SimdInt<S, Element = Self, ByteVector = u8x64<S>>;
    /// The largest k that leaves enough time stamps: see [`Clock`].
    const MAX_K: u32;
    const WIDTH: u32 = 8 * size_of::<Self>() as u32;
    const PER_ROW: usize = 8 / size_of::<Self>();
    const TILE_COLS: usize = 2 * Self::PER_ROW;
    const PER_TILE: usize = TILE_ROWS * Self::TILE_COLS;
    /// By colour, the lanes along the left and the right edge.
    const SIDES: [[u64; 2]; 2] = [sides(Self::PER_ROW, 0), sides(Self::PER_ROW, 1)];
    const TOP: u64 = (1 << Self::PER_ROW) - 1;
    const BOTTOM: u64 = Self::TOP << (Self::PER_ROW * (TILE_ROWS - 1));
    /// By colour, the byte and the bit of its row's bits that each lane is made from.
    const SOURCES: [[[u8; 64]; 2]; 2] = [sources(Self::PER_ROW, 0), sources(Self::PER_ROW, 1)];
    /// For each lane of a tile, whether each neighbour (above, left, right, below) is in the next
    /// tile, and its lane.
    const NEIGHBOURS: &[[[u32; 4]; 2]; 128] = &neighbours(Self::PER_ROW);

    fn narrow(value: u32) -> Self;
}

macro_rules! lane {
    ($lane:ty, $vector:ident, $max_k:expr) => {
        impl Lane for $lane {
            type Vector<S: Simd> = $vector<S>;
            const MAX_K: u32 = $max_k;

            #[inline(always)]
            fn narrow(value: u32) -> Self {
                value as Self
            }
        }
    };
}
lane!(u8, u8x64, 120);
lane!(u16, u16x32, 32_000);
lane!(u32, u32x16, (1 << 31) - 1000);

const fn sides(per_row: usize, colour: usize) -> [u64; 2] {
    let (mut sides, mut row) = ([0; 2], 0);
    while row < TILE_ROWS {
        let odd = (row + colour) % 2;
        sides[odd] |= 1 << (row * per_row + odd * (per_row - 1));
        row += 1;
    }
    sides
}

const fn sources(per_row: usize, colour: usize) -> [[u8; 64]; 2] {
    let (mut sources, mut byte) = ([[0; 64]; 2], 0);
    while byte < 64 {
        let (row, lane) = (byte / 8, byte % 8 * per_row / 8);
        let col = 2 * lane + (row + colour) % 2;
        sources[0][byte] = (row % 2 * 8 + col / 8) as u8;
        sources[1][byte] = 1 << (col % 8);
        byte += 1;
    }
    sources
}

const fn neighbours(per_row: usize) -> [[[u32; 4]; 2]; 128] {
    let (mut table, mut entry, cols) = ([[[0; 4]; 2]; 128], 0, 2 * per_row);
    while entry < 4 * TILE_ROWS * cols {
        let (row, col, side) = (entry / 4 / cols, entry / 4 % cols, entry % 4);
        let (y, x) =
            (row + TILE_ROWS + [0, 1, 1, 2][side] - 1, col + cols + [1, 0, 2, 1][side] - 1);
        let [outside, lanes] = &mut table[lane(per_row, row, col)];
        (outside[side], lanes[side]) =
            ((y / TILE_ROWS != 1 || x / cols != 1) as u32, lane(per_row, y, x) as u32);
        entry += 1;
    }
    table
}

/// The lane of a cell in its tile.
#[inline(always)]
pub const fn lane(per_row: usize, row: usize, col: usize) -> usize {
    ((row + col) % 2 * TILE_ROWS + row % TILE_ROWS) * per_row + col / 2 % per_row
}

/// Turns times into the stamps of free cells, and back.
///
/// A cell's colour gives the parity of its time, so a stamp holds half the time, modulo what is
/// left of the lane's range. There are more than k + 1 stamps, which tells apart all the times
/// that the two ends of a gap can have.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// The least stamp.
    pub full: u32,
    stamps: u32,
}

impl Clock {
    pub fn new<L: Lane>(k: u32) -> Self {
        let full = k + 3;
        Self { full, stamps: (u32::MAX >> (32 - L::WIDTH)) - full + 1 }
    }

    pub fn stamp(self, time: u64) -> u32 {
        self.full + (time / 2 % u64::from(self.stamps)) as u32
    }

    /// The stamp of `time + 1`, given that of `time`.
    #[inline(always)]
    pub fn after(self, stamp: u32, time: u64) -> u32 {
        let count = stamp - self.full + (time % 2) as u32;
        self.full + if count == self.stamps { 0 } else { count }
    }

    /// The stamp of `time - 1`, given that of `time`.
    #[inline(always)]
    pub fn before(self, stamp: u32, time: u64) -> u32 {
        let count = (stamp - self.full).checked_sub(1 - (time % 2) as u32);
        self.full + count.unwrap_or(self.stamps - 1)
    }

    /// How many steps back [`time`](Self::time) can see.
    pub fn memory(self) -> u64 {
        2 * u64::from(self.stamps) - 2
    }

    /// The last time up to `latest`, of the same parity, that has this stamp.
    pub fn time(self, stamp: u32, latest: u64) -> u64 {
        let now = self.stamp(latest);
        let age = if now >= stamp { now - stamp } else { self.stamps - (stamp - now) };
        latest - 2 * u64::from(age)
    }
}

/// A fresh tile. Each row gives its blocked cells in bits 0 to 15 and its walls in 16 to 31.
#[inline(always)]
pub fn fresh<S: Simd, L: Lane>(simd: S, rows: [u64; TILE_ROWS]) -> Tile {
    let rows = u64x8::load_array(simd, rows).to_bytes();
    let mut tile = Tile::zeroed();
    for (lanes, [byte, bit]) in tile.0.iter_mut().zip(L::SOURCES) {
        let (byte, bit) = (u8x64::load_array(simd, byte), u8x64::load_array(simd, bit));
        let free: L::Vector<S> = (rows.swizzle_dyn_within_blocks(byte) & bit).bitcast();
        let open: L::Vector<S> = (rows.swizzle_dyn_within_blocks(byte + 2) & bit).bitcast();
        let zero = splat::<S, L>(simd, WALL);
        let kind =
            free.simd_eq(zero).select(splat::<S, L>(simd, FREE), splat::<S, L>(simd, OBSTACLE));
        *lanes = open.simd_eq(zero).select(kind, zero).bitcast::<u64x8<S>>().to_array();
    }
    tile
}

#[inline(always)]
fn splat<S: Simd, L: Lane>(simd: S, value: u32) -> L::Vector<S> {
    L::Vector::splat(simd, L::narrow(value))
}

#[inline(always)]
fn load<S: Simd, L: Lane>(simd: S, lanes: [u64; TILE_ROWS]) -> L::Vector<S> {
    u64x8::load_array(simd, lanes).bitcast()
}

#[inline(always)]
fn all_lanes<L: Lane>() -> u64 {
    u64::MAX >> (64 - TILE_ROWS * L::PER_ROW)
}

/// The lanes that hold at least `least`, a bit each.
#[inline(always)]
pub fn at_least<S: Simd, L: Lane>(simd: S, lanes: [u64; TILE_ROWS], least: u32) -> u64 {
    load::<S, L>(simd, lanes).simd_ge(splat::<S, L>(simd, least)).to_bitmask()
}

/// The colour that a step reads, in a tile and in the four beside it.
pub struct Around<'a> {
    pub here: &'a [u64; TILE_ROWS],
    pub above: &'a [u64; TILE_ROWS],
    pub below: &'a [u64; TILE_ROWS],
    pub left: &'a [u64; TILE_ROWS],
    pub right: &'a [u64; TILE_ROWS],
}

/// Moves the wave one step onto the lanes `old` of `colour`. Returns them anew, with a bit for
/// each that changed: a free cell reached for the first time, or an obstacle with more to spare.
#[inline(always)]
pub fn step<S: Simd, L: Lane>(
    simd: S,
    colour: usize,
    around: Around<'_>,
    old: [u64; TILE_ROWS],
    full: u32,
    stamp: u32,
) -> ([u64; TILE_ROWS], u64) {
    let here = u64x8::load_array_ref(simd, around.here);
    let above = u64x8::load_array_ref(simd, around.above).slide::<7>(here);
    let below = here.slide::<1>(u64x8::load_array_ref(simd, around.below));

    // One neighbour in the row shares the lane. The other is a lane to the left in even rows and
    // to the right in odd ones.
    let odd = u64x8::from_fn(simd, |row| ((row + colour) % 2) as u64).simd_eq(1);
    let low = odd.select(here, u64x8::load_array_ref(simd, around.left));
    let high = odd.select(u64x8::load_array_ref(simd, around.right), here);
    let (one, rest) =
        (u64x8::splat(simd, L::WIDTH.into()), u64x8::splat(simd, (64 - L::WIDTH).into()));
    let beside = (low >> odd.select(one, rest)) | (high << odd.select(rest, one));

    let [here, above, below, beside]: [L::Vector<S>; 4] =
        [here.bitcast(), above.bitcast(), below.bitcast(), beside.bitcast()];
    let best = here.max(beside).max(above.max(below)).min(splat::<S, L>(simd, full));

    // A cell changes if its best neighbour is over old + 1. For a wall that bar wraps to the top.
    let (old, one) = (load::<S, L>(simd, old), splat::<S, L>(simd, 1));
    let stays = best.simd_le((old - one).saturating_add(splat::<S, L>(simd, 2)));
    let entered =
        old.simd_eq(splat::<S, L>(simd, FREE)).select(splat::<S, L>(simd, stamp), best - one);
    let new = stays.select(old, entered);
    (new.bitcast::<u64x8<S>>().to_array(), stays.to_bitmask() ^ all_lanes::<L>())
}
