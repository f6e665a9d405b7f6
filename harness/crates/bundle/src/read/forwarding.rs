//! Writes out macros that only import what they are given, such as `forward!(a, b)` for
//! `pub use a::*; pub use b::*;`. Libraries of many small crates join them that way, and an import
//! can be given a new path, or be left out, only when it can be seen.

use crate::crates::Crate;
use crate::text::{Edits, Text};
use crate::tokens::{self, Tokens};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use syn::Item;

#[derive(Clone, Serialize, Deserialize)]
pub struct Forwarder {
    name: String,
    /// With its `$`.
    variable: String,
    /// The items that it makes of one name.
    items: String,
}

/// `inherited` are those of the crate's dependencies. Also returns the crate's own.
pub fn expand(
    krate: &Crate,
    text: Text,
    inherited: Vec<Forwarder>,
) -> Result<(Text, Vec<Forwarder>)> {
    let tokens = Tokens::new(tokens::tokenize(text.as_str(), &krate.name)?);
    let mut known = Vec::new();
    tokens.walk(&mut |tokens, at| known.extend(Forwarder::defined_at(tokens, at, text.as_str())));
    let own = known.clone();
    known.extend(inherited);
    let mut edits = Edits::new(&text);
    tokens.walk(&mut |tokens, at| {
        if let Some(forwarder) = known.iter().find(|it| tokens.is_word(at, &it.name)) {
            forwarder.expand_call(krate, tokens, at, &mut edits);
        }
    });
    Ok((edits.apply(), own))
}

impl Forwarder {
    /// The macro must have a single rule with a single variable, whose body holds only imports.
    fn defined_at(tokens: &Tokens, at: usize, code: &str) -> Option<Self> {
        if !tokens.is_word(at, "macro_rules") {
            return None;
        }
        let rules = tokens.inside(at + 3).filter(|rules| rules.0.len() <= 5)?;
        let matcher: String = rules.group(0)?.to_string().split_whitespace().collect();
        let [before, _] = matcher.split(':').collect::<Vec<_>>()[..] else { return None };
        let variable = before[before.rfind('$')?..].to_owned();
        let mut body = rules.inside(3)?;
        if body.is_punct(0, '$') && body.0.len() == 3 {
            body = body.inside(1)?;
        }
        let items = code[body.place(0, body.0.len().checked_sub(1)?)].to_owned();
        let sample: syn::File = syn::parse_str(&items.replace(&variable, "name")).ok()?;
        let name = tokens.word(at + 2)?;
        only_import(&sample.items).then_some(Self { name, variable, items })
    }

    fn expand_call(&self, krate: &Crate, tokens: &Tokens, at: usize, edits: &mut Edits) {
        let Some(arguments) = tokens.macro_arguments(at) else { return };
        let is_separator = |at: usize| arguments.is_punct(at, ',') || arguments.is_punct(at, ';');
        let names =
            arguments.indices().filter(|&at| !is_separator(at)).map(|at| arguments.word(at));
        let Some(names) = names.collect::<Option<Vec<String>>>() else { return };
        if !names.iter().any(|name| krate.dependencies.contains_key(name)) {
            return;
        }
        let mut first = at;
        while first >= 3 && tokens.is_colons(first - 2) && tokens.ident(first - 3).is_some() {
            first -= 3;
        }
        let last = at + 2 + usize::from(tokens.is_punct(at + 3, ';'));
        let items: Vec<String> =
            names.iter().map(|name| self.items.replace(&self.variable, name)).collect();
        edits.replace(tokens.place(first, last), &items.join("\n"));
    }
}

fn only_import(items: &[Item]) -> bool {
    items.iter().all(|item| match item {
        Item::Use(_) => true,
        Item::Mod(module) => module.content.as_ref().is_some_and(|(_, items)| only_import(items)),
        _ => false,
    })
}
