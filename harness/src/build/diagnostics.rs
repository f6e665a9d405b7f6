//! What rustc says under `--error-format=json`.

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Diagnostic {
    level: String,
    pub message: String,
    code: Option<Code>,
    pub spans: Vec<Span>,
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
pub struct Span {
    file_name: String,
    line_start: usize,
    pub byte_start: usize,
    pub is_primary: bool,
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

    pub fn is_error(&self) -> bool {
        self.level.starts_with("error")
    }

    pub fn lint(&self) -> &str {
        self.code.as_ref().map_or("", |code| &code.code)
    }

    /// As the compiler would print it.
    pub fn text(&self) -> &str {
        self.rendered.as_deref().unwrap_or(&self.message)
    }

    /// The text of all errors among `all`, or else `fallback`.
    pub fn errors<'a>(all: impl IntoIterator<Item = &'a Self>, fallback: &str) -> String {
        let errors =
            all.into_iter().filter(|it| it.is_error() && !it.message.starts_with("aborting due"));
        let text: String = errors.filter_map(|error| error.rendered.as_deref()).collect();
        if text.is_empty() { fallback.to_owned() } else { text }
    }

    pub fn as_warning(&self) -> Option<Warning> {
        let span = self.spans.iter().find(|span| span.is_primary && self.level == "warning")?;
        Some(Warning {
            file: span.file_name.replace('\\', "/"),
            line: span.line_start,
            lint: self.lint().to_owned(),
            message: self.message.clone(),
        })
    }
}
