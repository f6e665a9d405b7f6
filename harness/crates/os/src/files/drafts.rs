//! A folder in which files are written in full before they are moved into place, so that a kill
//! leaves them whole or absent.

use super::{create, parent};
use anyhow::{Context, Result};
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Its owner must hold a lock on the folder.
pub struct Drafts {
    dir: PathBuf,
    count: u64,
}

impl Drafts {
    /// Clears away what a killed command left.
    pub fn open(dir: PathBuf) -> Self {
        _ = fs::remove_dir_all(&dir);
        Self { dir, count: 0 }
    }

    /// A free path for a file or a folder.
    pub fn path(&mut self) -> PathBuf {
        self.count += 1;
        self.dir.join(self.count.to_string())
    }

    pub fn write(&mut self, content: impl Read) -> Result<PathBuf> {
        let draft = self.path();
        create(&draft, content).map(|()| draft)
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.dir);
    }
}

/// Moves a file or folder to `place`, and never replaces anything there.
pub fn publish(draft: &Path, place: &Path) -> Result<()> {
    let moved = fs::create_dir_all(parent(place)).and_then(|()| match move_to(draft, place) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            let beside = tempfile::Builder::new().prefix(".gavel-").tempdir_in(parent(place))?;
            let copy = beside.path().join("draft");
            copy_tree(draft, &copy)?;
            move_to(&copy, place)
        }
        moved => moved,
    });
    moved.with_context(|| format!("cannot create {}", place.display()))
}

fn move_to(draft: &Path, place: &Path) -> io::Result<()> {
    if draft.is_dir() {
        return super::rename(draft, place);
    }
    super::retry_while_held(place, || {
        let mut draft = TempPath::try_from_path(draft)?;
        draft.disable_cleanup(true);
        draft.persist_noclobber(place).map_err(|failure| failure.error)
    })
}

/// Copies a file, or a folder with all that is in it.
pub fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy_tree(&from.join(&name), &to.join(&name))
    })
}
