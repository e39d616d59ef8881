//! Output files: checked before the work, written whole or not at all, never over an input.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::{Handle, is_same_file};
use tempfile::NamedTempFile;

use crate::report::Answer;
use crate::{Error, Map, Result, file_name};

/// The format of an output file, which its extension tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the name of its format")]
pub enum FileKind {
    Json,
    Csv,
    GeoJson,
    Npy,
    Asc,
    Tiff,
    Png,
    Svg,
}

impl FileKind {
    /// The formats of a route.
    pub const ROUTE: &[Self] = &[Self::Json, Self::Csv, Self::GeoJson];
    /// The formats of a trade-off.
    pub const TABLE: &[Self] = &[Self::Json, Self::Csv];
    /// The formats of a field and of regions.
    pub const RASTER: &[Self] = &[Self::Npy, Self::Asc, Self::Tiff];
    /// The formats of a picture.
    pub const PICTURE: &[Self] = &[Self::Png, Self::Svg];

    fn extension(self) -> &'static str {
        [".json", ".csv", ".geojson", ".npy", ".asc", ".tif", ".png", ".svg"][self as usize]
    }

    fn of(path: &Path, kinds: &[Self]) -> Result<Self> {
        let found = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let found = if found == "tiff" { "tif" } else { &found };
        kinds.iter().copied().find(|kind| &kind.extension()[1..] == found).ok_or_else(|| {
            let names: Vec<_> = kinds.iter().map(|kind| kind.extension()).collect();
            Error::new(format!("the name of this output must end in {}", names.join(" or ")))
        })
    }
}

/// A place where an answer may be saved.
#[derive(Debug)]
pub struct OutputFile {
    /// With links followed, so that a link is written through and not replaced.
    target: PathBuf,
    kind: FileKind,
    /// The coordinate system, for a `.prj` beside an ESRI grid.
    projection: Option<(PathBuf, String)>,
    loses_crs: bool,
}

impl OutputFile {
    /// Checks that `path` has the extension of one of `kinds`, can be written, and is neither one
    /// of the map's files nor one of the other `inputs`.
    pub fn new(path: &Path, kinds: &[FileKind], map: &Map, inputs: &[&Path]) -> Result<Self> {
        let check = || {
            let (kind, frame) = (FileKind::of(path, kinds)?, map.frame.as_ref());
            let input_at = |path: &Path| {
                map.files().chain(inputs.iter().copied()).find(|input| is_input(path, input))
            };
            if let Some(input) = input_at(path) {
                let problem = format!("the output would replace an input, {}", file_name(input));
                return Err(Error::new(problem).hint("give the output another name"));
            } else if kind == FileKind::Asc && frame.is_some_and(|frame| !frame.is_north_up()) {
                let problem = "an ESRI grid cannot hold this map's frame, which is turned";
                return Err(Error::new(problem).hint("write a .tif"));
            }
            let crs = frame.and_then(|frame| frame.crs.as_ref()).filter(|_| kind == FileKind::Asc);
            let wkt = crs.and_then(|crs| crs.wkt.clone());
            let loses_crs = crs.is_some() && wkt.is_none();
            let beside = path.with_extension("prj");
            let projection = match wkt.filter(|_| input_at(&beside).is_none()) {
                Some(wkt) => Some((writable(&beside)?, wkt)),
                None => None,
            };
            Ok(Self { target: writable(path)?, kind, projection, loses_crs })
        };
        check().map_err(|error| error.in_file(path))
    }

    /// Writes the answer, and returns what the user should be told. Where there is no route, only
    /// JSON and pictures are written.
    pub fn save(&self, answer: &dyn Answer) -> Result<Option<String>> {
        let (name, target) = (file_name(&self.target), &self.target);
        match self.kind {
            FileKind::Png | FileKind::Svg => {
                let picture = answer.picture()?;
                let bytes =
                    if self.kind == FileKind::Png { picture.png() } else { picture.svg().into() };
                replace(target, |file| file.write_all(&bytes))?;
            }
            FileKind::Json => replace(target, |file| answer.write_json(file))?,
            _ if !answer.found() => {
                return Ok(Some(format!("no route, so {name} was not written")));
            }
            kind => replace(target, |file| answer.write_file(kind, file))?,
        }
        if let Some((path, wkt)) = &self.projection {
            replace(path, |file| file.write_all(wkt.as_bytes()))?;
        }
        Ok(self.loses_crs.then(|| format!("{name} names no coordinate system; a .tif would")))
    }
}

fn is_input(path: &Path, input: &Path) -> bool {
    // Only ordinary files are opened to be compared: opening a named pipe would wait.
    path.is_file()
        && match input == Path::new("-") {
            true => Handle::from_path(path).is_ok_and(|a| Handle::stdin().is_ok_and(|b| a == b)),
            false => input.is_file() && is_same_file(path, input).unwrap_or(false),
        }
}

/// The file that `path` stands for, if one can be made there.
fn writable(path: &Path) -> Result<PathBuf> {
    let target = if path.is_symlink() { fs::canonicalize(path)? } else { path.to_owned() };
    let ends_in_slash = path.to_string_lossy().ends_with(std::path::is_separator);
    match fs::metadata(&target) {
        Ok(old) if old.permissions().readonly() => Err(Error::new("this file is read-only")),
        old if ends_in_slash || old.as_ref().is_ok_and(|old| !old.is_file()) => {
            Err(Error::new("this is not an ordinary file"))
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
        _ => match draft(&target) {
            Ok(_) => Ok(target),
            Err(error) => {
                let problem = format!("cannot write in its folder: {}", error.kind());
                Err(io::Error::new(error.kind(), problem).into())
            }
        },
    }
}

/// A hidden file beside `target`, with the permissions of any new file. Dropping it deletes it.
fn draft(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(Path::new("."));
    tempfile::Builder::new().prefix(".patrol-").make_in(folder, |path| File::create_new(path))
}

fn replace(target: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let steps = || {
        let mut draft = draft(target)?;
        if let Ok(old) = fs::metadata(target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        write(draft.as_file_mut())?;
        draft.persist(target).map(drop).map_err(|failed| failed.error)
    };
    steps().map_err(|error| Error::from(error).in_file(target))
}
