//! Writes out macros that only import what they are given, such as `forward!(a, b)` for
//! `pub use a::*; pub use b::*;`. Libraries of many small crates join them that way, and an import
//! can be given a new path, or be left out, only when it can be seen.

use super::crates::Crate;
use super::source::{self, Edits, Tokens};
use anyhow::Result;
use proc_macro2::TokenStream;
use std::collections::HashMap;

/// For each such macro: its variable, with the `$`, and the items that it makes of one name.
type Forwarders = HashMap<String, (String, String)>;

pub fn expand(crates: &[Crate], texts: &mut [String]) -> Result<()> {
    let mut forwarders = Forwarders::new();
    for (krate, text) in crates.iter().zip(&*texts).filter(|(_, text)| text.contains("use $")) {
        find_forwarders(source::tokenize(text, &krate.name)?, text, &mut forwarders);
    }
    for (krate, text) in crates.iter().zip(texts) {
        if forwarders.keys().any(|name| text.contains(&format!("{name}!"))) {
            let mut edits = Edits::new(text);
            expand_calls(source::tokenize(text, &krate.name)?, krate, &forwarders, &mut edits);
            *text = edits.apply(0..text.len());
        }
    }
    Ok(())
}

fn find_forwarders(stream: TokenStream, text: &str, found: &mut Forwarders) {
    let tokens = Tokens::new(stream);
    for at in 0..tokens.0.len() {
        let definition = tokens
            .ident(at + 2)
            .zip(tokens.group(at + 3))
            .filter(|_| tokens.is_word(at, "macro_rules"));
        if let Some((name, rules)) = definition {
            found.extend(
                forwarder(&Tokens::new(rules.stream()), text).map(|it| (name.to_string(), it)),
            );
        } else if let Some(group) = tokens.braces(at) {
            find_forwarders(group.stream(), text, found);
        }
    }
}

/// `rules` must be a single rule with a single variable, whose body holds only imports.
fn forwarder(rules: &Tokens, text: &str) -> Option<(String, String)> {
    let (matcher, body) = (rules.group(0)?, rules.group(3).filter(|_| rules.0.len() <= 5)?);
    let matcher: String = matcher.to_string().split_whitespace().collect();
    let [before, _] = matcher.split(':').collect::<Vec<_>>()[..] else { return None };
    let variable = &before[before.rfind('$')?..];
    let mut body = Tokens::new(body.stream());
    if body.is_punct(0, '$') && body.0.len() == 3 {
        body = Tokens::new(body.group(1)?.stream());
    }
    let items = &text[body.place(0, body.0.len().checked_sub(1)?)];
    let sample: syn::File = syn::parse_str(&items.replace(variable, "name")).ok()?;
    let only_imports = sample.items.iter().all(|item| matches!(item, syn::Item::Use(_)));
    only_imports.then(|| (variable.to_owned(), items.to_owned()))
}

fn expand_calls(stream: TokenStream, krate: &Crate, forwarders: &Forwarders, edits: &mut Edits) {
    let tokens = Tokens::new(stream);
    for at in 0..tokens.0.len() {
        let called = tokens
            .ident(at)
            .filter(|_| tokens.is_punct(at + 1, '!'))
            .and_then(|it| forwarders.get(&it.to_string()));
        let Some(((variable, items), arguments)) = called.zip(tokens.group(at + 2)) else {
            tokens
                .braces(at)
                .into_iter()
                .for_each(|group| expand_calls(group.stream(), krate, forwarders, edits));
            continue;
        };
        let arguments = arguments.stream().to_string();
        let names: Vec<&str> =
            arguments.split([',', ';', ' ', '\n']).filter(|name| !name.is_empty()).collect();
        if names.iter().any(|name| krate.dependencies.contains_key(*name)) {
            let mut first = at;
            while first >= 3 && tokens.is_colons(first - 2) && tokens.ident(first - 3).is_some() {
                first -= 3;
            }
            let last = at + 2 + usize::from(tokens.is_punct(at + 3, ';'));
            let written: Vec<String> =
                names.iter().map(|name| items.replace(variable, name)).collect();
            edits.replace(tokens.place(first, last), written.join("\n"));
        }
    }
}
