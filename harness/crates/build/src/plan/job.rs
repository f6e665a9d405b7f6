//! Everything that decides one verdict. All of it derives `Hash`, with files by their content, so
//! no field can be left out of a cache key.

use super::{Jury, Settings};
use gavel_os::{environment, files, invocation};
use gavel_workspace::cases::{Case, Data};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::Path;

/// Something that can be started.
#[derive(Clone, Hash)]
pub struct Program {
    /// The path, then the first arguments.
    pub command: Vec<OsString>,
    /// The files whose content decides what it does.
    pub files: Vec<Data>,
}

impl Program {
    pub fn executable(path: &Path) -> Self {
        Self { command: vec![path.into()], files: vec![Data::File(path.to_owned())] }
    }
}

/// What the jobs of one solution share.
#[derive(Clone, Hash)]
pub struct Setup {
    pub solution: Program,
    pub jury: Jury<Program>,
    pub settings: Settings,
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub setup: &'a Setup,
    pub case: &'a Case,
}

impl Setup {
    pub fn key(&self) -> u128 {
        files::fingerprint(&(invocation::build_id(), environment::digest(), self))
    }
}

impl Job<'_> {
    /// `setup_key` is that of its setup, which is too costly to work out for every case.
    pub fn key(&self, setup_key: u128) -> u128 {
        let Self { setup: _, case } = self;
        files::fingerprint(&(setup_key, case))
    }
}

/// Whether other cases may be running too.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub enum Concurrency {
    Alone,
    WithOthers,
}

impl Concurrency {
    pub fn for_cases(count: usize) -> Self {
        if count > 1 && rayon::current_num_threads() > 1 { Self::WithOthers } else { Self::Alone }
    }
}
