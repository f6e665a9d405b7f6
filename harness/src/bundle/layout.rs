//! Where each crate goes in the bundle: at its root, or in a module with a free name.

use super::crates::{BINARY, Dependency};
use super::mentions::Kind;
use super::outline::Import;
use super::resolve::Resolver;

/// For each unit, its module's name; `None` for the root.
pub fn module_names(resolver: &Resolver) -> Vec<Option<String>> {
    let program = resolver.program;
    let binary = &program.units[BINARY];
    // The solution reads best at the root, which it can share with a binary that is one call.
    let shares_root = |&unit: &usize| {
        let has_main = program.modules[program.units[unit].root].definitions.contains_key("main");
        binary.only_main && !has_main
    };
    let at_root = [Some(BINARY), program.solution.filter(shares_root)];
    let roots = || at_root.iter().flatten().map(|&unit| program.units[unit].root);
    let mut names: Vec<Option<String>> = Vec::new();
    for (index, unit) in program.units.iter().enumerate() {
        let free = |name: &String| {
            names.iter().flatten().all(|taken| taken != name)
                && !roots().any(|root| means_other(resolver, root, name, index))
        };
        let stem = &unit.krate.name;
        let numbered = (2..).map(|number: u32| format!("{stem}_{number}"));
        let mut candidates = [stem.clone(), format!("{stem}_crate")].into_iter().chain(numbered);
        names.push(if at_root.contains(&Some(index)) { None } else { candidates.find(free) });
    }
    names
}

/// Whether `name` in the module `root` could mean something besides the crate `unit`.
fn means_other(resolver: &Resolver, root: usize, name: &str, unit: usize) -> bool {
    let starts_path = resolver.program.modules[root].mentions.iter().any(|mention| {
        let words = &mention.tree.words;
        (words.len() > 1 || mention.kind == Kind::Use)
            && words.first().is_some_and(|it| it.name == name)
    });
    declares(resolver, root, name, |_| true)
        || match resolver.program.unit_of(root).krate.dependencies.get(name) {
            Some(Dependency::Inlined(meant)) => *meant != unit,
            Some(Dependency::External(_)) => true,
            None => starts_path,
        }
}

/// Whether the module has a module or a type called `name`, its own or by an import that `counts`.
pub fn declares(
    resolver: &Resolver,
    id: usize,
    name: &str,
    counts: impl Fn(&Import) -> bool,
) -> bool {
    let module = &resolver.program.modules[id];
    let mut imports = module.imports.iter().zip(&resolver.imports[id]);
    module.children.contains_key(name)
        || module.definitions.get(name).is_some_and(|definition| definition.is_type)
        || imports.any(|(import, meaning)| {
            import.leaf.binding.as_deref() == Some(name)
                && counts(import)
                && (meaning.is_type || !meaning.modules.is_empty())
        })
}
