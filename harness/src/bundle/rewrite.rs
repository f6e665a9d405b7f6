//! Gives each crate's paths the meaning that they need once all crates are one.

use super::crates::{Dependency, External};
use super::mentions::{End, Kind, Mention, Tree};
use super::outline::Program;
use super::resolve::Resolver;
use super::source::{self, Edits, Place, place};
use std::collections::BTreeSet;
use syn::ItemExternCrate;

pub struct Rewriter<'a> {
    resolver: &'a Resolver<'a>,
    program: &'a Program,
    kept: &'a BTreeSet<usize>,
    /// The module that each unit becomes, or `None` for one at the root of the bundle.
    names: Vec<Option<String>>,
    /// The crates from a registry that kept code uses.
    pub externals: BTreeSet<External>,
    /// Items of libraries that work only at the root.
    pub root_items: BTreeSet<String>,
}

impl<'a> Rewriter<'a> {
    pub fn new(resolver: &'a Resolver, kept: &'a BTreeSet<usize>) -> Self {
        let (externals, root_items) = Default::default();
        let names = super::layout::module_names(resolver);
        Self { resolver, program: resolver.program, kept, names, externals, root_items }
    }

    pub fn module_name(&self, unit: usize) -> Option<&str> {
        self.names[unit].as_deref()
    }

    fn path_to(&self, unit: usize) -> String {
        self.module_name(unit).map_or("crate".into(), |name| format!("crate::{name}"))
    }

    /// The unit's inner attributes, and the rest of it.
    pub fn rewrite(&mut self, index: usize) -> (String, String) {
        let (program, unit) = (self.program, &self.program.units[index]);
        let mut edits = Edits::new(&unit.text);
        for (id, module) in program.modules.iter().enumerate().filter(|it| it.1.unit == index) {
            if !self.kept.contains(&id) {
                edits.remove(module.place.clone());
                continue;
            }
            let removed = self.remove_dead_imports(id, &mut edits);
            for mention in module.mentions.iter().filter(|it| it.kind != Kind::Member) {
                if !removed.iter().any(|place| place.contains(&mention.tree.place.start)) {
                    self.rewrite_tree(id, mention, &mention.tree, &mut edits);
                }
            }
            for item in &module.extern_crates {
                self.rewrite_extern_crate(id, item, &mut edits);
            }
        }
        let reexports = self.rename_exports(index, &mut edits);
        let body = edits.apply(unit.header_end..unit.text.len());
        (edits.apply(0..unit.header_end), body.trim_end().to_owned() + &reexports)
    }

    /// Removes what imports from modules that are left out. Returns the items that went whole.
    fn remove_dead_imports(&self, id: usize, edits: &mut Edits) -> Vec<Place> {
        let module = &self.program.modules[id];
        let imports = module.imports.iter().zip(&self.resolver.imports[id]);
        let dead = imports.filter(|(_, meaning)| !meaning.needs.is_subset(self.kept));
        let dead: BTreeSet<usize> = dead.map(|(import, _)| import.leaf.place.start).collect();
        let text = &self.program.unit_of(id).text;
        let mut removed = Vec::new();
        for (item, mention) in &module.use_items {
            if prune(&module.mentions[*mention].tree, &dead, text, edits) {
                edits.remove(item.clone());
                removed.push(item.clone());
            }
        }
        removed
    }

    fn rewrite_tree(&mut self, id: usize, mention: &Mention, tree: &Tree, edits: &mut Edits) {
        let Some(first) = tree.words.first() else {
            if let End::Group(branches) = &tree.end {
                branches.iter().for_each(|branch| self.rewrite_tree(id, mention, branch, edits));
            }
            return;
        };
        let (name, index) = (first.name.as_str(), self.program.modules[id].unit);
        let whole = tree.words.len() == 1 && matches!(tree.end, End::Name | End::Alias(_));
        if whole && let Some(source) = self.macro_source(id, mention, name) {
            return edits.insert(first.place.start, format!("{}::", self.path_to(source)));
        }
        if whole && mention.kind != Kind::Use {
            return;
        }
        let dependency = self.program.unit_of(id).krate.dependencies.get(name);
        let visible = tree.colons.is_some() || !self.is_shadowed(id, name, tree);
        let path = match dependency.filter(|_| visible) {
            _ if name == "crate" => self.path_to(index),
            None => return,
            Some(Dependency::External(external)) => {
                self.externals.insert(external.clone());
                return rename_first(tree, &external.name, whole, edits);
            }
            Some(Dependency::Inlined(target)) => {
                let at_root = self.is_bundle_root(id) && !mention.in_macro && tree.colons.is_none();
                if at_root && self.module_name(*target) == Some(name) {
                    return;
                }
                self.path_to(*target)
            }
        };
        if let Some(colons) = &tree.colons {
            edits.replace(colons.clone(), "");
        }
        rename_first(tree, &path, whole, edits);
    }

    fn is_bundle_root(&self, id: usize) -> bool {
        let module = &self.program.modules[id];
        module.parent.is_none() && self.module_name(module.unit).is_none()
    }

    /// Whether the module has its own meaning for a crate's name. An import cannot hide the
    /// crate from the path that it imports.
    fn is_shadowed(&self, id: usize, name: &str, tree: &Tree) -> bool {
        let inside = |place: &Place| tree.place.contains(&place.start);
        super::layout::declares(self.resolver, id, name, |import| !inside(&import.leaf.place))
    }

    /// The unit whose exported macro a bare name stands for, if it now needs a path.
    fn macro_source(&self, id: usize, mention: &Mention, name: &str) -> Option<usize> {
        let (module, unit) = (&self.program.modules[id], self.program.unit_of(id));
        let own = |outer: usize| self.program.modules[outer].macros.iter().any(|it| it == name);
        let callable = matches!(mention.kind, Kind::MacroCall | Kind::Use);
        if !callable || self.program.ancestors(id).any(own) {
            return None;
        }
        if unit.exports.iter().any(|export| export.name == name) {
            return self.module_name(module.unit).map(|_| module.unit);
        }
        let exports = |&source: &usize| self.resolver.exported_macro(source, name).is_some();
        unit.macro_sources.iter().copied().find(exports)
    }

    /// An exported macro lands at the root of the bundle, so it takes a name with its crate's in
    /// it. Returns the imports that give it its old path back.
    fn rename_exports(&self, index: usize, edits: &mut Edits) -> String {
        let unit = &self.program.units[index];
        let Some(module) = self.module_name(index) else { return String::new() };
        let mut imports = String::new();
        for export in unit.exports.iter().filter(|export| self.kept.contains(&export.module)) {
            let renamed = format!("__{module}_{}", export.name);
            edits.replace(export.attribute.clone(), "#[macro_export]");
            edits.replace(export.name_place.clone(), &renamed);
            for condition in &export.conditions {
                imports += &format!("\n{}", edits.apply(condition.clone()));
            }
            let name = &unit.text[export.name_place.clone()];
            imports += &format!("\npub use crate::{renamed} as {name};");
        }
        imports
    }

    fn rewrite_extern_crate(&mut self, id: usize, item: &ItemExternCrate, edits: &mut Edits) {
        let (unit, name) = (self.program.unit_of(id), source::name(&item.ident));
        let binding = item.rename.as_ref().map_or(&item.ident, |(_, alias)| alias).to_string();
        let macro_use = item.attrs.iter().find(|it| it.path().is_ident("macro_use"));
        let declaration = place(&item.extern_token).start..place(item).end;
        let itself = (name == "self").then_some(Dependency::Inlined(self.program.modules[id].unit));
        let real_name = match itself.as_ref().or(unit.krate.dependencies.get(&name)) {
            Some(Dependency::Inlined(target)) => {
                if self.is_bundle_root(id) && self.module_name(*target) == Some(&binding) {
                    return edits.remove(place(item));
                }
                macro_use.into_iter().for_each(|attribute| edits.remove(place(attribute)));
                return edits
                    .replace(declaration, format!("use {} as {binding};", self.path_to(*target)));
            }
            Some(Dependency::External(external)) => {
                self.externals.insert(external.clone());
                &external.name
            }
            None => &name,
        };
        if *real_name != name {
            edits.replace(declaration, format!("extern crate {real_name} as {binding};"));
        }
        if self.is_bundle_root(id) {
            return;
        }
        if let Some(attribute) = macro_use {
            edits.remove(place(attribute));
            self.root_items.insert(format!("#[macro_use]\nextern crate {real_name} as _;"));
        }
        let roots = (0..self.program.modules.len()).filter(|&id| self.is_bundle_root(id));
        let mut declared = roots.flat_map(|id| &self.program.modules[id].extern_crates);
        if name == "alloc" && !declared.any(|it| it.ident == "alloc") {
            self.root_items.insert("extern crate alloc;".into());
        }
    }
}

/// `whole` says that the word is all of an import, which must then keep its name.
fn rename_first(tree: &Tree, path: &str, whole: bool, edits: &mut Edits) {
    let first = &tree.words[0];
    let keeps_name = path.rsplit("::").next() == Some(&first.name);
    if whole && !keeps_name && matches!(tree.end, End::Name) {
        edits.replace(first.place.clone(), format!("{path} as {}", first.name));
    } else if path != first.name {
        edits.replace(first.place.clone(), path);
    }
}

/// Removes the branches whose leaves all start at `dead` places. True if the whole tree is dead.
pub fn prune(tree: &Tree, dead: &BTreeSet<usize>, text: &str, edits: &mut Edits) -> bool {
    let End::Group(branches) = &tree.end else { return dead.contains(&tree.place.start) };
    let doomed: Vec<&Tree> = branches.iter().filter(|it| prune(it, dead, text, edits)).collect();
    for branch in &doomed {
        let rest = text[branch.place.end..].trim_start();
        let rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
        edits.replace(branch.place.start..text.len() - rest.len(), "");
    }
    !doomed.is_empty() && doomed.len() == branches.len()
}
