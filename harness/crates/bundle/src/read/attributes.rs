//! Removes the attributes that a bundle has no use for, or that would be errors in it.

use crate::crates::Crate;
use crate::text::{Edits, Place, Text};
use crate::tokens::{AttributeTokens, Tokens};
use crate::{cfg, licences};

/// At the top of a library, only these mean the same at the top of a module. `recursion_limit`
/// moves to the top of the bundle later, and `feature` stays for the judge's compiler to refuse.
const MODULE_ATTRIBUTES: [&str; 5] =
    ["allow", "cfg", "feature", "no_implicit_prelude", "recursion_limit"];

const TOOLS: [&str; 3] = ["clippy", "rustfmt", "rust_analyzer"];

#[derive(Clone, Copy, PartialEq)]
enum Position {
    CrateRoot,
    Code,
    MacroDefinition,
}

pub fn tidy(krate: &Crate, text: &Text, tokens: &Tokens, is_root: bool, edits: &mut Edits) {
    let position = if is_root { Position::CrateRoot } else { Position::Code };
    Tidier { krate, code: text.as_str(), edits }.scan(tokens, position);
}

struct Tidier<'a, 'b> {
    krate: &'a Crate,
    code: &'a str,
    edits: &'a mut Edits<'b>,
}

impl Tidier<'_, '_> {
    fn scan(&mut self, tokens: &Tokens, position: Position) {
        let mut doc_comments = Vec::new();
        let mut at = 0;
        while at < tokens.0.len() {
            let attribute = tokens.attribute(at);
            let is_comment = |it: &AttributeTokens| self.code[it.place.clone()].starts_with('/');
            if let Some(comment) = attribute.as_ref().filter(|it| is_comment(it)) {
                doc_comments.push(comment.place.clone());
                at = comment.last + 1;
                continue;
            }
            self.remove_docs(&std::mem::take(&mut doc_comments));
            if let Some(attribute) = attribute {
                at = attribute.last;
                if self.is_needless(&attribute, position) {
                    self.edits.remove(attribute.place);
                }
            } else if tokens.macro_arguments(at).is_some() {
                // The macro may count on what it is given.
                at += 2;
            } else if let Some(inside) = tokens.inside(at) {
                let in_macro = position == Position::MacroDefinition || tokens.is_macro_body(at);
                self.scan(
                    &inside,
                    if in_macro { Position::MacroDefinition } else { Position::Code },
                );
            }
            at += 1;
        }
        self.remove_docs(&doc_comments);
    }

    fn is_needless(&self, attribute: &AttributeTokens, position: Position) -> bool {
        let content = &attribute.content;
        // An item can have only one, and the analysis needs it.
        let is_deprecation = content.is_word(0, "deprecated");
        if super::snippets::is_mark(self.krate, content) {
            return true;
        }
        if is_for_a_tool(content) {
            return true;
        }
        if position == Position::MacroDefinition {
            return is_deprecation;
        }
        // It decides which crates and macros are in scope, so it stays for the analysis.
        if attribute.is_inner && content.words().contains("no_std") {
            return false;
        }
        // These would make errors of other crates' code, and of code that has lost its users.
        if attribute.is_inner && content.is_any_word(0, &["deny", "forbid"]) {
            return true;
        }
        if self.krate.is_own() {
            return is_deprecation;
        }
        if attribute.is_inner && position == Position::CrateRoot {
            return !content.is_any_word(0, &MODULE_ATTRIBUTES);
        }
        let holds = |predicate: Tokens| self.krate.cfg.holds(&predicate);
        let condition = content.inside(1).and_then(|it| it.split().into_iter().next());
        is_deprecation
            || content.is_any_word(0, &["doc", "must_use"])
            || cfg::predicate(content).and_then(holds) == Some(true)
            || (content.is_word(0, "cfg_attr") && condition.and_then(holds) == Some(false))
    }

    /// `block` is a run of doc comments.
    fn remove_docs(&mut self, block: &[Place]) {
        let (Some(first), Some(last), false) = (block.first(), block.last(), self.krate.is_own())
        else {
            return;
        };
        if !licences::is_notice(&self.code[first.start..last.end]) {
            return self.edits.remove(first.start..last.end);
        }
        // As a plain comment it outlives the item that it stood on.
        for comment in block {
            self.edits.replace(comment.start + 2..comment.start + 3, " ");
        }
    }
}

/// The compiler ignores these, but it takes the item for the output of a macro, and an exported
/// macro of that kind cannot be named by a path.
fn is_for_a_tool(content: &Tokens) -> bool {
    match content.inside(1).filter(|_| content.is_word(0, "cfg_attr")) {
        Some(arguments) => arguments.split().iter().skip(1).all(is_for_a_tool),
        None => content.is_any_word(0, &TOOLS) && content.is_colons(1),
    }
}
