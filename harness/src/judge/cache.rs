//! Remembers passes by the content of everything that decided them.
//!
//! Each problem has one file: fixed-size records, then a checksum. Any trouble with it only
//! means that cases run again.

use super::Judge;
use crate::files;
use crate::os::Usage;
use crate::workspace::cases::{Case, Data};
use anyhow::Result;
use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Duration;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// Raise this whenever a change to the harness could turn a pass into a failure.
const JUDGING_REVISION: u32 = 1;

pub type Passes = HashMap<u128, Usage>;

/// Covers the binary, the settings, the checker and the interactor.
pub fn judge_digest(judge: &Judge) -> Result<u128> {
    let config = &judge.config;
    let settings = (
        (env!("CARGO_PKG_VERSION"), JUDGING_REVISION),
        (config.time_limit, config.memory_limit, config.output_limit, config.rules()),
        (&config.checker, &config.interactor, &config.input_file, &config.output_file),
    );
    let mut hasher = Xxh3Default::new();
    hasher.update(format!("{settings:?}").as_bytes());
    hasher.update(&files::digest(&judge.solution)?.to_le_bytes());
    for file in judge.checker.iter().chain(&judge.interactor).flat_map(|jury| &jury.ingredients) {
        hasher.update(file.as_os_str().as_encoded_bytes());
        hasher.update(&files::digest(file)?.to_le_bytes());
    }
    Ok(hasher.digest128())
}

pub fn key(judge_digest: u128, case: &Case) -> Result<u128> {
    let answer = case.answer.as_ref().map_or(Ok(0), Data::digest)?;
    Ok(xxh3_128([judge_digest, case.input.digest()?, answer].map(u128::to_le_bytes).as_flattened()))
}

pub fn load(path: &Path) -> Passes {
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

pub fn save(path: &Path, passes: &Passes) {
    let record = |(&key, usage): (&u128, &Usage)| {
        [key, usage.cpu.as_micros(), usage.wall.as_micros(), usage.peak_bytes.into()]
    };
    let mut bytes: Vec<u8> = passes.iter().flat_map(record).flat_map(u128::to_le_bytes).collect();
    bytes.extend(xxh3_128(&bytes).to_le_bytes());
    if files::replace(path, &bytes).is_err() {
        forget(path);
    }
}

pub fn forget(path: &Path) {
    _ = fs::remove_file(path);
}
