//! A problem as it came from outside, whatever its format was.

use super::naming::{Basis, Identity};
use super::privacy::Repositories;
use anyhow::Result;
use gavel_os::files;
use gavel_text::units::{MAX_BYTES, MAX_TIME, MIB, Size, Time};
use gavel_workspace::cases::{Case, Data};
use gavel_workspace::config::{Config, FileName};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// What an empty program needs, with some room.
const MIN_TIME: Duration = Duration::from_millis(10);
const MIN_MEMORY_BYTES: u64 = 4 * MIB;
/// What AtCoder and Library Checker allow. Their files do not say so.
pub const GIGABYTE_OF_MEMORY: Size = Size(1024 * MIB);

#[derive(Default)]
pub struct Package {
    pub(super) identity: Identity,
    pub settings: Config,
    pub(super) cases: Vec<Case>,
    /// Other files for the case directory, by their path in it.
    pub(super) support: Vec<(String, Data)>,
    /// Further solutions and their headers, by their path in the crate.
    pub(super) solutions: BTreeMap<String, Data>,
    /// Files that were taken in some other form.
    pub(super) consulted: Vec<PathBuf>,
    /// Those of all its files that their repository keeps out of git.
    pub(super) private: HashSet<PathBuf>,
    /// What did not carry over as it was.
    pub(super) notes: Vec<String>,
    /// Notes that matter only where this import writes problem.toml.
    pub(super) fallbacks: Vec<String>,
}

impl Package {
    pub fn is_from_page(&self) -> bool {
        self.identity.basis != Basis::Folder
    }

    /// For what cannot be carried over, and could turn a failure into a pass.
    pub(super) fn leave_undecided(&mut self, matter: impl Into<String>) {
        let matter = matter.into();
        if !self.settings.undecided.contains(&matter) {
            self.settings.undecided.push(matter);
        }
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub(super) fn consult(&mut self, path: &Path) -> Result<String> {
        self.consulted.push(path.to_owned());
        files::read_text(path)
    }

    pub(super) fn add_case(&mut self, name: &str, input: PathBuf, answer: Option<PathBuf>) {
        let input = Data::File(input);
        let answer = answer.map(Data::File);
        self.cases.push(Case::new(name, input, answer));
    }

    pub(super) fn case_files(&self) -> impl Iterator<Item = &PathBuf> {
        let data = self.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        data.filter_map(Data::path)
    }

    /// The files that are copied as they are.
    pub(super) fn copied_files(&self) -> impl Iterator<Item = &PathBuf> {
        let programs = self.support.iter().map(|(_, data)| data).chain(self.solutions.values());
        programs.filter_map(Data::path).chain(self.case_files())
    }

    pub(super) fn find_private(
        &mut self,
        repositories: &mut Repositories,
        dir: &Path,
    ) -> Result<()> {
        self.private = repositories.private(dir, self.copied_files().chain(&self.consulted))?;
        Ok(())
    }

    /// What is no file by itself was taken from one that was consulted.
    pub(super) fn is_private(&self, data: &Data) -> bool {
        match data.path() {
            Some(path) => self.private.contains(path),
            None => self.consulted.iter().any(|path| self.private.contains(path)),
        }
    }

    pub(super) fn set_time_limit(&mut self, millis: Option<f64>) {
        let time = millis.map(|millis| Time(Duration::from_millis(millis.round() as u64)));
        self.settings.time_limit = time.filter(|time| (MIN_TIME..=MAX_TIME).contains(&time.0));
        if self.settings.time_limit.is_none() {
            self.note_fallback("time", time, Config::default().time_limit());
        }
    }

    pub(super) fn set_memory_limit(&mut self, bytes: Option<f64>) {
        let size = bytes.map(|bytes| Size(bytes as u64));
        let usable = |size: &Size| (MIN_MEMORY_BYTES..=MAX_BYTES).contains(&size.0);
        self.settings.memory_limit = size.filter(usable);
        if self.settings.memory_limit.is_none() {
            self.note_fallback("memory", size, Config::default().memory_limit());
        }
    }

    fn note_fallback<T: std::fmt::Display>(&mut self, kind: &str, given: Option<T>, default: T) {
        let cause = match given.map(|limit| limit.to_string()) {
            Some(limit) if !limit.starts_with('0') => {
                format!("a {kind} limit of {limit} is outside what can be judged here")
            }
            _ => format!("no {kind} limit was given"),
        };
        self.fallbacks.push(format!("{cause}, so it falls back to {default}"));
    }

    /// Empty names mean the standard streams.
    pub(super) fn set_named_files(&mut self, input: &str, output: &str) {
        let mut checked = |name: &str| {
            if matches!(name, "" | "stdin" | "stdout") {
                return None;
            }
            let usable = FileName::try_from(name.to_owned()).ok();
            if usable.is_none() {
                let name = gavel_text::clip(name, 80);
                self.note(format!(
                    "`{name}` is not a plain file name; a standard stream replaces it"
                ));
            }
            usable
        };
        (self.settings.input_file, self.settings.output_file) = (checked(input), checked(output));
    }
}

/// A folder is not one problem in any known layout.
#[derive(Debug)]
pub struct NoPackage(pub String);

impl std::fmt::Display for NoPackage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
