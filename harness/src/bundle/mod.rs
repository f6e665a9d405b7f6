//! Makes one source file of a problem and its libraries.
//!
//! Each crate is flattened to one text, outlined, pruned to what the solution reaches, and given
//! new paths. Every step edits the source at places that a parser found, so layout, comments and
//! strings stay as they were written.

mod cfg;
pub mod compile;
mod crates;
mod flatten;
mod layout;
mod mentions;
mod outline;
mod reach;
mod resolve;
mod rewrite;
mod source;

pub use crates::External;

use crate::build::Artifacts;
use anyhow::Result;
use crates::{BINARY, Graph};
use outline::Program;
use resolve::Resolver;
use rewrite::Rewriter;
use std::collections::BTreeSet;

/// The last line of every bundle.
pub const SIGNATURE: &str = "// Bundled by Gavel.\n";
/// The parser recurses once for each operator of a long expression.
const STACK_BYTES: usize = 512 << 20;

pub struct Bundle {
    pub source: String,
    /// The solution's own.
    pub edition: String,
    /// What it takes from crates.io.
    pub externals: Vec<External>,
}

/// The bundle without unreached modules, then the whole one if that differs.
pub fn bundles(problem: &str, artifacts: &Artifacts) -> Result<Vec<Bundle>> {
    let make = || -> Result<Vec<Bundle>> {
        let program = Program::read(Graph::load(problem, artifacts)?)?;
        let resolver = Resolver::new(&program);
        let mut choices = vec![reach::reached(&resolver), (0..program.modules.len()).collect()];
        choices.dedup();
        Ok(choices.iter().map(|kept| assemble(&resolver, kept)).collect())
    };
    std::thread::scope(|scope| {
        let worker =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, make)?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn assemble(resolver: &Resolver, kept: &BTreeSet<usize>) -> Bundle {
    let program = resolver.program;
    let mut rewriter = Rewriter::new(resolver, kept);
    // Attributes of the whole file must stay at its top, above a solution that became a module.
    let (header, binary) = rewriter.rewrite(BINARY);
    let mut parts = vec![header];
    let libraries = (0..program.units.len()).filter(|&unit| unit != BINARY);
    for unit in libraries.filter(|&unit| kept.contains(&program.units[unit].root)) {
        let (header, body) = rewriter.rewrite(unit);
        let text = header + &body;
        let text = match rewriter.module_name(unit) {
            Some(name) => format!("#[allow(unused)]\npub mod {name} {{\n{}\n}}", text.trim()),
            None => text,
        };
        parts.push(text);
    }
    parts.insert(1 + usize::from(program.solution.is_some()), binary);
    parts.extend(rewriter.root_items.iter().cloned());
    let parts = parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty());
    Bundle {
        source: parts.flat_map(|part| [part, "\n\n"]).chain([SIGNATURE]).collect(),
        edition: program.units[program.solution.unwrap_or(BINARY)].krate.edition.clone(),
        externals: rewriter.externals.into_iter().collect(),
    }
}
