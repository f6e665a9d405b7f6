//! problem.toml.

use super::units::{MIB, Size, Time};
use crate::compare::{Mode, Rules, Tolerance};
use crate::{files, text};
use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::path::Path;
use std::time::Duration;
use toml::Spanned;

pub const FILE_NAME: &str = "problem.toml";

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    pub title: Option<String>,
    pub url: Option<String>,
    /// Lets `import` recognise the problem after its title or address was edited.
    pub import_id: Option<String>,
    pub time_limit: Time,
    pub memory_limit: Size,
    pub output_limit: Size,
    compare: Mode,
    ignore_case: bool,
    tolerance: Option<Spanned<Tolerance>>,
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub interactive: bool,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    #[serde(rename = "case")]
    pub inline_cases: Vec<Spanned<InlineCase>>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            title: None,
            url: None,
            import_id: None,
            time_limit: Time(Duration::from_secs(2)),
            memory_limit: Size(256 * MIB),
            output_limit: Size(64 * MIB),
            compare: Mode::Lines,
            ignore_case: false,
            tolerance: None,
            checker: None,
            interactor: None,
            interactive: false,
            input_file: None,
            output_file: None,
            inline_cases: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InlineCase {
    pub name: Option<String>,
    #[serde(default)]
    pub input: String,
    pub output: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

/// An external checker or interactor: a command, or C++ sources to compile.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[serde(
    expecting = "a table like { command = [\"python3\", \"check.py\"], protocol = \"testlib\" }"
)]
pub struct Program {
    #[serde(default)]
    pub command: Vec<String>,
    #[serde(default)]
    pub sources: Vec<String>,
    #[serde(default)]
    pub protocol: Protocol,
    /// Passed after the protocol's own arguments.
    #[serde(default)]
    pub args: Vec<String>,
    pub time_limit: Option<Time>,
}

/// A name that cannot lead out of the folder that a case runs in.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct FileName(pub String);

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let odd = |character: char| character.is_control() || "/\\:".contains(character);
        if matches!(name.as_str(), "" | "." | "..") || name.len() > 255 || name.contains(odd) {
            return Err(format!("{name:?} is not a plain file name like \"sort.in\""));
        }
        Ok(Self(name))
    }
}

impl Config {
    /// Also returns the text, to which spans refer. A missing file means the defaults.
    pub fn load(path: &Path) -> Result<(Self, String)> {
        if path.symlink_metadata().is_err() {
            return Ok(Default::default());
        }
        let text = files::read_text(path)?;
        let config: Self = parse_toml(path, &text)?;
        if let (Some(tolerance), Mode::Exact) = (&config.tolerance, config.compare) {
            let place = place(path, &text, tolerance.span().start);
            bail!("{place}: a tolerance contradicts compare = \"exact\"; remove one of them");
        }
        for (key, program) in [("checker", &config.checker), ("interactor", &config.interactor)] {
            if program.as_ref().is_some_and(|it| it.command.is_empty() == it.sources.is_empty()) {
                bail!("{}: give `{key}` either a `command` or C++ `sources`", path.display());
            }
        }
        Ok((config, text))
    }

    pub fn rules(&self) -> Rules {
        let tolerance = self.tolerance.as_ref().map(|tolerance| *tolerance.get_ref());
        let mode = if tolerance.is_some() { Mode::Tokens } else { self.compare };
        Rules { mode, ignore_case: self.ignore_case, tolerance }
    }

    pub fn uses_named_files(&self) -> bool {
        self.input_file.is_some() || self.output_file.is_some()
    }
}

/// Errors read `file:line: cause`, with the line quoted.
pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        let line = text.lines().nth(line_number(text, at) - 1).unwrap_or_default();
        let cause = text::clip(explain(error.message()), 400);
        anyhow!("{}: {cause}\n  | {}", place(path, text, at), text::clip(line, 100))
    })
}

/// Rewords serde's list of every field to the one that was probably meant.
fn explain(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let (Some(key), true) = (quoted.next(), message.starts_with("unknown field")) else {
        return message.to_owned();
    };
    match text::nearest(key, quoted) {
        Some(meant) => format!("unknown key `{key}`; did you mean `{meant}`?"),
        None => message.replacen("field", "key", 1),
    }
}

pub fn place(path: &Path, text: &str, offset: usize) -> String {
    format!("{}:{}", path.display(), line_number(text, offset))
}

fn line_number(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}
