//! Remembers which cases a solution has passed, by the keys of their jobs.
//!
//! Each solution has one file. If it is damaged, the cases just run again.

use crate::results::CaseResult;
use gavel_build::plan::{Job, Setup};
use gavel_os::{Usage, files};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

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
        let earlier = files::read_json(&path).unwrap_or_default();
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
        self.confirmed.lock().insert(key, usage);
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
        table.extend(self.confirmed.into_inner());
        if files::write_json(&self.path, &table).is_err() {
            _ = fs::remove_file(&self.path);
        }
    }
}
