//! Which libraries a workspace has, and which problems use a part of one.

use super::analysis;
use anyhow::{Result, ensure};
use gavel_judge::engine::Engine;
use gavel_os::{self as os, files};
use gavel_workspace::manifest::{self, Manifest};
use gavel_workspace::{Problem, Workspace, crate_dir, folders};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// Those in `crates/`, those that anything there depends on by a path, and the other members of
/// the Cargo workspaces that these belong to.
pub fn libraries(workspace: &Workspace, problems: &[Problem]) -> Result<Vec<Manifest>> {
    let root = &workspace.root;
    let problem_dirs: BTreeSet<PathBuf> =
        problems.iter().map(|it| root.join(crate_dir(&it.name))).collect();
    let mut dirs: BTreeSet<PathBuf> =
        folders("crates")?.iter().map(|name| root.join(crate_dir(name))).collect();
    let mut named: BTreeSet<PathBuf> =
        dirs.difference(&problem_dirs).cloned().chain([root.clone()]).collect();
    for manifest in problems.iter().filter_map(|problem| problem.manifest.as_ref().ok()) {
        let dir = root.join(&manifest.dir);
        named.extend(
            manifest::paths_in(&manifest.table).map(|path| files::normalize(&dir.join(path))),
        );
    }
    named.retain(|dir| dir.join("Cargo.toml").is_file());
    dirs.extend(manifest::path_dependencies(named.clone())?);
    dirs.extend(named);
    let outside = dirs.iter().filter(|dir| !dir.starts_with(root));
    let homes: BTreeSet<&Path> = outside.flat_map(|dir| dir.ancestors()).collect();
    let members: Vec<PathBuf> = homes.into_iter().flat_map(members_of).collect();
    dirs.extend(members);
    let manifests = dirs.difference(&problem_dirs).filter_map(|dir| Manifest::load(dir).ok());
    Ok(manifests.filter(|manifest| manifest.library().is_some()).collect())
}

/// None unless a Cargo workspace has its root in `dir`.
fn members_of(dir: &Path) -> Vec<PathBuf> {
    let table =
        files::read_text(&dir.join("Cargo.toml")).ok().and_then(|text| text.parse::<Table>().ok());
    let globs = table.as_ref().and_then(|table| table.get("workspace")?.get("members")?.as_array());
    let base = glob::Pattern::escape(&dir.to_string_lossy());
    let matches = globs
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .filter_map(|it| glob::glob(&format!("{base}/{it}")).ok());
    matches.flatten().flatten().map(|path| files::normalize(&path)).collect()
}

/// The library, or its file or folder, that the user means by a name or a path.
pub fn place(workspace: &Workspace, typed: &str) -> Result<Option<PathBuf>> {
    let all = libraries(workspace, &workspace.problems()?)?;
    if let Some(named) =
        all.iter().find(|it| it.name == typed || it.dir == workspace.root.join(crate_dir(typed)))
    {
        return Ok(Some(named.dir.clone()));
    }
    let paths = [workspace.user_path(typed.as_ref()), workspace.root.join(typed)];
    let existing = paths.iter().filter(|path| !typed.is_empty() && path.exists());
    // Cargo does not follow links, but a user's shell or editor may have.
    let mut spellings = existing
        .flat_map(|path| [Some(files::normalize(path)), os::real_path(path).ok()])
        .flatten();
    let holds_problems = |path: &Path| workspace.root.join("crates").starts_with(path);
    Ok(spellings.find(|path| !holds_problems(path) && all.iter().any(|it| overlap(&it.dir, path))))
}

fn overlap(left: &Path, right: &Path) -> bool {
    left.starts_with(right) || right.starts_with(left)
}

/// The problems that reach something at `place`. One that cannot be analysed counts if it depends
/// on the library at all, and so does any for a file that is no module.
pub fn users(engine: &Engine, place: &Path) -> Result<Vec<Problem>> {
    let root = &engine.workspace.root;
    let is_other_file =
        place.is_file() && !files::has_extension(place, &["rs"]) || place.ends_with("build.rs");
    let uses_it = |problem: &Problem| {
        let own = root.join(crate_dir(&problem.name));
        let inherits = problem.manifest.as_ref().is_ok_and(Manifest::inherits_dependencies);
        let packages =
            manifest::path_dependencies([own].into_iter().chain(inherits.then(|| root.clone())));
        if !packages.is_ok_and(|packages| packages.iter().any(|dir| overlap(dir, place))) {
            return false;
        }
        is_other_file
            || analysis::reach(engine, problem).map_or(true, |reach| {
                reach.files.keys().any(|file| file.starts_with(place))
                    || reach.obstacles.keys().any(|dir| overlap(dir, place))
            })
    };
    let users: Vec<Problem> =
        engine.workspace.problems()?.into_par_iter().filter(uses_it).collect();
    engine.cancel.check()?;
    ensure!(!users.is_empty(), "no problem uses {}, so nothing verifies it", files::shown(place));
    Ok(users)
}
