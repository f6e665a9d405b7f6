//! Makes one source file of a solution and its libraries.
//!
//! Each crate is flattened to one text, outlined, cut down to the modules that the solution
//! reaches, and given new paths. `prune` then drops single items. Every step edits the source at
//! places that a parser found, so layout and strings stay as they were written.

mod cfg;
mod comments;
mod compile;
mod crates;
mod flatten;
mod forwarding;
mod hidden;
mod instances;
mod layout;
mod mentions;
mod outline;
mod prune;
mod reach;
mod refine;
mod resolve;
mod rewrite;
mod source;

pub use compile::{Compiler, Depth};
pub use crates::{External, Roots};
pub use refine::{Finished, Target};
pub use source::first_call;

use crate::files;
use anyhow::{Result, ensure};
use crates::{BINARY, Graph};
use outline::Program;
use resolve::Resolver;
use rewrite::Rewriter;
use std::collections::BTreeSet;

/// The last line of every bundle that has more than the solution's own file.
pub const SIGNATURE: &str = "// Bundled by Gavel.\n";
const LIBRARY_ATTRIBUTE: &str = "#[allow(unused)]";
/// The parser recurses once for each operator of a long expression.
const STACK_BYTES: usize = 512 << 20;

#[derive(Clone)]
pub struct Bundle {
    pub source: String,
    /// The modules at its root that are libraries. All else is the user's solution.
    pub libraries: Vec<String>,
    /// What it takes from crates.io.
    pub externals: Vec<External>,
}

/// The smallest bundle that compiles, or else the compiler's objection to the whole one.
/// `metadata` is cargo's description of the dependencies.
pub fn make(
    roots: &Roots,
    metadata: &str,
    compiler: &Compiler,
    target: Target,
) -> Result<Finished> {
    let make = || -> Result<Finished> {
        let program = Program::read(Graph::load(roots, metadata, compiler.recipe)?)?;
        let resolver = Resolver::new(&program);
        let (reached, all) =
            (reach::reached(&resolver), BTreeSet::from_iter(0..program.modules.len()));
        let finished =
            refine::refine(assemble(&resolver, &reached)?, &roots.edition, compiler, target)?;
        if finished.outcome.is_ok() || reached == all {
            return Ok(finished);
        }
        let whole = refine::refine(assemble(&resolver, &all)?, &roots.edition, compiler, target)?;
        Ok(Finished { needed_all_modules: true, ..whole })
    };
    std::thread::scope(|scope| {
        let worker =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, make)?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn assemble(resolver: &Resolver, kept: &BTreeSet<usize>) -> Result<Bundle> {
    let program = resolver.program;
    let mut rewriter = Rewriter::new(resolver, kept);
    // Attributes of the whole file must stay at its top, above a solution that became a module.
    let (header, binary) = rewriter.rewrite(BINARY);
    let is_untouched = format!("{header}{binary}").trim() == program.units[BINARY].text.trim();
    let (mut parts, mut libraries) = (vec![header], Vec::new());
    let others = (0..program.units.len()).filter(|&unit| unit != BINARY);
    for unit in others.filter(|&unit| kept.contains(&program.units[unit].root)) {
        let (header, body) = rewriter.rewrite(unit);
        let (text, name) = (header + &body, rewriter.module_name(unit));
        libraries.extend(name.filter(|_| program.solution != Some(unit)).map(String::from));
        parts.push(match name {
            Some(name) => format!("{LIBRARY_ATTRIBUTE}\npub mod {name} {{\n{}\n}}", text.trim()),
            None => text,
        });
    }
    let is_alone = parts.len() == 1 && is_untouched && program.units[BINARY].stands_alone;
    parts.insert(1 + usize::from(program.solution.is_some()), binary);
    parts.extend(rewriter.root_items.iter().cloned());
    let parts = parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty());
    let source = match is_alone {
        true => files::read_text(&program.units[BINARY].krate.root_file)?,
        false => parts.flat_map(|part| [part, "\n\n"]).chain([SIGNATURE]).collect(),
    };
    for external in &rewriter.externals {
        let package = &external.package;
        ensure!(
            !external.is_own_macro,
            "`{package}` is a procedural macro, which cannot be part of one file; use macro_rules! instead"
        );
    }
    Ok(Bundle { source, libraries, externals: rewriter.externals.into_iter().collect() })
}
