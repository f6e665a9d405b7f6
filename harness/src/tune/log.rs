//! All that a search has done, as a file to which each step adds a line of JSON.

use super::Subject;
use super::search::Trial;
use anyhow::{Context, Result, ensure};
use gavel_judge::history::RunCase;
use gavel_judge::history::comparison::Measure;
use gavel_os::files;
use gavel_workspace::Workspace;
use gavel_workspace::parameter::Parameter;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    /// The first line.
    Start {
        parameters: Vec<(String, Parameter)>,
        measure: Measure,
        cases: usize,
    },
    Trial(Trial),
    /// `elapsed` is the time of the whole search so far.
    Run {
        trial: usize,
        case: usize,
        result: RunCase,
        elapsed: Duration,
    },
    /// A run on a held-out case. The defaults have no trial.
    Check {
        trial: Option<usize>,
        result: RunCase,
    },
    /// The check is complete. It holds only while no other line follows.
    End(Subject),
}

pub struct Log {
    path: PathBuf,
    file: File,
}

/// The file of the search that was worked on last.
pub fn latest(workspace: &Workspace, problem: &str) -> Option<PathBuf> {
    let modified = |path: &PathBuf| path.metadata().and_then(|it| it.modified()).ok();
    files::entries(&workspace.state.tuning(problem)).into_iter().max_by_key(modified)
}

pub fn read(path: &Path) -> Result<Vec<Entry>> {
    Ok(parse(&files::read(path)?).0)
}

/// The entries before the first damaged line, and how many bytes they take.
fn parse(bytes: &[u8]) -> (Vec<Entry>, usize) {
    let mut entries = Vec::new();
    let mut length = 0;
    for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|it| it.ends_with(b"\n")) {
        let Ok(entry) = serde_json::from_slice(line) else { break };
        entries.push(entry);
        length += line.len();
    }
    (entries, length)
}

impl Log {
    /// `key` stands for all that must stay the same for a search to go on.
    pub fn open(workspace: &Workspace, problem: &str, key: u128) -> Result<(Self, Vec<Entry>)> {
        let path = workspace.state.tuning(problem).join(format!("{key:032x}.jsonl"));
        let mut file = files::lock_file(&path)?;
        ensure!(
            file.try_lock().is_ok(),
            "another `tune` is at this very search; wait for it, or give another --seed"
        );
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let (entries, length) = parse(&bytes);
        file.set_len(length as u64)?;
        file.seek(SeekFrom::End(0))?;
        Ok((Self { path, file }, entries))
    }

    pub fn add(&mut self, entry: &Entry) -> Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        let written = self.file.write_all(line.as_bytes());
        written.with_context(|| format!("cannot write {}", files::shown(&self.path)))
    }

    /// For a search that has shown nothing but a mistake in its set-up.
    pub fn discard(&mut self) {
        _ = self.file.set_len(0);
    }
}
