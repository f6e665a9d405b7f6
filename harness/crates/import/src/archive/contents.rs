//! What an archive holds: its packages, its single files and its heuristic solvers.

use super::contest::{Contest, TOOL_FILES};
use super::heuristic::Repository;
use super::{beside, single_files, suite};
use crate::{ahc, layout, pairing};
use anyhow::{Result, bail};
use gavel_os::files;
use gavel_workspace::manifest::Manifest;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Archive {
    pub(super) root: PathBuf,
    /// The packages with a program, and those with a library.
    pub(super) packages: Vec<PathBuf>,
    pub(super) libraries: Vec<PathBuf>,
    /// Files with a `main`. Those that no package takes are solutions by themselves.
    pub(super) programs: Vec<PathBuf>,
    pub(super) repositories: Vec<Repository>,
    /// AtCoder's tools for which no one solver was found.
    pub(super) lone_tools: Vec<PathBuf>,
    pub(super) is_one_file: bool,
    /// Only the solution that this file is the suite of.
    pub(super) only_suite: Option<PathBuf>,
}

impl Archive {
    /// `None` if `path` holds no Rust program, and is no suite of one.
    pub fn find(path: &Path) -> Result<Option<Self>> {
        let Ok(path) = gavel_os::real_path(path) else { return Ok(None) };
        if path.is_file() && suite::is_suite(&path) {
            return Ok(Self::of_suite(&path));
        }
        let all = beside::files_in(&path, |_| true);

        let manifests = all.iter().filter(|file| file.ends_with("Cargo.toml"));
        let mut packages: Vec<PathBuf> = manifests.map(|it| files::parent(it).into()).collect();
        let mut programs = single_files::among(&all, &path);
        let mut libraries = Vec::new();
        for dir in &packages {
            let Ok(manifest) = Manifest::load(dir) else { continue };
            let Some(library) = manifest.library() else { continue };
            // A macro may write a `main`, and is no solution for that.
            if manifest.is_proc_macro() {
                programs.retain(|file| *file != library.root_file);
            }
            libraries.push(dir.clone());
        }
        packages.retain(|dir| may_have_programs(dir));
        let mut repositories = Vec::new();
        let mut lone_tools = Vec::new();
        for tools in Vec::from_iter(packages.extract_if(.., |dir| ahc::is_tools(dir))) {
            match Repository::around(&tools, &packages) {
                Some(repository) => repositories.push(repository),
                None => lone_tools.push(tools),
            }
        }
        if packages.is_empty() && programs.is_empty() {
            return Ok(None);
        }
        refuse_workspace(&path, &all)?;
        Ok(Some(Self {
            root: if path.is_file() { files::parent(&path).into() } else { path.clone() },
            is_one_file: path.is_file(),
            programs,
            packages,
            libraries,
            repositories,
            lone_tools,
            only_suite: None,
        }))
    }

    /// Whether the Cargo packages may be no more than parts of one problem's folder, such as its
    /// submissions or its generator.
    pub fn may_be_one_problem(&self) -> bool {
        if self.only_suite.is_some()
            || !self.repositories.is_empty()
            || self.packages.iter().any(|dir| is_marked(dir))
        {
            return false;
        }
        let is_outside = |file: &&PathBuf| !self.packages.iter().any(|dir| file.starts_with(dir));
        let all = files::walk(&self.root).unwrap_or_default();
        let has_cases_outside = || {
            all.iter()
                .filter(is_outside)
                .any(|it| pairing::read_strictly(&files::relative(it, &self.root)).is_some())
        };
        let mut marked = all.iter().filter_map(|file| layout::marked_root(file));
        match self.packages.len() {
            0 => false,
            1 => marked.next().is_some() || has_cases_outside(),
            _ => marked.any(|root| self.packages.iter().all(|dir| dir.starts_with(root))),
        }
    }

    pub(super) fn is_one_solution(&self, contest: &Contest) -> bool {
        self.is_one_file || (self.packages.len() == 1 && contest.binaries.len() == 1)
    }

    pub(super) fn repository_of(&self, file: &Path) -> Option<&Repository> {
        self.repositories.iter().find(|repository| repository.holds(file))
    }

    /// The package is usually right above its suites, but compete.toml can put them anywhere.
    fn of_suite(suite: &Path) -> Option<Self> {
        let has_it = |dir: &Path| {
            let contest = Contest::read(dir);
            contest.is_ok_and(|it| {
                it.binaries.iter().any(|binary| binary.suite.as_deref() == Some(suite))
            })
        };
        let homes = suite
            .ancestors()
            .skip(1)
            .filter(|dir| dir.join("Cargo.toml").exists() || dir.join("compete.toml").exists());
        let mut candidates =
            homes.filter_map(|home| Self::find(home).ok()?).flat_map(|it| it.packages);
        let dir = candidates.find(|dir| has_it(dir))?;
        Some(Self {
            root: dir.clone(),
            packages: vec![dir],
            only_suite: Some(suite.into()),
            ..Self::default()
        })
    }
}

/// Its problems would lose their settings, and bring a second `contest`.
fn refuse_workspace(path: &Path, all: &[PathBuf]) -> Result<()> {
    let is_workspace =
        |dir: &&Path| dir.join("crates/contest/Cargo.toml").is_file() && dir.join("cases").is_dir();
    let inside = all.iter().filter(|it| it.ends_with("Cargo.toml")).map(|it| files::parent(it));
    let around =
        path.ancestors().filter(|dir| path.is_dir() && path.starts_with(dir.join("crates")));
    match inside.chain(around).find(is_workspace) {
        Some(workspace) => bail!(
            "{} is a Gavel workspace, which needs no import; copy each problem's folders in crates/ and cases/ to this workspace, with the libraries that it uses, and import other folders by themselves",
            workspace.display()
        ),
        None => Ok(()),
    }
}

/// A manifest that cannot be read counts, so that its fault is reported.
fn may_have_programs(dir: &Path) -> bool {
    let declares = |manifest: Manifest| {
        manifest.library().is_none()
            || ["bin", "example"].iter().any(|kind| !manifest.targets(kind).is_empty())
    };
    let is_only_a_workspace = || {
        let table = files::read_text(&dir.join("Cargo.toml"))
            .ok()
            .and_then(|it| it.parse::<toml::Table>().ok());
        table.is_some_and(|table| !table.contains_key("package"))
    };
    let has_usual = ["src/main.rs", "src/bin", "examples"].iter().any(|it| dir.join(it).exists());
    !dir.ends_with("templates")
        && ((has_usual && !is_only_a_workspace()) || Manifest::load(dir).is_ok_and(declares))
}

/// By cargo-compete or cargo-atcoder.
fn is_marked(package: &Path) -> bool {
    let manifest = files::read_text(&package.join("Cargo.toml")).unwrap_or_default();
    let has_tool_file = |dir: &Path| TOOL_FILES.iter().any(|name| dir.join(name).exists());
    manifest.contains("cargo-compete") || package.ancestors().any(has_tool_file)
}
