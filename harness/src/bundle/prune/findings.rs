//! What the compiler has said about a bundle's pieces.

use super::implemented::{Implemented, type_head};
use super::pieces::{Inventory, Kind, Piece};
use crate::build::Diagnostic;
use std::collections::{BTreeSet, HashSet};

#[derive(Default)]
pub struct Findings {
    /// Where the names and imports start that it reported as unused.
    pub unused: BTreeSet<usize>,
    /// The lines of the functions that it made code for, while those are trusted.
    pub called_lines: Option<BTreeSet<usize>>,
    /// What it missed once they were left out.
    pub spared_names: HashSet<String>,
    pub spared_impls: HashSet<usize>,
}

impl Findings {
    pub fn note_unused(&mut self, diagnostics: &[Diagnostic]) {
        let lints =
            diagnostics.iter().filter(|it| ["dead_code", "unused_imports"].contains(&it.lint()));
        let spans = lints.flat_map(|it| &it.spans).filter(|span| span.is_primary);
        self.unused.extend(spans.map(|span| span.byte_start));
    }

    /// Code that never runs must still pass the type check. False if the errors ask for nothing
    /// that was left out.
    pub fn spare_what_is_missed(
        &mut self,
        errors: &[Diagnostic],
        inventory: &Inventory,
        kept: &[bool],
    ) -> bool {
        let before = self.spared_names.len() + self.spared_impls.len();
        let dropped: Vec<Dropped> =
            inventory.pieces.iter().enumerate().filter(|(index, _)| !kept[*index]).collect();
        for error in errors.iter().filter(|it| it.is_error()) {
            let quoted: Vec<String> =
                error.message.split('`').skip(1).step_by(2).map(type_head).collect();
            let missed: Vec<&Piece> = dropped
                .iter()
                .map(|(_, piece)| *piece)
                .filter(|it| quoted.contains(&it.name))
                .collect();
            self.spared_names.extend(missed.iter().map(|piece| piece.name.clone()));
            self.spared_impls.extend(missed_impls(error, &quoted, &missed, &dropped));
        }
        self.spared_names.len() + self.spared_impls.len() > before
    }
}

/// A piece that was left out, with its index.
type Dropped<'a> = (usize, &'a Piece);

/// The narrowest guess that fits any. `quoted` are the names in the error, and `missed` the
/// pieces of those names.
fn missed_impls(
    error: &Diagnostic,
    quoted: &[String],
    missed: &[&Piece],
    dropped: &[Dropped],
) -> Vec<usize> {
    let unmet = unmet_bounds(error.text());
    let is_for_quoted = |it: &Implemented| quoted.iter().any(|head| it.is_for(head));
    let has_missed_member = |it: &Implemented| {
        missed.iter().any(|piece| matches!(&piece.kind, Kind::TraitMember { of } if it.is_of(of)))
    };
    let guesses: [&dyn Fn(&Implemented) -> bool; 5] = [
        &|it| unmet.iter().any(|(of, head)| it.is_of(of) && it.is_for(head)),
        &|it| has_missed_member(it) && is_for_quoted(it),
        &|it| unmet.iter().any(|(of, _)| it.is_of(of)),
        &has_missed_member,
        &|it| missed.is_empty() && is_for_quoted(it),
    ];
    let fitting = |fits: &dyn Fn(&Implemented) -> bool| -> Vec<usize> {
        let fitting = dropped.iter().filter(|(_, piece)| piece.implements.iter().any(fits));
        fitting.map(|(index, _)| *index).collect()
    };
    guesses.into_iter().map(fitting).find(|it| !it.is_empty()).unwrap_or_default()
}

/// The trait and the head of the type of each bound that an error says is not met.
fn unmet_bounds(text: &str) -> Vec<(String, String)> {
    let parts: Vec<&str> = text.split('`').collect();
    let bound = |it: &[&str]| match it[1] {
        " is not implemented for " | " might be missing for " => {
            Some((type_head(it[0]), type_head(it[2])))
        }
        " to implement " => Some((type_head(it[2]), type_head(it[0]))),
        _ => None,
    };
    let written_out = parts.iter().skip(1).step_by(2).filter_map(|quoted| quoted.split_once(": "));
    let written_out = written_out.map(|(kind, of)| (type_head(of), type_head(kind)));
    parts.windows(3).filter_map(bound).chain(written_out).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_names_the_trait_and_the_kind_of_type() {
        let text = "^^^ the trait `io::Readable<u8>` is not implemented for `(usize, usize)`\n\
                    note: an implementation of `Add` might be missing for `algo::Mint<7>`, as `Fx: Hasher`";
        let expected = [("Readable", "("), ("Add", "Mint"), ("Hasher", "Fx")]
            .map(|(a, b)| (a.into(), b.into()));
        assert_eq!(unmet_bounds(text), expected);
    }
}
