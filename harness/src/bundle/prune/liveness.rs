//! Decides which pieces stay.

use super::Unused;
use super::pieces::{Inventory, Kind, Piece};
use std::collections::HashSet;

type Names<'a> = HashSet<&'a str>;

struct Walk<'a> {
    pieces: &'a [Piece],
    kept: Vec<bool>,
    /// The compiler found these unused, and no judge could differ.
    barred: Vec<bool>,
    /// Mentioned by code that stays.
    words: Names<'a>,
    /// What the libraries define.
    types: Names<'a>,
    traits: Names<'a>,
    trait_members: HashSet<(&'a str, &'a str)>,
    modules: Names<'a>,
    /// Those of the types, traits and modules that stay.
    kept_names: Names<'a>,
}

pub fn kept(inventory: &Inventory, unused: &Unused) -> Vec<bool> {
    let pieces = &inventory.pieces;
    // What a judge may build and this machine does not is out of the compiler's sight.
    let unseen =
        Walk::new(pieces, vec![false; pieces.len()]).run(&inventory.conditional_words, false).words;
    let is_barred = |piece: &Piece| {
        let is_reported = match piece.kind {
            Kind::Value => unused.starts.contains(&piece.name_start),
            // A trait in scope is used without being named, so any unseen code might need it.
            Kind::Import { .. } => {
                unused.starts.contains(&piece.name_start) && !inventory.is_near_condition(piece)
            }
            _ => false,
        };
        let is_needed = unused.spared.contains(&piece.name) || unseen.contains(piece.name.as_str());
        (is_reported && !is_needed)
            || (inventory.conditional_places.is_empty()
                && inventory.is_reader_among(piece, &unused.readers))
    };
    Walk::new(pieces, pieces.iter().map(is_barred).collect()).run(&inventory.root_words, true).kept
}

impl Inventory {
    fn is_reader_among(&self, piece: &Piece, readers: &[&str]) -> bool {
        let modules = std::iter::successors(piece.parent, |&module| self.pieces[module].parent);
        let is_an_impl = matches!(piece.kind, Kind::TraitImpl { .. } | Kind::MacroCall(_));
        is_an_impl
            && readers.iter().any(|&reader| piece.words.contains(reader))
            && modules.map(|module| self.pieces[module].name.as_str()).eq(["readable", "contest"])
    }

    /// Whether code that this machine does not build stands in the piece's module.
    fn is_near_condition(&self, piece: &Piece) -> bool {
        let module = piece.parent.map(|parent| &self.pieces[parent].place);
        module.is_some_and(|module| {
            self.conditional_places.iter().any(|it| it.start < module.end && module.start < it.end)
        })
    }
}

impl<'a> Walk<'a> {
    fn new(pieces: &'a [Piece], barred: Vec<bool>) -> Self {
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
            barred,
            words: Names::new(),
            types: named(|kind| matches!(kind, Kind::Type)).collect(),
            traits: named(|kind| matches!(kind, Kind::Trait { .. })).collect(),
            trait_members: members.collect(),
            modules: named(|kind| matches!(kind, Kind::Module)).collect(),
            kept_names: Names::new(),
        }
    }

    /// Unless `is_whole_program`, only what is named is followed.
    fn run(mut self, roots: &'a HashSet<String>, is_whole_program: bool) -> Self {
        self.words.extend(roots.iter().map(String::as_str));
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for index in 0..self.pieces.len() {
                let piece = &self.pieces[index];
                let counts = is_whole_program || self.words.contains(piece.name.as_str());
                if !self.kept[index] && !self.barred[index] && counts && self.is_needed(index) {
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
            self.words.extend(piece.words.iter().map(String::as_str));
            if matches!(piece.kind, Kind::Type | Kind::Trait { .. } | Kind::Module) {
                self.kept_names.insert(&piece.name);
            }
            piece.parent.into_iter().for_each(|parent| self.keep(parent));
        }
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
                Kind::TraitMember { of } => {
                    is_mentioned(&piece.name)
                        || !self.trait_members.contains(&(of.as_str(), piece.name.as_str()))
                }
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
