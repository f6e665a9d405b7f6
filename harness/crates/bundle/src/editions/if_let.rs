//! Edition 2024 drops the temporaries of an `if let` before its `else`. The compiler's lint misses
//! a temporary whose method is reached through `Deref`, as in `cell.borrow().get(key)`, which is
//! the commonest case. So each such temporary is shown to the lint once more, on its own.

use crate::text::{Edits, Place, Text};
use crate::tokens::{self, place};
use anyhow::Result;
use gavel_build::Edition;
use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprClosure, ExprIf, ExprMethodCall};

/// An `if let` with an `else`.
pub struct IfLet {
    /// From `if` to the end of the matched expression.
    pub head: Place,
    /// The temporaries in the matched expression that a method is called on.
    receivers: Vec<Place>,
    /// The edits that make a `match` of it, which keeps its temporaries under every edition.
    pub as_match: Vec<(Place, String)>,
}

pub fn find(code: &str) -> Result<Vec<IfLet>> {
    let mut finder = Finder { code, found: Vec::new(), else_branches: Vec::new() };
    if gavel_text::has_word(code, "else") {
        finder.visit_file(&tokens::parse(tokens::tokenize(code, "the bundle")?, "the bundle")?);
    }
    Ok(finder.found)
}

/// The text with branches that are never taken, and that do not return, so that they move nothing.
pub fn with_probes(text: &Text, edition: Edition) -> Result<Text> {
    if edition >= Edition::E2024 {
        return Ok(text.clone());
    }
    let mut edits = Edits::new(text);
    for found in find(text.as_str())? {
        for receiver in found.receivers {
            let start = found.head.start;
            edits.insert(start, "if false { if let _ = &(");
            edits.splice(start..start, text.part(receiver));
            edits.insert(start, ") { loop {} } else { loop {} } } else ");
        }
    }
    Ok(edits.apply())
}

struct Finder<'a> {
    code: &'a str,
    found: Vec<IfLet>,
    /// Where those start.
    else_branches: Vec<usize>,
}

impl<'ast> Visit<'ast> for Finder<'_> {
    fn visit_expr_if(&mut self, branch: &'ast ExprIf) {
        let start = place(&branch.if_token).start;
        if let Some((else_token, otherwise)) = &branch.else_branch {
            let otherwise = place(otherwise);
            if let Expr::Let(test) = &*branch.cond {
                let matched = place(&test.expr);
                let mut receivers = Receivers(Vec::new());
                receivers.visit_expr(&test.expr);
                // No `match` may follow `else`.
                let follows_else = self.else_branches.contains(&start);
                let (opening, closing) =
                    if follows_else { ("{ match ", " } }") } else { ("match ", " }") };
                let as_match = vec![
                    (start..matched.start, opening.to_owned()),
                    (matched.end..matched.end, format!(" {{ {} =>", &self.code[place(&test.pat)])),
                    (place(else_token), "_ =>".to_owned()),
                    (otherwise.end..otherwise.end, closing.to_owned()),
                ];
                self.found.push(IfLet {
                    head: start..matched.end,
                    receivers: receivers.0,
                    as_match,
                });
            }
            self.else_branches.push(otherwise.start);
        }
        visit::visit_expr_if(self, branch);
    }
}

struct Receivers(Vec<Place>);

impl<'ast> Visit<'ast> for Receivers {
    fn visit_expr_method_call(&mut self, call: &'ast ExprMethodCall) {
        if matches!(*call.receiver, Expr::Call(_) | Expr::MethodCall(_) | Expr::Try(_)) {
            self.0.push(place(&call.receiver));
        }
        visit::visit_expr_method_call(self, call);
    }

    // These have temporaries of their own.
    fn visit_expr_closure(&mut self, _: &'ast ExprClosure) {}
    fn visit_block(&mut self, _: &'ast Block) {}
}
