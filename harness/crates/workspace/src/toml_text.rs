//! Reads TOML, with errors that name the place.

use anyhow::{Result, anyhow};
use gavel_text as text;
use serde::de::DeserializeOwned;
use std::path::Path;
use toml::de::{DeTable, DeValue};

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

/// The place of a key, or of the nearest one above it that exists. Numbers index lists.
pub fn place_of_key(path: &Path, text: &str, keys: &[&str]) -> String {
    let root = DeTable::parse(text).map(|table| DeValue::Table(table.into_inner()));
    let mut value = root.as_ref().ok();
    let mut offset = 0;
    for key in keys {
        let found =
            value.and_then(|it| key.parse::<usize>().map_or(it.get(*key), |index| it.get(index)));
        offset = found.map_or(offset, |it| it.span().start);
        value = found.map(|it| it.get_ref());
    }
    place(path, text, offset)
}

fn line_number(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}
