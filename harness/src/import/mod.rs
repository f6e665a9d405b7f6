//! Reads problems from outside into a [`Package`], and stores that in the workspace.

pub mod companion;
mod folder;
mod jury;
mod kattis;
mod library_checker;
mod loose;
mod naming;
mod polygon;
pub mod server;
mod store;
mod unzip;
mod yaml;

pub use store::{Stored, store};

use crate::units::{MAX_BYTES, MAX_TIME, MIB, Size, Time};
use crate::workspace::cases::{Case, Data};
use crate::workspace::config::{Config, FileName};
use crate::{files, text};
use anyhow::{Context, Result};
use naming::Identity;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// What an empty program needs, with some room.
const MIN_TIME: Duration = Duration::from_millis(10);
const MIN_MEMORY_BYTES: u64 = 4 * MIB;

#[derive(Default)]
pub struct Package {
    identity: Identity,
    settings: Config,
    cases: Vec<Case>,
    /// Other files for the case directory, by their path in it.
    support: Vec<(String, Data)>,
    /// Files that settings came from.
    consulted: Vec<PathBuf>,
    /// What did not carry over as it was.
    notes: Vec<String>,
    /// Notes that matter only where this import writes problem.toml.
    fallbacks: Vec<String>,
}

/// Reads a payload file, a folder or a zip. The package may refer to files in `scratch`.
pub fn read(path: &Path, scratch: &Path) -> Result<Package> {
    let shown = path.display();
    let full = fs::canonicalize(path).with_context(|| format!("cannot read {shown}"))?;
    if full.is_dir() {
        return folder::read(&full, &full);
    }
    if files::has_extension(path, &["zip", "ZIP", "kpp"]) {
        let notes =
            unzip::unpack(path, scratch).with_context(|| format!("cannot unpack {shown}"))?;
        let package = folder::read(scratch, &full.with_extension(""));
        // The folder that it was unpacked to means nothing to the user.
        let in_zip = |error: anyhow::Error| {
            let message = format!("{error:#}");
            anyhow::anyhow!(message.replace(&*scratch.to_string_lossy(), &shown.to_string()))
        };
        let mut package = package.map_err(in_zip)?;
        package.notes.extend(notes);
        return Ok(package);
    }
    let payload = files::read_text(path).and_then(|text| companion::Payload::parse(&text));
    let payload = payload.with_context(|| {
        format!("{shown} is not a folder, a .zip or a Competitive Companion payload")
    })?;
    Ok(payload.into_package())
}

impl Package {
    fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    fn consult(&mut self, path: &Path) -> Result<String> {
        self.consulted.push(path.to_owned());
        files::read_text(path)
    }

    fn add_case(&mut self, name: &str, input: PathBuf, answer: Option<PathBuf>) {
        let (input, answer) = (Data::File(input), answer.map(Data::File));
        self.cases.push(Case { name: name.to_owned(), input, answer });
    }

    fn set_time_limit(&mut self, millis: Option<f64>) {
        let time = millis.map(|millis| Time(Duration::from_millis(millis.round() as u64)));
        self.settings.time_limit = time.filter(|time| (MIN_TIME..=MAX_TIME).contains(&time.0));
        if self.settings.time_limit.is_none() {
            self.note_fallback("time", time, Config::default().time_limit());
        }
    }

    fn set_memory_limit(&mut self, bytes: Option<f64>) {
        let size = bytes.map(|bytes| Size(bytes as u64));
        let usable = |size: &Size| (MIN_MEMORY_BYTES..=MAX_BYTES).contains(&size.0);
        self.settings.memory_limit = size.filter(usable);
        if self.settings.memory_limit.is_none() {
            self.note_fallback("memory", size, Config::default().memory_limit());
        }
    }

    fn note_fallback<T: std::fmt::Display>(&mut self, kind: &str, given: Option<T>, default: T) {
        let cause = match given.map(|limit| limit.to_string()) {
            Some(limit) if !limit.starts_with('0') => {
                format!("a {kind} limit of {limit} is outside what can be judged here")
            }
            _ => format!("no {kind} limit was given"),
        };
        self.fallbacks.push(format!("{cause}, so it falls back to {default}"));
    }

    /// Empty names mean the standard streams.
    fn set_named_files(&mut self, input: &str, output: &str) {
        let mut checked = |name: &str| {
            if matches!(name, "" | "stdin" | "stdout") {
                return None;
            }
            let usable = FileName::try_from(name.to_owned()).ok();
            if usable.is_none() {
                let name = text::clip(name, 80);
                self.note(format!(
                    "`{name}` is not a plain file name; a standard stream replaces it"
                ));
            }
            usable
        };
        (self.settings.input_file, self.settings.output_file) = (checked(input), checked(output));
    }
}
