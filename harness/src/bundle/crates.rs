//! Which crates a problem is made of, as cargo built them.

use crate::build::{Artifact, Artifacts, tool};
use crate::cancel::Cancel;
use crate::files;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The index of the problem's binary among the crates.
pub const BINARY: usize = 0;

pub struct Graph {
    pub crates: Vec<Crate>,
    /// The problem's own library, which holds `solve`.
    pub solution: Option<usize>,
}

pub struct Crate {
    pub name: String,
    pub dir: PathBuf,
    pub root_file: PathBuf,
    pub edition: String,
    pub features: Vec<String>,
    /// By the name that its source uses.
    pub dependencies: BTreeMap<String, Dependency>,
}

#[derive(Clone)]
pub enum Dependency {
    Inlined(usize),
    External(External),
}

/// A crate from a registry, which the judge must supply.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct External {
    pub package: String,
    pub name: String,
    pub library: PathBuf,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
    dependencies: Vec<Requirement>,
}

#[derive(Clone, Deserialize)]
struct Requirement {
    name: String,
    rename: Option<String>,
    req: String,
    /// `None` for an ordinary dependency.
    kind: Option<String>,
    path: Option<PathBuf>,
}

impl Graph {
    pub fn load(problem: &str, artifacts: &Artifacts) -> Result<Self> {
        let is_binary = |it: &&Artifact| it.target.is("bin") && it.target.name == problem;
        let binary = artifacts.all.iter().find(is_binary).context("cargo built no binary")?;
        // A crate that macros use too is built twice; the copy beside the binary is its own.
        let out_dir = files::parent(binary.executable.as_deref().unwrap_or(Path::new("")));
        let mut libraries: Vec<&Artifact> =
            artifacts.all.iter().filter(|it| it.target.is_library()).collect();
        libraries.sort_by_key(|it| !it.filenames.iter().any(|file| file.starts_with(out_dir)));
        let own = libraries.iter().find(|it| it.manifest_path == binary.manifest_path);
        let mut order: Vec<&Artifact> = [binary].into_iter().chain(own.copied()).collect();
        let (mut crates, mut packages) = (Vec::new(), Vec::new());
        while let Some(&artifact) = order.get(crates.len()) {
            let mut dependencies = BTreeMap::new();
            if let (BINARY, Some(own)) = (crates.len(), own) {
                dependencies.insert(crate_name(&own.target.name), Dependency::Inlined(BINARY + 1));
            }
            for wanted in requirements(&artifact.manifest_path, &mut packages)? {
                // An optional dependency that is off was not built.
                let Some(built) = wanted.find(&libraries) else { continue };
                let name = crate_name(wanted.rename.as_ref().unwrap_or(&built.target.name));
                dependencies.insert(name, link(built, wanted.name, &mut order)?);
            }
            crates.push(Crate {
                name: crate_name(&artifact.target.name),
                dir: files::parent(&artifact.manifest_path).to_owned(),
                root_file: artifact.target.src_path.clone(),
                edition: artifact.target.edition.clone(),
                features: artifact.features.clone(),
                dependencies,
            });
        }
        Ok(Self { crates, solution: own.map(|_| BINARY + 1) })
    }
}

fn crate_name(name: &str) -> String {
    name.replace('-', "_")
}

/// Queues `built` in `order` if it is to be inlined.
fn link<'a>(
    built: &'a Artifact,
    package: String,
    order: &mut Vec<&'a Artifact>,
) -> Result<Dependency> {
    if ["registry+", "sparse+"].iter().any(|kind| built.package_id.starts_with(kind)) {
        let library = built.filenames.first().context("cargo named no library")?.clone();
        let name = crate_name(&built.target.name);
        return Ok(Dependency::External(External { package, name, library }));
    }
    ensure!(
        !built.target.is("proc-macro"),
        "`{package}` is a procedural macro, which cannot be part of one file; use macro_rules! instead"
    );
    let known = order.iter().position(|known| std::ptr::eq(*known, built));
    Ok(Dependency::Inlined(known.unwrap_or_else(|| {
        order.push(built);
        order.len() - 1
    })))
}

/// Cargo describes a whole workspace at once, so `known` spares most calls.
fn requirements(manifest: &Path, known: &mut Vec<Package>) -> Result<Vec<Requirement>> {
    if known.iter().all(|package| package.manifest_path != manifest) {
        let mut cargo = tool::cargo();
        cargo
            .args(["metadata", "--no-deps", "--format-version=1", "--manifest-path"])
            .arg(manifest);
        let output = tool::run(&mut cargo, &Cancel::default())?;
        ensure!(output.success, "cargo cannot describe {}:\n{}", manifest.display(), output.stderr);
        known.extend(serde_json::from_slice::<Metadata>(&output.stdout)?.packages);
    }
    let own = known.iter().filter(|package| package.manifest_path == manifest).take(1);
    Ok(own.flat_map(|it| &it.dependencies).filter(|it| it.kind.is_none()).cloned().collect())
}

impl Requirement {
    fn find<'a>(&self, libraries: &[&'a Artifact]) -> Option<&'a Artifact> {
        if let Some(path) = &self.path {
            return libraries.iter().copied().find(|it| files::parent(&it.manifest_path) == path);
        }
        let versions = libraries.iter().filter_map(|&library| {
            let (name, version) = name_and_version(&library.package_id)?;
            (name == self.name).then_some((library, version))
        });
        // Of several versions in one build, ours is the one that starts like the requirement.
        let wanted = self.req.trim_start_matches(|it: char| !it.is_ascii_digit());
        let shared =
            |version: &str| version.bytes().zip(wanted.bytes()).take_while(|(a, b)| a == b).count();
        versions.min_by_key(|(_, version)| std::cmp::Reverse(shared(version))).map(|it| it.0)
    }
}

/// An id ends in `#name@version`, or in `#version` if its address ends in the name.
fn name_and_version(package_id: &str) -> Option<(&str, &str)> {
    let (address, fragment) = package_id.rsplit_once('#')?;
    let last = address.split('?').next()?.rsplit('/').next()?;
    Some(fragment.split_once('@').unwrap_or((last, fragment)))
}
