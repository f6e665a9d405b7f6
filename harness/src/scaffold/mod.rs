//! Writes workspaces, problems and kit files. Each change is made whole or not at all.

pub mod init;
pub mod kit;
pub mod libraries;
mod manifest_text;
pub mod names;
pub mod rename;
mod template;
mod vetting;

pub use template::Template;

use crate::cancel::Cancel;
use crate::files::{self, drafts::publish};
use crate::workspace::config::{self, Config};
use crate::workspace::store::Store;
use crate::workspace::{case_dir, crate_dir, lockfile};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub const MANIFEST: &str = "Cargo.toml";
pub const MAIN: &str = "src/main.rs";
pub const LIB: &str = "src/lib.rs";

/// The content of each file, by its path with forward slashes.
pub type Files = BTreeMap<String, Vec<u8>>;

/// A new problem, but for its cases.
pub struct Blueprint {
    /// Of its crate.
    pub files: Files,
    pub config: Config,
    /// The path and the text of the template's manifest, if it has one.
    pub origin: Option<(PathBuf, String)>,
}

/// Fills a case directory before it is moved into place.
pub trait AddCases: FnOnce(&mut Store, &Path) -> Result<()> {}

impl<F: FnOnce(&mut Store, &Path) -> Result<()>> AddCases for F {}

/// Writes both folders and Cargo.lock. The name must have passed [`names::check`].
pub fn create_problem(
    store: &mut Store,
    name: &str,
    blueprint: &Blueprint,
    add_cases: impl AddCases,
) -> Result<()> {
    write_folders(store, name, blueprint, add_cases)?;
    let locked = lockfile::update(&Cancel::default()).inspect_err(|_| withdraw(name));
    let traced = locked.map_err(|refusal| match &blueprint.origin {
        Some((path, text)) => vetting::trace(refusal, name, path, text),
        None => refusal,
    });
    traced.context("nothing was changed")
}

/// Leaves Cargo.lock to the caller.
pub fn write_folders(
    store: &mut Store,
    name: &str,
    blueprint: &Blueprint,
    add_cases: impl AddCases,
) -> Result<()> {
    let (draft_crate, draft_cases) = (store.drafts.path(), store.drafts.path());
    for (path, content) in &blueprint.files {
        files::create(&draft_crate.join(path), content.as_slice())?;
    }
    files::create(&draft_cases.join(config::FILE_NAME), blueprint.config.to_toml()?.as_bytes())?;
    add_cases(store, &draft_cases)?;
    publish(&draft_cases, &case_dir(name))?;
    publish(&draft_crate, &crate_dir(name)).inspect_err(|_| _ = fs::remove_dir_all(case_dir(name)))
}

/// Only for a problem that this very command wrote.
pub fn withdraw(name: &str) {
    _ = fs::remove_dir_all(crate_dir(name));
    _ = fs::remove_dir_all(case_dir(name));
}
