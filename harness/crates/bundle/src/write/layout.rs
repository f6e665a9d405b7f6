//! Where each crate goes in the bundle: at its root, or in a module with a free name.

use super::cut::Cut;
use crate::analyse::program::ReferenceGraph;
use crate::crates::{BINARY, Role};
use crate::paths::Kind;
use std::collections::{BTreeMap, BTreeSet};

pub struct Layout {
    /// By the index of the crate. Those at the root have none.
    modules: BTreeMap<usize, String>,
    /// A macro is in scope for all that follows it, so one of the solution could replace one that
    /// a library calls.
    pub has_libraries_first: bool,
    /// The root has `extern crate alloc`.
    pub declares_alloc: bool,
}

impl Layout {
    /// The binary is the first of `cuts`.
    pub fn new(program: &ReferenceGraph, cuts: &[Cut]) -> Self {
        let is_at_root = |cut: &&Cut| match program.crates[cut.krate].role {
            Role::Binary => true,
            Role::Solution => can_share_root(program, &cuts[BINARY], cut),
            Role::Library => false,
        };
        let (roots, others): (Vec<&Cut>, Vec<&Cut>) = cuts.iter().partition(is_at_root);
        let mut modules: BTreeMap<usize, String> = BTreeMap::new();
        for cut in &others {
            let is_free = |name: &String| {
                modules.values().all(|taken| taken != name)
                    && !program.crates.iter().any(|it| it.is_supplied && it.name == *name)
                    && !roots.iter().any(|root| means_other(program, root, name, cut.krate))
            };
            let stem = &program.crates[cut.krate].name;
            let numbered = (2..).map(|number: u32| format!("{stem}_{number}"));
            let mut names = [stem.clone(), format!("{stem}_crate")].into_iter().chain(numbered);
            modules.insert(cut.krate, names.find(is_free).unwrap_or_default());
        }
        let library_words: BTreeSet<String> =
            others.iter().flat_map(|it| it.tokens.words()).collect();
        let has_libraries_first = roots.iter().any(|root| may_define_macro(root, &library_words));
        let declares_alloc = roots.iter().any(|root| root.scopes.root().binds("alloc"));
        Self { modules, has_libraries_first, declares_alloc }
    }

    pub fn module(&self, krate: usize) -> Option<&str> {
        self.modules.get(&krate).map(String::as_str)
    }

    pub fn path_to(&self, krate: usize) -> String {
        self.module(krate).map_or("crate".into(), |name| format!("crate::{name}"))
    }
}

/// The solution reads best at the root. It can be there if `main` is all of the binary, and names
/// nothing that the solution's items could hide.
fn can_share_root(program: &ReferenceGraph, binary: &Cut, solution: &Cut) -> bool {
    const HARMLESS: [&str; 5] = ["fn", "main", "None", "Some", "deprecated"];
    let dependencies = &program.crates[BINARY].dependencies;
    let scope = solution.scopes.root();
    let mut first_words = binary.mentions.iter().filter_map(|it| it.tree.words.first());
    let is_harmless = |name: &str| HARMLESS.contains(&name) || dependencies.contains_key(name);
    let root = program.pieces_of(solution.krate).start;
    first_words.all(|word| is_harmless(&word.name) && !scope.binds(&word.name))
        && program.children(root).all(|piece| program.pieces[piece].name != "main")
}

/// Whether `name` could mean something besides `krate` in a crate at the root.
fn means_other(program: &ReferenceGraph, root: &Cut, name: &str, krate: usize) -> bool {
    let starts_path = root.mentions.iter().any(|mention| {
        let words = &mention.tree.words;
        let is_path = words.len() > 1 || mention.kind == Kind::Use;
        is_path && words.first().is_some_and(|it| it.name == name)
    });
    root.scopes.root().binds(name)
        || program.crates[root.krate].dependencies.get(name).map_or(starts_path, |&it| it != krate)
}

fn may_define_macro(root: &Cut, names: &BTreeSet<String>) -> bool {
    // A macro that is called among the items may define any other.
    let mut found = root.tokens.indices().any(|at| root.tokens.macro_arguments(at).is_some());
    root.tokens.walk(&mut |tokens, at| {
        let is_definition = tokens.is_word(at, "macro_rules");
        found |= is_definition && tokens.word(at + 2).is_none_or(|name| names.contains(&name));
    });
    found
}
