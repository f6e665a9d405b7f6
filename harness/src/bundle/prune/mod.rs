//! Leaves out the items of libraries that the solution does not use.
//!
//! At first an item stays if kept code mentions its name, and an `impl` stays with its type. The
//! compiler then tells which of those are never called. A bundle without them counts only if the
//! compiler makes code for exactly the same functions, so no call can have fallen to another one.

mod findings;
mod implemented;
mod liveness;
mod macros;
mod pieces;
mod splitting;
mod standing;

use super::comments::{self, is_licence};
use super::compile::{Compiled, Compiler, Depth};
use super::source::{self, Edits, Place};
use super::{Bundle, LIBRARY_ATTRIBUTE, rewrite};
use anyhow::Result;
use findings::Findings;
use pieces::{Inventory, Kind};

/// How often pieces may be put back because the compiler missed them.
const REPAIRS: usize = 6;
/// The error for `pub use` of a private module.
const PRIVATE_EXPORT: &str = "E0365";

pub struct Pruner<'a> {
    whole: &'a Bundle,
    inventory: Inventory,
    compiler: &'a Compiler<'a>,
}

/// For each piece, whether it stays.
pub type Choice = Vec<bool>;

impl<'a> Pruner<'a> {
    pub fn new(whole: &'a Bundle, compiler: &'a Compiler<'a>) -> Result<Self> {
        let file = source::parse(source::tokenize(&whole.source, "the bundle")?, "the bundle")?;
        Ok(Self { whole, inventory: Inventory::take(&file, whole), compiler })
    }

    /// The choices worth trying, smallest first. None if even the cautious one does not compile.
    pub fn choices(&self, edition: &str) -> Result<Vec<Choice>> {
        let mut findings = Findings::default();
        let by_name = liveness::by_name(&self.inventory);
        let first = self.probe(&by_name, edition)?;
        if !first.succeeded {
            return Ok(Vec::new());
        }
        findings.note_unused(&first.diagnostics);
        findings.called_lines = Some(first.instances.lines());
        let choose = |findings: &Findings| liveness::kept(&self.inventory, &by_name, findings);
        for repairs in 0..2 * REPAIRS {
            let choice = choose(&findings);
            let trial = self.probe(&choice, edition)?;
            if trial.succeeded && trial.instances == first.instances {
                findings.note_unused(&trial.diagnostics);
                let mut choices = vec![choose(&findings), choice];
                choices.dedup();
                return Ok(choices);
            }
            let can_repair = repairs != REPAIRS
                && findings.spare_what_is_missed(&trial.diagnostics, &self.inventory, &choice);
            if !can_repair && findings.called_lines.take().is_none() {
                break;
            }
        }
        Ok(vec![by_name])
    }

    /// Compiles a choice in which no byte has changed its place, so that all findings fit together.
    /// To the compiler, all that is public from the root down is in use. So the libraries are made
    /// private for this, unless one is exported again.
    fn probe(&self, choice: &Choice, edition: &str) -> Result<Compiled> {
        let public = self.with_source(self.removals(choice).blank());
        let mut private = public.clone();
        for name in &public.libraries {
            let [before, after] =
                ["pub", "   "].map(|it| format!("{LIBRARY_ATTRIBUTE}\n{it} mod {name} {{"));
            private.source = private.source.replace(&before, &after);
        }
        let probe = self.compiler.compile(&private, edition, Depth::Probe)?;
        match probe.diagnostics.iter().any(|it| it.lint() == PRIVATE_EXPORT) {
            true => self.compiler.compile(&public, edition, Depth::Probe),
            false => Ok(probe),
        }
    }

    pub fn apply(&self, choice: &Choice) -> Result<Bundle> {
        let source = self.removals(choice).apply(0..self.whole.source.len());
        comments::without_gaps(&self.with_source(source))
    }

    fn with_source(&self, source: String) -> Bundle {
        let mut externals = self.whole.externals.clone();
        externals.retain(|external| crate::text::has_word(&source, &external.name));
        Bundle { source, externals, libraries: self.whole.libraries.clone() }
    }

    fn removals(&self, choice: &Choice) -> Edits<'_> {
        let text = self.whole.source.as_str();
        let mut edits = Edits::new(text);
        let dropped = self.inventory.pieces.iter().zip(choice).filter(|(_, kept)| !**kept);
        let (imports, items): (Vec<_>, Vec<_>) =
            dropped.map(|(piece, _)| piece).partition(|it| matches!(it.kind, Kind::Import { .. }));
        for piece in items {
            edits.remove(with_comments_above(text, piece.place.clone()));
        }
        let dead_leaves = imports.iter().map(|it| it.place.start).collect();
        for (place, tree) in &self.inventory.use_items {
            if rewrite::prune(tree, &dead_leaves, text, &mut edits) {
                edits.remove(with_comments_above(text, place.clone()));
            }
        }
        edits
    }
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
