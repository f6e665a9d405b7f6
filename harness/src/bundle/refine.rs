//! Makes an assembled bundle as small as the compiler will still take.

use super::compile::{Compiled, Compiler, Depth};
use super::prune::Pruner;
use super::{Bundle, comments};
use anyhow::Result;
use std::path::PathBuf;
use std::thread;

/// The editions that judges offer.
const JUDGES_EDITIONS: [&str; 2] = ["2024", "2021"];

#[derive(Clone, Copy)]
pub struct Target {
    pub max_bytes: usize,
    pub depth: Depth,
}

pub struct Finished {
    pub bundle: Bundle,
    /// The executable, or the compiler's messages.
    pub outcome: Result<PathBuf, String>,
    /// Each edition that a judge may use and that refuses it, with the first error.
    pub refusals: Vec<(String, String)>,
    /// The libraries lost their comments and indentation.
    pub was_compacted: bool,
    pub needed_all_modules: bool,
}

struct Refiner<'a> {
    compiler: &'a Compiler<'a>,
    /// The solution's own comes first.
    editions: Vec<&'a str>,
    target: Target,
}

pub fn refine(
    whole: Bundle,
    edition: &str,
    compiler: &Compiler,
    target: Target,
) -> Result<Finished> {
    let others = JUDGES_EDITIONS.into_iter().filter(|&other| other != edition);
    let refiner =
        Refiner { compiler, editions: [edition].into_iter().chain(others).collect(), target };
    if whole.libraries.is_empty() {
        return refiner.finish(whole);
    }
    let undocumented = comments::without_docs(&whole)?;
    if let Some(finished) = refiner.smallest(&undocumented)? {
        return Ok(finished);
    }
    let finished = refiner.finish(undocumented)?;
    if finished.outcome.is_ok() { Ok(finished) } else { refiner.finish(whole) }
}

impl Refiner<'_> {
    fn smallest(&self, whole: &Bundle) -> Result<Option<Finished>> {
        let pruner = Pruner::new(whole, self.compiler)?;
        for edition in &self.editions {
            for choice in pruner.choices(edition)? {
                let finished = self.finish(pruner.apply(&choice)?)?;
                if finished.outcome.is_ok() {
                    return Ok(Some(finished));
                }
            }
        }
        Ok(None)
    }

    fn finish(&self, bundle: Bundle) -> Result<Finished> {
        let was_compacted =
            bundle.source.len() > self.target.max_bytes && !bundle.libraries.is_empty();
        let bundle = if was_compacted { comments::compacted(&bundle)? } else { bundle };
        let compile =
            |at: usize, depth: Depth| self.compiler.compile(&bundle, self.editions[at], depth);
        let mut results = thread::scope(|scope| {
            let depth = |at: usize| if at == 0 { self.target.depth } else { Depth::Check };
            let jobs: Vec<_> = (0..self.editions.len())
                .map(|at| scope.spawn(move || compile(at, depth(at))))
                .collect();
            let joined = jobs
                .into_iter()
                .map(|job| job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            joined.collect::<Result<Vec<Compiled>>>()
        })?;
        // A library of another edition may rule the solution's own out.
        let accepting = results.iter().position(|it| it.succeeded).unwrap_or(0);
        if accepting > 0 && self.target.depth == Depth::Link {
            results[accepting] = compile(accepting, Depth::Link)?;
        }
        let outcome = match &results[accepting] {
            Compiled { succeeded: true, executable, .. } => Ok(executable.clone()),
            Compiled { messages, .. } => Err(messages.clone()),
        };
        let refused = self
            .editions
            .iter()
            .zip(&results)
            .filter(|(edition, it)| !it.succeeded && JUDGES_EDITIONS.contains(edition));
        let first_line = |text: &str| text.lines().next().unwrap_or_default().to_owned();
        let refusals =
            refused.map(|(&edition, it)| (edition.to_owned(), first_line(&it.messages))).collect();
        Ok(Finished { bundle, outcome, refusals, was_compacted, needed_all_modules: false })
    }
}
