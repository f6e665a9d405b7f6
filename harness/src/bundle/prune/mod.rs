//! Leaves out the items of libraries that the solution does not use.
//!
//! An item stays if kept code mentions its name. That errs only towards keeping: whatever acts
//! without being named, such as `Drop` or an operator, is in an `impl` that stays with its type.

mod liveness;
mod macros;
mod pieces;

use super::comments::is_licence;
use super::source::{self, Edits, Place};
use super::{Bundle, rewrite};
use crate::build::Diagnostic;
use anyhow::Result;
use pieces::{Inventory, Kind};
use std::collections::{BTreeSet, HashSet};

/// What the compiler found to be unused, though its name is mentioned.
#[derive(Default)]
pub struct Unused {
    /// Where the names and imports start.
    starts: BTreeSet<usize>,
    /// Names that code which stays still needs.
    spared: HashSet<String>,
    /// The types that `Scanner` is taken not to read, until the compiler misses one. No `impl`
    /// of another trait is dropped on trial, since a call could then fall to a different one.
    readers: Vec<&'static str>,
}

/// The `impl`s of `contest::Readable` beside those for integers, each by a word that it alone has.
const READERS: [&str; 5] = ["floats", "tuples", "char", "Vec", "String"];

impl Unused {
    pub fn found_in(diagnostics: &[Diagnostic]) -> Self {
        let findings =
            diagnostics.iter().filter(|it| ["dead_code", "unused_imports"].contains(&it.lint()));
        let spans = findings.flat_map(|it| &it.spans).filter(|span| span.is_primary);
        Self { starts: spans.map(|span| span.byte_start).collect(), ..Self::default() }
    }

    pub fn all_readers() -> Self {
        Self { readers: READERS.into(), ..Self::default() }
    }

    /// False if the errors are not about a reader that was left out.
    pub fn restore_readers(&mut self, diagnostics: &[Diagnostic]) -> bool {
        let errors =
            diagnostics.iter().filter(|it| it.is_error() && it.message.contains("Readable"));
        let (messages, before): (Vec<&str>, _) =
            (errors.map(|it| &*it.message).collect(), self.readers.len());
        let is_missed = |reader: &str| {
            let signs: &[&str] = match reader {
                "floats" => &["`f32", "`f64", "{float}"],
                "tuples" => &["`("],
                "String" => &["String"],
                "Vec" => &["Vec<", "String"],
                _ => &["`char"],
            };
            messages.iter().any(|message| signs.iter().any(|sign| message.contains(sign)))
        };
        self.readers.retain(|reader| !is_missed(reader));
        self.readers.len() < before
    }

    /// Code that is dead too, but cannot be taken out, may call a dead function. False if the
    /// errors name nothing new.
    pub fn spare_what_is_missed(&mut self, diagnostics: &[Diagnostic]) -> bool {
        let (before, errors) = (self.spared.len(), diagnostics.iter().filter(|it| it.is_error()));
        let quoted = errors.flat_map(|error| error.message.split('`').skip(1).step_by(2));
        self.spared.extend(quoted.filter_map(|path| path.rsplit("::").next()).map(String::from));
        self.spared.len() > before
    }
}

pub fn prune(bundle: &Bundle, unused: &Unused) -> Result<Bundle> {
    let text = bundle.source.as_str();
    let inventory = Inventory::take(
        &source::parse(source::tokenize(text, "the bundle")?, "the bundle")?,
        bundle,
    );
    let kept = liveness::kept(&inventory, unused);
    let mut edits = Edits::new(text);
    let dropped =
        || inventory.pieces.iter().zip(&kept).filter(|(_, kept)| !**kept).map(|(piece, _)| piece);
    for piece in dropped().filter(|piece| !matches!(piece.kind, Kind::Import { .. })) {
        edits.remove(with_comments_above(text, piece.place.clone()));
    }
    let dead_leaves = dropped()
        .filter(|it| matches!(it.kind, Kind::Import { .. }))
        .map(|it| it.place.start)
        .collect();
    for (place, tree) in &inventory.use_items {
        if rewrite::prune(tree, &dead_leaves, text, &mut edits) {
            edits.remove(with_comments_above(text, place.clone()));
        }
    }
    let source = super::comments::without_gaps(&Bundle {
        source: edits.apply(0..text.len()),
        ..bundle.clone()
    })?;
    let mut externals = source.externals.clone();
    externals.retain(|external| crate::text::has_word(&source.source, &external.name));
    Ok(Bundle { externals, ..source })
}

/// The item with the comment that describes it.
fn with_comments_above(text: &str, item: Place) -> Place {
    let line_start = text[..item.start].rfind('\n').map_or(0, |end| end + 1);
    if !text[line_start..item.start].trim().is_empty() {
        return item;
    }
    let above = text[..line_start].split_inclusive('\n').rev();
    let is_comment =
        |line: &&str| line.trim_start().starts_with("//") && !line.contains(['"', '*']);
    let start = line_start - above.take_while(is_comment).map(str::len).sum::<usize>();
    if is_licence(&text[start..line_start]) { item } else { start..item.end }
}
