//! The parts of a crate that can be left out one by one.

use crate::text::Place;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// An item, a member or an import. Its own text is all of it that is in no piece inside it.
#[derive(Serialize, Deserialize)]
pub struct Piece {
    pub place: Place,
    pub parent: Option<usize>,
    pub kind: Kind,
    /// Empty if it has none.
    pub name: String,
    pub words: BTreeSet<String>,
    /// The open `cfg` attributes on it and around it.
    pub conditions: Vec<String>,
    /// One of those fails on this machine, so the compiler has said nothing about it.
    pub is_unseen: bool,
    /// The words of code that a judge may compile, and this machine does not.
    pub unseen_words: BTreeSet<String>,
    /// What a macro or an inner `impl` in it may define.
    pub inner_names: BTreeSet<String>,
    /// The trait `impl` blocks in its own text.
    pub headers: Vec<Header>,
    /// It is a `pub fn`, or a function with a body in a `pub trait`.
    pub is_public_function: bool,
    /// It works without being named, as a global allocator does.
    pub is_self_acting: bool,
    /// It gives a macro `_` or a `const` block, which are expressions only from edition 2024 on.
    pub passes_new_expression: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// A crate's root too.
    Module,
    /// A function, a constant or a static.
    Value,
    /// A struct, an enum or a union.
    Type,
    Alias {
        /// The type that it stands for has every type that it names as a part.
        is_plain: bool,
    },
    Macro {
        is_exported: bool,
        definitions: Definitions,
    },
    /// Among the items of a module or an inherent `impl`, with the words of its arguments.
    MacroCall(BTreeSet<String>),
    Trait,
    TraitMember,
    InherentImpl,
    InherentMember,
    TraitImpl,
    TraitImplMember,
    /// A `use` item, or a branch of one with braces.
    ImportGroup,
    Import(Import),
}

/// What the expansion of a macro can define.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Definitions {
    pub names: BTreeSet<String>,
    /// Also names that it is given.
    pub takes_names: bool,
    /// Also whatever it imports.
    pub is_unknown: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Import {
    pub path: Vec<String>,
    pub is_public: bool,
    /// It is a `self` or a `*` in braces, which the compiler places at the path before them.
    pub names_its_group: bool,
}

/// What stands between `impl` and its body, less the bounds, which a blanket `impl` may meet.
#[derive(Serialize, Deserialize)]
pub struct Header {
    /// The trait, with its arguments.
    pub implemented: HeaderPart,
    pub implementer: HeaderPart,
}

#[derive(Serialize, Deserialize)]
pub struct HeaderPart {
    pub place: Place,
    /// As for an alias.
    pub is_plain: bool,
}

impl Import {
    pub fn is_from_std(&self) -> bool {
        self.path.first().is_some_and(|first| ["std", "core", "alloc"].contains(&first.as_str()))
    }
}

impl Kind {
    /// Whether it can have a mark. What has none counts as a part of the piece around it.
    pub fn is_marked(&self) -> bool {
        !self.is_import() && !matches!(self, Self::TraitImplMember | Self::MacroCall(_))
    }

    pub fn is_import(&self) -> bool {
        matches!(self, Self::ImportGroup | Self::Import(_))
    }
}
