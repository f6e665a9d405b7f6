//! Where built things are kept. Each has a slot, which holds a receipt for the latest build and a
//! folder for each version. A folder is named by its content and never changes, so a run keeps
//! its program whatever is built meanwhile.

use super::diagnostics::Warning;
use super::sources::{Reading, Sources};
use super::{BuildError, Built};
use crate::plan::Program;
use anyhow::{Context, Result};
use gavel_os::{Cancel, files};
use gavel_workspace::cases::Data;
use gavel_workspace::status::OtherFiles;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub const RECEIPT_FILE: &str = "receipt.json";
/// Drafts lie outside their slots, since the linker of Windows takes paths of up to 259 characters.
const DRAFTS_DIR: &str = ".drafts";
/// A build is repeated if a source changed under it.
const ATTEMPTS: usize = 4;

pub struct BuildCache {
    dir: PathBuf,
    /// Shared by every command that may still start a program from here.
    in_use: files::Lock,
    log: Mutex<Log>,
}

#[derive(Default)]
struct Log {
    new_versions: BTreeSet<PathBuf>,
    files_read: BTreeSet<PathBuf>,
    /// Each file with the digest that it had when this command first looked.
    read_by_problem: HashMap<String, OtherFiles>,
}

#[derive(Serialize, Deserialize)]
pub struct Receipt {
    /// Covers all but the sources: the compiler, its flags, the libraries.
    key: u128,
    pub sources: Sources,
    pub digest: u128,
    pub warnings: Vec<Warning>,
}

pub struct CachedBuild {
    pub dir: PathBuf,
    pub receipt: Receipt,
}

enum Latest {
    Current(CachedBuild),
    /// With today's content of the sources that are known.
    Outdated(Sources),
}

/// What filling a folder took.
#[derive(Default)]
pub struct Made {
    pub reading: Reading,
    pub warnings: Vec<Warning>,
}

impl CachedBuild {
    /// The program that one of its files is.
    pub fn built(self, file: &str) -> Built {
        let content = Data::Bytes(self.receipt.digest.to_le_bytes().into());
        Built {
            program: Program { command: vec![self.dir.join(file).into()], files: vec![content] },
            warnings: self.receipt.warnings,
            sources: self.receipt.sources.files.into_iter().collect(),
        }
    }
}

impl BuildCache {
    pub fn open(dir: PathBuf, cancel: &Cancel) -> Result<Self> {
        let in_use = files::lock_shared(&dir.join(".lock"), cancel)?;
        Ok(Self { dir, in_use, log: Mutex::default() })
    }

    /// The slot's latest build if it still holds, or else a folder that `make` fills now.
    pub fn obtain(
        &self,
        slot: &str,
        key: u128,
        mut make: impl FnMut(&Path) -> Result<Made, BuildError>,
    ) -> Result<CachedBuild, BuildError> {
        let slot = self.dir.join(slot);
        let mut before = match self.look_up(&slot, key) {
            Latest::Current(cached) => return Ok(cached),
            Latest::Outdated(sources) => sources,
        };
        for _ in 0..ATTEMPTS {
            let draft = self.draft(&slot)?;
            let started = SystemTime::now();
            let Made { reading, warnings } = make(draft.path())?;
            let sources = Sources::now(reading);
            self.note_slot_read(&slot, &sources);
            if sources.held_still(&before, started, &self.dir) {
                let receipt = Receipt { key, sources, digest: digest(draft.path())?, warnings };
                let dir = self.keep(&slot, draft.path(), receipt.digest, digest)?;
                files::write_json(&slot.join(RECEIPT_FILE), &receipt)?;
                return Ok(CachedBuild { dir, receipt });
            }
            before = sources;
        }
        Err(BuildError::Trouble("its sources kept changing while it was built; try again".into()))
    }

    /// The slot's latest build, if it still holds.
    pub fn current(&self, slot: &str, key: u128) -> Option<CachedBuild> {
        match self.look_up(&self.dir.join(slot), key) {
            Latest::Current(cached) => Some(cached),
            Latest::Outdated(_) => None,
        }
    }

    fn look_up(&self, slot: &Path, key: u128) -> Latest {
        let Some(receipt) = files::read_json::<Receipt>(&slot.join(RECEIPT_FILE)) else {
            return Latest::Outdated(Sources::default());
        };
        let now = receipt.sources.refreshed();
        self.note_slot_read(slot, &now);
        let dir = version_dir(slot, receipt.digest);
        if receipt.key == key && receipt.sources == now && digest(&dir).ok() == Some(receipt.digest)
        {
            return Latest::Current(CachedBuild { dir, receipt });
        }
        Latest::Outdated(now)
    }

    pub fn slot(&self, name: &str) -> PathBuf {
        self.dir.join(name)
    }

    pub fn draft(&self, slot: &Path) -> Result<tempfile::TempDir> {
        let drafts = self.dir.join(DRAFTS_DIR);
        let dirs = [slot, &drafts].into_iter().try_for_each(fs::create_dir_all);
        let made = dirs.and_then(|()| tempfile::tempdir_in(drafts));
        made.with_context(|| format!("cannot write to {}", slot.display()))
    }

    /// Makes a filled draft the slot's newest version. `identify` gives `id` for a sound copy of it.
    pub fn keep(
        &self,
        slot: &Path,
        draft: &Path,
        id: u128,
        identify: impl Fn(&Path) -> Result<u128>,
    ) -> Result<PathBuf> {
        let dir = version_dir(slot, id);
        let is_sound = || identify(&dir).ok() == Some(id);
        if dir.exists() && !is_sound() {
            _ = fs::remove_dir_all(&dir);
        }
        // Another command may just have made the same.
        if let Err(error) = files::rename(draft, &dir) {
            anyhow::ensure!(is_sound(), "cannot create {}: {error}", dir.display());
        }
        self.log.lock().new_versions.insert(dir.clone());
        Ok(dir)
    }

    pub fn note_read(&self, sources: &Sources) {
        self.log.lock().files_read.extend(sources.files.keys().cloned());
    }

    /// The slots of a problem are in a folder with its name.
    fn note_slot_read(&self, slot: &Path, sources: &Sources) {
        self.note_read(sources);
        self.note_read_for(&files::name(files::parent(slot)), &sources.files);
    }

    pub fn note_read_for(&self, problem: &str, read: &OtherFiles) {
        let mut log = self.log.lock();
        let known = log.read_by_problem.entry(problem.to_owned()).or_default();
        for (path, digest) in read {
            known.entry(path.clone()).or_insert(*digest);
        }
    }

    pub fn read_for(&self, problem: &str) -> OtherFiles {
        self.log.lock().read_by_problem.get(problem).cloned().unwrap_or_default()
    }

    pub fn files_read(&self) -> BTreeSet<PathBuf> {
        self.log.lock().files_read.clone()
    }

    /// Ends this command's use. If that returns true, no other command is at work or can start.
    pub fn take_exclusively(&self) -> bool {
        self.in_use.file.unlock().is_ok() && self.in_use.file.try_lock().is_ok()
    }

    /// Removes the versions that this command has replaced, and the drafts of killed commands.
    pub fn remove_old_versions(&self) {
        _ = fs::remove_dir_all(self.dir.join(DRAFTS_DIR));
        let newest = std::mem::take(&mut self.log.lock().new_versions);
        for slot in newest.iter().map(|version| files::parent(version)) {
            let versions = fs::read_dir(slot).into_iter().flatten().flatten().map(|it| it.path());
            for version in versions.filter(|path| path.is_dir() && !newest.contains(path)) {
                _ = fs::remove_dir_all(version);
            }
        }
    }
}

fn version_dir(slot: &Path, digest: u128) -> PathBuf {
    slot.join(format!("{:016x}", digest as u64))
}

/// Of the names and the content of all files in a folder.
pub fn digest(dir: &Path) -> Result<u128> {
    let mut paths = files::walk(dir)?;
    paths.sort();
    let entry = |path: &PathBuf| anyhow::Ok((files::relative(path, dir), files::digest(path)?));
    Ok(files::fingerprint(&paths.iter().map(entry).collect::<Result<Vec<_>>>()?))
}
