//! Gives each crate's paths and macros the meaning that they need once all crates are one.

use super::crate_arguments::CrateArguments;
use super::cut::Cut;
use super::layout::Layout;
use super::scopes::ExternCrate;
use crate::analyse::pieces;
use crate::analyse::program::ReferenceGraph;
use crate::paths::{End, Kind, Leaf, Mention, Tree};
use crate::refusal::Refusal;
use crate::text::{Edits, Origin, Place, Text};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet, HashMap};

const STD_CRATES: [&str; 3] = ["std", "core", "alloc"];

pub struct Rewriter<'a> {
    pub(super) program: &'a ReferenceGraph,
    pub(super) layout: &'a Layout,
    kept: &'a [bool],
    /// What the compiler took each name in kept code for, by the origin of the name's end.
    meanings: BTreeMap<Origin, Vec<usize>>,
    /// For each macro, the crates in which it is expanded.
    callers: HashMap<usize, BTreeSet<usize>>,
    crate_arguments: CrateArguments,
    pub findings: Findings,
}

#[derive(Default)]
pub struct Findings {
    /// The crates of the judge that kept code uses.
    pub supplied: BTreeSet<usize>,
    /// Items of libraries that work only at the root.
    pub root_items: BTreeSet<String>,
    pub recursion_limit: Option<u64>,
    /// What `env!` and `option_env!` read.
    pub variables: BTreeSet<String>,
    /// About the first use of `line!` or the like.
    pub position_warning: Option<String>,
}

impl<'a> Rewriter<'a> {
    pub fn new(
        program: &'a ReferenceGraph,
        kept: &'a [bool],
        layout: &'a Layout,
        cuts: &[Cut],
    ) -> Self {
        let mut meanings: BTreeMap<Origin, Vec<usize>> = BTreeMap::new();
        let mut callers: HashMap<usize, BTreeSet<usize>> = HashMap::new();
        for piece in (0..kept.len()).filter(|&piece| kept[piece]) {
            for reference in &program.references[piece] {
                if let Some(name) = reference.written.name {
                    meanings.entry(name).or_default().push(reference.target);
                }
                let is_macro =
                    matches!(program.pieces[reference.target].kind, pieces::Kind::Macro { .. });
                if is_macro && !program.pieces[piece].kind.is_import() {
                    callers.entry(reference.target).or_default().insert(program.owners[piece]);
                }
            }
        }
        let crate_arguments = CrateArguments::find(program, layout, cuts);
        Self {
            program,
            layout,
            kept,
            meanings,
            callers,
            crate_arguments,
            findings: Findings::default(),
        }
    }

    pub fn rewrite(&mut self, cut: &Cut) -> Result<Text> {
        let mut edits = Edits::new(&cut.text);
        let mut extern_crates = Vec::new();
        cut.tokens.walk(&mut |tokens, at| extern_crates.extend(ExternCrate::at(tokens, at)));
        let takes_macros = extern_crates.iter().any(|item| item.macro_use.is_some());
        for item in &extern_crates {
            self.rewrite_extern_crate(cut, item, &mut edits)?;
        }
        for mention in cut.mentions.iter().filter(|it| it.kind != Kind::Member) {
            match self.exported_macro(cut, mention, takes_macros) {
                Some(krate) => {
                    let path = self.layout.path_to(krate);
                    edits.insert(mention.tree.place.start, &format!("{path}::"));
                }
                None => self.rewrite_tree(cut, mention, &mention.tree, &mut edits)?,
            }
        }
        self.crate_arguments.rewrite(self.program, cut, &mut edits);
        self.keep_context(cut, &mut edits)?;
        let imports = self.rename_exports(cut, &mut edits);
        Ok(edits.apply().trimmed().between("", &imports))
    }

    pub(super) fn refusal(&self, cut: &Cut, place: &Place, message: &str) -> anyhow::Error {
        let origin = cut.text.origin(place.start);
        Refusal::new(self.program.message_for_user(self.kept, origin, message)).into()
    }

    /// The crates in which the code at a place is compiled. In a macro, those that call it.
    pub(super) fn contexts(&self, cut: &Cut, at: usize) -> Vec<usize> {
        let callers = cut.piece_at(self.program, at).and_then(|piece| self.callers.get(&piece));
        callers.map_or(vec![cut.krate], |callers| callers.iter().copied().collect())
    }

    /// The value that all contexts of a place give. A macro can be written in only one way.
    pub(super) fn agreed<T: PartialEq>(
        &self,
        cut: &Cut,
        place: &Place,
        value: impl Fn(usize) -> T,
        cure: &str,
    ) -> Result<T> {
        let contexts = self.contexts(cut, place.start);
        let first = value(contexts[0]);
        let Some(&other) = contexts.iter().find(|&&krate| value(krate) != first) else {
            return Ok(first);
        };
        let [one, other] =
            [contexts[0], other].map(|krate| &self.program.crates[krate].package.name);
        let message = format!(
            "this means one thing where {one} calls the macro, and another where {other} does; {cure}"
        );
        Err(self.refusal(cut, place, &message))
    }

    pub(super) fn meanings_of(&self, cut: &Cut, name: &Place) -> &[usize] {
        let origin = cut.text.origin_of_end(name);
        origin.and_then(|origin| self.meanings.get(&origin)).map_or(&[], Vec::as_slice)
    }

    /// The crate that a name at the start of a path stands for, unless something hides it.
    fn dependency(&self, cut: &Cut, at: usize, name: &str) -> Option<usize> {
        let name = cut.scopes.real_name(name);
        if name == "self" {
            return Some(cut.krate);
        }
        let mut crates = self.contexts(cut, at).into_iter().chain([cut.krate]);
        crates.find_map(|krate| self.program.crates[krate].dependencies.get(name).copied())
    }

    /// The path that takes the place of a crate's name.
    fn path_to_dependency(&mut self, cut: &Cut, place: &Place, index: usize) -> Result<String> {
        let krate = &self.program.crates[index];
        if let Some(obstacle) = self.program.obstacles.get(&index) {
            let message =
                format!("`{}` cannot be part of one file: {obstacle}", krate.package.name);
            return Err(self.refusal(cut, place, &message));
        }
        if !krate.is_supplied {
            return Ok(self.layout.path_to(index));
        }
        self.findings.supplied.insert(index);
        Ok(krate.name.clone())
    }

    fn rewrite_tree(
        &mut self,
        cut: &Cut,
        mention: &Mention,
        tree: &Tree,
        edits: &mut Edits,
    ) -> Result<()> {
        let Some(first) = tree.words.first() else {
            if let End::Group(branches) = &tree.end {
                if let Some(colons) = &tree.colons {
                    edits.replace(colons.clone(), "");
                }
                for branch in branches {
                    self.rewrite_tree(cut, mention, branch, edits)?;
                }
            }
            return Ok(());
        };
        let is_whole = tree.words.len() == 1 && matches!(tree.end, End::Name | End::Alias(_));
        if (is_whole && mention.kind != Kind::Use) || first.name == "self" {
            return Ok(());
        }
        let real_name = cut.scopes.real_name(&first.name);
        let path = if real_name != first.name && STD_CRATES.contains(&real_name) {
            real_name.to_owned()
        } else if first.name != "crate" {
            let Some(krate) = self.dependency(cut, first.place.start, &first.name) else {
                return Ok(());
            };
            if tree.colons.is_none() && self.is_hidden(cut, tree, krate) {
                return Ok(());
            }
            let path = self.path_to_dependency(cut, &first.place, krate)?;
            let is_in_scope = self.is_at_bundle_root(cut, first.place.start) && !mention.in_macro;
            if is_in_scope
                && tree.colons.is_none()
                && self.layout.module(krate) == Some(&first.name)
            {
                return Ok(());
            }
            if path.starts_with("crate")
                && let Some(colons) = &tree.colons
            {
                edits.replace(colons.clone(), "");
            }
            path
        } else if cut.text.as_str()[..first.place.start].ends_with('$') {
            self.layout.path_to(cut.krate)
        } else {
            let cure = "write `$crate` for the macro's own crate";
            self.agreed(cut, &first.place, |krate| self.layout.path_to(krate), cure)?
        };
        let keeps_name = path.rsplit("::").next() == Some(&first.name);
        if is_whole && !keeps_name && matches!(tree.end, End::Name) {
            edits.replace(first.place.clone(), &format!("{path} as {}", first.name));
        } else if path != first.name {
            edits.replace(first.place.clone(), &path);
        }
        Ok(())
    }

    fn is_at_bundle_root(&self, cut: &Cut, at: usize) -> bool {
        self.layout.module(cut.krate).is_none() && cut.scopes.at(at).parent.is_none()
    }

    /// Whether the path starts with something else that is called like `krate`.
    fn is_hidden(&self, cut: &Cut, tree: &Tree, krate: usize) -> bool {
        let name = tree.words[0].name.as_str();
        // An import cannot hide the crate from the path that it imports.
        let hides = |leaf: &Leaf| {
            leaf.binding.as_deref() == Some(name)
                && !tree.place.contains(&leaf.place.start)
                && self.imports_module_or_type(cut, leaf)
        };
        let mut scopes = cut.scopes.visible_at(tree.place.start);
        let is_declared = scopes.any(|it| it.types.contains(name) || it.imports.iter().any(hides));
        // A glob may have brought the name. Then the path leads to a crate that `krate` lacks.
        let mut targets = tree.words.iter().flat_map(|word| self.meanings_of(cut, &word.place));
        let leads_elsewhere = |&target: &usize| !self.reaches(krate, self.program.owners[target]);
        is_declared || targets.next().is_some_and(leads_elsewhere)
    }

    fn imports_module_or_type(&self, cut: &Cut, leaf: &Leaf) -> bool {
        let place = [leaf.place.start, leaf.place.end - 1].map(|at| cut.text.origin(at));
        let [Some(start), Some(end)] = place else { return false };
        let targets = self.meanings.range(start..=end.max(start)).flat_map(|(_, targets)| targets);
        let mut kinds = targets.map(|&target| &self.program.pieces[target].kind).peekable();
        let is_from_std = STD_CRATES.contains(&leaf.path[0].as_str());
        (kinds.peek().is_none() && is_from_std)
            || kinds.any(|kind| !matches!(kind, pieces::Kind::Value | pieces::Kind::Macro { .. }))
    }

    fn reaches(&self, from: usize, wanted: usize) -> bool {
        let mut seen = BTreeSet::new();
        let mut pending = vec![from];
        while let Some(krate) = pending.pop() {
            if seen.insert(krate) {
                pending.extend(self.program.crates[krate].dependencies.values());
            }
        }
        seen.contains(&wanted)
    }

    /// The crate whose exported macro a bare name stands for, if it now needs a path.
    fn exported_macro(&self, cut: &Cut, mention: &Mention, takes_macros: bool) -> Option<usize> {
        let program = self.program;
        let [word] = &mention.tree.words[..] else { return None };
        if mention.kind == Kind::Plain || !matches!(mention.tree.end, End::Name | End::Alias(_)) {
            return None;
        }
        let is_meant = |&piece: &usize| {
            let piece = &program.pieces[piece];
            matches!(piece.kind, pieces::Kind::Macro { is_exported: true, .. })
                && piece.name == word.name
        };
        let holder = &program.pieces[cut.piece_at(program, word.place.start)?];
        let piece = match self.meanings_of(cut, &word.place) {
            [] if holder.unseen_words.contains(&word.name) => {
                program.pieces_of(cut.krate).filter(|&it| self.kept[it]).find(is_meant)?
            }
            meanings => meanings.iter().copied().find(is_meant)?,
        };
        let krate = program.owners[piece];
        // A macro of another crate that was imported still is.
        let needs_path = krate == cut.krate || takes_macros || mention.in_macro;
        (needs_path && self.layout.module(krate).is_some()).then_some(krate)
    }

    /// An exported macro lands at the root of the bundle, so it takes a name with its crate's in
    /// it. Returns the imports that give it its old path back.
    fn rename_exports(&self, cut: &Cut, edits: &mut Edits) -> String {
        let Some(module) = self.layout.module(cut.krate) else { return String::new() };
        let mut imports = String::new();
        let mut attribute = None;
        cut.tokens.walk(&mut |tokens, at| {
            if let Some(found) =
                tokens.attribute(at).filter(|it| it.content.is_word(0, "macro_export"))
            {
                attribute = Some(found.place);
            }
            let Some(name) = tokens.word(at + 2).filter(|_| tokens.is_word(at, "macro_rules"))
            else {
                return;
            };
            let place = tokens.place(at + 2, at + 2);
            let piece = cut.piece_at(self.program, place.start).map(|it| &self.program.pieces[it]);
            let piece = piece.filter(|piece| piece.name == name);
            let Some((attribute, piece)) = attribute.take().zip(piece) else { return };
            let renamed = format!("__{module}_{name}");
            // Without `local_inner_macros`, since those calls get their paths written out.
            edits.replace(attribute, "#[macro_export]");
            edits.replace(place.clone(), &renamed);
            imports.extend(piece.conditions.iter().map(|condition| format!("\n{condition}")));
            imports += &format!("\npub use crate::{renamed} as {};", &cut.text.as_str()[place]);
        });
        imports
    }

    fn rewrite_extern_crate(
        &mut self,
        cut: &Cut,
        item: &ExternCrate,
        edits: &mut Edits,
    ) -> Result<()> {
        let is_at_root = self.is_at_bundle_root(cut, item.place.start);
        let binding = &item.binding;
        let path = match self.dependency(cut, item.place.start, &item.name) {
            Some(krate) => self.path_to_dependency(cut, &item.place, krate)?,
            None => item.name.clone(),
        };
        let is_inlined = path == "crate" || path.starts_with("crate::");
        if is_inlined {
            edits.replace(item.place.clone(), &format!("use {path} as {binding};"));
        } else if path != item.name {
            edits.replace(item.place.clone(), &format!("extern crate {path} as {binding};"));
        }
        if let Some(attribute) = item.macro_use.clone().filter(|_| is_inlined || !is_at_root) {
            edits.remove(attribute);
            if !is_inlined && !STD_CRATES.contains(&path.as_str()) {
                self.findings.root_items.insert(format!("#[macro_use]\nextern crate {path} as _;"));
            }
        }
        // Only an `extern crate` at the root makes its name known in every module.
        if path == "alloc" && !is_at_root && !self.layout.declares_alloc {
            self.findings.root_items.insert("extern crate alloc;".into());
        }
        Ok(())
    }
}
