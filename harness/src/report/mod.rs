//! Words verdicts for people and for programs.

mod diff;
pub mod evidence;
mod headline;
pub mod human;
pub mod json;
pub mod junit;

use crate::judge::CaseReport;
use crate::text;

/// A case's message and hints as one plain text.
fn plain_message(case: &CaseReport) -> Option<String> {
    let parts: Vec<&str> =
        case.message.iter().chain(&case.hints).map(|part| part.trim_end()).collect();
    (!parts.is_empty()).then(|| text::escape_lines(&parts.join("\n")))
}

/// A case's evidence without colours.
fn plain_evidence(case: &CaseReport) -> Option<String> {
    let lines = human::sections(&case.evidence);
    (!lines.is_empty()).then(|| crate::ui::unpaint(&lines.join("\n")))
}
