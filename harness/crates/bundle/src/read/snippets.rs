//! The marks of cargo-snippet and codesnip. They leave their item as it is, so a bundle drops them.

use crate::crates::Crate;
use crate::tokens::Tokens;

/// Each crate, and its attributes.
const TOOLS: [(&str, &[&str]); 2] =
    [("cargo_snippet", &["snippet"]), ("codesnip", &["entry", "skip"])];

fn tools_of(krate: &Crate) -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
    TOOLS.into_iter().filter(|(name, _)| krate.dependencies.contains_key(*name))
}

/// `attribute` is what stands between the brackets.
pub fn is_mark(krate: &Crate, attribute: &Tokens) -> bool {
    tools_of(krate).any(|(name, marks)| {
        let has_path = attribute.is_word(0, name) && attribute.is_colons(1);
        attribute.is_any_word(if has_path { 3 } else { 0 }, marks)
            && (has_path || !attribute.is_colons(1))
    })
}

pub fn is_import(krate: &Crate, item: &Tokens) -> bool {
    let mut imported = item.indices().filter(|&at| item.is_any_word(at, &["use", "crate"]));
    imported.next().is_some_and(|at| tools_of(krate).any(|(name, _)| item.is_word(at + 1, name)))
}
