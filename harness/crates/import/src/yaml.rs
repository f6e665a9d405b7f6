//! The settings files of Kattis packages, and the suites of cargo-compete.
//!
//! Every scalar stays text, as it was written: a case's `007` is not 7.

use anyhow::{Result, anyhow, bail, ensure};
use std::collections::HashMap;
use std::path::Path;
use yaml_rust2::parser::Parser;
use yaml_rust2::scanner::TScalarStyle;
use yaml_rust2::{Event, ScanError, Yaml};

const MAX_DEPTH: usize = 32;
/// Each alias is a copy, so a chain of them grows exponentially.
const MAX_EXPANDED_BYTES: usize = 32 << 20;
/// What a value takes in memory besides its text.
const NODE_BYTES: usize = size_of::<Yaml>();

struct Loader<'a> {
    path: &'a Path,
    parser: Parser<std::str::Chars<'a>>,
    /// Each anchor's value, with its size.
    anchors: HashMap<usize, (Yaml, usize)>,
    bytes: usize,
}

pub fn parse(path: &Path, text: &str) -> Result<Yaml> {
    let mut loader =
        Loader { path, parser: Parser::new_from_str(text), anchors: HashMap::new(), bytes: 0 };
    let document = loader.value(0)?.unwrap_or(Yaml::Null);
    ensure!(
        document.is_hash() || document.is_null(),
        "{} must hold `key: value` lines",
        path.display()
    );
    Ok(document)
}

impl Loader<'_> {
    /// `None` at the end of a list, a mapping or the file.
    fn value(&mut self, depth: usize) -> Result<Option<Yaml>> {
        let shown = self.path.display();
        let before = self.bytes;
        let placed =
            |error: ScanError| anyhow!("{shown}:{}: {}", error.marker().line(), error.info());
        let (event, mark) = self.parser.next_token().map_err(placed)?;
        ensure!(
            depth <= MAX_DEPTH,
            "{shown}:{}: it nests deeper than the limit of {MAX_DEPTH}",
            mark.line()
        );
        let (value, anchor) = match event {
            Event::StreamStart | Event::DocumentStart => return self.value(depth),
            Event::Scalar(text, style, anchor, _) => {
                self.spend(text.len())?;
                let is_null =
                    style == TScalarStyle::Plain && ["", "~", "null"].contains(&text.as_str());
                (if is_null { Yaml::Null } else { Yaml::String(text) }, anchor)
            }
            Event::SequenceStart(anchor, _) => (Yaml::Array(self.items(depth)?), anchor),
            Event::MappingStart(anchor, _) => {
                let mut items = self.items(depth)?.into_iter();
                let mut pairs = yaml_rust2::yaml::Hash::new();
                while let Some((key, value)) = items.next().zip(items.next()) {
                    let is_new = pairs.insert(key, value).is_none();
                    ensure!(is_new, "{shown}:{}: a key occurs twice here; remove one", mark.line());
                }
                (Yaml::Hash(pairs), anchor)
            }
            Event::Alias(anchor) => {
                let Some(&(_, size)) = self.anchors.get(&anchor) else {
                    bail!("{shown}:{}: an alias refers to itself", mark.line());
                };
                self.spend(size)?;
                (self.anchors[&anchor].0.clone(), 0)
            }
            _ => return Ok(None),
        };
        self.spend(NODE_BYTES)?;
        if anchor != 0 {
            let size = self.bytes - before;
            self.spend(size)?;
            self.anchors.insert(anchor, (value.clone(), size));
        }
        Ok(Some(value))
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Yaml>> {
        std::iter::from_fn(|| self.value(depth + 1).transpose()).collect()
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        let shown = self.path.display();
        ensure!(
            self.bytes <= MAX_EXPANDED_BYTES,
            "{shown} passes the limit of 32 MiB once its aliases are written out"
        );
        Ok(())
    }
}

pub fn text(value: &Yaml) -> Option<String> {
    value.as_str().map(String::from)
}

pub fn number(value: &Yaml) -> Option<f64> {
    value.as_str()?.parse().ok()
}

pub fn is_given(value: &Yaml) -> bool {
    !value.is_badvalue() && !value.is_null()
}

/// A mapping's entries. Anything else has none.
pub fn entries(value: &Yaml) -> impl Iterator<Item = (&str, &Yaml)> {
    value.as_hash().into_iter().flatten().filter_map(|(key, value)| Some((key.as_str()?, value)))
}

/// A list, or a text of words.
pub fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Array(items) => items.iter().filter_map(text).collect(),
        _ => value.as_str().unwrap_or_default().split_whitespace().map(String::from).collect(),
    }
}
