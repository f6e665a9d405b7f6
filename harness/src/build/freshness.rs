//! Cargo rebuilds by date, so it misses a source replaced by an older file (`mv`, `cp -p`, an
//! unpacked archive). The ledger notices by content, and gives such a file today's date.

use super::Artifacts;
use crate::files;
use crate::workspace::{Problem, Workspace, crate_dir};
use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const FILE_NAME: &str = "sources.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    #[serde(skip)]
    path: PathBuf,
    /// Each source's digest, and when it last had that content.
    seen: BTreeMap<String, (u128, SystemTime)>,
    /// Files that builds read besides their own crate's Rust sources.
    pub others: BTreeSet<String>,
}

/// The Rust sources of `problems` and of every library.
pub fn sources(workspace: &Workspace, problems: &[&Problem]) -> Result<Vec<PathBuf>> {
    let mut dirs = workspace.library_dirs()?;
    dirs.extend(problems.iter().map(|problem| crate_dir(&problem.name)));
    let rust_files = |dir: &PathBuf| -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(dir).follow_links(true).into_iter().flatten();
        entries
            .map(|entry| entry.into_path())
            .filter(|path| files::has_extension(path, &["rs"]))
            .collect()
    };
    Ok(dirs.par_iter().flat_map_iter(rust_files).collect())
}

impl Ledger {
    pub fn read(build_dir: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(build_dir.join(FILE_NAME)).ok()?).ok()
    }

    /// Builds that no ledger vouches for are thrown away.
    pub fn open(build_dir: &Path) -> Result<Self> {
        let ledger = Self::read(build_dir);
        if ledger.is_none() && build_dir.exists() {
            fs::remove_dir_all(build_dir)
                .with_context(|| format!("cannot clear {}", build_dir.display()))?;
        }
        Ok(Self { path: build_dir.join(FILE_NAME), ..ledger.unwrap_or_default() })
    }

    pub fn expose_backdated(&mut self, sources: &[PathBuf]) -> Result<()> {
        let now = SystemTime::now();
        let mut paths = self.others.clone();
        paths.extend(sources.iter().map(|path| path.to_string_lossy().into_owned()));
        let digests: Vec<(String, u128)> = paths
            .into_par_iter()
            .filter_map(|path| files::digest(path.as_ref()).ok().map(|it| (path, it)))
            .collect();
        let mut changed = false;
        for (path, digest) in digests {
            match self.seen.insert(path.clone(), (digest, now)) {
                Some((before, _)) if before == digest => continue,
                Some((_, then)) if fs::metadata(&path)?.modified()? <= then => {
                    let touched =
                        File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
                    touched
                        .with_context(|| format!("{path} changed but has an old date; touch it"))?;
                }
                _ => {}
            }
            changed = true;
        }
        // With nothing changed, a full disk is no reason to refuse to judge.
        self.save().or_else(|error| if changed { Err(error) } else { Ok(()) })
    }

    /// Notes the other files that cargo lists in the `.d` file beside each new executable.
    pub fn learn(&mut self, workspace: &Workspace, artifacts: &Artifacts) -> Result<()> {
        let known = self.others.len();
        for artifact in artifacts.all.iter().filter(|artifact| !artifact.fresh) {
            let Some(executable) = &artifact.executable else { continue };
            let rule = fs::read_to_string(executable.with_extension("d")).unwrap_or_default();
            // The rule is make's: blanks separate paths unless a backslash precedes them.
            let rule = rule.replace("\\ ", "\0");
            for path in
                rule.split_whitespace().skip(1).map(|path| PathBuf::from(path.replace('\0', " ")))
            {
                let own = path.starts_with(files::parent(&artifact.manifest_path))
                    && files::has_extension(&path, &["rs"]);
                let name = files::relative(&path, &workspace.root);
                if !own && !path.starts_with(&workspace.state) && self.others.insert(name.clone()) {
                    self.seen
                        .entry(name)
                        .or_insert((files::digest(&path).unwrap_or(0), SystemTime::now()));
                }
            }
        }
        if self.others.len() > known { self.save() } else { Ok(()) }
    }

    fn save(&self) -> Result<()> {
        files::replace(&self.path, &serde_json::to_vec(self)?)
    }
}
