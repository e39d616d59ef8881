//! Opening files and standard input.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Result};

/// Opens a text file, or standard input for `-`, as a stream of UTF-8 without a byte-order mark.
/// The stream is not buffered.
pub fn open_text(path: impl AsRef<Path>) -> Result<impl Read + Send + 'static> {
    let path = path.as_ref();
    let bytes: Box<dyn Read + Send> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(|error| Error::from(error).in_file(path))?)
    };
    Ok(decode_text(bytes))
}

/// Drops a byte-order mark, and turns UTF-16 that has one into UTF-8. Other bytes pass unchanged.
pub fn decode_text<R: Read>(bytes: R) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Bytes that can be read more than once, anywhere, by several threads. A file is read and not
/// mapped, so that it is never resident and cannot crash us by shrinking.
#[derive(Debug)]
pub(crate) enum Input {
    File {
        file: File,
        len: u64,
    },
    /// What came from a pipe.
    Held(Vec<u8>),
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        if path == Path::new("-") {
            io::stdin().read_to_end(&mut bytes)?;
        } else {
            let mut file = File::open(path)?;
            let about = file.metadata()?;
            if about.is_file() {
                return Ok(Self::File { file, len: about.len() });
            }
            file.read_to_end(&mut bytes)?;
        }
        Ok(Self::Held(bytes))
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::File { len, .. } => *len,
            Self::Held(bytes) => bytes.len() as u64,
        }
    }

    /// An unbuffered reader with a place of its own.
    pub fn reader(&self, at: u64) -> Reader<'_> {
        Reader { input: self, at }
    }

    /// The contents as text.
    pub fn text(&self) -> impl Read {
        decode_text(self.reader(0))
    }

    pub fn fill(&self, at: u64, bytes: &mut [u8]) -> Result<()> {
        self.reader(at).read_exact(bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Error::new("the file ends early"),
            _ => error.into(),
        })
    }

    /// Refuses a header whose cells need at least `bytes` bytes, if the file is shorter.
    pub fn must_hold(&self, rows: usize, cols: usize, bytes: u64) -> Result<()> {
        if self.len() >= bytes {
            return Ok(());
        }
        Err(Error::new(format!(
            "the header promises {rows} rows and {cols} columns, which need at least {bytes} bytes, \
             but the file has {}",
            self.len()
        ))
        .hint("the file may have been cut short; copy or save it again"))
    }
}

#[derive(Debug)]
pub(crate) struct Reader<'a> {
    input: &'a Input,
    at: u64,
}

impl Read for Reader<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = match self.input {
            #[cfg(unix)]
            Input::File { file, .. } => std::os::unix::fs::FileExt::read_at(file, into, self.at)?,
            #[cfg(windows)]
            Input::File { file, .. } => {
                std::os::windows::fs::FileExt::seek_read(file, into, self.at)?
            }
            Input::Held(bytes) => {
                (&bytes[self.at.min(bytes.len() as u64) as usize..]).read(into)?
            }
        };
        self.at += count as u64;
        Ok(count)
    }
}

impl Seek for Reader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::Current(step) => self.at.checked_add_signed(step),
            SeekFrom::End(step) => self.input.len().checked_add_signed(step),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}
