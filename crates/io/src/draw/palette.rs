//! Colours. Whatever must be told apart differs in lightness or shape as well as in hue, and the
//! hues come from sets made for colour-blind readers (Okabe and Ito's, Paul Tol's, viridis).

pub type Rgb = [u8; 3];

pub const PAPER: Rgb = [0xff, 0xff, 0xff];
pub const INK: Rgb = [0x1d, 0x23, 0x2b];
pub const FAINT_INK: Rgb = [0x5f, 0x69, 0x75];
pub const RULING: Rgb = [0xd9, 0xdd, 0xe2];

pub const FREE: Rgb = [0xf8, 0xf6, 0xf0];
pub const OBSTACLE: Rgb = [0xab, 0xb3, 0xbd];
pub const WALL: Rgb = [0x2b, 0x31, 0x3a];

pub const ROUTE: Rgb = [0x0b, 0x57, 0xb0];
pub const GAP: Rgb = [0xff, 0xbf, 0x1f];
pub const START: Rgb = [0x00, 0x80, 0x5e];
pub const GOAL: Rgb = [0xc8, 0x46, 0x00];
pub const REACH: Rgb = [0x3d, 0x94, 0xdb];

/// For the largest regions.
pub const REGIONS: [Rgb; 7] = [
    REACH,
    [0xe6, 0x9f, 0x00],
    [0x00, 0x9e, 0x73],
    [0xf0, 0xe4, 0x42],
    [0x33, 0x22, 0x88],
    [0xd5, 0x5e, 0x00],
    [0x88, 0x22, 0x55],
];

/// Viridis from light (0) to dark (1), stopping short of the walls' darkness.
pub fn ramp(share: f32) -> Rgb {
    const STOPS: [Rgb; 8] = [
        [0xfd, 0xe7, 0x25],
        [0xad, 0xdc, 0x30],
        [0x5e, 0xc9, 0x62],
        [0x28, 0xae, 0x80],
        [0x21, 0x91, 0x8c],
        [0x2c, 0x72, 0x8e],
        [0x3b, 0x52, 0x8b],
        [0x52, 0x36, 0x8c],
    ];
    let place = share * (STOPS.len() - 1) as f32;
    let below = (place as usize).min(STOPS.len() - 2);
    mix(STOPS[below], STOPS[below + 1], place - below as f32)
}

/// `share` of the way from one colour to another.
pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    [0, 1, 2].map(|i| (f32::from(from[i]) * (1.0 - share) + f32::from(to[i]) * share + 0.5) as u8)
}

/// The colour for text on `ground`.
pub fn ink_on(ground: Rgb) -> Rgb {
    let [red, green, blue] = ground.map(u32::from);
    if 299 * red + 587 * green + 114 * blue > 135_000 { INK } else { PAPER }
}
