//! What a workspace holds, and how files are added to it: problems, their settings, their cases
//! and their last verdicts.
//!
//! It must not know how a program is built or judged.

mod address;
pub mod cases;
pub mod config;
pub mod contest;
mod expectation;
pub mod journal;
pub mod lockfile;
pub mod manifest;
pub mod parameter;
mod score;
mod select;
pub mod shared_cases;
pub mod state;
pub mod status;
pub mod store;
pub mod toml_text;
pub mod unstarted;
mod verdict;

pub use address::{Address, same_page};
pub use expectation::{Expectation, Rule, any_verdict, matches_path};
pub use score::{Goal, Ranking, Score, exact_score};
pub use verdict::Verdict;

use anyhow::{Context, Result, ensure};
use manifest::Manifest;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub struct Workspace {
    pub root: PathBuf,
    pub state: state::StateDir,
    /// Where the user is. The process itself moves to `root`, so that paths print short.
    pub start_dir: PathBuf,
}

/// A name under `crates/` or `cases/` that is not a library.
#[derive(Clone)]
pub struct Problem {
    pub name: String,
    /// Or why this problem cannot be built.
    pub manifest: Result<Manifest, String>,
}

/// A program in a problem's `kit/` folder.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Deserialize, Serialize)]
pub enum Role {
    Checker,
    Interactor,
    Stress,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Stress => "stress",
        }
    }

    /// Relative to the problem's crate.
    pub fn source(self) -> String {
        format!("kit/{}.rs", self.name())
    }

    /// Cargo puts all examples in one folder, so the name includes the problem's.
    pub fn target(self, problem: &str) -> String {
        format!("{problem}-{}", self.name())
    }
}

pub fn crate_dir(name: &str) -> PathBuf {
    format!("crates/{name}").into()
}

pub fn case_dir(name: &str) -> PathBuf {
    format!("cases/{name}").into()
}

/// Whether a crate can inherit the workspace's lints.
pub fn root_has_lints() -> Result<bool> {
    let path = Path::new("Cargo.toml");
    let root: toml::Table = toml_text::parse_toml(path, &gavel_os::files::read_text(path)?)?;
    Ok(root.get("workspace").is_some_and(|workspace| workspace.get("lints").is_some()))
}

/// A member may have a folder called `crates` too. A manifest that cannot be read is reported later.
fn is_root(dir: &Path) -> bool {
    let is_member = || Manifest::load(dir).is_ok_and(|it| it.get(&["workspace"]).is_none());
    dir.join("Cargo.toml").is_file() && dir.join("crates").is_dir() && !is_member()
}

impl Workspace {
    /// Finds the workspace around the current folder and moves to its root.
    pub fn enter() -> Result<Self> {
        let start_dir = env::current_dir().context("the current folder no longer exists")?;
        let root = start_dir.ancestors().find(|dir| is_root(dir)).map(Path::to_owned).with_context(|| {
            let here = start_dir.display();
            format!(
                "{here} is not in a Gavel workspace; go to a folder with Cargo.toml and crates/, or make one with `gavel init`"
            )
        })?;
        let state = state::StateDir::of(&root, &start_dir);
        env::set_current_dir(&root)?;
        let workspace = Self { root, state, start_dir };
        store::Store::settle(&workspace)?;
        Ok(workspace)
    }

    /// A path as the user typed it.
    pub fn user_path(&self, path: &Path) -> PathBuf {
        self.start_dir.join(gavel_os::files::expand_home(path))
    }

    pub fn problems(&self) -> Result<Vec<Problem>> {
        Ok(problem_names()?.par_iter().filter_map(|name| Problem::inspect(name)).collect())
    }
}

/// In natural order, and with the libraries among them.
pub fn problem_names() -> Result<Vec<String>> {
    let mut names = Vec::from_iter(&folders("crates")? | &folders("cases")?);
    names.sort_by(|left, right| gavel_text::natural_order(left, right));
    Ok(names)
}

/// The visible folders in `parent`, which need not exist.
pub fn folders(parent: &str) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    if Path::new(parent).exists() {
        for entry in fs::read_dir(parent).with_context(|| format!("cannot read {parent}/"))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if !name.starts_with('.') && (entry.file_type()?.is_dir() || entry.path().is_dir()) {
                names.insert(name);
            }
        }
    }
    Ok(names)
}

impl Problem {
    /// `None` for a library.
    pub fn inspect(name: &str) -> Option<Self> {
        let manifest =
            Self::check_layout(name).map_err(|error| format!("{error:#}")).transpose()?;
        Some(Self { name: name.to_owned(), manifest })
    }

    fn check_layout(name: &str) -> Result<Option<Manifest>> {
        let dir = crate_dir(name);
        let has_cases = case_dir(name).is_dir();
        ensure!(
            dir.is_dir(),
            "cases/{name} has no crate in crates/{name}; rename it after its problem, or move it away"
        );
        let manifest = Manifest::load(&dir)?;
        if !manifest.has_binary() {
            ensure!(!has_cases, "crates/{name} has cases but no binary; add src/main.rs");
            return Ok(None);
        }
        ensure!(
            manifest.name == name && manifest.binary(name).is_some(),
            "crates/{name}/Cargo.toml must call both its package and its binary `{name}`, like its folder"
        );
        Ok(Some(manifest))
    }

    pub fn buildable(&self) -> Result<&Manifest> {
        self.manifest.as_ref().map_err(|cause| anyhow::anyhow!("{cause}"))
    }

    pub fn is_unstarted(&self) -> bool {
        self.manifest.as_ref().is_ok_and(unstarted::is_unstarted)
    }

    pub fn lacks_interactor(&self, config: &config::Config) -> bool {
        config.interactive && !self.has_interactor(config)
    }

    pub fn has_interactor(&self, config: &config::Config) -> bool {
        config.interactor.is_some() || self.has(Role::Interactor)
    }

    pub fn has(&self, role: Role) -> bool {
        crate_dir(&self.name).join(role.source()).exists()
    }
}
