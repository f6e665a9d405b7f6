//! The modules of a text, with the names in each that could hide a crate.

use crate::paths::{Kind, Leaf, Mention};
use crate::text::Place;
use crate::tokens::Tokens;
use std::collections::BTreeSet;

/// The root comes first, and each module comes after its parent.
pub struct Scopes(Vec<Scope>);

#[derive(Default)]
pub struct Scope {
    /// With its braces.
    pub place: Place,
    pub parent: Option<usize>,
    /// Its modules, types and traits.
    pub types: BTreeSet<String>,
    pub imports: Vec<Leaf>,
    /// The names that `extern crate` gives, each with the name of the crate.
    pub extern_crates: Vec<(String, String)>,
}

impl Scopes {
    pub fn new(tokens: &Tokens, mentions: &[Mention]) -> Self {
        let mut scopes = Self(vec![Scope { place: 0..usize::MAX, ..Scope::default() }]);
        scopes.scan(tokens, 0);
        for mention in mentions.iter().filter(|it| it.kind == Kind::Use && !it.in_macro) {
            let scope = scopes.index_at(mention.tree.place.start);
            scopes.0[scope].imports.extend(mention.tree.leaves(&[]));
        }
        scopes
    }

    fn scan(&mut self, tokens: &Tokens, scope: usize) {
        for at in tokens.indices() {
            if tokens.is_any_word(at, &["mod", "struct", "enum", "union", "trait", "type"]) {
                self.0[scope].types.extend(tokens.word(at + 1));
            }
            if let Some(item) = ExternCrate::at(tokens, at) {
                self.0[scope].extern_crates.push((item.binding, item.name));
            }
            let Some(inside) = tokens.inside(at).filter(|_| !tokens.is_macro_body(at)) else {
                continue;
            };
            if tokens.is_word(at.wrapping_sub(2), "mod") {
                let place = tokens.place(at, at);
                self.0.push(Scope { place, parent: Some(scope), ..Scope::default() });
                self.scan(&inside, self.0.len() - 1);
            } else {
                self.scan(&inside, scope);
            }
        }
    }

    fn index_at(&self, at: usize) -> usize {
        self.0.iter().rposition(|scope| scope.place.contains(&at)).unwrap_or_default()
    }

    pub fn root(&self) -> &Scope {
        &self.0[0]
    }

    /// An `extern crate … as name` at the root gives a crate that name in every module.
    pub fn real_name<'a>(&'a self, name: &'a str) -> &'a str {
        let mut aliases = self.root().extern_crates.iter();
        aliases.find(|(binding, _)| binding == name).map_or(name, |(_, real)| real)
    }

    pub fn at(&self, at: usize) -> &Scope {
        &self.0[self.index_at(at)]
    }

    /// The module at a place, then those whose names it takes with `use super::*`.
    pub fn visible_at(&self, at: usize) -> impl Iterator<Item = &Scope> {
        std::iter::successors(Some(self.at(at)), |scope| {
            let takes_all = |leaf: &Leaf| leaf.binding.is_none() && leaf.path == ["super"];
            Some(&self.0[scope.parent.filter(|_| scope.imports.iter().any(takes_all))?])
        })
    }
}

impl Scope {
    pub fn binds(&self, name: &str) -> bool {
        self.types.contains(name)
            || self.imports.iter().any(|leaf| leaf.binding.as_deref() == Some(name))
            || self.extern_crates.iter().any(|(binding, _)| binding == name)
    }
}

pub struct ExternCrate {
    pub name: String,
    pub binding: String,
    /// From `extern` to the semicolon.
    pub place: Place,
    pub macro_use: Option<Place>,
}

impl ExternCrate {
    pub fn at(tokens: &Tokens, at: usize) -> Option<Self> {
        if !tokens.is_word(at, "extern") || !tokens.is_word(at + 1, "crate") {
            return None;
        }
        let name = tokens.word(at + 2)?;
        let alias = tokens.word(at + 4).filter(|_| tokens.is_word(at + 3, "as"));
        let last = at + if alias.is_some() { 5 } else { 3 };
        let ends_item = |at: &usize| tokens.is_punct(*at, ';') || tokens.braces(*at).is_some();
        let before = (0..at).rev().take_while(|at| !ends_item(at));
        let mut attributes = before.filter_map(|at| tokens.attribute(at));
        tokens.is_punct(last, ';').then(|| Self {
            binding: alias.unwrap_or(name.clone()),
            name,
            place: tokens.place(at, last),
            macro_use: attributes.find(|it| it.content.is_word(0, "macro_use")).map(|it| it.place),
        })
    }
}
