//! Makes a workspace for solutions.

use super::libraries;
use super::template::{BUILT_IN_MANIFEST, BUILT_IN_SOLUTION};
use crate::cancel::Cancel;
use crate::files;
use crate::workspace::lockfile;
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;
use std::{env, fs};

const FILES: [(&str, &str); 10] = [
    ("Cargo.toml", include_str!("../../templates/workspace/manifest.toml")),
    ("README.md", include_str!("../../templates/workspace/readme.md")),
    (".gitignore", "/target\n__pycache__/\n"),
    (".gitattributes", include_str!("../../templates/workspace/gitattributes")),
    (".vscode/settings.json", include_str!("../../templates/workspace/vscode.json")),
    (".github/workflows/test.yml", include_str!("../../templates/workspace/workflow.yml")),
    ("templates/default/Cargo.toml", BUILT_IN_MANIFEST),
    ("templates/default/src/lib.rs", BUILT_IN_SOLUTION),
    ("templates/atcoder/Cargo.toml", include_str!("../../templates/atcoder/manifest.toml")),
    ("templates/atcoder/src/main.rs", include_str!("../../templates/atcoder/main.rs")),
];

/// Moves the process into `dir`. Returns the files that were there already, and stay.
pub fn create(dir: &Path) -> Result<Vec<&'static str>> {
    let shown = dir.display();
    fs::create_dir_all(dir).with_context(|| format!("cannot create {shown}"))?;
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
    env::set_current_dir(dir)?;
    let mut kept = Vec::new();
    for (path, text) in FILES {
        if Path::new(path).symlink_metadata().is_ok() {
            kept.push(path);
        } else {
            files::create(path.as_ref(), text.replace("\r\n", "\n").as_bytes())?;
        }
    }
    libraries::install()?;
    fs::create_dir("cases")?;
    lockfile::update(&Cancel::default()).map(|()| kept)
}

fn comes_with_a_new_repository(name: &str) -> bool {
    [".", "README", "LICENSE"].iter().any(|start| name.starts_with(start))
}
