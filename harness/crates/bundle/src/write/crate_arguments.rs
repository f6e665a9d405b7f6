//! A macro may be given the name of a crate, as in `call!(algo)` for `$name::run()`. A path cannot
//! take the place of that argument, so the name is brought into scope instead.

use super::cut::Cut;
use super::layout::Layout;
use crate::analyse::pieces::Kind;
use crate::analyse::program::ReferenceGraph;
use crate::paths::starts_path;
use crate::text::Edits;
use crate::tokens::Tokens;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct CrateArguments {
    /// The crate of the call, the end of its module's text, and the import that it needs.
    imports: BTreeSet<(usize, usize, String)>,
    /// The macros that such calls expand.
    macros: BTreeSet<usize>,
}

impl CrateArguments {
    pub fn find(program: &ReferenceGraph, layout: &Layout, cuts: &[Cut]) -> Self {
        let mut found = Self::default();
        for cut in cuts {
            cut.tokens.walk(&mut |tokens, at| _ = found.add_call(program, layout, cut, tokens, at));
        }
        found
    }

    fn add_call(
        &mut self,
        program: &ReferenceGraph,
        layout: &Layout,
        cut: &Cut,
        tokens: &Tokens,
        at: usize,
    ) -> Option<()> {
        let arguments = tokens.macro_arguments(at)?;
        let call = tokens.place(at, at + 2);
        let site = cut.text.origin_of_end(&call)?;
        let name = cut.text.origin_of_end(&tokens.place(at, at))?;
        let references = program.references[program.piece_at(site)?].iter();
        let expanded: Vec<usize> = references
            .filter(|it| [site, name].contains(&it.written.site))
            .map(|it| it.target)
            .collect();
        for name in arguments.indices().filter_map(|at| arguments.word(at)) {
            let Some(&krate) = program.crates[cut.krate].dependencies.get(&name) else { continue };
            if layout.module(krate).is_none()
                || !expanded.iter().any(|&it| program.owners[it] == krate)
            {
                continue;
            }
            let is_macro = |&&it: &&usize| matches!(program.pieces[it].kind, Kind::Macro { .. });
            self.macros.extend(expanded.iter().filter(is_macro));
            let scope = cut.scopes.at(call.start);
            let is_at_bundle_root = scope.parent.is_none() && layout.module(cut.krate).is_none();
            let is_in_scope = is_at_bundle_root && layout.module(krate) == Some(&name);
            if !is_in_scope && !scope.binds(&name) {
                let end = (scope.place.end - 1).min(cut.text.as_str().len());
                let import = format!("\nuse {} as {name};\n", layout.path_to(krate));
                self.imports.insert((cut.krate, end, import));
            }
        }
        Some(())
    }

    pub fn rewrite(&self, program: &ReferenceGraph, cut: &Cut, edits: &mut Edits) {
        for (_, end, import) in self.imports.iter().filter(|(krate, ..)| *krate == cut.krate) {
            edits.insert(*end, import);
        }
        // `::$name` is a path from the root of the bundle now.
        cut.tokens.walk(&mut |tokens, at| {
            let leads_to_variable = tokens.is_colons(at) && tokens.is_punct(at + 2, '$');
            if leads_to_variable && starts_path(tokens, at) {
                let place = tokens.place(at, at + 1);
                if cut.piece_at(program, place.start).is_some_and(|it| self.macros.contains(&it)) {
                    edits.replace(place, "crate::");
                }
            }
        });
    }
}
