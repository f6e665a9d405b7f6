//! The one way to write to a path that the user named. It never replaces their own work.

use anyhow::{Result, ensure};
use gavel_os::{self as os, files};
use gavel_workspace::{Workspace, shared_cases};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

const SOURCE_FOLDERS: [&str; 3] = ["src", "kit", "solutions"];

/// A path that has passed the guard.
pub struct OutputPath {
    path: PathBuf,
    build_inputs: BuildInputs,
}

/// They are listed at the first write, so that this command's own builds are among them.
type BuildInputs = Arc<LazyLock<HashSet<PathBuf>, Box<dyn FnOnce() -> HashSet<PathBuf> + Send>>>;

/// Finds out, once, where the user's own files are.
pub struct Guard {
    root: PathBuf,
    /// The stores, and whatever a link in them leads to.
    own: Vec<PathBuf>,
    /// Those of them that hold cases.
    cases: Vec<PathBuf>,
    build_inputs: BuildInputs,
}

impl Guard {
    pub fn new(workspace: &Workspace) -> Self {
        let places = |store: &str| -> Vec<PathBuf> {
            let entries = walkdir::WalkDir::new(workspace.root.join(store))
                .follow_links(true)
                .into_iter()
                .flatten();
            let tops = entries.filter(|entry| entry.depth() == 0 || entry.path_is_symlink());
            tops.filter_map(|entry| os::real_path(entry.path()).ok()).collect()
        };
        let cases = [places("cases"), places(shared_cases::DIR)].concat();
        let own = [places("crates"), places("templates"), cases.clone()].concat();
        let state = workspace.state.clone();
        let build_inputs: BuildInputs =
            Arc::new(LazyLock::new(Box::new(move || gavel_build::files_ever_read(&state))));
        Self { root: resolve(&workspace.root), own, cases, build_inputs }
    }

    /// For a command that found no workspace.
    pub fn without_workspace() -> Self {
        Self {
            root: PathBuf::new(),
            own: Vec::new(),
            cases: Vec::new(),
            build_inputs: Arc::new(LazyLock::new(Box::new(HashSet::new))),
        }
    }

    /// `is_ours` tells whether a text is an earlier output of the same kind.
    pub fn admit(&self, path: &Path, flag: &str, is_ours: fn(&str) -> bool) -> Result<OutputPath> {
        if path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
            return Ok(self.output_path(path.to_owned()));
        }
        let real = resolve(path);
        let shown = files::relative(&real, &self.root);
        let is_stored = self.own.iter().any(|dir| real.starts_with(dir));
        let is_case = self.cases.iter().any(|place| {
            real == *place
                || (real.starts_with(place) && files::has_extension(&real, &["in", "out", "ans"]))
        });
        if real.exists() {
            let is_precious = is_stored || files::name(&real).starts_with("Cargo.");
            let replaceable = !is_precious || files::read_text(&real).is_ok_and(|it| is_ours(&it));
            // A bundle that was pasted into src/ is a solution now.
            let allowed = replaceable && !is_case && !is_in_source_folder(&real);
            ensure!(allowed, "{shown} is one of your own files; give {flag} another name");
        }
        ensure!(!is_case, "{shown} would be taken for a case; give {flag} another place");
        Ok(self.output_path(real))
    }

    fn output_path(&self, path: PathBuf) -> OutputPath {
        OutputPath { path, build_inputs: Arc::clone(&self.build_inputs) }
    }
}

impl OutputPath {
    pub fn write(&self, content: &[u8]) -> Result<()> {
        ensure!(
            !self.path.is_file() || !self.build_inputs.contains(&self.path),
            "{} is a source of one of your programs; write to another file",
            files::shown(&self.path)
        );
        match self.path.metadata() {
            Ok(found) if !found.is_file() => fs::write(&self.path, content)
                .map_err(|error| anyhow::anyhow!("cannot write {}: {error}", self.path.display())),
            // A new file, so that another name for the old one keeps its content.
            _ => files::replace(&self.path, content),
        }
    }
}

/// The path with all links followed, as far as it exists.
fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        resolved.push(part);
        resolved = os::real_path(&resolved).unwrap_or_else(|_| files::normalize(&resolved));
    }
    resolved
}

fn is_in_source_folder(path: &Path) -> bool {
    path.ancestors().any(|dir| {
        SOURCE_FOLDERS.contains(&files::name(dir).as_str())
            && files::parent(dir).join("Cargo.toml").is_file()
    })
}
