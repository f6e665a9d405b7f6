//! `library`: which problems verify each module of a library.

mod analysis;
mod discovery;
pub mod wording;

pub use discovery::{libraries, place, users};

use anyhow::Result;
use gavel_bundle::reach::{Contents, Reach, Reached};
use gavel_judge::engine::Engine;
use gavel_os::files;
use gavel_workspace::manifest::Manifest;
use gavel_workspace::{Problem, Verdict};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::Path;

/// These field names are a public format: add to them, never change them.
#[derive(Serialize)]
pub struct Coverage {
    pub libraries: Vec<Library>,
    /// What could not be analysed, and why.
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Library {
    pub name: String,
    /// Those that nothing verifies come first.
    pub modules: Vec<Module>,
}

#[derive(Serialize)]
pub struct Module {
    pub path: String,
    pub verified_by: Vec<String>,
    pub failing: Vec<String>,
    /// The problems that use it, and have ERROR or no case with an answer.
    pub unjudged: Vec<String>,
    pub unreached: Vec<String>,
}

struct User<'a> {
    name: &'a str,
    verdict: Verdict,
    reach: Reach,
}

impl Coverage {
    /// `judged` has each problem with the verdict of its main solution.
    pub fn of(
        engine: &Engine,
        manifests: &[Manifest],
        judged: &[(&Problem, Verdict)],
    ) -> Result<Self> {
        let root = &engine.workspace.root;
        let reaches: Vec<Result<Reach>> =
            judged.par_iter().map(|(problem, _)| analysis::reach(engine, problem)).collect();
        let contents: Vec<_> =
            manifests.par_iter().map(|it| analysis::contents(engine, it)).collect();
        engine.cancel.check()?;
        let mut warnings = BTreeSet::new();
        let mut users = Vec::new();
        for (&(problem, verdict), reach) in judged.iter().zip(reaches) {
            match reach {
                Ok(reach) => users.push(User { name: &problem.name, verdict, reach }),
                Err(error) => {
                    _ = warnings.insert(format!(
                        "{} verifies nothing, since it cannot be analysed: {error:#}",
                        problem.name
                    ))
                }
            }
        }
        let mut libraries = Vec::new();
        for (manifest, contents) in manifests.iter().zip(contents) {
            let obstacle = users.iter().find_map(|user| user.reach.obstacles.get(&manifest.dir));
            let cause =
                contents.as_ref().err().map(|error| format!("{error:#}")).or(obstacle.cloned());
            warnings.extend(
                cause.map(|cause| {
                    format!("the library {} cannot be analysed: {cause}", manifest.name)
                }),
            );
            let unread = || {
                manifest
                    .library()
                    .map(|it| (it.root_file, Contents { has_code: true, ..Contents::default() }))
            };
            let contents = contents.unwrap_or_else(|_| unread().into_iter().collect());
            let mut modules: Vec<Module> = contents
                .iter()
                .map(|(file, contents)| module(file, contents, &users, root))
                .collect();
            modules.sort_by_key(Module::is_verified);
            libraries.push(Library { name: manifest.name.clone(), modules });
        }
        libraries.sort_by_key(|library| library.modules.iter().all(Module::is_verified));
        Ok(Self { libraries, warnings: warnings.into_iter().collect() })
    }

    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.libraries.iter().flat_map(|library| &library.modules)
    }
}

impl Module {
    pub fn is_verified(&self) -> bool {
        !self.verified_by.is_empty()
    }
}

fn module(file: &Path, contents: &Contents, users: &[User], root: &Path) -> Module {
    let uses: Vec<(&User, &Reached)> = users
        .iter()
        .filter_map(|user| Some((user, user.reach.files.get(file)?)))
        .filter(|(_, reached)| reached.code || !contents.has_code)
        .collect();
    let names = |wanted: fn(Verdict) -> bool| {
        uses.iter()
            .filter(|(user, _)| wanted(user.verdict))
            .map(|(user, _)| user.name.to_owned())
            .collect()
    };
    let is_reached = |end: usize| {
        uses.iter().any(|(user, reached)| {
            user.verdict == Verdict::Accepted && reached.functions.contains(&end)
        })
    };
    let unreached = contents.public_functions.iter().filter(|function| !is_reached(function.end));
    Module {
        path: files::route(file, root),
        verified_by: names(|verdict| verdict == Verdict::Accepted),
        failing: names(|verdict| verdict.exit_code() == 1),
        unjudged: names(|verdict| verdict != Verdict::Accepted && verdict.exit_code() != 1),
        unreached: unreached.map(|function| function.name.clone()).collect(),
    }
}
