//! What a macro that is called among items can make, as far as its text tells.

use super::pieces::words;
use crate::bundle::source::{self, Tokens};
use crate::scaffold::names::is_reserved;
use proc_macro2::TokenStream;
use std::collections::{HashMap, HashSet};
use syn::Item;

const DEFINING_WORDS: [&str; 8] =
    ["struct", "enum", "union", "type", "fn", "const", "static", "trait"];

#[derive(Default)]
pub struct Expansion {
    /// The names that it may define, with the members of its traits.
    pub defines: HashSet<String>,
    /// For each `impl` of something defined elsewhere, the names in its trait and its type.
    pub impl_headers: Vec<Vec<String>>,
}

/// The rules of each macro, by its name. Namesakes share an entry.
pub struct Macros(HashMap<String, Vec<TokenStream>>);

/// What the rules of one macro hold.
#[derive(Default)]
struct Scan {
    expansion: Expansion,
    /// The variables that name what it defines.
    naming_variables: HashSet<String>,
    /// Each with the variables in it.
    headers: Vec<(Vec<String>, HashSet<String>)>,
}

impl Macros {
    pub fn defined_in(file: &syn::File) -> Self {
        let (mut macros, mut pending) = (HashMap::<_, Vec<_>>::new(), Vec::from_iter(&file.items));
        while let Some(item) = pending.pop() {
            match item {
                Item::Mod(module) => {
                    pending.extend(module.content.iter().flat_map(|(_, items)| items))
                }
                Item::Macro(it) if it.ident.is_some() => {
                    let name = it.ident.as_ref().map(source::name).unwrap_or_default();
                    macros.entry(name).or_default().push(it.mac.tokens.clone());
                }
                _ => {}
            }
        }
        Self(macros)
    }

    /// `None` if the call could make anything.
    pub fn expansion(&self, call: &syn::Macro) -> Option<Expansion> {
        let name = source::name(&call.path.segments.last()?.ident);
        // An exported macro has the name of its crate in front.
        let is_meant = |known: &str| {
            known == name || (known.starts_with("__") && known.ends_with(&format!("_{name}")))
        };
        let definitions: Vec<&TokenStream> =
            self.0.iter().filter(|(it, _)| is_meant(it)).flat_map(|it| it.1).collect();
        let mut scan = Scan::default();
        for rules in definitions.iter().map(|&rules| Tokens::new(rules.clone())) {
            let bodies = (2..rules.0.len())
                .filter(|&at| rules.is_punct(at - 1, '>'))
                .filter_map(|at| rules.group(at));
            for body in bodies {
                scan.items(&Tokens::new(body.stream()), &name)?;
            }
        }
        let Scan { mut expansion, naming_variables, headers } = scan;
        if !naming_variables.is_empty() {
            expansion
                .defines
                .extend(words(call.tokens.clone()).into_iter().filter(|word| !is_reserved(word)));
        }
        let for_others =
            headers.into_iter().filter(|(_, variables)| variables.is_disjoint(&naming_variables));
        expansion.impl_headers.extend(for_others.map(|(header, _)| header));
        (!definitions.is_empty()).then_some(expansion)
    }
}

impl Scan {
    /// `None` at anything but definitions, `impl` blocks and calls of the macro itself.
    fn items(&mut self, tokens: &Tokens, own_name: &str) -> Option<()> {
        let mut at = 0;
        while at < tokens.0.len() {
            let word = tokens.ident(at).map(source::name).unwrap_or_default();
            let end = (at..tokens.0.len())
                .find(|&end| tokens.braces(end).is_some() || tokens.is_punct(end, ';'));
            if tokens.is_punct(at, '$') {
                self.items(&Tokens::new(tokens.group(at + 1)?.stream()), own_name)?;
            } else if word == "impl" {
                self.header(tokens, at, end?);
                at = end?;
            } else if DEFINING_WORDS.contains(&word.as_str()) {
                let name_at = (at + 1..end?)
                    .find(|&it| !["fn", "mut"].iter().any(|word| tokens.is_word(it, word)))?;
                match tokens.is_punct(name_at, '$') {
                    true => self.naming_variables.insert(source::name(tokens.ident(name_at + 1)?)),
                    false => self.expansion.defines.insert(source::name(tokens.ident(name_at)?)),
                };
                if let Some(members) = tokens.braces(end?).filter(|_| word == "trait") {
                    self.expansion
                        .defines
                        .extend(words(members.stream()).into_iter().filter(|it| !is_reserved(it)));
                }
                at = end?;
            } else if word == "use"
                || word == "mod"
                || (tokens.is_punct(at + 1, '!') && !word.is_empty() && word != own_name)
            {
                return None;
            }
            at += 1;
        }
        Some(())
    }

    /// The bounds of parameters are no part of it: a blanket `impl` may meet them.
    fn header(&mut self, tokens: &Tokens, start: usize, end: usize) {
        let end = (start..end).find(|&at| tokens.is_word(at, "where")).unwrap_or(end);
        let (mut names, mut variables, mut depth) = (Vec::new(), HashSet::new(), 0);
        for at in start + 1..end {
            let in_parameters = depth > 0 || (at == start + 1 && tokens.is_punct(at, '<'));
            if in_parameters {
                depth += i32::from(tokens.is_punct(at, '<'));
                depth -= i32::from(tokens.is_punct(at, '>') && !tokens.is_punct(at - 1, '-'));
            } else if let Some(name) = tokens.ident(at).map(source::name) {
                if tokens.is_punct(at - 1, '$') {
                    _ = variables.insert(name)
                } else {
                    names.push(name)
                }
            }
        }
        self.headers.push((names, variables));
    }
}
