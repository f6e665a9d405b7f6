//! Remembers passes by the keys of their jobs.
//!
//! Each solution has one file: fixed-size records, then a checksum. Any trouble with it only
//! means that cases run again.

use crate::files;
use crate::os::Usage;
use crate::plan::{Job, Setup};
use crate::report::CaseReport;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use xxhash_rust::xxh3::xxh3_128;

type Table = HashMap<u128, Usage>;

pub struct Passes {
    path: PathBuf,
    /// `None` if every case is to run.
    setup_key: Option<u128>,
    earlier: Table,
    confirmed: Mutex<Table>,
}

impl Passes {
    pub fn open(path: PathBuf, setup_key: Option<u128>) -> Self {
        let earlier = if setup_key.is_some() { load(&path) } else { Table::new() };
        Self { path, setup_key, earlier, confirmed: Mutex::default() }
    }

    pub fn key(&self, job: Job) -> Option<u128> {
        self.setup_key.map(|setup_key| job.key(setup_key))
    }

    pub fn recall(&self, key: u128) -> Option<Usage> {
        self.earlier.get(&key).copied()
    }

    pub fn confirm(&self, key: u128, usage: Usage) {
        self.confirmed.lock().unwrap_or_else(PoisonError::into_inner).insert(key, usage);
    }

    pub fn close(self, setup: &Setup, cases: &[CaseReport], covers_all_cases: bool) {
        let Some(setup_key) = self.setup_key else {
            // A remembered pass must not hide what a fresh run has just shown.
            if cases.iter().any(|case| case.verdict.is_failure()) {
                _ = fs::remove_file(&self.path);
            }
            return;
        };
        // A checker that changed during the run may not be the one that accepted.
        if cases.iter().any(|case| !case.cached) && setup.key() == setup_key {
            let mut table = if covers_all_cases { Table::new() } else { self.earlier };
            table.extend(self.confirmed.into_inner().unwrap_or_else(PoisonError::into_inner));
            save(&self.path, &table);
        }
    }
}

fn load(path: &Path) -> Table {
    let bytes = fs::read(path).unwrap_or_default();
    let sound =
        bytes.split_last_chunk().filter(|(body, sum)| xxh3_128(body).to_le_bytes() == **sum);
    let (words, _) = sound.map_or(&[][..], |(body, _)| body).as_chunks();
    let records = words.as_chunks::<4>().0.iter().map(|record| record.map(u128::from_le_bytes));
    let time = |micros: u128| Duration::from_micros(micros as u64);
    records
        .map(|[key, cpu, wall, peak]| {
            (key, Usage { cpu: time(cpu), wall: time(wall), peak_bytes: peak as u64 })
        })
        .collect()
}

fn save(path: &Path, passes: &Table) {
    let record = |(&key, usage): (&u128, &Usage)| {
        [key, usage.cpu.as_micros(), usage.wall.as_micros(), usage.peak_bytes.into()]
    };
    let mut bytes: Vec<u8> = passes.iter().flat_map(record).flat_map(u128::to_le_bytes).collect();
    bytes.extend(xxh3_128(&bytes).to_le_bytes());
    if files::replace(path, &bytes).is_err() {
        _ = fs::remove_file(path);
    }
}
