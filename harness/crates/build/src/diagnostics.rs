//! What rustc says under `--error-format=json`.

use crate::Location;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Diagnostic {
    level: String,
    pub message: String,
    code: Option<Code>,
    spans: Vec<Span>,
    children: Vec<Diagnostic>,
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
pub struct Span {
    pub file_name: String,
    line_start: usize,
    column_start: usize,
    pub byte_start: usize,
    pub byte_end: usize,
    is_primary: bool,
    pub suggested_replacement: Option<String>,
    suggestion_applicability: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    /// The call of the macro.
    span: Span,
}

impl Span {
    /// This place, then each macro call that led to it.
    pub fn with_callers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |span| Some(&span.expansion.as_ref()?.span))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Warning {
    pub file: String,
    pub line: usize,
    pub lint: String,
    pub message: String,
}

impl Diagnostic {
    /// Macros and linkers may print lines of their own, which are left out.
    pub fn parse_all(stderr: &str) -> Vec<Self> {
        stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    /// Those among the lines of cargo's `--message-format=json`.
    pub fn parse_from_cargo(stdout: &str) -> impl Iterator<Item = Self> {
        #[derive(Deserialize)]
        struct Line {
            message: Diagnostic,
        }
        stdout.lines().filter_map(|line| Some(serde_json::from_str::<Line>(line).ok()?.message))
    }

    pub fn is_error(&self) -> bool {
        self.level.starts_with("error")
    }

    pub fn lint(&self) -> &str {
        self.code.as_ref().map_or("", |code| &code.code)
    }

    pub fn primary_span(&self) -> Option<&Span> {
        self.primary_spans().next()
    }

    pub fn primary_spans(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| span.is_primary)
    }

    /// The parts of the first suggestion that `cargo fix` would apply.
    pub fn sure_fix(&self) -> Option<&[Span]> {
        let is_sure =
            |span: &Span| span.suggestion_applicability.as_deref() == Some("MachineApplicable");
        let mut suggestions = self.children.iter().map(|child| child.spans.as_slice());
        suggestions.find(|parts| !parts.is_empty() && parts.iter().all(is_sure))
    }

    /// The text of all errors among `all`, or else `fallback`.
    pub fn errors<'a>(all: impl IntoIterator<Item = &'a Self>, fallback: &str) -> String {
        let errors =
            all.into_iter().filter(|it| it.is_error() && !it.message.starts_with("aborting due"));
        let text: String = errors.filter_map(|error| error.rendered.as_deref()).collect();
        if text.is_empty() { fallback.to_owned() } else { text }
    }

    /// An error inside a macro is placed at the outermost call, which is in the code being compiled.
    pub(crate) fn error_locations(all: &[Self]) -> Vec<Location> {
        let locate = |error: &Self| {
            let span = error.primary_span()?.with_callers().last()?;
            let code = error.code.as_ref().map(|it| format!("[{}]", it.code)).unwrap_or_default();
            let message = format!("error{code}: {}", error.message);
            Some(Location::new(&span.file_name, span.line_start, span.column_start, message))
        };
        all.iter().filter(|it| it.is_error()).filter_map(locate).collect()
    }

    pub(crate) fn as_warning(&self) -> Option<Warning> {
        let span = self.primary_span().filter(|_| self.level == "warning")?;
        Some(Warning {
            file: span.file_name.replace('\\', "/"),
            line: span.line_start,
            lint: self.lint().to_owned(),
            message: self.message.clone(),
        })
    }
}
