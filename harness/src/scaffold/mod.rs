//! Writes new crates and kit files. Each change is made whole or not at all.

pub mod kit;
pub mod names;

use crate::cancel::Cancel;
use crate::files::{self, drafts::publish};
use crate::plan::Settings;
use crate::workspace::config::{self, Config};
use crate::workspace::manifest::name_in_code;
use crate::workspace::store::Store;
use crate::workspace::toml_text::parse_toml;
use crate::workspace::{case_dir, crate_dir, lockfile};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;

/// `add_cases` fills the case directory before it is moved into place.
pub fn create_problem(
    store: &mut Store,
    name: &str,
    config: &Config,
    add_cases: impl FnOnce(&mut Store, &Path) -> Result<()>,
) -> Result<()> {
    names::check(name)?;
    ensure!(
        Path::new("crates/contest").is_dir(),
        "crates/contest is missing, and every new problem uses it"
    );
    let (draft_crate, draft_cases) = (store.drafts.path(), store.drafts.path());
    write_crate(&draft_crate, name, config)?;
    files::create(&draft_cases.join(config::FILE_NAME), config.to_toml()?.as_bytes())?;
    add_cases(store, &draft_cases)?;
    publish(&draft_cases, &case_dir(name))?;
    publish(&draft_crate, &crate_dir(name))
        .inspect_err(|_| _ = fs::remove_dir_all(case_dir(name)))?;
    lockfile::update(&Cancel::default()).context("nothing was changed").inspect_err(|_| {
        _ = fs::remove_dir_all(crate_dir(name));
        _ = fs::remove_dir_all(case_dir(name));
    })
}

fn write_crate(dir: &Path, name: &str, config: &Config) -> Result<()> {
    let mut manifest = include_str!("../../templates/manifest.toml").replace("PROBLEM", name);
    let root: toml::Table =
        parse_toml("Cargo.toml".as_ref(), &files::read_text("Cargo.toml".as_ref())?)?;
    if root.get("workspace").is_some_and(|workspace| workspace.get("lints").is_some()) {
        manifest += "\n[lints]\nworkspace = true\n";
    }
    let main = crate::build::main_for_solve(&name_in_code(name), &Settings::of(config), true);
    files::create(&dir.join("Cargo.toml"), manifest.as_bytes())?;
    files::create(&dir.join("src/main.rs"), main.as_bytes())?;
    files::create(&dir.join("src/lib.rs"), include_str!("../../templates/solution.rs").as_bytes())
}
