//! The text of a new problem.toml.

use crate::compare::{Mode, Rules};
use crate::workspace::config::{Config, FileName, Program, Protocol};
use crate::workspace::units::{Size, Time};
use toml::Value;

#[derive(Clone, Default)]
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

#[derive(Clone, Default)]
pub struct JurySettings {
    pub command: Vec<String>,
    pub sources: Vec<String>,
    pub protocol: Protocol,
    pub args: Vec<String>,
}

impl Settings {
    pub fn to_toml(&self) -> String {
        let defaults = Config::default();
        let with_limits = Self {
            time_limit: self.time_limit.or(Some(defaults.time_limit)),
            memory_limit: self.memory_limit.or(Some(defaults.memory_limit)),
            ..self.clone()
        };
        let mut text = String::new();
        for (line, comment) in self.names().into_iter().chain(with_limits.judging()) {
            text += &match comment {
                "" => format!("{line}\n"),
                _ => format!("{line:26} # {comment}\n"),
            };
        }
        if self.rules.is_none() && self.checker.is_none() && !self.interactive {
            text += include_str!("../../templates/comparison-hints.toml");
        }
        text + include_str!("../../templates/case-hints.toml")
    }

    /// The lines that bear on judging and that `config` does not agree with.
    pub fn differences(&self, config: &Config) -> Vec<String> {
        let jury = |program: &Option<Program>| {
            let Program { command, sources, protocol, args, .. } = program.clone()?;
            Some(JurySettings { command, sources, protocol, args })
        };
        let present = Self {
            time_limit: Some(config.time_limit),
            memory_limit: Some(config.memory_limit),
            output_limit: Some(config.output_limit),
            rules: Some(config.rules()),
            checker: jury(&config.checker),
            interactor: jury(&config.interactor),
            interactive: config.interactive,
            input_file: config.input_file.clone(),
            output_file: config.output_file.clone(),
            ..Self::default()
        };
        let present = present.judging();
        self.judging().into_iter().filter(|it| !present.contains(it)).map(|it| it.0).collect()
    }

    fn names(&self) -> Vec<Line> {
        lines([
            ("title", self.title.as_deref().map(quoted), ""),
            ("url", self.url.as_deref().map(quoted), ""),
            ("import-id", self.import_id.as_deref().map(quoted), "how importing it again finds it"),
        ])
    }

    fn judging(&self) -> Vec<Line> {
        let mode = |rules: Rules| match rules.mode {
            Mode::Lines => "lines",
            Mode::Tokens => "tokens",
            Mode::Exact => "exact",
        };
        let flag = |set: bool| set.then(|| "true".to_owned());
        lines([
            ("time-limit", self.time_limit.map(quoted), "CPU time"),
            ("memory-limit", self.memory_limit.map(quoted), "peak resident memory"),
            ("output-limit", self.output_limit.map(quoted), ""),
            ("compare", self.rules.map(mode).map(quoted), ""),
            ("ignore-case", flag(self.rules.is_some_and(|rules| rules.ignore_case)), ""),
            (
                "tolerance",
                self.rules.and_then(|rules| rules.tolerance).map(|it| it.to_string()),
                "",
            ),
            ("checker", self.checker.as_ref().map(JurySettings::to_toml), ""),
            ("interactive", flag(self.interactive), ""),
            ("interactor", self.interactor.as_ref().map(JurySettings::to_toml), ""),
            ("input-file", self.input_file.as_ref().map(|name| quoted(&name.0)), ""),
            ("output-file", self.output_file.as_ref().map(|name| quoted(&name.0)), ""),
        ])
    }
}

/// `key = value`, and its comment.
type Line = (String, &'static str);

fn lines<const N: usize>(entries: [(&str, Option<String>, &'static str); N]) -> Vec<Line> {
    let set = entries.into_iter().filter_map(|(key, value, comment)| Some((key, value?, comment)));
    set.map(|(key, value, comment)| (format!("{key} = {value}"), comment)).collect()
}

fn quoted(text: impl ToString) -> String {
    Value::from(text.to_string()).to_string()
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
