//! Follows the compiler's references from the solution. Names are followed instead only where the
//! compiler says nothing: for imports, and for code that is not compiled on this machine.

use super::calls::{self, Call};
use super::impls::{self, Requirement};
use crate::analyse::pieces::{Import, Kind};
use crate::analyse::program::ReferenceGraph;
use crate::crates::BINARY;
use crate::read::proconio;
use std::collections::{HashMap, HashSet};

type Names<'a> = HashSet<&'a str>;

/// What is needed in any case.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// All of the solution's own code, also what only a judge's `cfg` would compile.
    WholeSolution,
    /// Only its `main`, as this machine compiles it.
    Main,
}

struct Walk<'a> {
    start: Start,
    program: &'a ReferenceGraph,
    kept: Vec<bool>,
    requirements: Vec<Vec<Requirement>>,
    /// Each member of a trait's `impl`, with the member of the trait.
    declarations: HashMap<usize, usize>,
    /// The words of kept code in each crate, and in any.
    words: Vec<Names<'a>>,
    all_words: Names<'a>,
    unseen_words: Names<'a>,
    inner_names: Names<'a>,
    /// What any import refers to, kept or not.
    imported: HashSet<usize>,
    calls: HashMap<usize, Call<'a>>,
    /// For each module and `impl`, the names that kept code may want of its macro calls.
    wanted: HashMap<usize, Names<'a>>,
}

/// For each piece, whether it stays.
pub fn kept(program: &ReferenceGraph, start: Start) -> Vec<bool> {
    let all = 0..program.pieces.len();
    let mut walk = Walk {
        start,
        program,
        kept: vec![false; all.len()],
        requirements: all.clone().map(|piece| impls::requirements(program, piece)).collect(),
        declarations: declarations(program),
        words: vec![Names::new(); program.crates.len()],
        all_words: Names::new(),
        unseen_words: Names::new(),
        inner_names: Names::new(),
        calls: all.clone().filter_map(|piece| Some((piece, Call::of(program, piece)?))).collect(),
        wanted: HashMap::new(),
        imported: imported_pieces(program),
    };
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for piece in all.clone() {
            if !walk.kept[piece] && walk.is_needed(piece) {
                walk.keep(piece);
                has_grown = true;
            }
        }
    }
    walk.kept
}

fn imported_pieces(program: &ReferenceGraph) -> HashSet<usize> {
    let imports = (0..program.pieces.len()).filter(|&it| program.pieces[it].kind.is_import());
    imports.flat_map(|it| program.targets(it)).collect()
}

fn declarations(program: &ReferenceGraph) -> HashMap<usize, usize> {
    let mut declarations = HashMap::new();
    for block in (0..program.pieces.len()).filter(|&it| program.pieces[it].kind == Kind::TraitImpl)
    {
        let Some(implemented) = impls::implemented_trait(program, block) else { continue };
        let declared: HashMap<&str, usize> = program
            .children(implemented)
            .map(|it| (program.pieces[it].name.as_str(), it))
            .collect();
        for member in program.children(block) {
            let declaration = declared.get(program.pieces[member].name.as_str());
            declarations.extend(declaration.map(|&declaration| (member, declaration)));
        }
    }
    declarations
}

impl<'a> Walk<'a> {
    fn keep(&mut self, first: usize) {
        let program = self.program;
        let mut pending = vec![first];
        while let Some(index) = pending.pop() {
            if std::mem::replace(&mut self.kept[index], true) {
                continue;
            }
            let piece = &program.pieces[index];
            pending.extend(piece.parent);
            pending.extend(program.targets(index));
            pending.extend(self.declarations.get(&index));
            self.words[program.owners[index]].extend(piece.words.iter().map(String::as_str));
            self.all_words.extend(piece.words.iter().map(String::as_str));
            self.unseen_words.extend(piece.unseen_words.iter().map(String::as_str));
            self.inner_names.extend(piece.inner_names.iter().map(String::as_str));
            pending.extend(self.calls_used_by(index));
        }
    }

    /// The macro calls that may make something that the piece uses.
    fn calls_used_by(&mut self, index: usize) -> Vec<usize> {
        let program = self.program;
        let mut used = Vec::new();
        for reference in &program.references[index] {
            let target = &program.pieces[reference.target];
            let name = calls::used_name(program, reference);
            let holds_calls = matches!(target.kind, Kind::Module | Kind::InherentImpl);
            // A glob, or a module's own name, asks for nothing in it.
            let piece = &program.pieces[index];
            let is_whole_module =
                piece.kind.is_import() && (piece.name.is_empty() || name == target.name);
            if !holds_calls
                || is_whole_module
                || !self.wanted.entry(reference.target).or_default().insert(name)
            {
                continue;
            }
            let mut calls: Vec<usize> = program.children(reference.target).collect();
            calls.retain(|call| self.calls.contains_key(call));
            let defines_it = |call: &usize| self.calls[call].may_define(name);
            // A name that no call has is the module's own, or one that an import gave.
            let names_module = program.pieces[index].kind.is_import();
            if names_module || calls.iter().any(defines_it) {
                calls.retain(defines_it);
            }
            used.extend(calls);
        }
        // The compiler is silent about uses between the unmarked pieces of one module.
        let words = match self.calls.get(&index) {
            Some(call) => call.words.clone(),
            None if self.may_import_a_macros_product(index) => {
                program.pieces[index].words.iter().map(String::as_str).collect()
            }
            None => return used,
        };
        let holder = program.ancestors(index).find(|&it| program.pieces[it].kind.is_marked());
        let is_used = |sibling: &usize| {
            self.calls.get(sibling).is_some_and(|it| words.iter().any(|word| it.may_define(word)))
        };
        used.extend(holder.into_iter().flat_map(|holder| program.children(holder)).filter(is_used));
        used
    }

    fn may_import_a_macros_product(&self, index: usize) -> bool {
        let pieces = &self.program.pieces;
        let is_module = |target: usize| pieces[target].kind == Kind::Module;
        matches!(&pieces[index].kind, Kind::Import(it) if !it.is_from_std())
            && self.program.targets(index).all(is_module)
    }

    /// A path can lead through a module only by its name, or through an import of it.
    fn may_be_passed_through(&self, module: usize) -> bool {
        let piece = &self.program.pieces[module];
        self.kept[module]
            || piece.parent.is_none()
            || self.all_words.contains(piece.name.as_str())
            || self.imported.contains(&module)
    }

    /// Whether it must stay although no reference leads to it.
    fn is_needed(&self, index: usize) -> bool {
        let program = self.program;
        let piece = &program.pieces[index];
        let is_own = program.crate_of(index).is_own();
        let is_parent_kept = piece.parent.is_some_and(|parent| self.kept[parent]);
        let name = piece.name.as_str();
        match &piece.kind {
            // The attribute that it names has been written out.
            Kind::Import(_)
                if proconio::MACROS.contains(&name) && self.is_proconio_inlined(index) =>
            {
                false
            }
            Kind::ImportGroup => false,
            _ if is_own && self.start == Start::WholeSolution => true,
            _ if self.start == Start::Main && piece.is_unseen => false,
            _ if is_own && self.is_entry(index) => true,
            // A name that only looks alike must not bring in a whole crate.
            _ if !self.is_crate_in_use(program.owners[index]) => {
                self.is_self_acting(index) || self.extends_kept_code(index)
            }
            Kind::Import(import) => self.is_import_needed(index, import),
            Kind::TraitImplMember if is_parent_kept => {
                self.declarations.get(&index).is_none_or(|&declaration| self.kept[declaration])
            }
            Kind::MacroCall(_) if is_parent_kept && self.calls[&index].names.is_none() => true,
            Kind::TraitMember if is_parent_kept && self.inner_names.contains(name) => true,
            _ => {
                self.requirements[index].iter().any(|it| it.is_met(&self.kept))
                    || self.is_self_acting(index)
                    || (self.start == Start::WholeSolution && self.may_be_used_unseen(index))
            }
        }
    }

    /// Kept code refers to it, or names it as one names a crate that only exports others.
    fn is_crate_in_use(&self, krate: usize) -> bool {
        let program = self.program;
        let names_it = |user: usize| {
            let mut dependencies = program.crates[user].dependencies.iter();
            dependencies
                .any(|(name, &index)| index == krate && self.words[user].contains(name.as_str()))
        };
        self.kept[program.pieces_of(krate).start] || program.units.keys().copied().any(names_it)
    }

    /// An `impl` can apply although nothing names its crate.
    fn extends_kept_code(&self, index: usize) -> bool {
        self.requirements[index].iter().any(|it| it.is_met(&self.kept) && it.names_something())
    }

    /// `main`, or a macro call in a root, of whose products the compiler reports no use.
    fn is_entry(&self, index: usize) -> bool {
        let program = self.program;
        let piece = &program.pieces[index];
        let is_in_root = self.module_of(index) == program.pieces_of(program.owners[index]).start;
        let is_main = piece.name == "main" && program.owners[index] == BINARY;
        is_in_root && (is_main || matches!(piece.kind, Kind::MacroCall(_)))
    }

    fn is_proconio_inlined(&self, import: usize) -> bool {
        let program = self.program;
        let mut dependencies = program.crate_of(import).dependencies.values();
        dependencies
            .any(|it| program.crates[*it].name == "proconio" && program.units.contains_key(it))
    }

    fn is_self_acting(&self, index: usize) -> bool {
        let pieces = &self.program.pieces;
        match pieces[index].kind {
            Kind::Macro { .. } => false,
            _ if pieces[index].is_self_acting => true,
            _ => {
                let mut used = self.program.targets(index).map(|target| &pieces[target]);
                used.any(|it| it.is_self_acting && matches!(it.kind, Kind::Macro { .. }))
            }
        }
    }

    /// Whether a judge may compile a use of it that this machine does not, or the other way round.
    fn may_be_used_unseen(&self, index: usize) -> bool {
        let program = self.program;
        let piece = &program.pieces[index];
        let words = if piece.conditions.is_empty() { &self.unseen_words } else { &self.all_words };
        let is_named = |name: &String| words.contains(name.as_str());
        let Some(parent) = piece.parent else { return is_named(&program.crate_of(index).name) };
        // Common names would otherwise bring in published crates that nothing uses.
        let root = program.pieces_of(program.owners[index]).start;
        if program.crate_of(index).cfg.is_published && !self.kept[root] {
            return false;
        }
        match piece.kind {
            Kind::InherentMember => is_named(&piece.name) && self.is_type_kept(parent),
            Kind::TraitMember => is_named(&piece.name) && self.is_trait_in_scope(parent),
            Kind::MacroCall(_) => {
                let is_in_reach = self.kept[parent]
                    || program.pieces[parent].kind == Kind::InherentImpl
                        && self.is_type_kept(parent);
                is_in_reach
                    && self.calls[&index].names.iter().flatten().any(|name| words.contains(name))
            }
            Kind::InherentImpl | Kind::TraitImpl | Kind::TraitImplMember => false,
            _ => is_named(&piece.name),
        }
    }

    fn is_type_kept(&self, inherent_impl: usize) -> bool {
        let pieces = &self.program.pieces;
        let mut named = self.program.targets(inherent_impl);
        named.all(|target| self.kept[target] || pieces[target].kind != Kind::Type)
    }

    fn is_trait_in_scope(&self, definition: usize) -> bool {
        let program = self.program;
        let module = program.pieces[definition].parent;
        let imports_it = |import: usize| {
            let mut targets = program.targets(import);
            program.pieces[import].kind.is_import()
                && targets.any(|target| target == definition || Some(target) == module)
                && self.kept[self.module_of(import)]
        };
        module.is_some_and(|module| self.kept[module]) || (0..program.pieces.len()).any(imports_it)
    }

    fn module_of(&self, index: usize) -> usize {
        let mut around = self.program.ancestors(index);
        around.find(|&it| self.program.pieces[it].kind == Kind::Module).unwrap_or(index)
    }

    fn is_import_needed(&self, index: usize, import: &Import) -> bool {
        let program = self.program;
        let piece = &program.pieces[index];
        let source =
            import.path.first().and_then(|it| program.crate_of(index).dependencies.get(it));
        // If it is missed, the compiler will say so.
        if source.is_some_and(|source| program.obstacles.contains_key(source)) {
            return false;
        }
        let module = self.module_of(index);
        let is_in_reach =
            self.kept[module] || (import.is_public && self.may_be_passed_through(module));
        if !is_in_reach {
            return false;
        }
        let words =
            if import.is_public { &self.all_words } else { &self.words[program.owners[index]] };
        let is_named = piece.name.is_empty() || words.contains(piece.name.as_str());
        let targets: Vec<usize> = program.targets(index).collect();
        if targets.is_empty() {
            return self.is_untraced_import_needed(index, import, is_named);
        }
        // A trait is used without its name, and a macro may have made one.
        let original = import.path.last().map_or("", String::as_str);
        let makes_it = |call: usize| {
            self.kept[call] && self.calls.get(&call).is_some_and(|it| it.may_define(original))
        };
        let may_be_trait = |it: usize| match program.pieces[it].kind {
            Kind::Module => {
                program.pieces[it].name != original && program.children(it).any(makes_it)
            }
            ref kind => *kind == Kind::Trait,
        };
        targets.into_iter().any(|target| self.kept[target] && (is_named || may_be_trait(target)))
    }

    /// For an import from std or from a crate of the judge, or one that is not compiled here.
    fn is_untraced_import_needed(&self, index: usize, import: &Import, is_named: bool) -> bool {
        let piece = &self.program.pieces[index];
        let is_module_kept = self.kept[self.module_of(index)];
        let may_be_trait = piece.name.starts_with(char::is_uppercase);
        if piece.is_unseen && !piece.name.is_empty() && !may_be_trait {
            return is_named;
        }
        // A prelude may have nothing but such imports.
        let module = &self.program.pieces[self.module_of(index)];
        let is_offered = import.is_public && module.parent.is_none_or(|parent| self.kept[parent]);
        let is_asked_for = is_named && !piece.name.is_empty();
        let is_extern_crate = import.path.len() == 1;
        (is_module_kept || is_offered || is_asked_for)
            && (is_named || may_be_trait || is_extern_crate)
    }
}
