//! The files that a worker has been sent, each under its digest.

use anyhow::{Result, ensure};
use gavel_judge::history::Digest;
use gavel_os::{Cancel, files, ui};
use parking_lot::Mutex;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};
use tempfile::TempDir;

const POLL_INTERVAL: Duration = Duration::from_millis(3);

pub struct Content {
    dir: PathBuf,
    /// Where files arrive. They move on when their digests are checked.
    inbox: TempDir,
    requested: Mutex<HashSet<Digest>>,
}

impl Content {
    pub fn open(home: &Path) -> Result<Self> {
        let dir = home.join("content");
        fs::create_dir_all(&dir)?;
        Ok(Self { inbox: tempfile::tempdir_in(&dir)?, dir, requested: Mutex::default() })
    }

    pub fn path(&self, digest: Digest) -> PathBuf {
        self.dir.join(String::from(digest))
    }

    fn arrival(&self, digest: Digest) -> PathBuf {
        self.inbox.path().join(String::from(digest))
    }

    /// Asks the client for those that are not here, and waits for them.
    pub fn fetch(&self, digests: impl IntoIterator<Item = Digest>, cancel: &Cancel) -> Result<()> {
        let missing: Vec<Digest> =
            digests.into_iter().filter(|&it| !self.path(it).exists()).collect();
        let mut requested = self.requested.lock();
        let new = missing.iter().filter(|&&digest| requested.insert(digest));
        let wanted: BTreeMap<String, PathBuf> =
            new.map(|&it| (it.into(), self.arrival(it))).collect();
        drop(requested);
        if !wanted.is_empty() {
            ui::emit(format!("wants {}\n", serde_json::to_string(&wanted)?).as_bytes())?;
        }
        missing.into_iter().try_for_each(|digest| self.wait_for(digest, cancel))
    }

    fn wait_for(&self, digest: Digest, cancel: &Cancel) -> Result<()> {
        while !self.path(digest).exists() {
            cancel.check()?;
            match files::digest(&self.arrival(digest)) {
                Ok(found) => {
                    ensure!(
                        found == digest.0,
                        "a case changed while it was being sent; run the command again"
                    );
                    // Another thread may have moved it first.
                    _ = files::rename(&self.arrival(digest), &self.path(digest));
                }
                Err(_) => thread::sleep(POLL_INTERVAL),
            }
        }
        Ok(())
    }
}
