//! The answer to `check`.

use std::io::{self, Write};

use patrol_core::{Fault, Route, Violation};
use serde_json::json;

use super::{Answer, Setting, write_value};
use crate::draw::{Mark, View};
use crate::write::{Sink, route};
use crate::{Picture, Result};

/// Whether a route obeys the rule.
#[derive(Debug)]
pub struct Check {
    pub(crate) setting: Setting,
    /// The measured route, or its first step that breaks the rule.
    pub verdict: Result<Route, Violation>,
    /// The route up to that step.
    pub(crate) before: Option<Route>,
}

impl Answer for Check {
    fn found(&self) -> bool {
        self.verdict.is_ok()
    }

    fn summary(&self) -> String {
        let setting = &self.setting;
        let verdict = match &self.verdict {
            Ok(route) => {
                format!("obeys the rule: {}, {}", setting.size_of(route), setting.gaps_of(route))
            }
            Err(Violation { step, at, fault: Fault::Gap(gap) }) => format!(
                "breaks the rule: step {step}, to {at}, takes a gap of {} past the limit",
                setting.length(gap.length)
            ),
            Err(violation) => format!("breaks the rule: {violation}"),
        };
        format!("The route {verdict}.\n{}", setting.footer(&setting.rule()))
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.verdict {
            Ok(found) => {
                let mut sink = Sink::new(out);
                route::measures(sink.text(r#"{"valid":true,"#), found, &self.setting.map);
                sink.text("}\n").flush()
            }
            Err(violation @ Violation { step, at, .. }) => {
                let (cell, reason) = ([at.row, at.col], violation.to_string());
                write_value(
                    out,
                    &json!({ "valid": false, "step": step, "cell": cell, "reason": reason }),
                )
            }
        }
    }

    fn picture(&self) -> Result<Picture<'_>> {
        let route = self.verdict.as_ref().ok().or(self.before.as_ref());
        let (title, end) = match &self.verdict {
            Ok(Route { cells, .. }) => {
                ("The route obeys the rule".into(), (cells[cells.len() - 1], Mark::Goal))
            }
            Err(Violation { step, at, .. }) => {
                (format!("The route breaks the rule at step {step}"), (*at, Mark::Fault))
            }
        };
        let marks = route.map(|route| (route.cells[0], Mark::Start)).into_iter().chain([end]);
        Ok(self
            .setting
            .picture(title, View { route, marks: marks.collect(), ..self.setting.view() }))
    }
}
