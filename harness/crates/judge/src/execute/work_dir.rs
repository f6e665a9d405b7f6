//! The folders in which one case is judged. Nothing that it leaves there reaches the next case.

use anyhow::{Context, Result};
use gavel_os::files;
use gavel_workspace::cases::Data;
use parking_lot::Mutex;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Lends folders out. Making fresh folders for each case would cost as much as a small case.
pub struct WorkDirs {
    scratch: tempfile::TempDir,
    count: AtomicUsize,
    free: Mutex<Vec<usize>>,
}

pub struct WorkDir<'a> {
    work_dirs: &'a WorkDirs,
    number: usize,
    /// Where the solution runs.
    pub solution_dir: PathBuf,
    own_dir: PathBuf,
}

impl WorkDirs {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self { scratch: files::scratch_dir()?, count: 0.into(), free: Mutex::default() })
    }

    pub fn take(&self) -> Result<WorkDir<'_>> {
        let reused = self.free.lock().pop();
        let number = reused.unwrap_or_else(|| self.count.fetch_add(1, Ordering::Relaxed));
        let dir = |name: &str| self.scratch.path().join(format!("{name}{number}"));
        let solution_dir = dir("s");
        let own_dir = dir("j");
        if reused.is_none() {
            let made = fs::create_dir(&solution_dir).and_then(|()| fs::create_dir(&own_dir));
            made.with_context(|| format!("cannot create {}", solution_dir.display()))?;
        }
        Ok(WorkDir { work_dirs: self, number, solution_dir, own_dir })
    }
}

impl WorkDir<'_> {
    /// A path outside the solution's folder.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.own_dir.join(name)
    }

    /// An absolute path with this content: the file's own, or else a new one called `name`.
    pub(crate) fn file_with(&self, data: &Data, name: &str) -> Result<PathBuf> {
        match data {
            Data::File(path) => Ok(std::path::absolute(path)?),
            Data::Bytes(bytes) => self.write(name, bytes),
        }
    }

    /// A copy, for a program that is given the path and so could write to it.
    pub(crate) fn copy_of(&self, data: &Data, name: &str) -> Result<PathBuf> {
        let Data::File(source) = data else { return self.file_with(data, name) };
        let path = self.path(name);
        let copied = io::copy(&mut files::open(source)?, &mut replace(&path)?);
        copied.with_context(|| format!("cannot write {}", path.display())).map(|_| path)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.path(name);
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    /// A solution keeps no files from one start to the next.
    pub(crate) fn clear_solution_dir(&self) -> std::io::Result<()> {
        clear(&self.solution_dir)
    }
}

impl Drop for WorkDir<'_> {
    fn drop(&mut self) {
        if clear(&self.solution_dir).and_then(|()| clear(&self.own_dir)).is_ok() {
            self.work_dirs.free.lock().push(self.number);
        }
    }
}

/// An earlier juror of this case may have left anything there, even a link.
fn replace(path: &Path) -> Result<File> {
    let created = File::create_new(path)
        .or_else(|_| fs::remove_file(path).and_then(|()| File::create_new(path)));
    created.with_context(|| format!("cannot create {}", path.display()))
}

fn clear(dir: &Path) -> std::io::Result<()> {
    fs::read_dir(dir)?.try_for_each(|entry| {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            fs::remove_dir_all(entry.path())
        } else {
            fs::remove_file(entry.path())
        }
    })
}
