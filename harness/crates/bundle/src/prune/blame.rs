//! Tells which line of the solution needs a piece of a library.

use crate::analyse::pieces::Kind;
use crate::analyse::program::ReferenceGraph;
use crate::text::Origin;
use gavel_text::units::about_size;
use std::collections::{BTreeMap, VecDeque};

const LISTED_PARTS: usize = 4;

/// For each piece, the nearest place in the solution from which references lead to it. An `impl`
/// counts as needed by its type.
fn needed_by(program: &ReferenceGraph, kept: &[bool]) -> Vec<Option<Origin>> {
    let mut next: Vec<Vec<usize>> =
        (0..kept.len()).map(|piece| program.targets(piece).collect()).collect();
    for block in (0..kept.len())
        .filter(|&it| matches!(program.pieces[it].kind, Kind::TraitImpl | Kind::MacroCall(_)))
    {
        next[block].extend(program.children(block));
        program
            .targets(block)
            .filter(|&it| program.pieces[it].kind == Kind::Type)
            .for_each(|it| next[it].push(block));
    }
    let is_code = |&piece: &usize| {
        program.crate_of(piece).is_own() && !program.pieces[piece].kind.is_import()
    };
    let references = (0..kept.len()).filter(is_code).flat_map(|piece| &program.references[piece]);
    let mut pending = VecDeque::from_iter(references.map(|it| (it.target, it.written.site)));
    let mut places = vec![None; kept.len()];
    while let Some((piece, place)) = pending.pop_front() {
        if kept[piece] && places[piece].is_none() && !program.crate_of(piece).is_own() {
            places[piece] = Some(place);
            pending.extend(next[piece].iter().map(|&it| (it, place)));
        }
    }
    places
}

/// The lines of the solution that bring in the most code, in words.
pub fn largest_parts(program: &ReferenceGraph, kept: &[bool]) -> Vec<String> {
    let mut sizes: BTreeMap<(Origin, &str), usize> = BTreeMap::new();
    for (piece, place) in needed_by(program, kept).into_iter().enumerate() {
        let inner: usize = program.children(piece).map(|it| program.pieces[it].place.len()).sum();
        if let Some(place) = place.filter(|_| program.pieces[piece].kind != Kind::Module) {
            let own = program.pieces[piece].place.len().saturating_sub(inner);
            *sizes.entry((place, &program.crate_of(piece).package.name)).or_default() += own;
        }
    }
    let mut parts = Vec::from_iter(sizes);
    parts.sort_by_key(|(_, size)| std::cmp::Reverse(*size));
    let in_words = |&((place, name), size): &((Origin, &str), usize)| {
        program
            .message_at(Some(place), &format!("this needs {} of {name}", about_size(size as u64)))
    };
    parts.iter().take(LISTED_PARTS).map(in_words).collect()
}

impl ReferenceGraph {
    /// A user cannot change a published crate, so a message about one starts at the solution's line.
    pub fn message_for_user(&self, kept: &[bool], origin: Option<Origin>, message: &str) -> String {
        let piece = origin.and_then(|it| self.piece_at(it));
        let Some(piece) = piece.filter(|&it| self.crate_of(it).package.is_from_registry()) else {
            return self.message_at(origin, message);
        };
        let (places, krate) = (needed_by(self, kept), self.crate_of(piece));
        let around =
            self.ancestors(piece).chain(self.pieces_of(self.owners[piece])).chain(0..kept.len());
        let lead = format!(
            "this needs a part of `{}` that cannot be written into one file, and the judge does not supply that crate; do without it",
            krate.package.name
        );
        let line = self.message_at(around.into_iter().find_map(|it| places[it]), &lead);
        let mismatch = krate.mismatch.iter().flat_map(|it| ["\n", it]).collect::<String>();
        format!("{line}{mismatch}\nthe cause is at {}", self.message_at(origin, message))
    }
}
