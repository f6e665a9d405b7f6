//! The runs of a scored problem, and what can be concluded from them. Each saved run is a file in
//! the crate's `runs/` folder.

pub mod bests;
pub mod comparison;
pub mod fields;
pub mod groups;
pub mod interval;
pub mod latest;
mod problem;
mod run;
pub mod standings;
pub mod summary;

pub use problem::ScoredProblem;
pub(crate) use run::CaseIndex;
pub use run::{Digest, Params, Run, RunCase};

use anyhow::{Context, Result, bail, ensure};
use gavel_os::files::{self, portable};
use gavel_workspace::store::Store;
use gavel_workspace::{Workspace, crate_dir};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Stands for the top run, unless one is called so.
const BEST: &str = "best";

pub struct History {
    problem: String,
    /// By their labels.
    pub runs: BTreeMap<String, Run>,
    /// Why each of the others cannot be read.
    pub damaged: BTreeMap<String, String>,
}

fn run_files(problem: &str) -> Result<Vec<PathBuf>> {
    let dir = crate_dir(problem).join("runs");
    let mut paths = if dir.exists() { files::walk(&dir)? } else { Vec::new() };
    paths.retain(|path| files::has_extension(path, &["toml"]));
    Ok(paths)
}

impl History {
    pub fn load(problem: &str) -> Result<Self> {
        Ok(Self::of_files(problem, run_files(problem)?))
    }

    /// Enough of it to find the run that the user means, if they name one.
    pub fn load_for(problem: &str, typed: Option<&str>) -> Result<Self> {
        let all = run_files(problem)?;
        let named = Vec::from_iter(
            all.iter().filter(|path| Some(files::stem(path).as_str()) == typed).cloned(),
        );
        Ok(Self::of_files(problem, if named.is_empty() && typed.is_some() { all } else { named }))
    }

    fn of_files(problem: &str, paths: Vec<PathBuf>) -> Self {
        let read = |path: PathBuf| (files::stem(&path), Run::read(&path));
        let results: Vec<_> = paths.into_par_iter().map(read).collect();
        let mut history =
            Self { problem: problem.to_owned(), runs: BTreeMap::new(), damaged: BTreeMap::new() };
        for (label, result) in results {
            match result {
                Ok(run) => _ = history.runs.insert(label, run),
                Err(error) => _ = history.damaged.insert(label, format!("{error:#}")),
            }
        }
        history
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.damaged.iter().map(|(label, cause)| {
            format!("the saved run `{label}` is left out; restore its file, or delete it\n{cause}")
        })
    }

    /// The run that the user means, with its label.
    pub fn find(&self, typed: &str, problem: &ScoredProblem) -> Result<(&str, &Run)> {
        if let Some(cause) = self.damaged.get(typed) {
            bail!("{cause}\nrestore that file, or delete it");
        }
        let label = match typed {
            BEST if !self.runs.contains_key(BEST) => {
                standings::of(&self.runs, problem).first().map_or(typed, |top| top.label)
            }
            _ => typed,
        };
        let known = match gavel_text::list(self.runs.keys()) {
            labels if labels.is_empty() => "save one with --save LABEL".into(),
            labels => format!("it has {labels}"),
        };
        let found = self.runs.get_key_value(label).map(|(label, run)| (label.as_str(), run));
        found.with_context(|| format!("{} has no saved run `{typed}`; {known}", self.problem))
    }

    pub fn check_free(&self, label: &str) -> Result<()> {
        let is_plain = !label.contains('/') && portable::mend(label) == label;
        ensure!(
            is_plain,
            "`{}` cannot name a file on every system; use a label like `beam-2`",
            gavel_text::clip(label, 120)
        );
        let has_label = |path: &PathBuf| files::stem(path).to_lowercase() == label.to_lowercase();
        if let Some(path) = run_files(&self.problem)?.into_iter().find(has_label) {
            bail!(
                "a run called `{}` is saved already; choose another label, or delete {}",
                files::stem(&path),
                files::shown(&path)
            );
        }
        Ok(())
    }

    pub fn save(&self, workspace: &Workspace, label: &str, run: &Run) -> Result<PathBuf> {
        let text = toml::to_string(run)?;
        let path = crate_dir(&self.problem).join(format!("runs/{label}.toml"));
        let mut store = Store::open(workspace)?;
        // Another run may have taken the label meanwhile.
        self.check_free(label)?;
        store.add_file(&path, text.as_bytes()).map(|()| path)
    }
}
