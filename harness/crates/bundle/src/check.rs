//! The one check on every removal and every rewritten path. The bundle is compiled with the marks
//! that its crates had, and each name in it must refer to the piece that it referred to there.

use super::analyse::trace::{self, Use};
use super::compile::Input;
use super::compiler::Compiler;
use super::editions::{self, Difference};
use super::text::Origin;
use anyhow::Result;
use gavel_build::Span;
use std::collections::BTreeSet;

/// What the compiler says of a bundle under one edition.
pub struct Examination {
    /// Why it does not compile.
    pub error: Option<String>,
    /// The first name that has changed its meaning.
    pub change: Option<String>,
    /// With later editions.
    pub differences: Vec<Difference>,
}

/// `input` is the marked text. `fixes` were applied to it.
pub fn examine(compiler: &Compiler, input: Input, fixes: &[&Difference]) -> Result<Examination> {
    let probed = editions::with_probes(input.text, input.edition)?;
    let input = Input { text: &probed, ..input };
    let mut rustc = compiler.rustc();
    rustc.args(trace::FLAGS).args(editions::lint_flags(input.edition));
    let compiled = compiler.compile(rustc, input)?;
    if compiled.error.is_some() {
        return Ok(Examination { error: compiled.error, change: None, differences: Vec::new() });
    }
    let program = input.program;
    let locate =
        |span: &Span| input.text_of(span)?.origin_of_end(&(span.byte_start..span.byte_end));
    // A fix may move the names that it touches.
    let is_fixed = |origin: Origin| {
        let mut places =
            fixes.iter().filter(|it| it.origin.source == origin.source).flat_map(|it| &it.fix);
        places.any(|(place, _)| (place.start..=place.end).contains(&origin.offset))
    };
    // An import has no effect of its own, and a crate's name has become a module's.
    let counts = |written: &Use| {
        let holder = program.piece_at(written.site).filter(|&piece| input.kept[piece]);
        let target = program.piece(written.target).map(|piece| &program.pieces[piece]);
        holder.is_some_and(|piece| !program.pieces[piece].kind.is_import())
            && target.is_some_and(|piece| piece.parent.is_some())
            && !written.name.is_some_and(is_fixed)
    };
    // In a macro's expansion, the place of a name depends on how the files lie.
    let key = |written: Use| (written.site, written.target);
    let references = program.references.iter().flatten().map(|it| it.written);
    let before: BTreeSet<_> = references.filter(counts).map(key).collect();
    let found = trace::uses(&compiled.diagnostics, locate);
    let after: BTreeSet<_> = found.into_iter().filter(counts).map(key).collect();
    let change = before.symmetric_difference(&after).next().map(|changed @ &(site, target)| {
        let target = program.piece(target).unwrap_or_default();
        let name = &program.pieces[target].name;
        let owner = &program.crate_of(target).package.name;
        let verb = if before.contains(changed) { "no longer" } else { "now" };
        let message = format!(
            "in one file, this would {verb} refer to `{name}` of {owner}; rename that, or write a full path here"
        );
        program.message_at(Some(site), &message)
    });
    let differences = editions::differences(&compiled.diagnostics, |span| input.text_of(span));
    Ok(Examination { error: None, change, differences })
}
