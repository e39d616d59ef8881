//! The one error type for input and output: where, what went wrong, and how to mend it.

use std::path::Path;
use std::{fmt, io};

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file or an option could not be used.
///
/// ```
/// let error = patrol_io::Error::expected("0 or 1", "`7`")
///     .at(3, 5)
///     .in_file("sets.txt")
///     .hint("write 1 for an obstacle");
/// assert_eq!(
///     error.to_string(),
///     "sets.txt, line 3, column 5: expected 0 or 1, found `7`\nhint: write 1 for an obstacle"
/// );
/// ```
#[derive(Debug)]
pub struct Error(Box<Parts>);

#[derive(Debug)]
struct Parts {
    cause: Cause,
    file: Option<String>,
    line: Option<u64>,
    column: Option<u64>,
    hint: Option<String>,
}

/// What went wrong, apart from where.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    /// The input is not what it should be.
    #[error("{0}")]
    Input(String),
    /// The core refused.
    #[error("{0}")]
    Core(patrol_core::Error),
    /// The system refused.
    #[error("{0}")]
    Io(io::Error),
}

impl Error {
    /// Bad input, described by `problem`: lower case, with no full stop.
    pub fn new(problem: impl Into<String>) -> Self {
        Cause::Input(problem.into()).into()
    }

    /// "expected …, found …". Pass the user's own text through [`quote`] first.
    pub fn expected(expected: impl fmt::Display, found: impl fmt::Display) -> Self {
        Self::new(format!("expected {expected}, found {found}"))
    }

    /// Names the file, unless one is named already. `-` is standard input.
    pub fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| file_name(path.as_ref()));
        self
    }

    /// Names the line, counted from 1.
    pub fn on_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Names the line and the column, counted from 1.
    pub fn at(mut self, line: u64, column: u64) -> Self {
        self.0.column = Some(column);
        self.on_line(line)
    }

    /// Says how to mend it.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// What went wrong.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// The line, if the error has one.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The column, if the error has one.
    pub fn column(&self) -> Option<u64> {
        self.0.column
    }

    /// Whether the reader of our output has gone away.
    pub fn is_broken_pipe(&self) -> bool {
        matches!(self.cause(), Cause::Io(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parts { cause, file, line, column, hint } = &*self.0;
        let (line, column) =
            (line.map(|n| format!("line {n}")), column.map(|n| format!("column {n}")));
        let place: Vec<_> = [file.clone(), line, column].into_iter().flatten().collect();
        if !place.is_empty() {
            write!(f, "{}: ", place.join(", "))?;
        }
        write!(f, "{cause}")?;
        hint.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
    }
}

impl std::error::Error for Error {}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self(Box::new(Parts { cause, file: None, line: None, column: None, hint: None }))
    }
}

impl From<patrol_core::Error> for Error {
    fn from(error: patrol_core::Error) -> Self {
        Cause::Core(error).into()
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Cause::Io(error).into()
    }
}

/// A piece of the user's text for a message: in backticks, cut short, and safe to print.
pub fn quote(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 40;
    let text = text.as_ref();
    let shown = printable(&String::from_utf8_lossy(&text[..text.len().min(LONGEST)]));
    format!("`{shown}{}`", if text.len() > LONGEST { "…" } else { "" })
}

/// A path for a message, safe to print. `-` is standard input.
pub fn file_name(path: &Path) -> String {
    if path == Path::new("-") {
        "standard input".into()
    } else {
        printable(&path.to_string_lossy())
    }
}

/// `text` with every character that could steer a terminal written as an escape.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control()
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}
