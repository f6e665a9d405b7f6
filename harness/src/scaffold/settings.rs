//! The text of a new problem.toml.

use crate::compare::{Mode, Rules};
use crate::workspace::config::{Config, FileName, Protocol};
use crate::workspace::units::{Size, Time};
use toml::Value;

#[derive(Default)]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    pub import_id: Option<String>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub rules: Option<Rules>,
    pub checker: Option<JurySettings>,
    pub interactor: Option<JurySettings>,
    pub interactive: bool,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
}

#[derive(Default)]
pub struct JurySettings {
    pub command: Vec<String>,
    pub sources: Vec<String>,
    pub protocol: Protocol,
    pub args: Vec<String>,
}

impl Settings {
    pub fn to_toml(&self) -> String {
        let defaults = Config::default();
        let rules = self.rules.unwrap_or(defaults.rules());
        let quoted = |text: &str| Value::from(text).to_string();
        let mode = match rules.mode {
            Mode::Lines => "lines",
            Mode::Tokens => "tokens",
            Mode::Exact => "exact",
        };
        let entries: [(&str, Option<String>, &str); 14] = [
            ("title", self.title.as_deref().map(quoted), ""),
            ("url", self.url.as_deref().map(quoted), ""),
            ("import-id", self.import_id.as_deref().map(quoted), "how importing it again finds it"),
            (
                "time-limit",
                Some(format!("\"{}\"", self.time_limit.unwrap_or(defaults.time_limit))),
                "CPU time",
            ),
            (
                "memory-limit",
                Some(format!("\"{}\"", self.memory_limit.unwrap_or(defaults.memory_limit))),
                "peak resident memory",
            ),
            ("output-limit", self.output_limit.map(|limit| format!("\"{limit}\"")), ""),
            ("compare", self.rules.map(|_| quoted(mode)), ""),
            ("ignore-case", rules.ignore_case.then(|| "true".into()), ""),
            ("tolerance", rules.tolerance.map(|tolerance| tolerance.to_string()), ""),
            ("checker", self.checker.as_ref().map(JurySettings::to_toml), ""),
            ("interactive", self.interactive.then(|| "true".into()), ""),
            ("interactor", self.interactor.as_ref().map(JurySettings::to_toml), ""),
            ("input-file", self.input_file.as_ref().map(|name| quoted(&name.0)), ""),
            ("output-file", self.output_file.as_ref().map(|name| quoted(&name.0)), ""),
        ];
        let mut text = String::new();
        for (key, value, comment) in entries {
            let Some(value) = value else { continue };
            let line = format!("{key} = {value}");
            text += &if comment.is_empty() {
                format!("{line}\n")
            } else {
                format!("{line:26} # {comment}\n")
            };
        }
        if self.rules.is_none() {
            text += include_str!("../../templates/comparison-hints.toml");
        }
        text + include_str!("../../templates/case-hints.toml")
    }
}

impl JurySettings {
    fn to_toml(&self) -> String {
        let lists = [("command", &self.command), ("sources", &self.sources), ("args", &self.args)];
        let given = lists.into_iter().filter(|(_, list)| !list.is_empty());
        let lists: String =
            given.map(|(key, list)| format!("{key} = {}, ", Value::from(list.clone()))).collect();
        let protocol = if self.protocol == Protocol::Kattis { "kattis" } else { "testlib" };
        format!("{{ {lists}protocol = \"{protocol}\" }}")
    }
}
