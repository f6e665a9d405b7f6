//! The right to add to the workspace. One command has it at a time, and all that it adds
//! appears whole or not at all.

use super::cases::{Case, Data, other_answer_stem};
use super::journal::{self, Change, Journal, Step};
use super::{Workspace, case_dir};
use anyhow::{Context, Result, ensure};
use gavel_os::Cancel;
use gavel_os::files::drafts::{Drafts, publish};
use gavel_os::files::{self, portable};
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

pub struct Store {
    pub drafts: Drafts,
    journal: Journal,
    _lock: files::Lock,
}

impl Store {
    pub fn open(workspace: &Workspace) -> Result<Self> {
        let lock = files::lock(&workspace.state.store_lock(), &Cancel::default())?;
        let journal = Journal::of(workspace);
        journal.finish();
        Ok(Self { drafts: Drafts::open(workspace.state.drafts()), journal, _lock: lock })
    }

    /// Finishes the change of a killed command, or waits for one that is being made.
    pub(crate) fn settle(workspace: &Workspace) -> Result<()> {
        if workspace.state.journal().exists() {
            Self::open(workspace)?;
        }
        Ok(())
    }

    pub fn apply(&mut self, changes: &[Change]) -> Result<()> {
        self.journal.apply(changes)
    }

    /// Also updates Cargo.lock, and undoes the change if cargo refuses it.
    pub fn apply_and_lock(&mut self, change: Change) -> Result<()> {
        let changes = [change];
        self.apply(&changes).context("nothing was changed")?;
        let locked = super::lockfile::update(&Cancel::default());
        locked.inspect_err(|_| journal::undo(&changes[0])).context("nothing was changed")
    }

    /// Never replaces a file.
    pub fn add_file(&mut self, path: &Path, content: impl Read) -> Result<()> {
        publish(&self.drafts.write(content)?, path)
    }

    /// Adds both files or neither, and returns the input's path.
    pub fn add_case(&mut self, dir: &Path, names: &mut CaseNames, case: &Case) -> Result<PathBuf> {
        let change = self.draft_case(dir, names, case)?;
        self.apply(&[change]).context("the case was not added")?;
        Ok(dir.join(format!("{}.in", case.name)))
    }

    /// Stores it beside the case's first answer, and returns its path. Git ignores it if it ignores
    /// the case.
    pub fn add_other_answer(
        &mut self,
        problem: &str,
        case: &Case,
        answer: &[u8],
    ) -> Result<PathBuf> {
        let own_dir = case_dir(problem);
        let (dir, name) = match &case.input {
            Data::File(input) => (files::parent(input), files::stem(input)),
            Data::Bytes(_) => {
                ensure!(
                    portable::mend(&case.name) == case.name,
                    "`{}` cannot be the name of a file on every system; give this case a plainer name in problem.toml",
                    gavel_text::clip(&case.name, 120)
                );
                (own_dir.as_path(), case.name.clone())
            }
        };
        let is_free = |stem: &String| {
            ["in", "out", "ans"].iter().all(|it| !dir.join(format!("{stem}.{it}")).exists())
        };
        let stem = (1..).map(|number| other_answer_stem(&name, number)).find(is_free);
        let path = dir.join(format!("{}.out", stem.unwrap_or_default()));
        let ignore_file = files::read_text(&own_dir.join(".gitignore")).unwrap_or_default();
        let input_pattern = git_pattern(&format!("{}.in", case.name));
        if ignore_file.lines().any(|line| line.trim() == input_pattern) {
            self.keep_out_of_git(&own_dir, &[files::relative(&path, &own_dir)])?;
        }
        self.add_file(&path, answer).map(|()| path)
    }

    /// Has git ignore files below `dir`, which need not exist yet.
    pub fn keep_out_of_git(&mut self, dir: &Path, files: &[String]) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let path = dir.join(".gitignore");
        let lines = ignore_lines(files);
        if !path.exists() {
            return self.add_file(&path, lines.as_bytes());
        }
        let add = |text: &str| match text.contains(&lines) {
            true => Ok(text.to_owned()),
            false if text.is_empty() || text.ends_with('\n') => Ok(format!("{text}{lines}")),
            false => Ok(format!("{text}\n{lines}")),
        };
        self.apply(&[vec![Step::edit(&path, add)?]])
    }

    /// The change that adds a case.
    pub fn draft_case(&mut self, dir: &Path, names: &mut CaseNames, case: &Case) -> Result<Change> {
        names.claim(&case.name)?;
        let mut change = Change::new();
        for (data, extension) in [(Some(&case.input), "in"), (case.answer.as_ref(), "out")] {
            if let Some(data) = data {
                let from = self.drafts.write(data.reader()?)?;
                change
                    .push(Step::Move { from, to: dir.join(format!("{}.{extension}", case.name)) });
            }
        }
        Ok(change)
    }
}

/// The text of a .gitignore for these files below its folder.
pub fn ignore_lines(files: &[String]) -> String {
    files.iter().map(|file| git_pattern(file) + "\n").collect()
}

/// The line of a .gitignore that matches this one file below its folder.
fn git_pattern(file: &str) -> String {
    let literal = |it: char| if "[]\\*?".contains(it) { format!("\\{it}") } else { it.into() };
    format!("/{}", String::from_iter(file.chars().map(literal)))
}

/// The names of a problem's cases. Some systems take names that differ in letter case for one.
#[derive(Default)]
pub struct CaseNames {
    taken: HashSet<String>,
    /// How each folder is spelled.
    folders: HashMap<String, String>,
}

impl CaseNames {
    pub fn new(existing: &[Case]) -> Self {
        let mut names = Self::default();
        existing.iter().for_each(|case| names.insert(&case.name));
        names
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(&name.to_lowercase())
    }

    /// The first free one of `STEM-1`, `STEM-2` and so on.
    pub fn numbered(&self, stem: &str) -> String {
        let mut names = (1u64..).map(|number| format!("{stem}-{number}"));
        names.find(|name| self.is_free(name)).unwrap_or_default()
    }

    /// The nearest name that works on every system. It may be taken.
    pub(crate) fn mend(&self, name: &str) -> String {
        let name = portable::mend(name);
        let known = name.rmatch_indices('/').find_map(|(at, _)| {
            Some(self.folders.get(&name[..at].to_lowercase())?.clone() + &name[at..])
        });
        known.unwrap_or(name)
    }

    /// The nearest name that works on every system and is free.
    pub fn nearest_free(&self, name: &str) -> String {
        let mended = self.mend(name);
        if self.is_free(&mended) { mended } else { self.numbered(&mended) }
    }

    pub fn claim_nearest(&mut self, name: &str) -> String {
        let free = self.nearest_free(name);
        self.insert(&free);
        free
    }

    pub fn check(&self, name: &str) -> Result<()> {
        let mended = self.mend(name);
        ensure!(
            mended == name,
            "`{}` cannot name a case on every system; use a name like `{mended}` or `edge/empty`",
            gavel_text::clip(name, 120)
        );
        ensure!(self.is_free(name), "a case called `{name}` exists already; choose another name");
        Ok(())
    }

    fn claim(&mut self, name: &str) -> Result<()> {
        self.check(name).map(|()| self.insert(name))
    }

    fn insert(&mut self, name: &str) {
        self.taken.insert(name.to_lowercase());
        for (at, _) in name.match_indices('/') {
            self.folders.entry(name[..at].to_lowercase()).or_insert_with(|| name[..at].to_owned());
        }
    }
}
