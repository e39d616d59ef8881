//! Stored numbers of every type, turned into blocks of values.

use std::str::FromStr;

use fearless_simd::dispatch;
use patrol_core::vector_level;

use super::Vocabulary;
use super::raster::{Block, Feed};
use crate::{Error, Result, quote};

/// How many values are converted at a time: few enough to stay in the nearest cache.
const CHUNK: usize = 512;

/// The type of an array's elements. It parses from NumPy's `dtype.str`, such as `<f4` or `|b1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dtype {
    kind: u8,
    size: usize,
    swapped: bool,
}

impl Dtype {
    /// Unsigned bytes.
    pub const U8: Self = Self { kind: b'u', size: 1, swapped: false };

    /// From NumPy's `kind` (`b`, `u`, `i` or `f`), the size in bytes, and whether the byte order
    /// is the opposite of this machine's.
    pub fn new(kind: u8, size: usize, swapped: bool) -> Result<Self> {
        match (kind, size) {
            (b'b', 1) | (b'u' | b'i', 1 | 2 | 4 | 8) | (b'f', 2 | 4 | 8 | 16) => {
                Ok(Self { kind, size, swapped })
            }
            _ => Err(unknown(&format!("{}{size}", char::from(kind)))),
        }
    }

    /// The size of an element in bytes.
    pub fn size(self) -> usize {
        self.size
    }

    pub(super) fn vocabulary(self) -> Vocabulary {
        match (self.kind, self.size) {
            (b'f', 2) => Vocabulary::Floats16,
            (b'f', 4) => Vocabulary::Floats32,
            _ => Vocabulary::Numbers,
        }
    }

    /// Sends the elements in `bytes`. Those equal to `no_data`, or not zero in `mask`, have no value.
    pub(super) fn send(
        self,
        bytes: &[u8],
        no_data: Option<f64>,
        mask: Option<&[u8]>,
        feed: &mut Feed<'_>,
    ) -> Result<()> {
        let no_byte =
            no_data.and_then(|value| Some(value as u8).filter(|&b| f64::from(b) == value));
        let plain = self.kind == b'u' && self.size == 1;
        if plain && no_byte.is_none() {
            return feed.send(mask.map_or(Block::Bytes(bytes), |mask| Block::Masked(bytes, mask)));
        }
        let (mut small, mut gone, mut wide) = ([0; CHUNK], [0; CHUNK], None);
        let level = vector_level().simd();
        for (index, bytes) in bytes.chunks(CHUNK * self.size).enumerate() {
            let count = bytes.len() / self.size;
            let mask = mask.map(|mask| &mask[index * CHUNK..][..count]);
            let (small, gone) = (&mut small[..count], &mut gone[..count]);
            let block = dispatch!(level, _simd => if self.narrow(bytes, small) {
                match (no_byte, mask) {
                    (None, None) => Block::Bytes(small),
                    (None, Some(mask)) => Block::Masked(small, mask),
                    (Some(none), _) => {
                        gone.iter_mut().zip(&*small).for_each(|(g, &v)| *g = u8::from(v == none));
                        gone.iter_mut().zip(mask.unwrap_or(&[])).for_each(|(g, m)| *g |= m);
                        Block::Masked(small, gone)
                    }
                }
            } else {
                let wide = &mut wide.get_or_insert([0.0; CHUNK])[..count];
                self.widen(bytes, wide);
                if let Some(none) = no_data {
                    wide.iter_mut().for_each(|v| *v = if *v == none { f64::NAN } else { *v });
                }
                for (value, &gone) in wide.iter_mut().zip(mask.unwrap_or(&[])) {
                    *value = if gone == 0 { *value } else { f64::NAN };
                }
                Block::Numbers(wide)
            });
            feed.send(block)?;
        }
        Ok(())
    }

    /// Writes the elements as bytes, and says whether they all are whole numbers up to 255.
    #[inline(always)]
    fn narrow(self, bytes: &[u8], out: &mut [u8]) -> bool {
        // Gathers every bit that is set in any element.
        macro_rules! whole {
            ($type:ty, $largest:expr) => {{
                let mut all = 0;
                self.convert(bytes, out, |raw| {
                    all |= <$type>::from_ne_bytes(raw);
                    <$type>::from_ne_bytes(raw) as u8
                });
                all <= $largest
            }};
        }
        // Adding 2^(bits of the fraction) leaves a small whole number in the lowest bits.
        macro_rules! float {
            ($type:ty) => {{
                let mut exact = true;
                self.convert(bytes, out, |raw| {
                    let value = <$type>::from_ne_bytes(raw);
                    let byte = (value + 1.0 / <$type>::EPSILON).to_bits() as u8;
                    exact &= <$type>::from(byte) == value;
                    byte
                });
                exact
            }};
        }
        match (self.kind, self.size) {
            (b'b', _) => {
                self.convert(bytes, out, |[byte]| byte.min(1));
                true
            }
            (b'f', 4) => float!(f32),
            (b'f', 8) => float!(f64),
            (b'f', _) => false,
            (b'u', 1) => {
                out.copy_from_slice(bytes);
                true
            }
            (_, 1) => whole!(u8, 0x7f),
            (_, 2) => whole!(u16, 0xff),
            (_, 4) => whole!(u32, 0xff),
            _ => whole!(u64, 0xff),
        }
    }

    #[inline(always)]
    fn widen(self, bytes: &[u8], out: &mut [f64]) {
        macro_rules! cast {
            ($type:ty) => {
                self.convert(bytes, out, |raw| <$type>::from_ne_bytes(raw) as f64)
            };
        }
        match (self.kind, self.size) {
            (b'i', 1) => cast!(i8),
            (b'i', 2) => cast!(i16),
            (b'i', 4) => cast!(i32),
            (b'i', _) => cast!(i64),
            (b'f', 2) => {
                self.convert(bytes, out, |raw| half::f16::from_ne_bytes(raw).to_f64_const())
            }
            (b'f', 4) => cast!(f32),
            (b'f', 8) => self.convert(bytes, out, f64::from_ne_bytes),
            (b'f', _) => self.convert(bytes, out, |raw| long_double(u128::from_ne_bytes(raw))),
            (_, 2) => cast!(u16),
            (_, 4) => cast!(u32),
            _ => cast!(u64),
        }
    }

    #[inline(always)]
    fn convert<const N: usize, T>(
        self,
        bytes: &[u8],
        out: &mut [T],
        mut each: impl FnMut([u8; N]) -> T,
    ) {
        let pairs = out.iter_mut().zip(bytes.as_chunks::<N>().0);
        if self.swapped {
            for (out, raw) in pairs {
                *out = each(std::array::from_fn(|index| raw[N - 1 - index]));
            }
        } else {
            for (out, raw) in pairs {
                *out = each(*raw);
            }
        }
    }
}

/// C's `long double` as this machine lays it out, which is also how NumPy reads it.
fn long_double(bits: u128) -> f64 {
    // The sign with 15 bits of exponent, and the fraction without its leading one.
    let (head, fraction) = if cfg!(target_arch = "x86_64") {
        ((bits >> 64) as u16, (bits as u64) << 1)
    } else {
        ((bits >> 112) as u16, (bits >> 48) as u64)
    };
    let size = match i32::from(head & 0x7fff) {
        0x7fff if fraction != 0 => f64::NAN,
        exponent => (1.0 + fraction as f64 / 2f64.powi(64)) * 2f64.powi(exponent - 16383),
    };
    if head >> 15 == 0 { size } else { -size }
}

impl FromStr for Dtype {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let swapped = text.starts_with(if cfg!(target_endian = "little") { '>' } else { '<' });
        let name = text.trim_start_matches(['<', '>', '|', '=']);
        let size = name.get(1..).and_then(|size| size.parse().ok()).ok_or_else(|| unknown(text))?;
        Self::new(name.as_bytes()[0], size, swapped)
    }
}

fn unknown(name: &str) -> Error {
    Error::expected("an array of integers, floats or bools", format!("the type {}", quote(name)))
        .hint("convert it first, as with `array.astype(float)`")
}
