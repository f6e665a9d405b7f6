//! The best saved score of each input. It is remembered, so that `test` reads only the new runs.

use super::{Digest, History, Run, RunCase, run_files};
use anyhow::Result;
use gavel_os::files;
use gavel_workspace::{Goal, Score, Workspace};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

pub struct Bests {
    pub scores: HashMap<Digest, Option<Score>>,
    pub warnings: Vec<String>,
}

#[derive(Default, Deserialize, Serialize)]
struct Record {
    /// Of the files that `cases` covers.
    stamps: HashSet<u128>,
    cases: Vec<RunCase>,
}

pub fn load(workspace: &Workspace, problem: &str, goal: Goal) -> Result<Bests> {
    let stamp = |path: &PathBuf| {
        let file = path.metadata().ok().map(|it| (it.len(), it.modified().ok()));
        files::fingerprint(&(path, file, goal))
    };
    let paths = Vec::from_iter(run_files(problem)?.into_iter().map(|path| (stamp(&path), path)));
    let stamps = HashSet::from_iter(paths.iter().map(|(stamp, _)| *stamp));
    let path = workspace.state.best_scores(problem);
    let known = files::read_json::<Record>(&path)
        .filter(|it| it.stamps.is_subset(&stamps))
        .unwrap_or_default();
    let new = paths.into_iter().filter(|(stamp, _)| !known.stamps.contains(stamp));
    let history = History::of_files(problem, new.map(|(_, path)| path).collect());
    let mut bests: HashMap<Digest, &RunCase> = HashMap::new();
    for case in known.cases.iter().chain(history.runs.values().flat_map(Run::judged_cases)) {
        let best = bests.entry(case.input).or_insert(case);
        if goal.rank(case.score, best.score) == Ordering::Greater {
            *best = case;
        }
    }
    if history.damaged.is_empty() && !history.runs.is_empty() {
        _ = files::write_json(
            &path,
            &Record { stamps, cases: bests.values().copied().cloned().collect() },
        );
    }
    let scores = bests.into_iter().map(|(input, case)| (input, case.score)).collect();
    Ok(Bests { scores, warnings: history.warnings().collect() })
}
