//! Decides which pieces stay.

use super::findings::Findings;
use super::pieces::{Conditional, Inventory, Kind, Piece};
use super::standing::{Evidence, Standing};
use std::collections::HashSet;

type Names<'a> = HashSet<&'a str>;

struct Walk<'a> {
    pieces: &'a [Piece],
    kept: Vec<bool>,
    standings: Vec<Standing>,
    /// Mentioned by code that stays.
    words: Names<'a>,
    /// Mentioned by code that stays and is not known to be called.
    uncalled_words: Names<'a>,
    /// What the libraries define.
    types: Names<'a>,
    traits: Names<'a>,
    trait_members: HashSet<(&'a str, &'a str)>,
    modules: Names<'a>,
    /// Those of the types, traits and modules that stay.
    kept_names: Names<'a>,
}

/// All that is mentioned.
pub fn by_name(inventory: &Inventory) -> Vec<bool> {
    let mut walk = Walk::new(&inventory.pieces, vec![Standing::Unknown; inventory.pieces.len()]);
    inventory.roots.iter().for_each(|root| walk.mention(&root.words, Standing::Unknown));
    walk.run(Scope::Program).kept
}

/// What is left of `by_name` after the compiler's findings.
pub fn kept(inventory: &Inventory, by_name: &[bool], findings: &Findings) -> Vec<bool> {
    let pieces = &inventory.pieces;
    let is_dropped = |at: usize| {
        pieces.iter().zip(by_name).any(|(piece, kept)| !kept && piece.place.contains(&at))
    };
    let conditionals: Vec<&Conditional> =
        inventory.conditionals.iter().filter(|it| !is_dropped(it.place.start)).collect();
    let mut unseen = Walk::new(pieces, vec![Standing::Unknown; pieces.len()]);
    conditionals.iter().for_each(|it| unseen.mention(&it.words, Standing::Unknown));
    let evidence = Evidence {
        pieces,
        by_name,
        findings,
        // Code that is out of the compiler's sight may call any `impl`.
        called_lines: findings.called_lines.as_ref().filter(|_| conditionals.is_empty()),
        unseen_words: unseen.run(Scope::Named).words,
        conditionals,
    };
    let mut walk = Walk::new(pieces, evidence.standings());
    for root in &inventory.roots {
        let is_called = root.lines.as_ref().is_some_and(|lines| evidence.is_called(lines));
        walk.mention(&root.words, if is_called { Standing::Called } else { Standing::Unknown });
    }
    walk.run(Scope::Program).kept
}

#[derive(PartialEq)]
enum Scope {
    Program,
    /// Only what is named is followed.
    Named,
}

impl<'a> Walk<'a> {
    fn new(pieces: &'a [Piece], standings: Vec<Standing>) -> Self {
        let named = |wanted: fn(&Kind) -> bool| {
            pieces.iter().filter(move |it| wanted(&it.kind)).map(|it| it.name.as_str())
        };
        let members = pieces.iter().flat_map(|piece| match &piece.kind {
            Kind::Trait { members } => {
                members.iter().map(|it| (piece.name.as_str(), it.as_str())).collect()
            }
            _ => Vec::new(),
        });
        Self {
            pieces,
            kept: vec![false; pieces.len()],
            standings,
            uncalled_words: Names::new(),
            words: Names::new(),
            types: named(|kind| matches!(kind, Kind::Type)).collect(),
            traits: named(|kind| matches!(kind, Kind::Trait { .. })).collect(),
            trait_members: members.collect(),
            modules: named(|kind| matches!(kind, Kind::Module)).collect(),
            kept_names: Names::new(),
        }
    }

    fn mention(&mut self, words: &'a HashSet<String>, by: Standing) {
        self.words.extend(words.iter().map(String::as_str));
        if by != Standing::Called {
            self.uncalled_words.extend(words.iter().map(String::as_str));
        }
    }

    fn run(mut self, scope: Scope) -> Self {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for index in 0..self.pieces.len() {
                let piece = &self.pieces[index];
                let counts = scope == Scope::Program || self.words.contains(piece.name.as_str());
                if !self.kept[index] && counts && self.may_stay(index) && self.is_needed(index) {
                    self.keep(index);
                    changed = true;
                }
            }
        }
        self
    }

    fn keep(&mut self, index: usize) {
        let piece = &self.pieces[index];
        if !std::mem::replace(&mut self.kept[index], true) {
            self.mention(&piece.words, self.standings[index]);
            if matches!(piece.kind, Kind::Type | Kind::Trait { .. } | Kind::Module) {
                self.kept_names.insert(&piece.name);
            }
            piece.parent.into_iter().for_each(|parent| self.keep(parent));
        }
    }

    fn may_stay(&self, index: usize) -> bool {
        let piece = &self.pieces[index];
        match (self.standings[index], &piece.kind) {
            (Standing::Unknown | Standing::Called, _) => true,
            (Standing::Barred, _) | (Standing::Idle, Kind::TraitImpl { .. }) => false,
            (Standing::Idle, Kind::MacroCall(expansion)) => {
                expansion.defines.iter().any(|name| self.words.contains(name.as_str()))
            }
            (Standing::Idle, Kind::TraitMember { of }) if self.is_foreign(of, piece) => true,
            (Standing::Idle, _) => self.uncalled_words.contains(piece.name.as_str()),
        }
    }

    /// Whether the member is of a trait that no library in the bundle defines.
    fn is_foreign(&self, of: &str, member: &Piece) -> bool {
        !self.trait_members.contains(&(of, member.name.as_str()))
    }

    fn is_needed(&self, index: usize) -> bool {
        let piece = &self.pieces[index];
        let is_mentioned = |name: &String| self.words.contains(name.as_str());
        let holder = piece.parent.map(|parent| (&self.pieces[parent].kind, self.kept[parent]));
        let holder_allows = match holder {
            Some((Kind::InherentImpl { header }, _)) => self.has_all_of(header),
            Some((Kind::TraitImpl { .. } | Kind::Trait { .. }, is_kept)) => is_kept,
            _ => true,
        };
        holder_allows
            && match &piece.kind {
                Kind::Module | Kind::Value | Kind::Type | Kind::Alias => is_mentioned(&piece.name),
                Kind::Trait { members } => {
                    is_mentioned(&piece.name) || members.iter().any(is_mentioned)
                }
                Kind::TraitMember { of } => is_mentioned(&piece.name) || self.is_foreign(of, piece),
                Kind::TraitImpl { header } => self.has_all_of(header),
                // Its members bring it in.
                Kind::InherentImpl { .. } => false,
                Kind::Import { path, public } => {
                    let is_in_use = holder.is_some_and(|(_, is_kept)| is_kept);
                    self.is_import_needed(piece, path, *public, is_in_use)
                }
                Kind::MacroCall(expansion) => {
                    expansion.defines.iter().any(is_mentioned)
                        || expansion.impl_headers.iter().any(|it| self.has_all_of(it))
                }
                Kind::Always => true,
            }
    }

    /// Whether each of the libraries' types and traits among `names` stays.
    fn has_all_of(&self, names: &[String]) -> bool {
        let is_ours = |name: &&String| {
            self.types.contains(name.as_str()) || self.traits.contains(name.as_str())
        };
        names.iter().filter(is_ours).all(|name| self.kept_names.contains(name.as_str()))
    }

    fn is_import_needed(
        &self,
        piece: &Piece,
        path: &[String],
        public: bool,
        module_stays: bool,
    ) -> bool {
        let target = path.last().map_or("", String::as_str);
        let is_ours = path.first().is_some_and(|first| {
            ["crate", "self", "super"].contains(&first.as_str())
                || self.modules.contains(first.as_str())
        });
        if !public && !module_stays {
            false
        } else if piece.name.is_empty() {
            !(is_ours && self.modules.contains(target)) || self.kept_names.contains(target)
        } else {
            // What comes from elsewhere, or from a macro, may be a trait.
            let is_defined_here = is_ours
                && self
                    .pieces
                    .iter()
                    .any(|it| it.name == target && !matches!(it.kind, Kind::Import { .. }));
            let may_be_trait = !is_defined_here && target.starts_with(char::is_uppercase);
            let is_kept_trait = self.traits.contains(target) && self.kept_names.contains(target);
            self.words.contains(piece.name.as_str())
                || is_kept_trait
                || (may_be_trait && module_stays)
        }
    }
}
