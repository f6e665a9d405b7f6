//! Makes one source file of a solution and its libraries. It compiles, and must not know how cases
//! are judged.
//!
//! `read` makes one text of each crate. `analyse` has the compiler tell what every name in it
//! refers to. `prune` follows those references from the solution, and `write` joins what is
//! reached. `check` then asks the compiler again, and each name must refer to what it did before.

mod analyse;
mod attempt;
mod cfg;
mod check;
mod compile;
mod compiler;
mod crates;
mod editions;

mod licences;
mod one_file;
mod package;
mod paths;
mod prune;
pub mod reach;
mod read;
mod refusal;
mod subject;
mod supply;
mod system;
mod text;
mod tokens;
mod version;
mod write;

pub use attempt::{Finished, Target};
pub use one_file::one_file;
pub use refusal::Refusal;
pub use subject::Subject;
pub use tokens::first_call;
pub use write::SIGNATURE;

use analyse::Analyser;
use analyse::program::ReferenceGraph;
use anyhow::Result;
use attempt::Attempt;
use compiler::Compiler;
use crates::Roots;
use gavel_build::Builder;
use tempfile::TempDir;

/// Also returns the folder that its executable is in.
pub fn make(subject: &Subject, target: Target) -> Result<(Finished, TempDir)> {
    subject.with_compiler(|roots, metadata, compiler| {
        let program = analyse_solution(roots, metadata, subject.builder, compiler)?;
        let kept = prune::kept(&program, prune::Start::WholeSolution);
        let attempt =
            |edition| Attempt { program: &program, kept: &kept, compiler, target, edition }.run();
        let mut editions = editions::by_preference(target.editions, roots.edition);
        if compiler.judge.is_none() && !editions.contains(&roots.edition) {
            editions.push(roots.edition);
        }
        match attempt(editions[0]) {
            Err(first) if first.is::<Refusal>() => {
                editions[1..].iter().find_map(|&edition| attempt(edition).ok()).ok_or(first)
            }
            outcome => outcome,
        }
    })
}

/// Does the slow part of a first bundle ahead of time, for every library that the solution may use.
pub fn analyse_libraries(subject: &Subject) -> Result<()> {
    let analysed = subject.with_compiler(|roots, metadata, compiler| {
        let crates = crates::load(roots, metadata, compiler)?;
        let dependencies = crates[crates::BINARY].dependencies.values().copied();
        let libraries = dependencies.filter(|&index| !crates[index].is_own()).collect();
        Analyser { builder: subject.builder, compiler, crates: &crates }
            .analyse(libraries)
            .map(drop)
    });
    analysed.map(drop)
}

fn with_deep_stack<T: Send>(job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(tokens::STACK_BYTES).build()?;
    // While it waited in `install`, a thread of rayon's would start ever more of its own pool's jobs.
    std::thread::scope(|scope| attempt::join(scope.spawn(|| pool.install(job))))
}

fn analyse_solution(
    roots: &Roots,
    metadata: &str,
    builder: &Builder,
    compiler: &Compiler,
) -> Result<ReferenceGraph> {
    let crates = crates::load(roots, metadata, compiler)?;
    let units = Analyser { builder, compiler, crates: &crates }.analyse(vec![crates::BINARY])?;
    match own_failure(&crates, &units, compiler) {
        Some(failure) => Err(Refusal::new(failure).into()),
        None => Ok(ReferenceGraph::new(crates, units)),
    }
}

/// Why the solution itself does not compile. A library that failed first is the likelier cause.
fn own_failure(
    crates: &[crates::Crate],
    units: &analyse::Units,
    compiler: &Compiler,
) -> Option<String> {
    let failures =
        units.iter().rev().filter_map(|(&it, unit)| Some((&crates[it], unit.failure.as_ref()?)));
    let failures: Vec<_> =
        failures.filter(|(krate, _)| !krate.package.is_from_registry()).collect();
    failures.iter().find(|(krate, _)| krate.is_own())?;
    let flags: Vec<String> = compiler.cfg_flags().collect();
    let how = if flags.is_empty() {
        "from its text alone".into()
    } else {
        format!("with {}", flags.join(" "))
    };
    let (krate, failure) = failures[0];
    Some(format!("{} does not compile {how}\n{failure}", krate.package.name))
}
