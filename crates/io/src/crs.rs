//! Coordinate systems. Patrol never projects anything: it carries them from input to output.

use std::fmt::Write;

use crate::Units;

// GeoTIFF's keys, and the tags in which their values can lie.
const MODEL: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
const GEOGRAPHIC: u16 = 2048;
const DATUM: u16 = 2050;
const PROJECTED: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNITS: u16 = 3076;
const IN_DOUBLES: u16 = 34736;
const IN_ASCII: u16 = 34737;
const USER_DEFINED: u16 = 32767;

/// How ArcGIS and GDAL put well-known text into a citation.
const WKT_MARK: &str = "ESRI PE String = ";

/// GeoTIFF's three key tags, for a raster whose tie point is a cell's corner (PixelIsArea).
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct GeoKeys {
    /// GeoKeyDirectoryTag (34735).
    pub directory: Vec<u16>,
    /// GeoDoubleParamsTag (34736); leave it out if empty.
    pub doubles: Vec<f64>,
    /// GeoAsciiParamsTag (34737), in ASCII without the closing NUL; leave it out if empty.
    pub ascii: String,
}

/// A coordinate system, in the forms that output files need.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Crs {
    /// Its EPSG code, if the input gives one.
    pub epsg: Option<u32>,
    /// Its well-known text, for a `.prj` file, if the input gives it.
    pub wkt: Option<String>,
    /// What to write into a GeoTIFF.
    pub geo_keys: GeoKeys,
}

impl Crs {
    /// The `name` for GeoJSON's `crs` member, in a form that GDAL reads with x first.
    pub fn geojson_name(&self) -> Option<String> {
        match self.epsg {
            Some(4326) => Some("urn:ogc:def:crs:OGC:1.3:CRS84".into()),
            Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
            None => self.wkt.clone().or_else(|| self.geo_keys.proj_string()),
        }
    }

    pub(crate) fn from_geo_keys(geo_keys: GeoKeys) -> (Option<Self>, Units) {
        let (model, projected) = (geo_keys.short(MODEL), geo_keys.short(PROJECTED));
        let wkt = [PROJECTED_CITATION, CITATION, GEOGRAPHIC + 1]
            .into_iter()
            .find_map(|key| geo_keys.text(key)?.split_once(WKT_MARK))
            .map(|(_, wkt)| wkt.trim_end_matches('|').to_owned());
        let in_degrees = model == Some(2)
            || model.is_none() && projected.is_none() && geo_keys.short(GEOGRAPHIC).is_some();
        let code = if in_degrees { geo_keys.short(GEOGRAPHIC) } else { projected };
        let units = match geo_keys.short(LINEAR_UNITS) {
            _ if in_degrees => Units::Degrees,
            Some(9001) => Units::Metres,
            Some(9002 | 9003) => Units::Feet,
            _ => wkt.as_deref().map_or(Units::Unknown, |wkt| Self::from_prj(wkt).1),
        };
        let epsg = code.filter(|code| (1..USER_DEFINED).contains(code)).map(u32::from);
        let named = geo_keys.entries().any(|entry| entry[0] != RASTER_TYPE);
        (named.then_some(Self { epsg, wkt, geo_keys }), units)
    }

    /// Reads a `.prj` file. Of ESRI's older format, which is not well-known text, only the units.
    pub(crate) fn from_prj(text: &str) -> (Option<Self>, Units) {
        let (wkt, upper) = (text.trim(), text.trim().to_ascii_uppercase());
        let projected = upper.contains("PROJCS") || upper.contains("PROJCRS");
        let last_unit = upper
            .rsplit("UNIT")
            .next()
            .and_then(|rest| rest.split([',', '\n']).next())
            .unwrap_or_default();
        let units = match () {
            () if !projected && upper.contains("GEOG") => Units::Degrees,
            () if last_unit.contains("KILO") => Units::Unknown,
            () if last_unit.contains("METER") || last_unit.contains("METRE") => Units::Metres,
            () if last_unit.contains("FOOT") || last_unit.contains("FEET") => Units::Feet,
            () => Units::Unknown,
        };
        if !wkt.ends_with(']') {
            return (None, units);
        }
        // The whole system's code is its last member; one further in belongs to a part.
        let compact: String = upper.split_whitespace().collect();
        let code = (compact.rsplit_once("[\"EPSG\","))
            .and_then(|(_, rest)| rest.strip_suffix("]]")?.trim_matches('"').parse::<u32>().ok())
            .filter(|_| !upper.starts_with("COMP"));
        let (model, key) = if units == Units::Degrees { (2, GEOGRAPHIC) } else { (1, PROJECTED) };
        let (entries, ascii) = match code
            .and_then(|code| u16::try_from(code).ok())
            .filter(|&code| code < USER_DEFINED)
        {
            Some(code) => {
                ([[MODEL, 0, 1, model], [RASTER_TYPE, 0, 1, 1], [key, 0, 1, code]], String::new())
            }
            None => {
                let plain =
                    wkt.chars().map(|c| if c.is_ascii_graphic() && c != '|' { c } else { ' ' });
                let ascii: String = WKT_MARK.chars().chain(plain).chain(['|']).collect();
                let citation = [PROJECTED_CITATION, IN_ASCII, ascii.len() as u16, 0];
                ([[MODEL, 0, 1, USER_DEFINED], [RASTER_TYPE, 0, 1, 1], citation], ascii)
            }
        };
        let directory = [[1, 1, 0, 3]].into_iter().chain(entries).flatten().collect();
        let geo_keys = GeoKeys { directory, doubles: Vec::new(), ascii };
        (Some(Self { epsg: code, wkt: Some(wkt.into()), geo_keys }), units)
    }
}

impl GeoKeys {
    /// Each key, the tag that holds its value (0 for the entry itself), its count and its offset.
    fn entries(&self) -> impl Iterator<Item = &[u16; 4]> {
        self.directory.as_chunks().0.iter().skip(1)
    }

    fn find(&self, key: u16, tag: u16) -> Option<(usize, u16)> {
        self.entries()
            .find(|entry| entry[..2] == [key, tag])
            .map(|entry| (entry[2].into(), entry[3]))
    }

    fn short(&self, key: u16) -> Option<u16> {
        Some(self.find(key, 0)?.1)
    }

    fn double(&self, key: u16) -> Option<f64> {
        self.doubles.get(usize::from(self.find(key, IN_DOUBLES)?.1)).copied()
    }

    fn text(&self, key: u16) -> Option<&str> {
        let (count, start) = self.find(key, IN_ASCII)?;
        self.ascii.get(start.into()..self.ascii.len().min(usize::from(start) + count))
    }

    /// Whether tie points are cells' centres. Afterwards the keys say that they are corners.
    pub(crate) fn take_pixel_is_point(&mut self) -> bool {
        let mut entries = self.directory.as_chunks_mut().0.iter_mut().skip(1);
        entries.find(|entry| **entry == [RASTER_TYPE, 0, 1, 2]).map(|entry| entry[3] = 1).is_some()
    }

    /// A system without a code, in PROJ's words, if it is a common projection on a global datum.
    fn proj_string(&self) -> Option<String> {
        let base = self.short(GEOGRAPHIC).filter(|&code| code != USER_DEFINED);
        let datum = match base.or(self.short(DATUM).map(|code| code.wrapping_sub(2000)))? {
            4326 => "+datum=WGS84",
            4269 => "+datum=NAD83",
            4267 => "+datum=NAD27",
            4258 | 4283 | 4617 | 4674 => "+ellps=GRS80 +towgs84=0,0,0",
            _ => return None,
        };
        if self.short(MODEL) == Some(2) {
            return Some(format!("+proj=longlat {datum}"));
        }
        let (units, metres) = match self.short(LINEAR_UNITS)? {
            9001 => ("m", 1.0),
            9002 => ("ft", 0.3048),
            9003 => ("us-ft", 1200.0 / 3937.0),
            _ => return None,
        };
        let method = match (self.short(PROJECTION), self.short(METHOD)) {
            (Some(code @ 16001..=16060), _) => format!("utm +zone={}", code - 16000),
            (Some(code @ 16101..=16160), _) => format!("utm +south +zone={}", code - 16100),
            (_, Some(1)) => "tmerc".into(),
            (_, Some(8)) => "lcc".into(),
            (_, Some(10)) => "laea".into(),
            (_, Some(11)) => "aea".into(),
            (_, Some(12)) => "aeqd".into(),
            (_, Some(24)) => "sinu".into(),
            _ => return None,
        };
        let mut text = format!("+proj={method} {datum} +units={units}");
        // Each of these can be given for a natural origin, a false one or a centre.
        let parameters: [(&str, &[u16], f64); 7] = [
            ("lat_1", &[3078], 1.0),
            ("lat_2", &[3079], 1.0),
            ("lon_0", &[3080, 3084, 3088], 1.0),
            ("lat_0", &[3081, 3085, 3089], 1.0),
            ("x_0", &[3082, 3086, 3090], metres),
            ("y_0", &[3083, 3087, 3091], metres),
            ("k_0", &[3092, 3093], 1.0),
        ];
        for (name, keys, scale) in parameters {
            if let Some(value) = keys.iter().find_map(|&key| self.double(key)) {
                write!(text, " +{name}={}", value * scale).ok()?;
            }
        }
        Some(text)
    }
}
