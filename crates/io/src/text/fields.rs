//! Splitting a line into fields.

/// What parts the fields of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Separator {
    Comma = b',',
    Semicolon = b';',
    Tab = b'\t',
    Bar = b'|',
    /// Any run of spaces and tabs.
    Spaces = b' ',
}

/// A field without its padding and quotes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field<'a> {
    pub text: &'a [u8],
    /// Where the text starts in its line.
    pub offset: usize,
    /// Whether it opens a quote that the line does not close.
    pub open: bool,
}

impl Separator {
    /// The separator of a line. A comma beside semicolons or tabs is a decimal one.
    pub fn of(line: &[u8]) -> Self {
        let has = |byte| line.split(|&b| b == b'"').step_by(2).any(|part| part.contains(&byte));
        let padded_comma = || line.windows(2).any(|pair| pair == b",\t");
        if has(b';') {
            Self::Semicolon
        } else if has(b'\t') && !padded_comma() && line.trim_ascii().contains(&b'\t') {
            Self::Tab
        } else if has(b',') {
            Self::Comma
        } else if has(b'|') {
            Self::Bar
        } else {
            Self::Spaces
        }
    }

    #[inline(always)]
    pub fn pads(self, byte: u8) -> bool {
        byte == b' ' || byte == b'\t' && self != Self::Tab
    }

    #[inline(always)]
    pub fn parts(self, byte: u8) -> bool {
        byte == self as u8 || byte == b'\t' && self == Self::Spaces
    }

    /// The fields of a line. Within quotes, a separator is text.
    #[inline]
    pub fn split(self, line: &[u8]) -> impl Iterator<Item = Field<'_>> + Clone {
        let mut at = 0;
        std::iter::from_fn(move || {
            while line.get(at).is_some_and(|&byte| self.pads(byte)) {
                at += 1;
            }
            let (start, first) = (at, *line.get(at)?);
            let mut open = false;
            while let Some(&byte) = line.get(at).filter(|&&byte| open || !self.parts(byte)) {
                open ^= first == b'"' && byte == b'"';
                at += 1;
            }
            let field = match line[start..at].trim_ascii_end() {
                [b'"', inner @ .., b'"'] => {
                    Field { text: inner.trim_ascii(), offset: start + 1, open }
                }
                text => Field { text, offset: start, open },
            };
            at += 1;
            Some(field)
        })
    }
}

/// Whether a line holds nothing but separators and empty quotes.
#[inline]
pub(crate) fn is_blank(line: &[u8]) -> bool {
    line.iter().all(|byte| matches!(byte, b' ' | b'\t' | b',' | b';' | b'"'))
}
