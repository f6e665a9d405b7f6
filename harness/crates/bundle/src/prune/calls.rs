//! The compiler reports a use of what a macro call makes as a use of the module or the `impl`
//! around the call. The name that was used tells which of its calls is meant.

use crate::analyse::pieces::Kind;
use crate::analyse::program::{Reference, ReferenceGraph};
use std::collections::BTreeSet;

/// A macro call among items.
pub struct Call<'a> {
    /// All that it may define. `None` if it could make anything.
    pub names: Option<BTreeSet<&'a str>>,
    /// Its words, with those of the macros that it expands.
    pub words: BTreeSet<&'a str>,
}

impl<'a> Call<'a> {
    /// `None` for a piece of another kind.
    pub fn of(program: &'a ReferenceGraph, index: usize) -> Option<Self> {
        let piece = &program.pieces[index];
        let Kind::MacroCall(in_arguments) = &piece.kind else { return None };
        let mut words = BTreeSet::from_iter(piece.words.iter().map(String::as_str));
        let mut names = BTreeSet::new();
        let mut is_known = None;
        for expanded in program.targets(index).map(|target| &program.pieces[target]) {
            let Kind::Macro { definitions, .. } = &expanded.kind else { continue };
            words.extend(expanded.words.iter().map(String::as_str));
            names.extend(definitions.names.iter().map(String::as_str));
            if definitions.takes_names {
                names.extend(in_arguments.iter().map(String::as_str));
            }
            is_known = Some(is_known.unwrap_or(true) && !definitions.is_unknown);
        }
        Some(Self { names: (is_known == Some(true)).then_some(names), words })
    }

    pub fn may_define(&self, name: &str) -> bool {
        self.names.as_ref().is_none_or(|names| names.contains(name))
    }
}

/// The name as it is written. It is empty if it is in a macro of a crate that is not bundled.
pub fn used_name<'a>(program: &'a ReferenceGraph, reference: &Reference) -> &'a str {
    let name = || {
        let end = reference.written.name?;
        let before = program.unit_at(end)?.text.as_str().get(..=end.offset)?;
        before.rsplit(|it: char| !it.is_alphanumeric() && it != '_').next()
    };
    name().unwrap_or_default()
}
