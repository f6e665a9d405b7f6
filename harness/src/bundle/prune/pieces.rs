//! The pieces of a bundle's libraries that can be left out one by one.

use super::implemented::Implemented;
use super::macros::Expansion;
use crate::bundle::mentions::Tree;
use crate::bundle::source::Place;
use proc_macro2::Span;
use std::collections::HashSet;

pub struct Inventory {
    pub pieces: Vec<Piece>,
    pub use_items: Vec<(Place, Tree)>,
    /// The solution's own items.
    pub roots: Vec<Root>,
    pub conditionals: Vec<Conditional>,
}

pub struct Root {
    pub words: HashSet<String>,
    /// If it is a function.
    pub lines: Option<Lines>,
}

/// Code that a judge may build and this machine does not.
pub struct Conditional {
    pub place: Place,
    pub words: HashSet<String>,
}

pub type Lines = std::ops::RangeInclusive<usize>;

pub fn lines(span: Span) -> Lines {
    span.start().line..=span.end().line
}

pub struct Piece {
    pub place: Place,
    pub lines: Lines,
    pub kind: Kind,
    /// It is of use only if it is called while the program runs, which a `const fn` need not be.
    pub is_function: bool,
    /// Not empty if it is one or more `impl` blocks that only a call can use.
    pub implements: Vec<Implemented>,
    pub name: String,
    /// Where the compiler points when it finds the piece unused.
    pub name_start: usize,
    /// Those of the pieces inside it are not among them.
    pub words: HashSet<String>,
    /// The module, `impl` or trait that it stands in.
    pub parent: Option<usize>,
}

pub enum Kind {
    Module,
    /// A function, a constant or a static, free or in an inherent `impl`.
    Value,
    /// A struct, an enum or a union.
    Type,
    /// A type alias or a macro.
    Alias,
    Trait {
        members: Vec<String>,
    },
    /// A member of a trait or of its `impl`. It can go only if the trait is a library's.
    TraitMember {
        of: String,
    },
    /// With the names in its trait and its type.
    TraitImpl {
        header: Vec<String>,
    },
    InherentImpl {
        header: Vec<String>,
    },
    /// `name` is empty for a glob.
    Import {
        path: Vec<String>,
        public: bool,
    },
    MacroCall(Expansion),
    Always,
}
