//! Coordinate systems. Patrol never projects anything: it carries them from input to output.

/// GeoTIFF's three key tags, for a raster whose tie point is a cell's corner (PixelIsArea).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeoKeys {
    /// GeoKeyDirectoryTag (34735).
    pub directory: Vec<u16>,
    /// GeoDoubleParamsTag (34736); leave it out if empty.
    pub doubles: Vec<f64>,
    /// GeoAsciiParamsTag (34737), in ASCII without the closing NUL; leave it out if empty.
    pub ascii: String,
}

/// A coordinate system, in the forms that output files need.
#[derive(Clone, Debug, Default, PartialEq)]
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
            None => self.wkt.clone(),
        }
    }
}
