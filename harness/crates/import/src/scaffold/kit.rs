//! Adds a checker, an interactor or a stress test to a problem's crate.

use super::manifest_edit;
use crate::toml_editor;
use anyhow::{Result, ensure};
use gavel_build as build;
use gavel_build::plan::Settings;
use gavel_os::files;
use gavel_workspace::cases::Suite;
use gavel_workspace::journal::{Change, Step};
use gavel_workspace::store::Store;
use gavel_workspace::{Problem, Role, Workspace};
use std::path::Path;

const BRUTE: &str = include_str!("../../templates/brute.rs");
const BRUTE_WITH_PROCONIO: &str = include_str!("../../templates/brute-with-proconio.rs");

#[derive(Clone, Copy, PartialEq)]
pub enum KitFile {
    Checker,
    Interactor,
    GeneratorAndBrute,
    Generator,
    /// The inputs come from the description.
    Brute,
}

impl KitFile {
    pub fn role(self) -> Role {
        match self {
            Self::Checker => Role::Checker,
            Self::Interactor => Role::Interactor,
            Self::GeneratorAndBrute | Self::Generator | Self::Brute => Role::Stress,
        }
    }

    fn template(self) -> &'static str {
        match self {
            Self::Checker => include_str!("../../templates/checker.rs"),
            Self::Interactor => include_str!("../../templates/interactor.rs"),
            Self::GeneratorAndBrute => include_str!("../../templates/stress.rs"),
            Self::Brute => include_str!("../../templates/stress-described.rs"),
            Self::Generator => include_str!("../../templates/stress-without-brute.rs"),
        }
    }
}

/// Creates the source file, unless it is there, and lists it in the crate's manifest.
pub fn add(workspace: &Workspace, problem: &Problem, file: KitFile) -> Result<()> {
    let mut store = Store::open(workspace)?;
    let name = &problem.name;
    let manifest = problem.buildable()?;
    let role = file.role();
    let source = manifest.dir.join(role.source());
    let manifest_path = manifest.dir.join("Cargo.toml");
    let existed = source.exists();
    ensure!(
        !existed || !manifest.declares(role),
        "{} exists already; edit it",
        files::shown(&source)
    );
    ensure!(
        Path::new("crates/kit").is_dir(),
        "crates/kit is missing; `gavel init --update` restores it"
    );
    let config = Suite::load_or_empty(name)?.config;
    ensure!(
        config.programs().all(|(key, _)| key != role.name()),
        "cases/{name}/problem.toml names a {} already; remove it there first",
        role.name()
    );
    let library =
        manifest.library().filter(|_| build::calls_only_solve(manifest, &Settings::of(&config)));
    let solution = library.map_or("main".to_owned(), |library| format!("{}::solve", library.name));

    let mut change = Change::new();
    if !existed {
        let brute = if manifest.depends_on("proconio") { BRUTE_WITH_PROCONIO } else { BRUTE };
        let text = file.template().replace("{{brute}}", brute.trim_end());
        let from = store.drafts.write(text.replace("{{solution}}", &solution).as_bytes())?;
        change.push(Step::Move { from, to: source });
    }
    let list = |document: &mut toml_edit::DocumentMut| {
        if !manifest.declares(role) {
            manifest_edit::list_kit_file(document, name, role)?;
        }
        if manifest.uses_kit() { Ok(()) } else { manifest_edit::depend_on_kit(document) }
    };
    change.push(Step::edit(&manifest_path, |text| toml_editor::edit(text, list))?);
    store.apply_and_lock(change)
}
