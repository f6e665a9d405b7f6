//! Cuts a crate down to the pieces that stay, marks them, and brings them up to the edition.

use super::order::Order;
use super::scopes::Scopes;
use crate::analyse::pieces::Kind;
use crate::analyse::program::ReferenceGraph;
use crate::licences;
use crate::paths::{self, Mention};
use crate::text::{Edits, Place, Text};
use crate::tokens::{self, Tokens};
use anyhow::Result;

pub struct Cut {
    pub krate: usize,
    /// Its origins are in the crate's unit.
    pub text: Text,
    pub tokens: Tokens,
    pub mentions: Vec<Mention>,
    pub scopes: Scopes,
}

impl Cut {
    pub fn new(order: &Order, krate: usize) -> Result<Self> {
        let program = order.program;
        let id = program.crates[krate].id;
        let whole = Text::of(id, program.units[&krate].text.as_str());
        let mut edits = Edits::new(&whole);
        for index in program.pieces_of(krate) {
            let piece = &program.pieces[index];
            let Some(parent) = piece.parent.filter(|&parent| order.kept[parent]) else { continue };
            if order.kept[index] {
                if piece.kind.is_marked() {
                    let attribute = program.mark(index).attribute();
                    edits.insert(piece.place.start, &format!("#[{attribute}]"));
                }
            } else if program.pieces[parent].kind == Kind::ImportGroup {
                edits.replace(with_comma(whole.as_str(), piece.place.clone()), "");
            } else {
                edits.remove(with_comments_above(whole.as_str(), piece.place.clone()));
            }
        }
        for difference in order.fixes.iter().filter(|it| it.origin.source == id) {
            for (place, replacement) in &difference.fix {
                // `crate::` before a group of imports must not bring back those that were cut.
                match replacement.strip_suffix(&whole.as_str()[place.clone()]) {
                    Some(prefix @ "crate::") => edits.insert(place.start, prefix),
                    _ => edits.replace(place.clone(), replacement),
                }
            }
        }
        let text = edits.apply();
        let tokens = Tokens::new(tokens::tokenize(text.as_str(), &program.crates[krate].name)?);
        let mentions = paths::mentions(&tokens);
        let scopes = Scopes::new(&tokens, &mentions);
        Ok(Self { krate, text, tokens, mentions, scopes })
    }

    /// The innermost piece at a place of this text.
    pub fn piece_at(&self, program: &ReferenceGraph, at: usize) -> Option<usize> {
        program.piece_at(self.text.origin(at)?)
    }
}

/// A branch of an import, with the comma after it.
fn with_comma(code: &str, branch: Place) -> Place {
    let rest = code[branch.end..].trim_start();
    let rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    branch.start..code.len() - rest.len()
}

/// The item with the comment that describes it.
fn with_comments_above(code: &str, item: Place) -> Place {
    let line_start = code[..item.start].rfind('\n').map_or(0, |end| end + 1);
    if !code[line_start..item.start].trim().is_empty() {
        return item;
    }
    let above = code[..line_start].split_inclusive('\n').rev();
    // A line with a quote or a star may be the end of a string or of a longer comment.
    let is_comment = |line: &&str| {
        let line = line.trim_start();
        line.starts_with("//") && !line.starts_with("//!") && !line.contains(['"', '*'])
    };
    let start = line_start - above.take_while(is_comment).map(str::len).sum::<usize>();
    if licences::is_notice(&code[start..line_start]) { item } else { start..item.end }
}
