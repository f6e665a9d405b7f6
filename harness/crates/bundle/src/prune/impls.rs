//! A trait's `impl` is used without being named. It can apply only if its trait and every type in
//! its header exist, so it goes when one of those does.

use super::calls::Call;
use crate::analyse::pieces::{Header, HeaderPart, Kind};
use crate::analyse::program::ReferenceGraph;
use crate::text::Place;

/// The pieces without which an `impl` cannot apply.
pub struct Requirement {
    all: Vec<usize>,
    /// For a header that only a macro's arguments fill in: one of these.
    any: Option<Vec<usize>>,
}

impl Requirement {
    pub fn names_something(&self) -> bool {
        !self.all.is_empty() || self.any.is_some()
    }

    pub fn is_met(&self, kept: &[bool]) -> bool {
        let is_kept = |piece: &usize| kept[*piece];
        self.all.iter().all(is_kept) && self.any.as_ref().is_none_or(|any| any.iter().any(is_kept))
    }
}

/// One for each `impl` that the piece has, or that a macro makes in it.
pub fn requirements(program: &ReferenceGraph, piece: usize) -> Vec<Requirement> {
    if matches!(program.pieces[piece].kind, Kind::Macro { .. } | Kind::Import(_)) {
        return Vec::new();
    }
    let mut holders: Vec<usize> = program.targets(piece).collect();
    // A macro that is called among the members of an `impl` makes only members.
    let may_make_impls = program.pieces[piece].kind != Kind::TraitImpl;
    holders.retain(|&target| {
        may_make_impls && matches!(program.pieces[target].kind, Kind::Macro { .. })
    });
    holders.sort();
    holders.dedup();
    holders.push(piece);
    let mut found = Vec::new();
    for holder in holders {
        for header in &program.pieces[holder].headers {
            found.push(requirement(program, piece, holder, header));
        }
    }
    found
}

/// The trait that an `impl` block implements, if its members are pieces.
pub fn implemented_trait(program: &ReferenceGraph, block: usize) -> Option<usize> {
    let path = head(program, block, &program.pieces[block].headers.first()?.implemented);
    named_in(program, block, block, path).find(|&it| program.pieces[it].kind == Kind::Trait)
}

/// The path before any arguments.
fn head(program: &ReferenceGraph, holder: usize, part: &HeaderPart) -> Place {
    let code = &program.units[&program.owners[holder]].text.as_str()[part.place.clone()];
    part.place.start..part.place.start + code.find(['<', '(', '[', '{']).unwrap_or(code.len())
}

/// The header is written in `holder`, and is compiled as a part of `piece`.
fn requirement(
    program: &ReferenceGraph,
    piece: usize,
    holder: usize,
    header: &Header,
) -> Requirement {
    let named = |place: Place| Vec::from_iter(named_in(program, piece, holder, place));
    let mut all = Vec::new();
    for part in [&header.implemented, &header.implementer] {
        let whole = types_among(program, &named(part.place.clone())).filter(|_| part.is_plain);
        let surely = whole.or_else(|| types_among(program, &named(head(program, holder, part))));
        all.extend(surely.unwrap_or_default());
    }
    if !named(header.implemented.place.start..header.implementer.place.end).is_empty() {
        return Requirement { all, any: None };
    }
    // An `impl` must name something of its own crate. What this one names is an argument, or was
    // made by a macro beside it, or is not compiled on this machine.
    let Some(mut any) = types_among(program, &arguments(program, piece, holder)) else {
        return Requirement { all, any: None };
    };
    if program.pieces[piece].is_unseen || names_a_sibling(program, piece) {
        any.extend(program.pieces[piece].parent);
    }
    let words = &program.pieces[piece].unseen_words;
    if !words.is_empty() {
        let is_named = |it: &usize| {
            let other = &program.pieces[*it];
            matches!(other.kind, Kind::Type | Kind::Trait) && words.contains(&other.name)
        };
        any.extend(program.pieces_of(program.owners[piece]).filter(is_named));
    }
    Requirement { all, any: Some(any) }
}

/// What the piece may have given the macro `holder`. With another macro in between, all that it uses.
fn arguments(program: &ReferenceGraph, piece: usize, holder: usize) -> Vec<usize> {
    let is_other_macro =
        |it: usize| it != holder && matches!(program.pieces[it].kind, Kind::Macro { .. });
    match program.targets(piece).any(is_other_macro) {
        true => program.targets(piece).collect(),
        false => named_in(program, piece, piece, program.pieces[piece].place.clone()).collect(),
    }
}

fn names_a_sibling(program: &ReferenceGraph, piece: usize) -> bool {
    let Some(call) = Call::of(program, piece) else { return false };
    let siblings = program.pieces[piece].parent.into_iter().flat_map(|it| program.children(it));
    let mut others = siblings.filter(|&it| it != piece).filter_map(|it| Call::of(program, it));
    others.any(|other| call.words.iter().any(|word| other.may_define(word)))
}

fn named_in(
    program: &ReferenceGraph,
    piece: usize,
    holder: usize,
    place: Place,
) -> impl Iterator<Item = usize> {
    let source = program.crate_of(holder).id;
    program.references[piece].iter().filter_map(move |reference| {
        let name = reference.written.name?;
        (name.source == source && place.contains(&name.offset)).then_some(reference.target)
    })
}

/// The types and traits, with aliases followed. A module stands for those that its macros make.
/// `None` if an alias hides what it stands for.
fn types_among(program: &ReferenceGraph, pieces: &[usize]) -> Option<Vec<usize>> {
    let mut types = Vec::new();
    for &piece in pieces {
        match program.pieces[piece].kind {
            Kind::Type | Kind::Trait | Kind::Module => types.push(piece),
            Kind::Alias { is_plain: false } => return None,
            Kind::Alias { is_plain: true } => {
                // A trait there may be a bound, which is no part of the type.
                let mut parts: Vec<usize> = program.targets(piece).collect();
                parts.retain(|&part| program.pieces[part].kind != Kind::Trait);
                types.extend(types_among(program, &parts)?);
            }
            _ => {}
        }
    }
    Some(types)
}
