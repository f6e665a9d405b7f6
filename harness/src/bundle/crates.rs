//! Which crates a solution is made of, as cargo resolved and built them.

use crate::build::{Artifact, Recipe};
use crate::files;
use crate::workspace::manifest::{Library, name_in_code};
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

/// The index of the problem's binary among the crates.
pub const BINARY: usize = 0;

/// The problem's own crates.
pub struct Roots {
    pub dir: PathBuf,
    pub edition: String,
    pub binary: PathBuf,
    /// Holds `solve`.
    pub solution: Option<Library>,
    /// The crate's library, where a further solution uses it like any other.
    pub helper: Option<Library>,
}

pub struct Graph {
    pub crates: Vec<Crate>,
    /// The crate that holds `solve`.
    pub solution: Option<usize>,
}

pub struct Crate {
    pub name: String,
    pub dir: PathBuf,
    pub root_file: PathBuf,
    pub features: Vec<String>,
    /// By the name that its source uses.
    pub dependencies: BTreeMap<String, Dependency>,
}

#[derive(Clone)]
pub enum Dependency {
    Inlined(usize),
    External(External),
}

/// A crate that cannot be part of the file, and that the judge must supply.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct External {
    pub package: String,
    pub name: String,
    pub library: PathBuf,
    /// A procedural macro of the user's, which no judge has.
    pub is_own_macro: bool,
}

/// What `cargo metadata` prints.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Resolve,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
}

#[derive(Deserialize)]
struct Resolve {
    root: String,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
    features: Vec<String>,
}

#[derive(Deserialize)]
struct Edge {
    name: String,
    pkg: String,
    dep_kinds: Vec<EdgeKind>,
}

#[derive(Deserialize)]
struct EdgeKind {
    /// `None` for an ordinary dependency.
    kind: Option<String>,
}

struct Loader<'a> {
    metadata: &'a Metadata,
    recipe: &'a Recipe,
    built: HashMap<&'a str, &'a Artifact>,
    /// The libraries to inline, in the order of their crates, which start at `first_index`.
    inlined: Vec<&'a Artifact>,
    first_index: usize,
}

impl Graph {
    pub fn load(roots: &Roots, metadata: &str, recipe: &Recipe) -> Result<Self> {
        let metadata: Metadata = serde_json::from_str(metadata)?;
        let own: Vec<&Library> = roots.solution.iter().chain(&roots.helper).collect();
        // A crate that macros use too is built twice. The copy for the target has the longer path.
        let mut artifacts: Vec<&Artifact> = recipe.artifacts.iter().collect();
        artifacts.sort_by_key(|it| it.filenames.first().map(|file| file.components().count()));
        let built = artifacts.into_iter().map(|it| (it.package_id.as_str(), it)).collect();
        let mut loader = Loader {
            metadata: &metadata,
            recipe,
            built,
            inlined: Vec::new(),
            first_index: 1 + own.len(),
        };

        let root = loader.node(&metadata.resolve.root)?;
        let shared = loader.dependencies(root)?;
        let own_crate = |index: usize, name: &str, root_file: &PathBuf| {
            let later = own
                .iter()
                .zip(1..)
                .skip(index)
                .map(|(it, at)| (it.name.clone(), Dependency::Inlined(at)));
            Crate {
                name: name.to_owned(),
                dir: roots.dir.clone(),
                root_file: root_file.clone(),
                features: root.features.clone(),
                dependencies: shared.clone().into_iter().chain(later).collect(),
            }
        };
        let mut crates = vec![own_crate(BINARY, "main", &roots.binary)];
        crates.extend(
            own.iter()
                .zip(1..)
                .map(|(library, at)| own_crate(at, &library.name, &library.root_file)),
        );
        while let Some(&artifact) = loader.inlined.get(crates.len() - loader.first_index) {
            crates.push(Crate {
                name: name_in_code(&artifact.target.name),
                dir: files::parent(&artifact.manifest_path).to_owned(),
                root_file: artifact.target.src_path.clone(),
                features: artifact.features.clone(),
                dependencies: loader.dependencies(loader.node(&artifact.package_id)?)?,
            });
        }
        Ok(Self { crates, solution: roots.solution.as_ref().map(|_| BINARY + 1) })
    }
}

impl<'a> Loader<'a> {
    fn node(&self, id: &str) -> Result<&'a Node> {
        self.metadata
            .resolve
            .nodes
            .iter()
            .find(|node| node.id == id)
            .with_context(|| format!("cargo does not know {id}"))
    }

    fn dependencies(&mut self, node: &Node) -> Result<BTreeMap<String, Dependency>> {
        let mut dependencies = BTreeMap::new();
        for edge in
            node.deps.iter().filter(|edge| edge.dep_kinds.iter().any(|it| it.kind.is_none()))
        {
            // An optional dependency that is off was not built.
            if let Some(&artifact) = self.built.get(edge.pkg.as_str()) {
                dependencies.insert(edge.name.clone(), self.link(artifact)?);
            }
        }
        Ok(dependencies)
    }

    fn link(&mut self, artifact: &'a Artifact) -> Result<Dependency> {
        let from_registry =
            ["registry+", "sparse+"].iter().any(|kind| artifact.package_id.starts_with(kind));
        if from_registry || artifact.is("proc-macro") {
            let package = self.metadata.packages.iter().find(|it| it.id == artifact.package_id);
            let file = artifact.filenames.first().context("cargo named no library")?;
            return Ok(Dependency::External(External {
                package: package.map_or(&artifact.target.name, |package| &package.name).clone(),
                name: name_in_code(&artifact.target.name),
                library: self.recipe.library_dir.join(files::name(file)),
                is_own_macro: !from_registry,
            }));
        }
        let known = self.inlined.iter().position(|known| known.package_id == artifact.package_id);
        let position = known.unwrap_or_else(|| {
            self.inlined.push(artifact);
            self.inlined.len() - 1
        });
        Ok(Dependency::Inlined(self.first_index + position))
    }
}
