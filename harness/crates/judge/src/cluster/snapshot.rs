//! Finds the files that a worker needs to build and judge one solution.

use super::Solution;
use super::message::Snapshot;
use crate::history::Digest;
use anyhow::{Result, bail};
use gavel_os::files;
use gavel_workspace::cases::{Data, Suite};
use gavel_workspace::{Workspace, case_dir, config, crate_dir, manifest};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

const SETTINGS_FILES: [&str; 6] = [
    "Cargo.toml",
    "Cargo.lock",
    ".cargo/config",
    ".cargo/config.toml",
    "rust-toolchain",
    "rust-toolchain.toml",
];

/// `read` are the files that the builds of this command have read. `keep` gets each file's content.
pub fn of(
    workspace: &Workspace,
    solution: &Solution,
    read: BTreeSet<PathBuf>,
    mut keep: impl FnMut(&Data) -> Result<Digest>,
) -> Result<Snapshot> {
    let name = &solution.plan.problem.name;
    let root = &workspace.root;
    let absolute = |path: &Path| files::normalize(&root.join(path));
    let mut packages = manifest::path_dependencies([absolute(&crate_dir(name)), root.clone()])?;
    packages.insert(absolute(&crate_dir(name)));
    packages.iter().chain([root]).try_for_each(|dir| refuse_absolute_paths(dir))?;

    let settings = SETTINGS_FILES.map(|file| root.join(file));
    let mut paths = Suite::load(name)?.support;
    paths.push(case_dir(name).join(config::FILE_NAME));
    paths.extend(settings.clone());
    let runs = absolute(&crate_dir(name).join("runs"));
    for package in &packages {
        paths.extend(files::walk(package)?.into_iter().filter(|path| !path.starts_with(&runs)));
        // A library may inherit from a workspace of its own.
        paths.extend(package.ancestors().map(|dir| dir.join("Cargo.toml")));
    }
    // `include_str!` and `#[path]` reach out of a package.
    paths.extend(solution.built.sources.iter().map(|(path, _)| path.clone()));
    let is_shared = |path: &PathBuf| {
        let owner = path.strip_prefix(root).ok().map(|below| below.iter().nth(1));
        owner.is_some_and(|owner| owner.is_none_or(|name| !Path::new("cases").join(name).is_dir()))
    };
    paths.extend(read.iter().map(|path| absolute(path)).filter(is_shared));

    let mut listed = BTreeMap::new();
    for path in BTreeSet::from_iter(paths.iter().map(|path| absolute(path))) {
        if path.is_file() && !workspace.state.holds(&path) {
            listed.insert(portable(&path), keep(&Data::Bytes(files::read(&path)?))?);
        }
    }
    let mirrored = packages.into_iter().chain([absolute(&case_dir(name))]).chain(settings);
    Ok(Snapshot {
        workspace: portable(root),
        problem: name.clone(),
        solution: solution.entry.name.clone(),
        profile: solution.profile,
        files: listed,
        mirrored: mirrored.map(|path| portable(&path)).collect(),
    })
}

/// A worker would build whatever it has at such a path.
fn refuse_absolute_paths(package: &Path) -> Result<()> {
    if let Some(path) = manifest::dependency_paths(package)?.iter().find(|path| path.has_root()) {
        bail!(
            "{} names {} by an absolute path, which a worker cannot follow; write {:?} instead",
            files::shown(&package.join("Cargo.toml")),
            path.display(),
            files::route(path, package)
        );
    }
    Ok(())
}

fn portable(path: &Path) -> String {
    let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    Vec::from_iter(names.map(|part| part.as_os_str().to_string_lossy())).join("/")
}
