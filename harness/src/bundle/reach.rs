//! Decides which library modules the solution reaches.

use super::crates::Dependency;
use super::hidden::Site;
use super::mentions::Kind;
use super::outline::Impl;
use super::resolve::Resolver;
use super::source;
use std::collections::{BTreeSet, HashMap, HashSet};

struct Walk<'a> {
    resolver: &'a Resolver<'a>,
    kept: BTreeSet<usize>,
    pending: Vec<usize>,
    /// Each word in kept code, with the modules that have it.
    words: HashMap<&'a str, BTreeSet<usize>>,
}

pub fn reached(resolver: &Resolver) -> BTreeSet<usize> {
    let program = resolver.program;
    let all = || 0..program.modules.len();
    let mut walk =
        Walk { resolver, kept: BTreeSet::new(), pending: Vec::new(), words: HashMap::new() };
    walk.keep(all().filter(|&module| program.is_own(module)));
    while !walk.pending.is_empty() {
        while let Some(module) = walk.pending.pop() {
            walk.follow_paths(module);
        }
        for module in all() {
            walk.keep_used_traits(module);
            if !walk.kept.contains(&module) && walk.extends_kept_types(module) {
                walk.keep([module]);
            }
        }
    }
    walk.kept
}

impl Walk<'_> {
    fn keep(&mut self, modules: impl IntoIterator<Item = usize>) {
        let program = self.resolver.program;
        for module in modules.into_iter().flat_map(|module| program.ancestors(module)) {
            if self.kept.insert(module) {
                self.pending.push(module);
            }
        }
    }

    fn follow_paths(&mut self, id: usize) {
        let (resolver, program) = (self.resolver, self.resolver.program);
        let (module, unit) = (&program.modules[id], program.unit_of(id));
        // A library's `pub use` is an offer, and counts only when a path goes through it.
        for (import, meaning) in module.imports.iter().zip(&resolver.imports[id]) {
            if !import.public || program.is_own(id) {
                self.keep(meaning.needs.iter().copied());
                self.keep(import.leaf.path.iter().flat_map(|name| macro_homes(resolver, id, name)));
            }
        }
        for item in &module.extern_crates {
            if let Some(Dependency::Inlined(used)) =
                unit.krate.dependencies.get(&source::name(&item.ident))
            {
                self.keep([program.units[*used].root]);
            }
        }
        let mut followed = HashSet::new();
        for mention in module.mentions.iter().filter(|mention| mention.kind != Kind::Use) {
            for word in &mention.tree.words {
                self.words.entry(&word.name).or_default().insert(id);
            }
            let path = mention.tree.path();
            if let (Kind::MacroCall, [name]) = (mention.kind, path.as_slice()) {
                self.keep(macro_homes(resolver, id, name));
            }
            if mention.kind != Kind::Member && followed.insert(path.clone()) {
                self.keep(resolver.resolve(id, &path, false).needs);
            }
        }
    }

    /// A method call reaches a trait that is in scope without naming it.
    fn keep_used_traits(&mut self, id: usize) {
        for (name, members) in &self.resolver.program.modules[id].traits {
            let callers = members.iter().filter_map(|member| self.words.get(member.as_str()));
            for caller in callers.flatten().copied().collect::<BTreeSet<usize>>() {
                self.keep(self.resolver.local(caller, name).needs);
            }
        }
    }

    /// An `impl` applies from wherever it stands.
    fn extends_kept_types(&self, id: usize) -> bool {
        let module = &self.resolver.program.modules[id];
        let is_called = |block: &&Impl| {
            let is_named = |member: &String| self.words.contains_key(member.as_str());
            block.members.as_ref().is_none_or(|members| members.iter().any(is_named))
        };
        let mut called = module.impls.iter().filter(is_called);
        called.any(|block| self.are_kept(&self.type_homes(id, &block.header)))
            || module.hiding_sites.iter().any(|site| self.hides_an_impl_for_kept(id, site))
    }

    fn hides_an_impl_for_kept(&self, id: usize, site: &Site) -> bool {
        let in_macro =
            site.called.iter().filter_map(|it| self.resolver.program.macro_headers.get(it));
        let given = self.type_homes(id, &site.paths);
        site.headers.iter().chain(in_macro.flatten()).any(|header| {
            let fixed = self.type_homes(id, &header.paths);
            let is_given_kept = header.has_variables && !given.is_disjoint(&self.kept);
            fixed.is_subset(&self.kept) && (is_given_kept || !fixed.is_empty())
        })
    }

    fn are_kept(&self, modules: &BTreeSet<usize>) -> bool {
        !modules.is_empty() && modules.is_subset(&self.kept)
    }

    /// The modules that define what the paths name. A macro's argument counts as defined where it
    /// is given, unless it is known from elsewhere.
    fn type_homes(&self, id: usize, paths: &[Vec<String>]) -> BTreeSet<usize> {
        let homes = |path: &Vec<String>| {
            let mut homes = self.resolver.resolve(id, path, false).homes;
            let here = path
                .last()
                .and_then(|name| self.resolver.program.modules[id].definitions.get(name));
            if homes.len() > 1 && here.is_some_and(|it| !it.is_type) {
                homes.remove(&id);
            }
            homes
        };
        paths.iter().flat_map(homes).collect()
    }
}

/// The modules that a macro called by its bare name in `caller` may come from.
fn macro_homes(resolver: &Resolver, caller: usize, name: &str) -> BTreeSet<usize> {
    let program = resolver.program;
    let defines = |&module: &usize| program.modules[module].macros.iter().any(|it| it == name);
    if defines(&caller) {
        return BTreeSet::new();
    }
    let (unit, index) = (program.unit_of(caller), program.modules[caller].unit);
    let siblings = (0..program.modules.len()).filter(|&it| program.modules[it].unit == index);
    let sources = unit.macro_sources.iter().chain([&index]);
    let exported = sources.flat_map(|&source| resolver.exported_macro(source, name));
    siblings.filter(defines).chain(exported.flatten()).collect()
}
