//! Numbers in text, one at a time and a row at a time.

use fearless_simd::{dispatch, prelude::*, u8x64};
use patrol_core::vector_level;

use super::{Field, Line, Separator};
use crate::{Error, Result, quote};

const RECENT: usize = 512;
/// What pads a spelling: line feeds, which no line holds.
const NO_LETTERS: u64 = u64::from_ne_bytes([b'\n'; 8]);

/// The whole number of up to nine digits that starts `text`, and how many digits it has.
#[inline(always)]
pub(crate) fn leading_whole(text: &[u8]) -> (u32, usize) {
    let (mut whole, mut len) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = text.get(len).filter(|_| len < 9) {
        (whole, len) = (whole * 10 + u32::from(digit - b'0'), len + 1);
    }
    (whole, len)
}

/// A number like `-12.5`. Up to 15 digits and a power of ten are exact as floats, so their
/// quotient is rounded rightly.
#[inline(always)]
fn short_decimal(text: &[u8]) -> Option<f64> {
    const TENS: [f64; 15] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let negative = usize::from(text.first() == Some(&b'-'));
    let digits @ [b'0'..=b'9', ..] = &text[negative..] else { return None };
    if digits.len() > TENS.len() {
        return None;
    }
    let (mut whole, mut decimals) = (0, None);
    for (at, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => whole = whole * 10 + i64::from(byte - b'0'),
            b'.' if decimals.is_none() => decimals = Some(digits.len() - 1 - at),
            _ => return None,
        }
    }
    Some([1.0, -1.0][negative] * whole as f64 / TENS[decimals.unwrap_or(0)])
}

/// The number in a field, with a decimal point or a decimal comma.
#[inline]
pub(crate) fn number(text: &[u8], separator: Separator) -> Result<f64> {
    fast_float2::parse(text).or_else(|_| respelled(text, separator))
}

#[cold]
fn respelled(text: &[u8], separator: Separator) -> Result<f64> {
    if text.is_empty() {
        return Err(Error::expected("a number", "an empty field"));
    }
    let plain = String::from_utf8_lossy(text).replacen(',', ".", 1).replace('−', "-");
    const SPELLING: &str = "write decimals with a point, and thousands with no mark";
    let number = plain.parse().map_err(|_| {
        let error = Error::expected("a number", quote(text));
        let grouped =
            text[0].is_ascii_digit() && text.iter().all(|byte| b"0123456789., '".contains(byte));
        if grouped { error.hint(SPELLING) } else { error }
    })?;
    // Spreadsheets write semicolons just where the comma is the decimal mark.
    let could_group = text.contains(&b',')
        && matches!(separator, Separator::Comma | Separator::Tab | Separator::Bar)
        && plain.trim_start_matches(['-', '+']).split_once('.').is_some_and(|(head, tail)| {
            (1..=3).contains(&head.len()) && !head.starts_with('0') && tail.len() == 3
        });
    if could_group {
        return Err(Error::new(format!(
            "the comma in {} could mark decimals or thousands",
            quote(text)
        ))
        .hint(SPELLING));
    }
    Ok(number)
}

/// A cell's value: a number, a truth value, or NaN for the usual words for none.
pub(crate) fn value(text: &[u8], separator: Separator) -> Result<f64> {
    const WORDS: [(&str, f64); 8] = [
        ("false", 0.0),
        ("true", 1.0),
        ("na", f64::NAN),
        ("n/a", f64::NAN),
        ("#n/a", f64::NAN),
        ("null", f64::NAN),
        ("none", f64::NAN),
        ("nodata", f64::NAN),
    ];
    match WORDS.iter().find(|(word, _)| text.eq_ignore_ascii_case(word.as_bytes())) {
        Some(&(_, value)) => Ok(value),
        None => number(text, separator),
    }
}

/// The values of one line. Reused from line to line.
#[derive(Debug, Default)]
pub(crate) struct Row {
    /// The values, if each is one digit; otherwise empty.
    pub digits: Vec<u8>,
    /// The values otherwise.
    pub numbers: Vec<f64>,
    /// Spellings of up to 24 bytes with their numbers, each in the slot of its hash.
    recent: Vec<([u64; 3], f64)>,
}

impl Row {
    pub fn len(&self) -> usize {
        self.digits.len() + self.numbers.len()
    }

    /// Reads the values of a line after `margin` empty fields. Empty fields may end it too.
    pub fn parse(&mut self, line: Line<'_>, separator: Separator, margin: usize) -> Result<()> {
        if margin == 0 && self.parse_plain(line.text, separator) {
            return Ok(());
        }
        self.digits.clear();
        self.numbers.clear();
        let mut hole: Option<Field<'_>> = None;
        for (index, field) in separator.split(line.text).enumerate() {
            if field.text.is_empty() {
                hole = hole.or(Some(field).filter(|_| index >= margin));
            } else if let Some(hole) = hole {
                let error = Error::expected("a number", "an empty field");
                return Err(
                    line.blame(hole.offset, error.hint("write nan for a cell without a value"))
                );
            } else if index < margin {
                let error = Error::new("this row starts further left than the first one does");
                return Err(
                    line.blame(field.offset, error.hint("write nan for a cell without a value"))
                );
            } else {
                self.numbers
                    .push(value(field.text, separator).map_err(|e| line.blame(field.offset, e))?);
            }
        }
        Ok(())
    }

    /// Reads a line of bare numbers at full speed, or says that it is not one.
    pub fn parse_plain(&mut self, text: &[u8], separator: Separator) -> bool {
        self.numbers.clear();
        let text = text.trim_ascii_end();
        let text = text.strip_suffix(&[separator as u8]).unwrap_or(text);
        let text = &text[text.iter().take_while(|&&byte| separator.pads(byte)).count()..];
        if self.parse_digits(text, separator) {
            return true;
        }
        self.digits.clear();
        self.recent.resize(RECENT, ([NO_LETTERS; 3], 0.0));
        // Separators are found 64 bytes at a time, so no branch depends on a number's length.
        let (blocks, tail) = text.as_chunks::<64>();
        let mut last = [0; 64];
        last[..tail.len()].copy_from_slice(tail);
        last[tail.len()] = separator as u8;
        dispatch!(vector_level().simd(), simd => {
            let mut start = 0;
            for (index, block) in blocks.iter().chain([&last]).enumerate() {
                let mut ends = u8x64::load_array_ref(simd, block).simd_eq(separator as u8).to_bitmask();
                while ends != 0 {
                    let end = 64 * index + ends.trailing_zeros() as usize;
                    if end > start {
                        let Some(number) = self.field(&text[start..], end - start) else { return false };
                        self.numbers.push(number);
                    } else if separator != Separator::Spaces {
                        return false;
                    }
                    (start, ends) = (end + 1, ends & (ends - 1));
                }
            }
            true
        })
    }

    /// The number in the first `len` bytes of `text`. Most maps have few values, so recent
    /// spellings are looked up before they are parsed.
    #[inline(always)]
    fn field(&mut self, text: &[u8], len: usize) -> Option<f64> {
        const KEEP: [[u8; 24]; 2] = [[0xff; 24], [0; 24]];
        let parse = || {
            short_decimal(&text[..len])
                .or_else(|| fast_float2::parse(text[..len].trim_ascii()).ok())
        };
        let (Some(bytes), ..=24) = (text.first_chunk::<24>(), len) else { return parse() };
        let keep = &KEEP.as_flattened()[24 - len..][..24];
        let word = |bytes: &[u8], at: usize| u64::from_ne_bytes(bytes.as_chunks().0[at]);
        let spelled = |at| word(bytes, at) & word(keep, at) | NO_LETTERS & !word(keep, at);
        let [a, b, c] = [spelled(0), spelled(1), spelled(2)];
        let hash = (a ^ b.rotate_left(21) ^ c.rotate_left(42)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (key, number) = &mut self.recent[(hash >> (64 - RECENT.ilog2())) as usize];
        if (key[0] ^ a) | (key[1] ^ b) | (key[2] ^ c) != 0 {
            (*key, *number) = ([a, b, c], parse()?);
        }
        Some(*number)
    }

    fn parse_digits(&mut self, text: &[u8], separator: Separator) -> bool {
        let (pairs, &[last @ b'0'..=b'9']) = text.as_chunks::<2>() else { return false };
        let zero = u16::from_le_bytes([b'0', separator as u8]);
        let digit = |pair: &[u8; 2]| u16::from_le_bytes(*pair).wrapping_sub(zero);
        if pairs.iter().take(4).any(|pair| digit(pair) > 9) {
            return false;
        }
        self.digits.resize(pairs.len() + 1, 0);
        self.digits[pairs.len()] = last - b'0';
        dispatch!(vector_level().simd(), _simd => {
            let mut largest = 0;
            for (out, pair) in self.digits.iter_mut().zip(pairs) {
                *out = digit(pair) as u8;
                largest = largest.max(digit(pair));
            }
            largest <= 9
        })
    }
}
