//! The answer to `tradeoff`.

use std::fs::File;
use std::io::{self, Write};

use patrol_core::{Pos, TradeoffPoint};

use super::{Answer, Setting};
use crate::draw::{Chart, Subject};
use crate::words::{figure, table};
use crate::write::Sink;
use crate::{FileKind, Picture, Result};

/// How the best route improves as k grows.
#[derive(Debug)]
pub struct Tradeoff {
    pub(crate) setting: Setting,
    pub(crate) starts: Vec<Pos>,
    pub(crate) goals: Vec<Pos>,
    pub(crate) up_to: Option<f64>,
    /// Each whole k at which it improves. Measures are in cell widths.
    pub points: Vec<TradeoffPoint>,
    /// The least whole k with a route, even past the limit, unless walls forbid one.
    pub least_k: Option<u64>,
}

impl Tradeoff {
    fn rule(&self) -> String {
        let range = self.up_to.map(|k| format!("up to {}", self.setting.limit(k)));
        format!("{}, {}", range.unwrap_or("any k".into()), self.setting.moves())
    }

    fn length_heading(&self) -> String {
        format!("length ({})", self.setting.unit())
    }
}

impl Answer for Tradeoff {
    fn found(&self) -> bool {
        !self.points.is_empty()
    }

    fn summary(&self) -> String {
        let setting = &self.setting;
        let from = setting.positions(&self.starts, "start");
        let ends = format!("from {from} to {}", setting.positions(&self.goals, "goal"));
        let footer = setting.footer(&self.rule());
        let Some(first) = self.points.first() else {
            return format!("No route {ends}. {}\n{footer}", setting.remedy(self.least_k));
        };
        let shown = [true, setting.scale().is_some(), true, setting.map.costs.is_some(), true];
        let line = |cells: [String; 5]| {
            cells.into_iter().zip(shown).filter_map(|(cell, on)| on.then_some(cell)).collect()
        };
        let gap = format!("gap ({})", setting.unit());
        let heading = line(["k".into(), gap, self.length_heading(), "cost".into(), "saved".into()]);
        let lines = self.points.iter().map(|&TradeoffPoint { k, length, cost }| {
            let [gap, length, scaled] = [k as f64, length, cost].map(|v| figure(setting.scaled(v)));
            let saved = 100.0 * (first.cost - cost) / first.cost.max(f64::MIN_POSITIVE);
            line([k.to_string(), gap, length, scaled, format!("{saved:.1}%")])
        });
        let lines: Vec<_> = [heading].into_iter().chain(lines).collect();
        format!("The best route {ends}, at each k that improves it:\n{}{footer}", table(&lines))
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut sink = Sink::new(out);
        sink.text(r#"{"points":["#).list(",", &self.points, |sink, point| {
            sink.text(r#"{"k":"#).whole(point.k).text(r#","length":"#).number(point.length);
            sink.text(r#","cost":"#).number(point.cost).text("}")
        })?;
        sink.text("]");
        if !self.found() {
            sink.text(r#","found":false,"least_k":"#);
            sink.number(self.least_k.map_or(f64::NAN, |k| k as f64));
        }
        sink.text("}\n").flush()
    }

    fn picture(&self) -> Result<Picture<'_>> {
        let setting = &self.setting;
        let points = self.points.iter().map(|p| [p.k as f64, setting.scaled(p.cost)]).collect();
        let measure =
            if setting.map.costs.is_some() { "cost".into() } else { self.length_heading() };
        let title = if self.found() { "What a longer gap saves" } else { "No route" }.into();
        let note = format!("{}  ·  {}", self.rule(), setting.name());
        Ok(Picture { title, note, subject: Subject::Chart(Chart { points, measure }) })
    }

    fn write_file(&self, _csv: FileKind, file: &mut File) -> io::Result<()> {
        let mut sink = Sink::new(file);
        sink.text("k,length,cost\n").list("", &self.points, |sink, point| {
            sink.whole(point.k)
                .text(",")
                .number(point.length)
                .text(",")
                .number(point.cost)
                .text("\n")
        })?;
        sink.flush()
    }
}
