//! Which problems a user has really saved. A new date on a file is no save.

use anyhow::Result;
use gavel_workspace::status::{Stamp, is_input, own_stamp};
use gavel_workspace::{Workspace, problem_names};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

pub struct Saves {
    stamps: HashMap<String, Stamp>,
}

impl Saves {
    pub fn now() -> Result<Self> {
        let stamps = problem_names()?.into_par_iter().map(|name| (name.clone(), own_stamp(&name)));
        Ok(Self { stamps: stamps.collect() })
    }

    /// Since the last time that this was asked.
    pub fn has_changed(&mut self, problem: &str) -> bool {
        let now = own_stamp(problem);
        self.stamps.insert(problem.to_owned(), now) != Some(now)
    }

    /// The owners of these paths whose content has changed, the latest first.
    pub fn among(&mut self, workspace: &Workspace, paths: &[PathBuf]) -> Vec<String> {
        let touched = paths.iter().rev().filter(|path| is_input(path) || path.is_dir());
        let mut seen = HashSet::new();
        let owners = touched.filter_map(|path| workspace.owner_of(path));
        owners.filter(|name| seen.insert(name.clone()) && self.has_changed(name)).collect()
    }
}
