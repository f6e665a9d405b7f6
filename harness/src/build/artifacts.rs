//! What one cargo call reported. A binary is only ever found here, never on disk, so one left
//! from an earlier build cannot run.

use super::tool::Output;
use crate::workspace::manifest::Manifest;
use crate::workspace::{Problem, Role, crate_dir};
use crate::{files, ui};
use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

#[derive(Default)]
pub struct Artifacts {
    pub all: Vec<Artifact>,
    /// By target kind and name.
    executables: HashMap<(String, String), PathBuf>,
    errors: Vec<CompileError>,
    /// False if cargo gave up before compiling anything.
    pub(super) cargo_started: bool,
    pub(super) cargo_stderr: String,
}

/// One line of `--message-format=json`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Artifact {
    reason: String,
    message: Option<Diagnostic>,
    pub package_id: String,
    pub manifest_path: PathBuf,
    pub target: Target,
    pub features: Vec<String>,
    pub filenames: Vec<PathBuf>,
    pub executable: Option<PathBuf>,
    pub fresh: bool,
}

#[derive(Default, Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: PathBuf,
    pub edition: String,
}

impl Target {
    pub fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|own| own == kind)
    }

    pub fn is_library(&self) -> bool {
        self.is("lib") || self.is("rlib") || self.is("proc-macro")
    }
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: Option<String>,
}

struct CompileError {
    folder: String,
    target: Target,
    text: String,
}

impl Artifacts {
    pub(super) fn parse(output: Output) -> Self {
        let mut artifacts = Self { cargo_stderr: output.stderr, ..Self::default() };
        // Build scripts and macros may print lines of their own.
        let text = String::from_utf8_lossy(&output.stdout);
        for line in text.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok()) {
            match (line.reason.as_str(), &line.message) {
                ("build-finished", _) => artifacts.cargo_started = true,
                ("compiler-artifact", _) => {
                    if let (Some(path), [kind]) = (&line.executable, line.target.kind.as_slice()) {
                        artifacts
                            .executables
                            .insert((kind.clone(), line.target.name.clone()), path.clone());
                    }
                    artifacts.all.push(line);
                }
                (_, Some(Diagnostic { level, rendered: Some(text) }))
                    if level.starts_with("error") =>
                {
                    let folder = files::name(files::parent(&line.manifest_path));
                    artifacts.errors.push(CompileError {
                        folder,
                        text: text.clone(),
                        target: line.target,
                    });
                }
                _ => {}
            }
        }
        artifacts
    }

    /// The problem's binary, or the compiler's messages.
    pub fn solution(&self, problem: &Problem) -> Result<PathBuf, String> {
        self.executable(problem, "bin", &problem.name)
    }

    pub fn kit(&self, problem: &Problem, role: Role) -> Result<PathBuf> {
        let (name, source) = (&problem.name, role.source());
        ensure!(
            problem.buildable()?.declares(role),
            "crates/{name}/Cargo.toml does not list {source}; `{} add-{} {name}` adds it and keeps the file",
            ui::program(),
            role.name()
        );
        self.executable(problem, "example", &role.target(name))
            .map_err(|messages| anyhow!("crates/{name}/{source} does not compile\n{messages}"))
    }

    fn executable(&self, problem: &Problem, kind: &str, name: &str) -> Result<PathBuf, String> {
        if let Some(path) = self.executables.get(&(kind.to_owned(), name.to_owned())) {
            return Ok(path.clone());
        }
        let needed = needed_crates(&problem.name);
        let relevant = self.errors.iter().filter(|error| {
            let itself = error.target.is(kind) && error.target.name == name;
            itself || (error.target.is_library() && needed.contains(&error.folder))
        });
        let messages: String = relevant.map(|error| error.text.as_str()).collect();
        if !messages.is_empty() {
            return Err(messages);
        }
        // The fault is in a build script or in a crate from elsewhere.
        let elsewhere = self.errors.iter().filter(|error| !crate_dir(&error.folder).exists());
        let mut messages: String = elsewhere.map(|error| error.text.as_str()).collect();
        let from_first_error = self.cargo_stderr.find("error").map(|at| &self.cargo_stderr[at..]);
        messages +=
            from_first_error.unwrap_or("error: cargo built no binary named like the folder");
        Err(messages)
    }
}

/// `name` and what it depends on through the crates under `crates/`.
fn needed_crates(name: &str) -> BTreeSet<String> {
    let (mut needed, mut pending) = (BTreeSet::new(), vec![name.to_owned()]);
    while let Some(name) = pending.pop() {
        if needed.insert(name.clone())
            && let Ok(manifest) = Manifest::load(&crate_dir(&name))
        {
            pending.extend(manifest.dependency_names().map(String::from));
        }
    }
    needed
}
