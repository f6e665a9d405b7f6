//! Changes of several files that belong together. They are written down first, so that the next
//! command finishes them if this one is killed.

use super::Workspace;
use super::state::StateDir;
use anyhow::{Result, ensure};
use gavel_os::files::drafts::publish;
use gavel_os::{self as os, files, ui};
use serde::{Deserialize, Serialize};
use std::path::{Component, Path, PathBuf};
use std::{fmt, fs};

#[derive(Clone, Serialize, Deserialize)]
pub enum Step {
    /// Never replaces anything.
    Move { from: PathBuf, to: PathBuf },
    /// Applies only while the file has the text `before`.
    Edit { path: PathBuf, before: String, after: String },
}

/// Steps that happen all together or not at all.
pub type Change = Vec<Step>;

pub(crate) struct Journal {
    state: StateDir,
    /// Differs between any two copies of a workspace.
    copy_id: u128,
}

#[derive(Serialize, Deserialize)]
struct JournalFile {
    copy_id: u128,
    changes: Vec<Change>,
}

impl Journal {
    pub(crate) fn of(workspace: &Workspace) -> Self {
        let created = workspace.root.metadata().and_then(|it| it.created()).ok();
        let copy_id = files::fingerprint(&(os::real_path(&workspace.root).ok(), created));
        Self { state: workspace.state.clone(), copy_id }
    }

    /// Stops at the first change that fails, and undoes that one.
    pub(crate) fn apply(&self, changes: &[Change]) -> Result<()> {
        let path = self.state.journal();
        files::write_json(&path, &JournalFile { copy_id: self.copy_id, changes: changes.into() })?;
        let applied = changes.iter().try_for_each(|change| {
            for (done, step) in change.iter().enumerate() {
                step.apply().inspect_err(|_| undo(&change[..done]))?;
            }
            Ok(())
        });
        _ = fs::remove_file(path);
        applied
    }

    /// Does what a killed command left undone, and names each step that cannot be done any more.
    pub(crate) fn finish(&self) {
        let path = self.state.journal();
        if !path.exists() {
            return;
        }
        match files::read_json::<JournalFile>(&path).filter(|file| self.may_follow(file)) {
            Some(file) => file.changes.iter().for_each(|change| finish_change(change)),
            None => ui::warning(
                "a command was interrupted in another copy of this workspace, or in another version of Gavel; its remaining changes were not made here",
            ),
        }
        _ = fs::remove_file(path);
    }

    fn may_follow(&self, file: &JournalFile) -> bool {
        let is_inside = |path: &PathBuf| {
            path.components().all(|it| matches!(it, Component::Normal(_))) || self.state.holds(path)
        };
        let stays_inside = |step: &Step| match step {
            Step::Move { from, to } => is_inside(from) && is_inside(to),
            Step::Edit { path, .. } => is_inside(path),
        };
        file.copy_id == self.copy_id && file.changes.iter().flatten().all(stays_inside)
    }
}

pub(crate) fn undo(steps: &[Step]) {
    for step in steps.iter().rev() {
        _ = step.reversed().apply();
    }
}

fn finish_change(change: &[Step]) {
    for (at, step) in change.iter().enumerate().filter(|(_, step)| !step.is_done()) {
        let Err(error) = step.apply() else { continue };
        // The later steps may be about the files that this one was to move.
        let stops_here = matches!(step, Step::Move { .. });
        let left = if stops_here { &change[at..] } else { &change[at..=at] };
        ui::warning(format!(
            "a command was interrupted, and cannot be finished: {error:#}\nthis is left for you to do: {}",
            gavel_text::list(left.iter().map(Step::to_string))
        ));
        if stops_here {
            return;
        }
    }
}

impl Step {
    /// Changes the text of a file of the user's.
    pub fn edit(path: &Path, change: impl FnOnce(&str) -> Result<String>) -> Result<Self> {
        // This explains a wrong encoding, but changes the line ends.
        files::read_text(path)?;
        let before = fs::read_to_string(path)?;
        Ok(Self::Edit { path: path.to_owned(), after: change(&before)?, before })
    }

    fn apply(&self) -> Result<()> {
        match self {
            Self::Move { from, to } => publish(from, to),
            Self::Edit { path, before, after } => {
                let real_path = os::real_path(path)?;
                // It has the same name each time, so that nothing stays after a kill.
                let draft = real_path.with_file_name(format!(".{}.gavel", files::name(&real_path)));
                _ = fs::remove_file(&draft);
                let is_unchanged = files::read(path)? == before.as_bytes();
                ensure!(is_unchanged, "{} has changed meanwhile", path.display());
                files::create(&draft, after.as_bytes())?;
                let replaced = fs::set_permissions(&draft, path.metadata()?.permissions())
                    .and_then(|()| files::rename(&draft, &real_path));
                replaced.map_err(|error| {
                    _ = fs::remove_file(&draft);
                    anyhow::anyhow!("cannot write {}: {error}", path.display())
                })
            }
        }
    }

    fn is_done(&self) -> bool {
        match self {
            // A file is moved in two steps: it gets its new name, and then it loses the old one.
            Self::Move { from, to } => {
                let is_at_both =
                    || files::digest(from).is_ok_and(|it| files::digest(to).ok() == Some(it));
                to.exists() && (!from.exists() || is_at_both())
            }
            Self::Edit { path, after, .. } => {
                files::read(path).is_ok_and(|content| content == after.as_bytes())
            }
        }
    }

    fn reversed(&self) -> Self {
        match self {
            Self::Move { from, to } => Self::Move { from: to.clone(), to: from.clone() },
            Self::Edit { path, before, after } => {
                Self::Edit { path: path.clone(), before: after.clone(), after: before.clone() }
            }
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move { from, to } if from.is_relative() => {
                write!(f, "rename {} to {}", files::shown(from), files::shown(to))
            }
            Self::Move { to, .. } => write!(f, "add {}", files::shown(to)),
            Self::Edit { path, before, after } => {
                let new_line = after.lines().find(|line| before.lines().all(|old| old != *line));
                write!(
                    f,
                    "write `{}` in {}",
                    new_line.unwrap_or_default().trim(),
                    files::shown(path)
                )
            }
        }
    }
}
