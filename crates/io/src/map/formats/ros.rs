//! ROS occupancy maps: a YAML file and the image that it names.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::pixels::Reading;
use super::{binary_format, open_image};
use crate::input::Input;
use crate::map::raster::{Feed, Header, Raster};
use crate::map::{Format, Vocabulary};
use crate::{Error, Frame, Result, RosClass, Units, printable, quote};

/// The grey that map savers write for cells that were never seen.
const UNKNOWN_GREY: u8 = 205;

/// Numbers stay text here, because savers write `nan` and `-nan`, which YAML does not know.
#[derive(Deserialize)]
struct Description {
    image: String,
    resolution: String,
    origin: Vec<String>,
    free_thresh: Option<String>,
    occupied_thresh: Option<String>,
    negate: Option<String>,
    mode: Option<String>,
}

pub(super) struct Ros {
    header: Header,
    image: Box<dyn Raster>,
    image_path: PathBuf,
}

pub(super) fn open(input: &Input, path: &Path) -> Result<Ros> {
    let about = describe(input)?;
    let mode = about.mode.as_deref().unwrap_or("trinary").to_ascii_lowercase();
    let (classes, reading) = match &*mode {
        "trinary" | "scale" => (classes(&about, mode == "trinary")?, Reading::Ros),
        "raw" => ((0..=255).map(raw_class).collect(), Reading::RosRaw),
        _ => return Err(Error::expected("trinary, scale or raw as the mode", quote(mode))),
    };
    let size = number("resolution", &about.resolution).and_then(|size| match size > 0.0 {
        true => Ok(size),
        false => Err(Error::expected("a resolution above 0", size)),
    })?;
    let [x, y, yaw] = &about.origin[..] else {
        return Err(Error::expected(
            "three numbers, [x, y, yaw], as the origin",
            about.origin.len(),
        ));
    };
    let yaw =
        if yaw.trim_start_matches(['-', '+', '.']).eq_ignore_ascii_case("nan") { "0" } else { yaw };
    let (x, y, (sin, cos)) =
        (number("origin", x)?, number("origin", y)?, number("origin", yaw)?.sin_cos());

    // `./` keeps an image named `-` from meaning standard input.
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let image_path = folder.join(&about.image);
    if !image_path.is_file() {
        return Err(Error::new(format!(
            "its image {} is not there",
            crate::file_name(&image_path)
        ))
        .hint("the path after `image:` starts from the YAML file's folder"));
    }
    let open = || {
        let input = Input::open(&image_path)?;
        let format = binary_format(&input)?.unwrap_or(Format::Matrix);
        open_image(input, format, reading)
    };
    let image = open().map_err(|error| error.in_file(&image_path))?;
    let Header { rows, cols, .. } = *image.header();
    let mut header = Header::new(Format::Ros, rows, cols, Vocabulary::Ros(classes))?;
    let (col_step, row_step) = ([size * cos, size * sin], [size * sin, -size * cos]);
    let origin = [x - rows as f64 * row_step[0], y - rows as f64 * row_step[1]];
    header.frame =
        Some(Frame { origin, col_step, row_step, units: Units::Metres, crs: None }.checked()?);
    header.companions.push(image_path.clone());
    Ok(Ros { header, image, image_path })
}

fn describe(input: &Input) -> Result<Description> {
    let mut text = Vec::new();
    input.text().take(1 << 20).read_to_end(&mut text)?;
    serde_saphyr::from_str(&String::from_utf8_lossy(&text)).map_err(|error| {
        let message = error.without_snippet().to_string();
        let problem = message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem);
        let found = Error::new(printable(&problem.chars().take(200).collect::<String>())).hint(
            "a ROS map has image, resolution, origin: [x, y, yaw], free_thresh and occupied_thresh",
        );
        match error.location() {
            Some(place) => found.at(place.line(), place.column()),
            None => found,
        }
    })
}

fn number(key: &str, text: &str) -> Result<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| Error::expected(format!("a number for {key}"), quote(text)))
}

/// The class of each grey level, worked out in 32-bit floats as Nav2 does.
fn classes(about: &Description, trinary: bool) -> Result<Vec<RosClass>> {
    let threshold = |key: &str, text: &Option<String>| {
        let text = text.as_ref().ok_or_else(|| {
            Error::new(format!("{key} is missing"))
                .hint("savers write free_thresh: 0.196 and occupied_thresh: 0.65")
        })?;
        number(key, text).map(|threshold| threshold as f32)
    };
    let (free, occupied) = (
        threshold("free_thresh", &about.free_thresh)?,
        threshold("occupied_thresh", &about.occupied_thresh)?,
    );
    let negate = match &*about.negate.as_deref().unwrap_or("0").to_ascii_lowercase() {
        "true" | "yes" | "y" | "on" => true,
        "false" | "no" | "n" | "off" => false,
        text => number("negate", text)? != 0.0,
    };
    let class = |grey: u8| {
        let share = f32::from(grey) / 255.0;
        match if negate { share } else { 1.0 - share } {
            _ if trinary && !negate && grey == UNKNOWN_GREY => RosClass::Unknown,
            occupancy if occupancy <= free => RosClass::Free,
            occupancy if occupancy >= occupied => RosClass::Occupied,
            _ => RosClass::Partial,
        }
    };
    Ok((0..=255).map(class).collect())
}

fn raw_class(grey: u8) -> RosClass {
    match grey {
        0 => RosClass::Free,
        1..100 => RosClass::Partial,
        100 => RosClass::Occupied,
        _ => RosClass::Unknown,
    }
}

impl Raster for Ros {
    fn header(&self) -> &Header {
        &self.header
    }

    fn splits(&self) -> usize {
        self.image.splits()
    }

    fn send(&self, feed: &mut Feed<'_>) -> Result<()> {
        self.image.send(feed).map_err(|error| error.in_file(&self.image_path))
    }
}
