//! Which crates a solution is made of, as cargo resolved and built them.

use super::cfg::Cfg;
use super::compiler::Compiler;
use super::package::Package;
use super::supply::{self, Supply};
use anyhow::{Context, Result};
use gavel_build::judges::Judge;
use gavel_build::{Artifact, Edition, Recipe, ScriptOutput};
use gavel_os::files;
use gavel_workspace::manifest::{Library, Manifest, name_in_code};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

/// The index of the problem's binary among the crates.
pub const BINARY: usize = 0;

/// The problem's own crates.
pub struct Roots {
    pub problem: String,
    pub dir: PathBuf,
    pub edition: Edition,
    pub binary: PathBuf,
    /// Holds `solve`.
    pub solution: Option<Library>,
    /// The crate's library, where a further solution uses it like any other.
    pub helper: Option<Library>,
}

#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Role {
    Binary,
    /// It holds `solve`.
    Solution,
    Library,
}

pub struct Crate {
    /// The same in every run.
    pub id: u64,
    /// Its name in code.
    pub name: String,
    pub role: Role,
    pub package: Package,
    pub dir: PathBuf,
    pub root_file: PathBuf,
    pub edition: Edition,
    pub features: Vec<String>,
    pub cfg: Cfg,
    pub script: ScriptOutput,
    /// Indices of crates, by the names that its source uses.
    pub dependencies: BTreeMap<String, usize>,
    /// What cargo built, for a crate that is not the problem's own.
    pub built_files: Vec<PathBuf>,
    pub is_proc_macro: bool,
    /// The judge supplies it, so it is not written into the bundle.
    pub is_supplied: bool,
    /// Why the judge's crate of this name will not do.
    pub mismatch: Option<String>,
}

/// What `cargo metadata` prints.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Resolve,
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

impl Crate {
    /// A library with all of its features, to be read but not compiled.
    pub fn alone(manifest: &Manifest, library: Library) -> Self {
        let features = manifest
            .get(&["features"])
            .and_then(toml::Value::as_table)
            .into_iter()
            .flat_map(toml::Table::keys);
        let enabled = features.map(|feature| format!("feature={feature:?}")).collect();
        Self {
            id: 0,
            name: library.name,
            role: Role::Library,
            package: Package { name: manifest.name.clone(), ..Package::default() },
            dir: manifest.dir.clone(),
            root_file: library.root_file,
            edition: Edition::E2021,
            features: Vec::new(),
            cfg: Cfg { enabled, is_published: false, local: Vec::new() },
            script: ScriptOutput::default(),
            dependencies: BTreeMap::new(),
            built_files: Vec::new(),
            is_proc_macro: false,
            is_supplied: false,
            mismatch: None,
        }
    }

    /// It is the solution, of which nothing is left out.
    pub fn is_own(&self) -> bool {
        self.role != Role::Library
    }

    /// Whether cargo or the build script sets this variable for `env!`.
    pub fn is_given(&self, variable: &str) -> bool {
        variable.starts_with("CARGO")
            || variable == "OUT_DIR"
            || self.script.env.iter().any(|(name, _)| name == variable)
    }

    /// The flags with which rustc finds what cargo built of it.
    pub fn extern_flags(&self, name: &str) -> impl Iterator<Item = String> {
        self.built_files.iter().map(move |file| format!("--extern={name}={}", file.display()))
    }
}

struct Loader<'a> {
    metadata: &'a Metadata,
    recipe: &'a Recipe,
    judge: Option<&'a Judge>,
    local_cfg: Vec<String>,
    built: HashMap<&'a str, &'a Artifact>,
    /// The dependencies found so far, in the order of their crates, which start at `first_index`.
    found: Vec<&'a Artifact>,
    first_index: usize,
}

/// The binary comes first. With no judge, every crate of a registry counts as supplied.
pub fn load(roots: &Roots, metadata: &str, compiler: &Compiler) -> Result<Vec<Crate>> {
    let recipe = compiler.recipe;
    let metadata: Metadata = serde_json::from_str(metadata)?;
    // A crate that macros use too is built twice. The copy for the target has the longer path.
    let mut artifacts: Vec<&Artifact> = recipe.artifacts.iter().collect();
    artifacts.sort_by_key(|it| it.filenames.first().map(|file| file.components().count()));
    let binary = Library { name: "main".into(), root_file: roots.binary.clone() };
    let mut own = vec![(&binary, Role::Binary)];
    own.extend(roots.solution.iter().map(|library| (library, Role::Solution)));
    own.extend(roots.helper.iter().map(|library| (library, Role::Library)));
    let mut loader = Loader {
        metadata: &metadata,
        recipe,
        judge: compiler.judge,
        local_cfg: compiler.local_cfg()?,
        built: artifacts.into_iter().map(|it| (it.package_id.as_str(), it)).collect(),
        found: Vec::new(),
        first_index: own.len(),
    };
    let mut crates = Vec::new();
    for (index, (library, role)) in own.iter().enumerate() {
        let mut krate = loader.own_crate(roots, library, *role)?;
        let later = own.iter().enumerate().skip(index + 1);
        krate.dependencies.extend(later.map(|(at, (library, _))| (library.name.clone(), at)));
        crates.push(krate);
    }
    while let Some(&artifact) = loader.found.get(crates.len() - own.len()) {
        crates.push(loader.dependency(artifact)?);
    }
    Ok(crates)
}

impl<'a> Loader<'a> {
    fn own_crate(&mut self, roots: &Roots, library: &Library, role: Role) -> Result<Crate> {
        let node = self.node(&self.metadata.resolve.root)?;
        // The stub has another id in each folder that it is written to.
        let mut scripts = self.recipe.scripts.values();
        let script = scripts.find(|it| !self.built.contains_key(it.package_id.as_str()));
        let script = script.cloned().unwrap_or_default();
        Ok(Crate {
            id: files::fingerprint(&(&roots.problem, &library.name, role)) as u64,
            name: library.name.clone(),
            role,
            package: Package { name: roots.problem.clone(), ..self.package(&node.id)? },
            dir: roots.dir.clone(),
            root_file: std::path::absolute(&library.root_file)?,
            edition: roots.edition,
            features: node.features.clone(),
            cfg: self.cfg(&node.features, &script, false),
            script,
            dependencies: self.dependencies(node),
            built_files: Vec::new(),
            is_proc_macro: false,
            is_supplied: false,
            mismatch: None,
        })
    }

    fn dependency(&mut self, artifact: &Artifact) -> Result<Crate> {
        let id = &artifact.package_id;
        let package = self.package(id)?;
        let script = self.recipe.scripts.get(id).cloned().unwrap_or_default();
        let supply = match self.judge {
            _ if !package.is_from_registry() => Supply::NotListed,
            Some(judge) => supply::of(&package, &self.metadata.packages, judge),
            None => Supply::Supplied,
        };
        // The code and its metadata may be in two files.
        let is_library = |file: &&PathBuf| {
            files::has_extension(file, &["rlib", "rmeta", std::env::consts::DLL_EXTENSION])
        };
        let stored = |file: &Path| self.recipe.library_dir.join(files::name(file));
        Ok(Crate {
            id: files::fingerprint(&(id, &artifact.features)) as u64,
            name: name_in_code(&artifact.target.name),
            role: Role::Library,
            dir: files::parent(&artifact.manifest_path).to_owned(),
            root_file: artifact.target.src_path.clone(),
            edition: Edition::parse(&artifact.target.edition)?,
            features: artifact.features.clone(),
            cfg: self.cfg(&artifact.features, &script, package.is_from_registry()),
            script,
            built_files: artifact
                .filenames
                .iter()
                .filter(is_library)
                .map(|it| stored(it))
                .collect(),
            dependencies: self.dependencies(self.node(id)?),
            is_proc_macro: artifact.is("proc-macro"),
            is_supplied: matches!(supply, Supply::Supplied),
            mismatch: if let Supply::Differs(how) = supply { Some(how) } else { None },
            package,
        })
    }

    fn node(&self, id: &str) -> Result<&'a Node> {
        let found = self.metadata.resolve.nodes.iter().find(|node| node.id == id);
        found.with_context(|| format!("cargo does not know {id}"))
    }

    fn package(&self, id: &str) -> Result<Package> {
        let found = self.metadata.packages.iter().find(|package| package.id == id);
        found.cloned().with_context(|| format!("cargo does not know {id}"))
    }

    fn dependencies(&mut self, node: &Node) -> BTreeMap<String, usize> {
        let mut dependencies = BTreeMap::new();
        let is_ordinary = |edge: &&Edge| edge.dep_kinds.iter().any(|it| it.kind.is_none());
        for edge in node.deps.iter().filter(is_ordinary) {
            // An optional dependency that is off was not built.
            let Some(&artifact) = self.built.get(edge.pkg.as_str()) else { continue };
            let known = self.found.iter().position(|known| known.package_id == edge.pkg);
            let position = known.unwrap_or_else(|| {
                self.found.push(artifact);
                self.found.len() - 1
            });
            dependencies.insert(edge.name.clone(), self.first_index + position);
        }
        dependencies
    }

    fn cfg(&self, features: &[String], script: &ScriptOutput, is_published: bool) -> Cfg {
        let features = features.iter().map(|feature| format!("feature={feature:?}"));
        let from_script = script.cfgs.iter().map(|option| option.replacen(" = ", "=", 1));
        Cfg {
            enabled: features.chain(from_script).collect(),
            is_published,
            local: self.local_cfg.clone(),
        }
    }
}
