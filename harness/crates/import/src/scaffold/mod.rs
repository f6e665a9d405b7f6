//! Writes problems and kit files. Each change is made whole or not at all.

pub(crate) mod config_text;

mod input_shape;
pub mod kit;
pub(crate) mod manifest_edit;
pub mod names;
pub mod rename;
mod template;
mod vetting;

pub use input_shape::InputShape;
pub use template::{BUILT_IN_LOOP, BUILT_IN_MANIFEST, BUILT_IN_SOLUTION, Template};

use anyhow::Result;
use gavel_os::{Cancel, files};
use gavel_workspace::config::{self, Config};
use gavel_workspace::journal::{Change, Step};
use gavel_workspace::store::Store;
use gavel_workspace::{case_dir, crate_dir, lockfile};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const MANIFEST: &str = "Cargo.toml";
pub(crate) const MAIN: &str = "src/main.rs";
pub const LIB: &str = "src/lib.rs";

/// The content of each file, by its path with forward slashes.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

/// A new problem, but for its cases.
pub struct Blueprint {
    /// Of its crate.
    pub files: Files,
    /// Of its case directory, such as a checker's script.
    pub case_files: Files,
    pub config: Config,
    /// The template's manifest, if it has one.
    pub origin: Option<PathBuf>,
}

/// Fills a case directory before it is moved into place.
pub trait AddCases: FnOnce(&mut Store, &Path) -> Result<()> {}

impl<F: FnOnce(&mut Store, &Path) -> Result<()>> AddCases for F {}

/// The file in which the user writes the solution.
pub fn solution_file(name: &str) -> PathBuf {
    let library = crate_dir(name).join(LIB);
    if library.exists() { library } else { crate_dir(name).join(MAIN) }
}

/// Writes both folders and Cargo.lock. The name must have passed [`names::check`].
pub fn create_problem(
    store: &mut Store,
    name: &str,
    blueprint: &Blueprint,
    add_cases: impl AddCases,
) -> Result<()> {
    let written = write_folders(store, name, blueprint, add_cases)?;
    let Err(refusal) = lockfile::update(&Cancel::default()) else { return Ok(()) };
    let refusal = match &blueprint.origin {
        Some(path) => refusal
            .context(format!("crates/{name}/{MANIFEST} was made from {}", files::shown(path))),
        None => refusal,
    };
    Err(match written.withdraw(store).is_some() {
        true => refusal.context("nothing was changed"),
        false => refusal.context(format!(
            "Cargo.lock was not updated, but `{name}` stays, since you have edited it"
        )),
    })
}

/// Leaves Cargo.lock to the caller.
pub(crate) fn write_folders(
    store: &mut Store,
    name: &str,
    blueprint: &Blueprint,
    add_cases: impl AddCases,
) -> Result<Written> {
    let draft_crate = store.drafts.path();
    let draft_cases = store.drafts.path();
    for (path, content) in &blueprint.files {
        files::create(&draft_crate.join(path), content.as_slice())?;
    }
    files::create(
        &draft_cases.join(config::FILE_NAME),
        config_text::to_toml(&blueprint.config)?.as_bytes(),
    )?;
    add_cases(store, &draft_cases)?;
    for (path, content) in &blueprint.case_files {
        // The problem's own file wins over the template's.
        if !draft_cases.join(path).exists() {
            files::create(&draft_cases.join(path), content.as_slice())?;
        }
    }
    let written = Written { name: name.to_owned(), listing: listing([&draft_crate, &draft_cases]) };
    store.apply(&[vec![
        Step::Move { from: draft_cases, to: case_dir(name) },
        Step::Move { from: draft_crate, to: crate_dir(name) },
    ]])?;
    Ok(written)
}

impl Blueprint {
    /// `files` are paths in the crate.
    pub(crate) fn keep_out_of_git(&mut self, files: &[String]) {
        if !files.is_empty() {
            let rules = self.files.entry(".gitignore".into()).or_default();
            // The last line of a template's own rules may have no end.
            rules.splice(..0, gavel_workspace::store::ignore_lines(files).into_bytes());
        }
    }
}

/// A problem as this command wrote it.
pub(crate) struct Written {
    name: String,
    listing: Option<u128>,
}

impl Written {
    /// Takes the problem out again, unless the user has touched it. Returns the change that would
    /// put it back.
    pub(crate) fn withdraw(&self, store: &mut Store) -> Option<Change> {
        let dirs = [crate_dir(&self.name), case_dir(&self.name)];
        if self.listing.is_none() || listing([&dirs[0], &dirs[1]]) != self.listing {
            return None;
        }
        let places = dirs.map(|dir| (dir, store.drafts.path()));
        let take_out = places.clone().map(|(from, to)| Step::Move { from, to });
        store.apply(&[take_out.into()]).ok()?;
        Some(places.into_iter().rev().map(|(to, from)| Step::Move { from, to }).collect())
    }
}

/// Covers the name and the content of every file, also of an editor's hidden ones.
fn listing(dirs: [&Path; 2]) -> Option<u128> {
    let mut digests = Vec::new();
    for dir in dirs {
        for entry in walkdir::WalkDir::new(dir).sort_by_file_name() {
            let entry = entry.ok()?;
            if !entry.file_type().is_dir() {
                digests
                    .push((files::relative(entry.path(), dir), files::digest(entry.path()).ok()?));
            }
        }
    }
    Some(files::fingerprint(&digests))
}
