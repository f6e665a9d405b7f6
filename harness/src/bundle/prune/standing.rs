//! What the compiler's findings mean for each piece.

use super::findings::Findings;
use super::pieces::{Conditional, Kind, Lines, Piece};
use std::collections::{BTreeSet, HashSet};

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Unknown,
    /// The compiler found it unused, and no judge could differ.
    Barred,
    Called,
    /// No code was made for it, so only other such code can need it.
    Idle,
}

pub struct Evidence<'a> {
    pub pieces: &'a [Piece],
    pub by_name: &'a [bool],
    pub findings: &'a Findings,
    pub called_lines: Option<&'a BTreeSet<usize>>,
    pub conditionals: Vec<&'a Conditional>,
    /// What conditional code mentions, directly or not.
    pub unseen_words: HashSet<&'a str>,
}

impl Evidence<'_> {
    pub fn is_called(&self, lines: &Lines) -> bool {
        self.called_lines.is_some_and(|called| called.range(lines.clone()).next().is_some())
    }

    fn has_code(&self, piece: &Piece) -> bool {
        let in_macros = matches!(&piece.kind, Kind::MacroCall(it) if it.sources.iter().any(|lines| self.is_called(lines)));
        in_macros || self.is_called(&piece.lines)
    }

    pub fn standings(&self) -> Vec<Standing> {
        fn member(piece: &Piece) -> Option<(&str, &str)> {
            if let Kind::TraitMember { of } = &piece.kind { Some((of, &piece.name)) } else { None }
        }
        // A trait's member and those of its `impl` blocks stay or go together. A macro may hold one.
        let called = self.pieces.iter().filter(|piece| self.is_called(&piece.lines));
        let called_members: HashSet<_> = called.filter_map(member).collect();
        let named =
            self.pieces.iter().zip(self.by_name).filter(|(_, kept)| **kept).map(|(piece, _)| piece);
        let macro_words: HashSet<&String> =
            named.filter(|it| matches!(it.kind, Kind::Alias)).flat_map(|it| &it.words).collect();
        let standing = |(index, piece): (usize, &Piece)| {
            let is_spared = self.findings.spared_names.contains(&piece.name)
                || self.findings.spared_impls.contains(&index)
                || self.unseen_words.contains(piece.name.as_str())
                || member(piece).is_some_and(|it| {
                    called_members.contains(&it) || macro_words.contains(&piece.name)
                });
            let needs_a_call = piece.is_function || !piece.implements.is_empty();
            if piece.is_function && self.is_called(&piece.lines) {
                Standing::Called
            } else if is_spared {
                Standing::Unknown
            } else if self.is_reported(piece) {
                Standing::Barred
            } else if needs_a_call && self.called_lines.is_some() && !self.has_code(piece) {
                Standing::Idle
            } else {
                Standing::Unknown
            }
        };
        self.pieces.iter().enumerate().map(standing).collect()
    }

    fn is_reported(&self, piece: &Piece) -> bool {
        self.findings.unused.contains(&piece.name_start)
            && match piece.kind {
                Kind::Value => true,
                // A trait in scope is used without being named, so any unseen code might need it.
                Kind::Import { .. } => !self.is_near_condition(piece),
                _ => false,
            }
    }

    fn is_near_condition(&self, piece: &Piece) -> bool {
        piece.parent.map(|parent| &self.pieces[parent].place).is_some_and(|module| {
            self.conditionals
                .iter()
                .any(|it| it.place.start < module.end && module.start < it.place.end)
        })
    }
}
