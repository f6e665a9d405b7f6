//! What depends on the crate that code is compiled in, apart from paths: visibility, `cfg`, the
//! environment, and the names of files and modules.

use super::cut::Cut;
use super::rewrite::Rewriter;
use crate::text::{Edits, Place};
use crate::tokens::Tokens;
use anyhow::Result;

/// What these give names the file or the module that they stand in.
const POSITION_MACROS: [&str; 4] = ["file", "line", "column", "module_path"];
/// A value that only these macros get cannot change an answer.
const DIAGNOSTIC_MACROS: &str =
    "eprint eprintln panic assert assert_eq assert_ne debug_assert dbg unreachable";
/// The limit of a crate that sets none.
const USUAL_RECURSION_LIMIT: u64 = 128;

impl Rewriter<'_> {
    pub(super) fn keep_context(&mut self, cut: &Cut, edits: &mut Edits) -> Result<()> {
        let mut outcome = Ok(());
        cut.tokens.walk(&mut |tokens, at| {
            if outcome.is_ok() {
                outcome = self.keep_context_at(cut, tokens, at, edits);
            }
        });
        if !self.program.crates[cut.krate].package.is_from_registry() {
            self.note_positions(cut, &cut.tokens);
        }
        outcome
    }

    fn keep_context_at(
        &mut self,
        cut: &Cut,
        tokens: &Tokens,
        at: usize,
        edits: &mut Edits,
    ) -> Result<()> {
        if let Some(attribute) = tokens.attribute(at).filter(|it| it.is_inner) {
            let limit = attribute.content.string(2).and_then(|limit| limit.parse::<u64>().ok());
            if let Some(limit) = limit.filter(|_| attribute.content.is_word(0, "recursion_limit")) {
                let known = self.findings.recursion_limit.unwrap_or(USUAL_RECURSION_LIMIT);
                self.findings.recursion_limit = Some(known.max(limit));
                edits.remove(attribute.place);
            } else if attribute.content.words().contains("no_std") {
                edits.remove(attribute.place);
            }
        }
        let Some(word) = tokens.ident(at).map(ToString::to_string) else { return Ok(()) };
        let is_macro = tokens.is_punct(at + 1, '!');
        let Some(arguments) = tokens.inside(at + 1 + usize::from(is_macro)) else { return Ok(()) };
        let place = tokens.place(at, at);
        match (word.as_str(), is_macro) {
            ("pub", false) if arguments.0.len() == 1 && arguments.is_word(0, "crate") => {
                // If several crates call the macro, the check tells whether it matters.
                if let [krate] = self.contexts(cut, place.start)[..]
                    && self.layout.module(krate).is_some()
                {
                    let path = self.layout.path_to(krate);
                    edits.replace(arguments.place(0, 0), &format!("in {path}"));
                }
            }
            ("cfg", _) | ("cfg_attr", false) => {
                let predicate = arguments.split().into_iter().next().unwrap_or(arguments);
                let enabled =
                    |krate: usize| self.program.crates[krate].cfg.enabled_places(&predicate);
                let cure = "move the `cfg` out of the macro, into a constant or a function";
                // Bare rustc knows no features, so each that is on becomes `all()`, which holds.
                for place in self.agreed(cut, &place, enabled, cure)? {
                    edits.replace(place, "all()");
                }
            }
            ("env" | "option_env", true) => self.note_variable(cut, &place, arguments.string(0))?,
            _ => {}
        }
        Ok(())
    }

    fn note_variable(&mut self, cut: &Cut, place: &Place, name: Option<String>) -> Result<()> {
        let Some(name) = name else {
            let message = "Gavel cannot tell which variable this reads; write its name as a string";
            return Err(self.refusal(cut, place, message));
        };
        let contexts = self.contexts(cut, place.start);
        if contexts.iter().any(|&krate| self.program.crates[krate].is_given(&name)) {
            let message = format!(
                "{name} comes from cargo or from a build script, and a judge does not set it; write its value here"
            );
            return Err(self.refusal(cut, place, &message));
        }
        self.findings.variables.insert(name);
        Ok(())
    }

    /// Whether a macro that is called here may turn a path into text, which the bundle spells otherwise.
    fn quotes_a_path(&self, cut: &Cut, tokens: &Tokens, at: usize) -> bool {
        let Some(arguments) = tokens.macro_arguments(at) else { return false };
        let has_word = |piece: &usize, word: &str| self.program.pieces[*piece].words.contains(word);
        let makes_text = |it: &usize| {
            has_word(it, "stringify") && !has_word(it, "eprintln") && !has_word(it, "eprint")
        };
        let is_quoted = tokens.is_word(at, "stringify")
            || self.meanings_of(cut, &tokens.place(at, at)).iter().any(makes_text);
        let is_moved = |word: &String| {
            let dependency = self.program.crates[cut.krate].dependencies.get(word);
            word == "crate" && self.layout.module(cut.krate).is_some()
                || dependency.is_some_and(|&it| !self.program.crates[it].is_supplied)
        };
        let is_own_macro = self
            .meanings_of(cut, &tokens.place(at, at))
            .iter()
            .all(|&it| !self.program.crate_of(it).package.is_from_registry());
        is_quoted && is_own_macro && arguments.words().iter().any(is_moved)
    }

    fn note_positions(&mut self, cut: &Cut, tokens: &Tokens) {
        let mut at = 0;
        while at < tokens.0.len() {
            let word = tokens.word(at).unwrap_or_default();
            let is_call = tokens.macro_arguments(at).is_some();
            let is_own = self.program.crates[cut.krate].is_own();
            // Readers name the type that they expected, in errors alone.
            let names_type = is_own && ["type_name", "type_name_of_val"].contains(&word.as_str());
            let names_caller =
                word == "Location" && tokens.is_colons(at + 1) && tokens.is_word(at + 3, "caller");
            if is_call && DIAGNOSTIC_MACROS.split(' ').any(|name| name == word) {
                at += 2;
            } else if names_type
                || names_caller
                || self.quotes_a_path(cut, tokens, at)
                || (is_call && POSITION_MACROS.contains(&word.as_str()))
            {
                let message = format!(
                    "`{word}`{} gives another value in the bundle; make sure that no answer depends on it",
                    if self.quotes_a_path(cut, tokens, at) {
                        ", through `stringify!` of a path,"
                    } else {
                        ""
                    }
                );
                let origin = cut.text.origin(tokens.place(at, at).start);
                let warning = || self.program.message_at(origin, &message);
                self.findings.position_warning.get_or_insert_with(warning);
            } else if let Some(inside) = tokens.inside(at) {
                self.note_positions(cut, &inside);
            }
            at += 1;
        }
    }
}
