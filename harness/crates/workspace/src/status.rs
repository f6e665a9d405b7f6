//! What is known of a problem's main solution. It is known only while the files are as they were.

use super::{Workspace, case_dir, crate_dir, manifest};
use crate::config::{self, Config};
use crate::manifest::Manifest;
use crate::{Verdict, shared_cases};
use gavel_os::files;
use parking_lot::Mutex;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

/// What people write, as opposed to what an editor or a checker may.
const INPUT_EXTENSIONS: &[&str] = &[
    "rs", "toml", "in", "out", "ans", "c", "cc", "cpp", "cxx", "h", "hpp", "py", "sh", "rb", "pl",
    "js",
];
/// A larger file is told by its size and date, so that a look at a whole archive is quick.
const LARGEST_READ_BYTES: u64 = 64 << 10;

/// The content of a problem's files at one moment.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
pub struct Stamp {
    /// Of the solution and its libraries.
    source: u128,
    /// Of the cases, the settings and the helpers.
    cases: u128,
}

/// How the extreme inputs and the short stress test went.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub enum Searched {
    /// All that `AC+` promises.
    Complete,
    /// With what is missing.
    Incomplete(String),
    Failed(Verdict),
    /// From a slow solution, which may be the wrong one.
    Differs,
}

#[derive(Clone, Default, PartialEq)]
pub struct Status {
    /// On all of its cases.
    pub verdict: Option<Verdict>,
    pub searched: Option<Searched>,
    pub is_submitted: bool,
}

/// Files that a build read and that no stamp covers, such as a module from `#[path]` or an included
/// table. Each has its digest from then, or `None` if it was absent.
pub type OtherFiles = BTreeMap<PathBuf, Option<u128>>;

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
struct Record {
    verdict: Option<(Stamp, Verdict)>,
    verdict_files: OtherFiles,
    searched: Option<(Stamp, Searched)>,
    searched_files: OtherFiles,
    submitted_source: Option<u128>,
    submitted_files: OtherFiles,
}

/// What has happened to a solution.
pub enum News {
    Judged(Verdict),
    Searched(Searched),
    Submitted,
}

/// Takes the stamps of many problems, and reads each library once.
#[derive(Default)]
pub struct Stamper {
    folders: Mutex<HashMap<PathBuf, u128>>,
}

pub fn is_input(path: &Path) -> bool {
    let is_saved_run = files::parent(path).ends_with("runs");
    files::has_extension(path, INPUT_EXTENSIONS)
        && !files::name(path).starts_with(['.', '#'])
        && !is_saved_run
}

/// Whether the stamp of one of these folders covers the file.
pub fn is_stamped(path: &Path, dirs: &[impl AsRef<Path>]) -> bool {
    let path = files::normalize(path);
    is_input(&path) && dirs.iter().any(|dir| path.starts_with(dir))
}

fn are_unchanged(others: &OtherFiles) -> bool {
    others.iter().all(|(path, digest)| files::digest(path).ok() == *digest)
}

/// What stands for one file in a stamp.
type Entry = (Option<u128>, PathBuf);

/// `None` for a file that is no input.
fn entry(path: PathBuf) -> Option<Entry> {
    let content = |path: &Path| match path.metadata() {
        Ok(file) if file.len() > LARGEST_READ_BYTES => {
            Some(files::fingerprint(&(file.len(), file.modified().ok())))
        }
        _ => files::digest(path).ok(),
    };
    is_input(&path).then(|| (content(&path), path))
}

fn digest(mut entries: Vec<Entry>) -> u128 {
    entries.sort();
    files::fingerprint(&entries)
}

fn files_in(dir: &Path) -> Vec<PathBuf> {
    files::walk(dir).unwrap_or_default()
}

/// Of a problem's own two folders.
pub fn own_stamp(problem: &str) -> Stamp {
    let dir = crate_dir(problem);
    let is_helper = |path: &PathBuf| {
        ["kit", "solutions", "Cargo.toml"].iter().any(|it| path.starts_with(dir.join(it)))
    };
    let (helpers, sources): (Vec<_>, Vec<_>) = files_in(&dir).into_iter().partition(is_helper);
    let cases = helpers.into_par_iter().chain(files_in(&case_dir(problem)));
    Stamp {
        source: digest(sources.into_iter().filter_map(entry).collect()),
        cases: digest(cases.filter_map(entry).collect()),
    }
}

/// The workspace's own manifest may name the paths of these packages' libraries.
fn with_workspace_if_needed(mut packages: Vec<PathBuf>) -> Vec<PathBuf> {
    let inherits = |dir: &PathBuf| Manifest::load(dir).is_ok_and(|it| it.inherits_dependencies());
    packages.extend(packages.iter().any(inherits).then(PathBuf::new));
    packages
}

impl Stamper {
    pub fn stamp(&self, problem: &str) -> Stamp {
        let (own, dir) = (own_stamp(problem), crate_dir(problem));
        let libraries = with_workspace_if_needed(vec![dir]).into_iter().flat_map(|dir| {
            let paths = manifest::dependency_paths(&dir).unwrap_or_default();
            paths.into_iter().map(move |path| files::normalize(&dir.join(path)))
        });
        let libraries = libraries.filter(|it| !it.ends_with("crates/kit"));
        let libraries = Vec::from_iter(libraries.map(|it| self.folder(it)));
        let config = Config::load(&case_dir(problem).join(config::FILE_NAME));
        let cases = match config.ok().and_then(|(config, _)| config.shared_cases) {
            Some(name) => files::fingerprint(&(own.cases, self.folder(shared_cases::dir(&name.0)))),
            None => own.cases,
        };
        Stamp { source: files::fingerprint(&(own.source, libraries)), cases }
    }

    /// Of a folder that several problems use, and of the libraries that it depends on.
    fn folder(&self, dir: PathBuf) -> u128 {
        let mut known = self.folders.lock();
        *known.entry(dir).or_insert_with_key(|dir| {
            let named = manifest::path_dependencies([dir.clone()]).unwrap_or_default();
            let packages =
                with_workspace_if_needed(named.into_iter().chain([dir.clone()]).collect());
            let others = manifest::path_dependencies(packages).unwrap_or_default();
            // Not in parallel: while it waited, this thread could take up work that needs the lock.
            let paths = [dir].into_iter().chain(&others).flat_map(|it| files_in(it));
            digest(paths.filter_map(entry).collect())
        })
    }
}

impl Workspace {
    pub fn status(&self, problem: &str, stamper: &Stamper) -> Status {
        let Some(record) = files::read_json::<Record>(&self.state.status(problem)) else {
            return Status::default();
        };
        let now = stamper.stamp(problem);
        let holds = |stamp: Stamp, others: &OtherFiles| stamp == now && are_unchanged(others);
        Status {
            verdict: record.verdict.filter(|it| holds(it.0, &record.verdict_files)).map(|it| it.1),
            searched: record
                .searched
                .filter(|it| holds(it.0, &record.searched_files))
                .map(|it| it.1),
            is_submitted: record.submitted_source == Some(now.source)
                && are_unchanged(&record.submitted_files),
        }
    }

    /// `stamp` was taken before the files were read.
    pub fn note(&self, problem: &str, stamp: Stamp, others: OtherFiles, news: News) {
        let path = self.state.status(problem);
        let known: Record = files::read_json(&path).unwrap_or_default();
        let mut record = known.clone();
        match news {
            News::Judged(verdict) => {
                (record.verdict, record.verdict_files) = (Some((stamp, verdict)), others)
            }
            News::Searched(searched) => {
                (record.searched, record.searched_files) = (Some((stamp, searched)), others)
            }
            News::Submitted => {
                (record.submitted_source, record.submitted_files) = (Some(stamp.source), others)
            }
        }
        if record != known {
            _ = files::write_json(&path, &record);
        }
    }
}

impl Status {
    /// A pass of the cases counts only while no extreme input has failed.
    pub fn worst(&self) -> Option<Verdict> {
        let failed_extremes =
            if let Some(Searched::Failed(it)) = self.searched { Some(it) } else { None };
        self.verdict.filter(|it| it.is_failure()).or(failed_extremes).or(self.verdict)
    }
}

impl Stamp {
    pub fn has_same_source(self, other: Self) -> bool {
        self.source == other.source
    }
}
