//! Remembers which cases a solution has passed, by the keys of their jobs.
//!
//! Each solution has one file: records of a fixed size, and then their checksum. If the file is
//! damaged, the cases just run again.

use crate::results::CaseResult;
use gavel_build::plan::{Job, Setup};
use gavel_os::{Usage, files};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use xxhash_rust::xxh3::xxh3_128;

const FIELD_BYTES: usize = size_of::<u128>();
/// The key, the CPU time, the wall time and the peak memory.
const FIELDS: usize = 4;

type Table = HashMap<u128, Usage>;

pub struct Passes {
    path: PathBuf,
    /// `None` if every case is to run.
    setup_key: Option<u128>,
    earlier: Table,
    confirmed: Mutex<Table>,
}

impl Passes {
    pub fn open(path: PathBuf, setup: &Setup) -> Self {
        let earlier = load(&path);
        Self { setup_key: Some(setup.key()), earlier, ..Self::bypass(path) }
    }

    /// For a run that neither uses nor adds any pass.
    pub fn bypass(path: PathBuf) -> Self {
        Self { path, setup_key: None, earlier: Table::new(), confirmed: Mutex::default() }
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

    pub fn close(self, setup: &Setup, cases: &[CaseResult], covers_all_cases: bool) {
        let Some(setup_key) = self.setup_key else {
            // A remembered pass must not hide what a fresh run has just shown.
            if cases.iter().any(|case| case.verdict.is_failure()) {
                _ = fs::remove_file(&self.path);
            }
            return;
        };
        if cases.iter().all(|case| case.cached) {
            return;
        }
        // A checker that changed during the run may not be the one that accepted.
        if setup.key() != setup_key {
            return;
        }
        let mut table = if covers_all_cases { Table::new() } else { self.earlier };
        table.extend(self.confirmed.into_inner().unwrap_or_else(PoisonError::into_inner));
        if files::replace(&self.path, &encode(&table)).is_err() {
            _ = fs::remove_file(&self.path);
        }
    }
}

fn load(path: &Path) -> Table {
    fs::read(path).ok().and_then(|bytes| decode(&bytes)).unwrap_or_default()
}

fn encode(table: &Table) -> Vec<u8> {
    let record = |(&key, usage): (&u128, &Usage)| -> [u128; FIELDS] {
        [key, usage.cpu.as_micros(), usage.wall.as_micros(), usage.peak_bytes.into()]
    };
    let mut bytes =
        Vec::from_iter(table.iter().flat_map(record).map(u128::to_le_bytes)).into_flattened();
    let checksum = xxh3_128(&bytes);
    bytes.extend_from_slice(&checksum.to_le_bytes());
    bytes
}

fn decode(bytes: &[u8]) -> Option<Table> {
    let (body, checksum) = bytes.split_last_chunk::<FIELD_BYTES>()?;
    if xxh3_128(body) != u128::from_le_bytes(*checksum) {
        return None;
    }
    let (fields, _) = body.as_chunks::<FIELD_BYTES>();
    let (records, _) = fields.as_chunks::<FIELDS>();
    let entries = records.iter().map(|record| {
        let [key, cpu, wall, peak] = record.map(u128::from_le_bytes);
        let usage = Usage {
            cpu: Duration::from_micros(cpu as u64),
            wall: Duration::from_micros(wall as u64),
            peak_bytes: peak as u64,
            ..Usage::default()
        };
        (key, usage)
    });
    Some(entries.collect())
}
