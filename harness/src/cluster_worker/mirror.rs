//! A copy of the client's workspace, which one worker process has to itself. The next run finds
//! the builds that this one left there.

use super::content::Content;
use anyhow::Result;
use gavel_judge::cluster::message::Snapshot;
use gavel_os::{self as os, files};
use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

pub struct Mirror {
    /// Stands for the root of the client's file system.
    top: PathBuf,
    _lease: File,
}

impl Mirror {
    /// The first copy that no other process is using.
    pub fn lease(home: &Path) -> Result<Self> {
        let mut number = 0;
        loop {
            let top = home.join("workspaces").join(number.to_string());
            let lease = files::lock_file(&top.with_extension("lock"))?;
            match lease.try_lock() {
                Err(fs::TryLockError::WouldBlock) => number += 1,
                locked => return Ok(locked.map(|()| Self { top, _lease: lease })?),
            }
        }
    }

    pub fn path(&self, clients_path: &str) -> PathBuf {
        self.top.join(clients_path)
    }

    /// A file that is right already keeps its date, by which cargo goes.
    pub fn update(&self, snapshot: &Snapshot, content: &Content) -> Result<()> {
        let listed: HashSet<PathBuf> = snapshot.files.keys().map(|path| self.path(path)).collect();
        for place in snapshot.mirrored.iter().map(|path| self.path(path)).filter(|it| it.exists()) {
            for stale in files::walk(&place)?.iter().filter(|&path| !listed.contains(path)) {
                fs::remove_file(stale)?;
            }
        }
        for (path, &digest) in &snapshot.files {
            let path = self.path(path);
            if files::digest(&path).ok() != Some(digest.0) {
                files::replace(&path, &files::read(&content.path(digest))?)?;
                // Any file may be a checker's script, and Windows has no modes to send.
                os::make_executable(&path)?;
            }
        }
        let workspace = self.path(&snapshot.workspace);
        Ok(fs::create_dir_all(workspace.join("cases").join(&snapshot.problem))?)
    }
}
