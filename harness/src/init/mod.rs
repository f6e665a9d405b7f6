//! Makes a workspace for solutions.

pub mod libraries;

use anyhow::{Context, Result, bail, ensure};
use gavel_import::scaffold::{BUILT_IN_LOOP, BUILT_IN_MANIFEST, BUILT_IN_SOLUTION};
use gavel_os::{Cancel, files, programs};
use gavel_workspace::lockfile;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// It exists until `init` has finished, and lets another `init` go on from there.
const UNFINISHED_MARK: &str = ".gavel-init";

pub const EDITOR_FILES: [(&str, &str); 3] = [
    (".vscode/settings.json", include_str!("../../templates/workspace/vscode/settings.json")),
    (".vscode/tasks.json", include_str!("../../templates/workspace/vscode/tasks.json")),
    (".vscode/launch.json", include_str!("../../templates/workspace/vscode/launch.json")),
];

const FILES: [(&str, &str); 10] = [
    ("Cargo.toml", include_str!("../../templates/workspace/manifest.toml")),
    ("README.md", include_str!("../../templates/workspace/readme.md")),
    (".gitignore", "/target\n__pycache__/\n"),
    (".gitattributes", include_str!("../../templates/workspace/gitattributes")),
    (".github/workflows/test.yml", include_str!("../../templates/workspace/workflow.yml")),
    ("templates/default/Cargo.toml", BUILT_IN_MANIFEST),
    ("templates/default/src/lib.rs", BUILT_IN_SOLUTION),
    ("templates/default/several-tests/src/lib.rs", BUILT_IN_LOOP),
    ("templates/atcoder/Cargo.toml", include_str!("../../templates/atcoder/manifest.toml")),
    ("templates/atcoder/src/main.rs", include_str!("../../templates/atcoder/main.rs")),
];

/// Moves the process into `dir`. Returns the files that were there already, and stay.
pub fn create(dir: &Path) -> Result<Vec<&'static str>> {
    let shown = dir.display();
    fs::create_dir_all(dir).with_context(|| format!("cannot create {shown}"))?;
    if !dir.join(UNFINISHED_MARK).exists() {
        check_empty(dir)?;
    }
    env::set_current_dir(dir)?;
    let is_resumed = Path::new(UNFINISHED_MARK).exists();
    files::replace(UNFINISHED_MARK.as_ref(), b"`gavel init` was interrupted; run it again.\n")?;
    let mut kept = add_missing(&FILES)?.kept;
    kept.extend(add_missing(&EDITOR_FILES)?.kept);
    libraries::install()?;
    fs::create_dir_all("cases")?;
    lockfile::update(&Cancel::default())?;
    make_git_repository();
    fs::remove_file(UNFINISHED_MARK)?;
    Ok(if is_resumed { Vec::new() } else { kept })
}

fn check_empty(dir: &Path) -> Result<()> {
    let shown = dir.display();
    ensure!(
        !(dir.join("Cargo.toml").exists() && dir.join("crates").exists()),
        "{shown} is a workspace already; `gavel init --update` there refreshes `contest` and `kit`"
    );
    for entry in fs::read_dir(dir)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !comes_with_a_new_repository(&name) {
            bail!("{shown} is not empty, as it holds {name}; give `gavel init` a new folder");
        }
    }
    Ok(())
}

#[derive(Default)]
pub struct Added {
    pub written: Vec<&'static str>,
    /// These were there already.
    pub kept: Vec<&'static str>,
}

pub fn add_missing(wanted: &[(&'static str, &str)]) -> Result<Added> {
    let mut added = Added::default();
    for &(path, text) in wanted {
        if Path::new(path).symlink_metadata().is_ok() {
            added.kept.push(path);
        } else {
            files::replace(path.as_ref(), text.replace("\r\n", "\n").as_bytes())?;
            added.written.push(path);
        }
    }
    Ok(added)
}

/// Otherwise `cargo new` would make a repository inside each library. Git is optional.
fn make_git_repository() {
    let git = |args: &[&str]| programs::run(Command::new("git").args(args), &Cancel::default());
    if git(&["rev-parse", "--git-dir"]).is_ok_and(|output| !output.success) {
        _ = git(&["init", "--quiet"]);
    }
}

fn comes_with_a_new_repository(name: &str) -> bool {
    [".", "README", "LICENSE"].iter().any(|start| name.starts_with(start))
}
