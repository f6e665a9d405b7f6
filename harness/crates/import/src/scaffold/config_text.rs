//! Lays a [`Config`] out as a file, and merges and compares two, all by way of its schema.

use anyhow::Result;
use gavel_workspace::config::Config;
use toml::{Table, Value};

const COMPARISON_KEYS: [&str; 3] = ["compare", "ignore-case", "tolerance"];
/// These do not bear on judging, or are deleted once they are dealt with.
const NAMING_KEYS: [&str; 6] =
    ["title", "url", "import-id", "imported-from", "other-names", "undecided"];
/// These are written as sections, after all other keys.
const SECTION_KEYS: [&str; 3] = ["tune", "expect", "case"];

fn comment(key: &str) -> Option<&'static str> {
    match key {
        "import-id" => Some("how importing it again finds it"),
        "imported-from" => Some("this path selects it"),
        "time-limit" => Some("CPU time"),
        "memory-limit" => Some("peak resident memory"),
        "undecided" => Some("deal with these, then delete this line"),
        _ => None,
    }
}

/// Leaves out what is false or empty, as it is when the key is missing.
fn keep_given(table: &mut Table) {
    table.retain(|_, value| match value {
        Value::Boolean(flag) => *flag,
        Value::Array(items) => !items.is_empty(),
        Value::Table(inner) => {
            keep_given(inner);
            !inner.is_empty()
        }
        _ => true,
    });
}

fn given(config: &Config) -> Result<Table> {
    let mut table = Table::try_from(config)?;
    keep_given(&mut table);
    Ok(table)
}

fn with_limits(config: &Config) -> Config {
    let time_limit = Some(config.time_limit());
    let memory_limit = Some(config.memory_limit());
    Config { time_limit, memory_limit, ..config.clone() }
}

pub fn to_toml(config: &Config) -> Result<String> {
    let entries = given(&with_limits(config))?.into_iter();
    let (sections, keys): (Table, Table) =
        entries.partition(|(key, _)| SECTION_KEYS.contains(&key.as_str()));
    let mut text = String::new();
    for (key, value) in &keys {
        let line = format!("{key} = {value}");
        text += &match comment(key) {
            Some(comment) => format!("{line:26} # {comment}\n"),
            None => format!("{line}\n"),
        };
    }
    let compares = COMPARISON_KEYS.iter().any(|key| keys.contains_key(*key));
    if !compares && config.checker.is_none() && !config.interactive {
        text += include_str!("../../templates/comparison-hints.toml");
    }
    for (key, section) in sections {
        text += &match section {
            // One line for each entry, where the library would nest further sections.
            Value::Table(entries) => {
                let line = |(name, value): (&String, &Value)| {
                    format!("{} = {value}\n", toml_edit::Key::new(name))
                };
                format!("\n[{key}]\n{}", entries.iter().map(line).collect::<String>())
            }
            other => format!("\n{}", Table::from_iter([(key, other)])),
        };
    }
    Ok(text + include_str!("../../templates/case-hints.toml"))
}

/// With what it leaves open taken from `defaults`.
pub fn with_defaults(config: &Config, defaults: &Config) -> Result<Config> {
    let mut merged = given(defaults)?;
    if config.compare.is_some() || config.checker.is_some() {
        merged.retain(|key, _| !COMPARISON_KEYS.contains(&key));
    }
    merged.extend(given(config)?);
    Ok(toml::from_str(&merged.to_string())?)
}

/// Each key that bears on judging and that `present` lacks, with its value as TOML.
pub fn additions(config: &Config, present: &Config) -> Result<Vec<(String, String)>> {
    let present = given(present)?;
    let added = given(config)?
        .into_iter()
        .filter(|(key, _)| !NAMING_KEYS.contains(&key.as_str()) && !present.contains_key(key));
    Ok(added.map(|(key, value)| (key, value.to_string())).collect())
}

/// The lines that bear on judging and that `present` does not agree with.
pub fn differences(config: &Config, present: &Config) -> Result<Vec<String>> {
    let mut present = Config { output_limit: Some(present.output_limit()), ..with_limits(present) };
    present.set_rules(present.rules());
    let present = given(&present)?;
    let differing = given(config)?.into_iter().filter(|(key, value)| {
        !NAMING_KEYS.contains(&key.as_str()) && present.get(key) != Some(value)
    });
    Ok(differing.map(|(key, value)| format!("{key} = {value}")).collect())
}
