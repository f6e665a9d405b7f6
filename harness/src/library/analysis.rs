//! Asks the bundler about solutions and libraries, and keeps each answer until its sources change.

use anyhow::{Context, Result};
use gavel_build::BuildError;
use gavel_build::plan::{Plan, Solutions};
use gavel_bundle::Subject;
use gavel_bundle::reach::{self, Contents, Reach};
use gavel_judge::engine::Engine;
use gavel_os::files;
use gavel_workspace::Problem;
use gavel_workspace::config::Config;
use gavel_workspace::manifest::Manifest;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::path::PathBuf;

const RECORD: &str = "record.json";

fn remembered<T: Serialize + DeserializeOwned>(
    engine: &Engine,
    slot: &str,
    key: u128,
    find: impl Fn() -> Result<(T, Vec<PathBuf>)>,
) -> Result<T> {
    let dir = engine.builder.cached(slot, key, |dir| {
        let (found, sources) = find()?;
        files::write_json(&dir.join(RECORD), &found).map(|()| sources)
    })?;
    files::read_json(&dir.join(RECORD)).context("cannot read an analysis")
}

/// Of the problem's main solution.
pub fn reach(engine: &Engine, problem: &Problem) -> Result<Reach> {
    let manifest = problem.buildable()?;
    let trouble = |error: BuildError| error.of_helper("a library");
    let recipe = engine.builder.solution_recipe(manifest).map_err(trouble)?;
    let key = files::fingerprint(&(
        recipe.id,
        recipe.source_digest(),
        engine.builder.edition(manifest).map_err(trouble)?,
    ));
    remembered(engine, &format!("{}/reach", problem.name), key, || {
        let plan = Plan::without_jury(problem, &Config::default(), &Solutions::Main)?;
        let subject = Subject { builder: &engine.builder, plan: &plan, judge: None };
        let (reach, mut sources) = reach::of_solution(&subject)?;
        sources.push(manifest.dir.join("Cargo.toml"));
        Ok((reach, sources))
    })
}

pub fn contents(engine: &Engine, library: &Manifest) -> Result<BTreeMap<PathBuf, Contents>> {
    let slot = format!(".contents/{:016x}", files::fingerprint(&library.dir) as u64);
    let key = files::fingerprint(&(gavel_os::invocation::build_id(), library.table.to_string()));
    remembered(engine, &slot, key, || reach::contents(library))
}
