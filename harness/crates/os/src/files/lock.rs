//! Locks between commands. A command that has to wait for another one says so.

use super::{parent, shown};
use crate::{Cancel, PATIENCE, ui};
use anyhow::{Context, Result, bail};
use parking_lot::Mutex;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Commands often meet at a lock for a moment, which is not worth a line.
const SILENT_WAIT: Duration = Duration::from_secs(1);

/// The threads of one command wait for each other in silence.
static HELD_HERE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// It is held until it is dropped.
pub struct Lock {
    pub file: File,
    path: PathBuf,
}

pub fn lock(path: &Path, cancel: &Cancel) -> Result<Lock> {
    acquire(path, cancel, File::try_lock)
}

pub fn lock_shared(path: &Path, cancel: &Cancel) -> Result<Lock> {
    acquire(path, cancel, File::try_lock_shared)
}

/// Opens the file, and does not lock it yet.
pub fn lock_file(path: &Path) -> Result<File> {
    let open = || File::options().read(true).write(true).create(true).truncate(false).open(path);
    let opened = fs::create_dir_all(parent(path)).and_then(|()| open());
    opened.with_context(|| format!("cannot create {}", path.display()))
}

fn acquire(
    path: &Path,
    cancel: &Cancel,
    try_lock: fn(&File) -> Result<(), TryLockError>,
) -> Result<Lock> {
    let file = lock_file(path)?;
    let mut note_due = Some(Instant::now() + SILENT_WAIT);
    loop {
        match try_lock(&file) {
            Ok(()) => break,
            Err(TryLockError::WouldBlock) => cancel.check()?,
            Err(TryLockError::Error(error)) => bail!("cannot lock {}: {error}", path.display()),
        }
        if HELD_HERE.lock().iter().any(|held| held == path) {
            note_due = note_due.map(|_| Instant::now() + SILENT_WAIT);
        } else if note_due.take_if(|due| Instant::now() > *due).is_some() {
            ui::note(format!(
                "waiting for another Gavel command, which has locked {}; if that command is suspended, resume it or end it",
                shown(path)
            ));
        }
        std::thread::sleep(PATIENCE);
    }
    HELD_HERE.lock().push(path.to_owned());
    Ok(Lock { file, path: path.to_owned() })
}

impl Drop for Lock {
    fn drop(&mut self) {
        let mut held = HELD_HERE.lock();
        if let Some(at) = held.iter().position(|path| *path == self.path) {
            held.swap_remove(at);
        }
    }
}
