//! A route as JSON, CSV and GeoJSON.

use std::io::{Result, Write};

use patrol_core::{Pos, Route};

use super::{Sink, frame_of};
use crate::{Frame, Map};

/// Rounds to a billionth of a cell or so, which turns 0.30000000000000004 into 0.3.
fn tidy(frame: &Frame) -> impl Fn(f64) -> f64 + Copy + use<> {
    let scale = 10f64.powi(9 - frame.cell_size()[0].log10().ceil() as i32);
    move |value| if (value * scale).abs() < 1e15 { (value * scale).round() / scale } else { value }
}

fn points(
    sink: &mut Sink<'_>,
    frame: &Frame,
    points: impl Iterator<Item = [f64; 2]>,
) -> Result<()> {
    let tidy = tidy(frame);
    sink.text("[").list(",", points, |sink, [x, y]| {
        sink.text("[").number(tidy(x)).text(",").number(tidy(y)).text("]")
    })?;
    sink.text("]");
    Ok(())
}

/// The members that give a route's measures. Those in map units are null if there are none.
pub fn measures(sink: &mut Sink<'_>, route: &Route, map: &Map) {
    sink.text(r#""length":"#).number(route.length).text(r#","cost":"#).number(route.cost);
    sink.text(r#","longest_gap":"#).number(route.longest_gap());
    if let Some(frame) = &map.frame {
        let (width, tidy) = (frame.cell_width().unwrap_or(f64::NAN), tidy(frame));
        sink.text(r#","map_length":"#).number(tidy(route.length * width));
        sink.text(r#","map_longest_gap":"#).number(tidy(route.longest_gap() * width));
    }
}

/// The members that give a route's cells and gaps.
pub fn course(sink: &mut Sink<'_>, route: &Route, map: &Map) -> Result<()> {
    sink.text(r#""cells":["#).cells(&route.cells)?.text(r#"],"gaps":["#);
    sink.list(",", &route.gaps, |sink, gap| {
        sink.text(r#"{"first":"#).whole(gap.first).text(r#","last":"#).whole(gap.last);
        sink.text(r#","length":"#).number(gap.length).text("}")
    })?;
    sink.text("]");
    let Some(frame) = &map.frame else { return Ok(()) };
    points(sink.text(r#","xy":"#), frame, route.cells.iter().map(|&at| frame.xy(at)))
}

/// `row,col`, and `x,y` too on a map with a frame.
pub fn csv(out: &mut dyn Write, cells: &[Pos], map: &Map) -> Result<()> {
    let mut sink = Sink::new(out);
    let frame = map.frame.as_ref().map(|frame| (frame, tidy(frame)));
    sink.text(if frame.is_some() { "row,col,x,y\n" } else { "row,col\n" });
    sink.list("", cells, |sink, &at| {
        sink.whole(at.row).text(",").whole(at.col);
        for value in frame.iter().flat_map(|(frame, tidy)| frame.xy(at).map(tidy)) {
            sink.text(",").number(value);
        }
        sink.text("\n")
    })?
    .flush()
}

/// One line through the centres of the route's cells, with the measures as its properties.
pub fn geojson(out: &mut dyn Write, route: &Route, map: &Map) -> Result<()> {
    let (mut sink, frame) = (Sink::new(out), frame_of(map));
    sink.text(r#"{"type":"FeatureCollection","#);
    if let Some(name) = frame.crs.as_ref().and_then(|crs| crs.geojson_name()) {
        let crs = serde_json::json!({ "type": "name", "properties": { "name": name } });
        sink.text(r#""crs":"#).text(&crs.to_string()).text(",");
    }
    measures(sink.text(r#""features":[{"type":"Feature","properties":{"#), route, map);
    sink.text(r#"},"geometry":{"type":"LineString","coordinates":"#);
    // A line must have two positions, even if the start is the goal.
    let cells = route.cells.iter().cycle().take(route.cells.len().max(2));
    points(&mut sink, &frame, cells.map(|&at| frame.xy(at)))?;
    sink.text("}}]}\n").flush()
}
