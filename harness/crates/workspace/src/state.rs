//! The layout of `target/gavel`. It holds no case, and no source that the workspace needs.

use gavel_os::files;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct StateDir(PathBuf);

impl StateDir {
    /// `start_dir` is where a relative `CARGO_TARGET_DIR` starts.
    pub(crate) fn of(root: &Path, start_dir: &Path) -> Self {
        Self(match std::env::var_os("CARGO_TARGET_DIR").filter(|dir| !dir.is_empty()) {
            // Workspaces that share the folder may have problems of the same name.
            Some(shared) => {
                let id = xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_encoded_bytes());
                start_dir.join(shared).join(format!("gavel-{id:016x}"))
            }
            None => root.join("target").join("gavel"),
        })
    }

    pub fn holds(&self, path: &Path) -> bool {
        files::normalize(path).starts_with(files::normalize(&self.0))
    }

    /// Held by the one command that may add to the workspace.
    pub(crate) fn store_lock(&self) -> PathBuf {
        self.0.join("store.lock")
    }

    /// Shared by the commands that a user is waiting for.
    pub fn at_work_lock(&self) -> PathBuf {
        self.0.join("at-work.lock")
    }

    pub(crate) fn journal(&self) -> PathBuf {
        self.0.join("journal.json")
    }

    pub(crate) fn drafts(&self) -> PathBuf {
        self.0.join("drafts")
    }

    /// The build cache, with a folder for each problem.
    pub fn programs(&self) -> PathBuf {
        self.0.join("programs")
    }

    /// Where cargo builds what any problem may use.
    pub fn shared_cargo(&self) -> PathBuf {
        self.0.join("cargo").join(".shared")
    }

    /// Where cargo builds for one problem. Its paths are long, and the linker of Windows takes
    /// 259 characters, so a digest stands for the name.
    pub fn cargo_of(&self, problem: &str) -> PathBuf {
        self.shared_cargo().with_file_name(format!("{:08x}", files::fingerprint(&problem) as u32))
    }

    /// The compiler's incremental state, with a folder for each problem.
    pub fn incremental(&self) -> PathBuf {
        self.0.join("incremental")
    }

    /// Remembered passes, with a folder for each profile.
    pub fn passes(&self) -> PathBuf {
        self.0.join("passes")
    }

    /// Outputs that were too long to show, with a folder for each solution.
    pub fn outputs(&self) -> PathBuf {
        self.0.join("outputs")
    }

    /// The files to submit.
    pub fn bundles(&self) -> PathBuf {
        self.0.join("bundles")
    }

    /// Where `run` starts a solution, with a folder for each problem.
    pub fn run(&self) -> PathBuf {
        self.0.join("run")
    }

    pub(crate) fn status(&self, problem: &str) -> PathBuf {
        self.programs().join(problem).join("status.json")
    }

    /// It exists while the problem is known to have a case that is too heavy for a quick build.
    pub fn heavy_case_mark(&self, problem: &str) -> PathBuf {
        self.programs().join(problem).join("has-heavy-case")
    }

    /// It exists while the problem's last run ended with a second look at a light case.
    pub fn failure_mark(&self, problem: &str) -> PathBuf {
        self.programs().join(problem).join("failed-last-time")
    }

    /// What the extreme inputs last showed, and for which program.
    pub fn extremes_record(&self, problem: &str) -> PathBuf {
        self.programs().join(problem).join("extremes.json")
    }

    pub fn best_scores(&self, problem: &str) -> PathBuf {
        self.programs().join(problem).join("best-scores.json")
    }

    /// The last run of a scored problem, saved or not.
    pub fn latest_run(&self, problem: &str) -> PathBuf {
        self.0.join("latest").join(problem)
    }

    /// The trials of `tune`, with a file for each search.
    pub fn tuning(&self, problem: &str) -> PathBuf {
        self.0.join("tuning").join(problem)
    }

    /// Earlier versions of the solution, which were too slow.
    pub fn slow_versions(&self, problem: &str) -> PathBuf {
        self.0.join("slow").join(problem)
    }

    /// The advice that `submit` gave last.
    pub fn advice(&self, problem: &str) -> PathBuf {
        self.bundles().join(format!("{problem}.txt"))
    }

    /// The notes that `submit` has given, on any problem.
    pub fn shown_notes(&self) -> PathBuf {
        self.0.join("shown-notes.json")
    }

    /// What no command can make again, and so is never cleaned up.
    pub fn records(&self, problem: &str) -> [PathBuf; 3] {
        [self.latest_run(problem), self.tuning(problem), self.slow_versions(problem)]
    }

    /// The folders with entries that can be made again, called `PROBLEM` or `PROBLEM.MORE`.
    pub fn disposable_dirs(&self) -> Vec<PathBuf> {
        let mut dirs = files::entries(&self.passes());
        dirs.extend([self.bundles(), self.incremental(), self.outputs(), self.run()]);
        dirs
    }
}
