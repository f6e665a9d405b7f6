//! Follows paths through modules and imports. It knows less than the compiler, so where a name
//! could mean several things it takes them all.

use super::crates::Dependency;
use super::outline::Program;
use std::collections::{BTreeSet, HashSet};

#[derive(Clone, Default, PartialEq)]
pub struct Meaning {
    /// The modules that the path names.
    pub modules: BTreeSet<usize>,
    /// The modules without which it would not resolve.
    pub needs: BTreeSet<usize>,
    /// The modules that define the items that it names.
    pub homes: BTreeSet<usize>,
    /// It names an item, or something in a crate that is not bundled.
    pub is_item: bool,
    /// That item can start a longer path, as a type can and a function cannot.
    pub is_type: bool,
}

impl Meaning {
    fn of_module(module: usize) -> Self {
        Self { modules: [module].into(), needs: [module].into(), ..Self::default() }
    }

    fn foreign() -> Self {
        Self { is_item: true, is_type: true, ..Self::default() }
    }

    fn is_known(&self) -> bool {
        self.is_item || !self.modules.is_empty()
    }

    fn merge(&mut self, other: &Self) {
        self.modules.extend(&other.modules);
        self.needs.extend(&other.needs);
        self.homes.extend(&other.homes);
        self.is_item |= other.is_item;
        self.is_type |= other.is_type;
    }
}

pub struct Resolver<'a> {
    pub program: &'a Program,
    /// What each import of each module means.
    pub imports: Vec<Vec<Meaning>>,
}

/// What a name is looked up for.
#[derive(Clone, Copy)]
struct Search<'a> {
    name: &'a str,
    from: usize,
    modules_too: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(program: &'a Program) -> Self {
        let blank = program.modules.iter().map(|it| vec![Meaning::default(); it.imports.len()]);
        let mut resolver = Self { program, imports: blank.collect() };
        // Imports lead through one another, even in circles, so they are refined until stable.
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (id, module) in program.modules.iter().enumerate().rev() {
                for (index, import) in module.imports.iter().enumerate() {
                    let mut meaning = resolver.resolve(id, &import.leaf.path, true);
                    meaning.merge(&resolver.imports[id][index]);
                    changed |= meaning != resolver.imports[id][index];
                    resolver.imports[id][index] = meaning;
                }
            }
        }
        resolver
    }

    /// Only a path in a `use` can end in a module.
    pub fn resolve(&self, from: usize, path: &[String], in_use: bool) -> Meaning {
        let Some(first) = path.first() else { return Meaning::default() };
        let search = |at: usize| Search {
            name: &path[at],
            from,
            modules_too: in_use || at + 1 < path.len(),
        };
        let unit = self.program.unit_of(from);
        let dependency = unit.krate.dependencies.get(first).filter(|_| search(0).modules_too);
        let mut meaning = match first.as_str() {
            "crate" => Meaning::of_module(unit.root),
            "std" | "core" | "alloc" => Meaning::foreign(),
            _ => self.step(from, search(0)),
        };
        match dependency {
            Some(Dependency::Inlined(unit)) => {
                meaning.merge(&Meaning::of_module(self.program.units[*unit].root));
            }
            Some(Dependency::External(_)) => meaning.merge(&Meaning::foreign()),
            None => {}
        }
        for at in 1..path.len() {
            // What follows a type is its own affair.
            let (is_type, modules) = (meaning.is_type, std::mem::take(&mut meaning.modules));
            (meaning.is_item, meaning.is_type) = (is_type, is_type && modules.is_empty());
            modules.into_iter().for_each(|module| meaning.merge(&self.step(module, search(at))));
        }
        meaning
    }

    /// What `name` means to code in `module`, whatever crates are called.
    pub fn local(&self, module: usize, name: &str) -> Meaning {
        self.step(module, Search { name, from: module, modules_too: false })
    }

    /// What it takes to call `name!` from the root of `unit`, if that is an exported macro there.
    pub fn exported_macro(&self, unit: usize, name: &str) -> Option<BTreeSet<usize>> {
        let exports = self.program.units.iter().flat_map(|unit| &unit.exports);
        let mut namesakes = exports.filter(|export| export.name == name).peekable();
        namesakes.peek()?;
        let needs = self.local(self.program.units[unit].root, name).needs;
        namesakes.any(|export| needs.contains(&export.module)).then_some(needs)
    }

    fn step(&self, module: usize, search: Search) -> Meaning {
        match search.name {
            "self" => Meaning::of_module(module),
            "super" => {
                self.program.modules[module].parent.map(Meaning::of_module).unwrap_or_default()
            }
            _ => self.look_up(module, search, &mut HashSet::new()),
        }
    }

    fn look_up(&self, id: usize, search: Search, visited: &mut HashSet<usize>) -> Meaning {
        let mut found = Meaning::default();
        if !visited.insert(id) {
            return found;
        }
        let (module, unit) = (&self.program.modules[id], self.program.unit_of(id));
        let sees_private = self.program.ancestors(search.from).any(|outer| outer == id);
        let children = module.children.get(search.name).filter(|_| search.modules_too);
        children.into_iter().flatten().for_each(|&child| found.merge(&Meaning::of_module(child)));
        let defined = module.definitions.get(search.name).filter(|it| it.public || sees_private);
        if let Some(definition) = defined {
            (found.is_item, found.is_type) = (true, definition.is_type);
            found.homes.insert(id);
        }
        for export in unit.exports.iter().filter(|it| id == unit.root && it.name == search.name) {
            found.is_item = true;
            found.needs.insert(export.module);
        }
        let imports = module.imports.iter().zip(&self.imports[id]);
        for (import, meaning) in imports.filter(|(import, _)| import.public || sees_private) {
            match &import.leaf.binding {
                Some(name) if name == search.name => {
                    // A macro is imported by its bare name, which is no path.
                    let is_macro =
                        import.leaf.path.len() == 1 && module.macros.contains(&import.leaf.path[0]);
                    if search.modules_too || meaning.is_item || meaning.modules.is_empty() {
                        found.merge(meaning);
                        found.is_item |= is_macro;
                        found.needs.insert(id);
                    }
                }
                Some(_) => {}
                None => {
                    // Any name may come from an enum or a foreign module.
                    if meaning.is_type && !sees_private {
                        found.needs.extend(meaning.needs.iter().chain([&id]));
                    }
                    for &source in &meaning.modules {
                        let inner = self.look_up(source, search, visited);
                        if inner.is_known() || !inner.needs.is_empty() {
                            found.merge(&inner);
                            found.needs.extend(meaning.needs.iter().chain([&id]));
                        }
                    }
                }
            }
        }
        if found.is_known() {
            found.needs.insert(id);
        }
        found
    }
}
