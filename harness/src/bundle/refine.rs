//! Makes an assembled bundle as small as the compiler will still take.

use super::compile::{Compiled, Compiler, Depth};
use super::prune::{Unused, prune};
use super::{Bundle, LIBRARY_ATTRIBUTE, comments};
use anyhow::Result;
use std::path::PathBuf;
use std::thread;

/// The editions that judges offer.
const JUDGES_EDITIONS: [&str; 2] = ["2024", "2021"];
/// How often an item may be put back because the compiler missed it.
const REPAIRS: usize = 3;
/// The error for `pub use` of a private module.
const PRIVATE_EXPORT: &str = "E0365";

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
        return refiner.finish(whole).map(|(finished, _)| finished);
    }
    let undocumented = comments::without_docs(&whole)?;
    if let Some(finished) = refiner.smallest(&undocumented)? {
        return Ok(finished);
    }
    let (finished, _) = refiner.finish(undocumented)?;
    if finished.outcome.is_ok() { Ok(finished) } else { Ok(refiner.finish(whole)?.0) }
}

impl Refiner<'_> {
    /// Names alone keep every `new` and `len` alive. The compiler knows which of them are called.
    fn smallest(&self, whole: &Bundle) -> Result<Option<Finished>> {
        let Some((by_name, check)) = self.by_name(whole)? else { return Ok(None) };
        let mut unused = Unused::found_in(&check.diagnostics);
        for _ in 0..REPAIRS {
            let (finished, compiled) = self.finish(prune(&by_name, &unused)?)?;
            if finished.outcome.is_ok() {
                return Ok(Some(finished));
            } else if !unused.spare_what_is_missed(&compiled.diagnostics) {
                break;
            }
        }
        Ok(Some(self.finish(by_name)?.0).filter(|finished| finished.outcome.is_ok()))
    }

    /// The bundle without what nothing names, and the compiler's findings on it.
    fn by_name(&self, whole: &Bundle) -> Result<Option<(Bundle, Compiled)>> {
        let mut unused = Unused::all_readers();
        loop {
            let pruned = prune(whole, &unused)?;
            let check = self.find_unused(&pruned, self.editions[0])?;
            if check.succeeded {
                return Ok(Some((pruned, check)));
            } else if unused.restore_readers(&check.diagnostics) {
                continue;
            }
            for edition in &self.editions[1..] {
                let pruned = prune(whole, &Unused::default())?;
                let check = self.find_unused(&pruned, edition)?;
                if check.succeeded {
                    return Ok(Some((pruned, check)));
                }
            }
            return Ok(None);
        }
    }

    /// To the compiler, all that is public from the root down is in use. So the libraries are
    /// made private for this, unless one is exported again. No byte changes its place.
    fn find_unused(&self, bundle: &Bundle, edition: &str) -> Result<Compiled> {
        let mut private = bundle.clone();
        for name in &bundle.libraries {
            let [before, after] =
                ["pub", "   "].map(|it| format!("{LIBRARY_ATTRIBUTE}\n{it} mod {name} {{"));
            private.source = private.source.replace(&before, &after);
        }
        let check = self.compiler.compile(&private, edition, Depth::Check)?;
        match check.diagnostics.iter().any(|it| it.lint() == PRIVATE_EXPORT) {
            true => self.compiler.compile(bundle, edition, Depth::Check),
            false => Ok(check),
        }
    }

    /// Also returns what the solution's own edition made of it.
    fn finish(&self, bundle: Bundle) -> Result<(Finished, Compiled)> {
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
        Ok((
            Finished { bundle, outcome, refusals, was_compacted, needed_all_modules: false },
            results.remove(0),
        ))
    }
}
