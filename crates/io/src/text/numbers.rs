//! Numbers in text, one at a time and a row at a time.

use fearless_simd::dispatch;
use patrol_core::vector_level;

use super::{Field, Line, Separator};
use crate::{Error, Result, quote};

/// The whole number of up to nine digits that starts `text`, and how many digits it has.
#[inline(always)]
pub(crate) fn leading_whole(text: &[u8]) -> (u32, usize) {
    let (mut whole, mut len) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = text.get(len).filter(|_| len < 9) {
        (whole, len) = (whole * 10 + u32::from(digit - b'0'), len + 1);
    }
    (whole, len)
}

/// The number that starts `text` and its length, if it is like `-12.5` and a separator follows.
/// Up to 15 digits and a power of ten are exact as floats, so their quotient is rounded rightly.
#[inline(always)]
fn short_decimal(text: &[u8], separator: Separator) -> Option<(f64, usize)> {
    const TENS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let text = text.first_chunk::<16>()?;
    let start = usize::from(text[0] == b'-');
    let (mut whole, mut len) = (0, start);
    let mut digits = |len: &mut usize| {
        let first = *len;
        while let digit @ b'0'..=b'9' = text.get(*len)? {
            (whole, *len) = (whole * 10 + i64::from(digit - b'0'), *len + 1);
        }
        (*len > first).then_some(*len - first)
    };
    digits(&mut len)?;
    let mut scale = 1.0;
    if text[len] == b'.' {
        len += 1;
        scale = TENS[digits(&mut len)?];
    }
    let sign = [1.0, -1.0][start];
    (text[len] == separator as u8).then(|| (sign * whole as f64 / scale, len))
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
        let mut rest = &text[text.iter().take_while(|&&byte| separator.pads(byte)).count()..];
        if self.parse_digits(rest, separator) {
            return true;
        }
        self.digits.clear();
        loop {
            let found =
                short_decimal(rest, separator).or_else(|| fast_float2::parse_partial(rest).ok());
            let Some((number, mut len)) = found else { return false };
            self.numbers.push(number);
            match rest.get(len) {
                None => return true,
                Some(&next) if separator.parts(next) => len += 1,
                Some(_) => return false,
            }
            while rest.get(len).is_some_and(|&byte| separator.pads(byte)) {
                len += 1;
            }
            rest = &rest[len..];
        }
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
