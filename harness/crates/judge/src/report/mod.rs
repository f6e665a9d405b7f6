//! Step 5: words verdicts for people and for programs. Only this step and `ui` use colour.

mod cause;
pub mod comparison;
mod diff;
mod evidence;
mod headline;
pub mod human;
pub mod json;
pub mod junit;
pub mod scores;
mod screen;
mod second_look;
mod section;
pub mod short;
mod table;
#[cfg(test)]
mod tests;

pub use cause::{close_call, crash_cause, message};
pub(crate) use evidence::{CaseTexts, case, remembered};
pub(crate) use second_look::second_look;
pub use second_look::source_line;

use crate::results::CaseResult;
use gavel_os::invocation::shell_word;
use gavel_os::ui;
use gavel_text as text;

/// What a file or a pipe is taken to be as wide as.
const DEFAULT_COLUMNS: usize = 120;

/// How much to show.
#[derive(Clone, Copy)]
pub struct View {
    /// Everything, of passes too, with nothing cut.
    pub verbose: bool,
    pub columns: usize,
}

impl View {
    pub fn new(verbose: bool) -> Self {
        Self {
            verbose,
            columns: ui::columns().unwrap_or(DEFAULT_COLUMNS).clamp(40, DEFAULT_COLUMNS),
        }
    }
}

/// For a command that a report suggests. It starts with a space.
fn flag(name: &str, value: &str) -> String {
    match value.starts_with('-') {
        true => format!(" {}", shell_word(&format!("--{name}={value}"))),
        false => format!(" --{name} {}", shell_word(value)),
    }
}

fn case_flag(case: &str) -> String {
    flag("case", &glob::Pattern::escape(case))
}

/// A case's message and hints as one plain text.
fn plain_message(case: &CaseResult) -> Option<String> {
    let parts: Vec<&str> =
        case.message.iter().chain(case.notes()).map(|part| part.trim_end()).collect();
    (!parts.is_empty()).then(|| text::escape_lines(&parts.join("\n")))
}

/// A case's evidence without colours.
fn plain_evidence(case: &CaseResult) -> Option<String> {
    let sections = case.evidence.iter().chain(&case.second_look);
    let lines: Vec<String> = sections.flat_map(|section| section.render(usize::MAX)).collect();
    (!lines.is_empty()).then(|| ui::unpaint(&lines.join("\n")))
}
