//! The settings files of Kattis packages.

use anyhow::{Result, anyhow, ensure};
use std::path::Path;
use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, ScanError, Yaml, YamlLoader};

const MAX_BYTES: usize = 64 << 10;
const MAX_DEPTH: usize = 32;
/// Each alias is a copy, so a chain of them grows exponentially.
const MAX_ALIASES: usize = 16;

pub fn parse(path: &Path, text: &str) -> Result<Yaml> {
    let shown = path.display();
    let placed = |error: ScanError| anyhow!("{shown}:{}: {}", error.marker().line(), error.info());
    ensure!(text.len() <= MAX_BYTES, "{shown} is larger than the limit of 64 KiB");
    let (mut parser, mut depth, mut aliases) = (Parser::new_from_str(text), 0, 0);
    loop {
        match parser.next_token().map_err(placed)?.0 {
            Event::StreamEnd => break,
            Event::SequenceStart(..) | Event::MappingStart(..) => depth += 1,
            Event::SequenceEnd | Event::MappingEnd => depth -= 1,
            Event::Alias(_) => aliases += 1,
            _ => {}
        }
        ensure!(depth <= MAX_DEPTH, "{shown} nests deeper than the limit of {MAX_DEPTH}");
        ensure!(aliases <= MAX_ALIASES, "{shown} has more aliases than the limit of {MAX_ALIASES}");
    }
    let document = YamlLoader::load_from_str(text).map_err(placed)?.into_iter().next();
    let document = document.unwrap_or(Yaml::Null);
    let mapping = document.is_hash() || document.is_null() || document.is_badvalue();
    ensure!(mapping, "{shown} must hold `key: value` lines");
    Ok(document)
}

/// Any scalar, as it was written.
pub fn text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}

pub fn number(value: &Yaml) -> Option<f64> {
    text(value)?.parse().ok()
}

/// A list, or a text of words.
pub fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Array(items) => items.iter().filter_map(text).collect(),
        _ => text(value).unwrap_or_default().split_whitespace().map(String::from).collect(),
    }
}
