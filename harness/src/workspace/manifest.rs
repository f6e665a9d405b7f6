//! The little that discovery needs from a Cargo.toml. Asking `cargo metadata` instead would cost
//! as much as a no-op build, and would fail as a whole for one broken crate.

use super::Role;
use super::config::parse_toml;
use crate::files;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Deserialize)]
pub struct Manifest {
    pub package: Named,
    #[serde(default)]
    bin: Vec<Named>,
    #[serde(default)]
    example: Vec<Named>,
    #[serde(default)]
    dependencies: BTreeMap<String, toml::Value>,
    #[serde(default, rename = "dev-dependencies")]
    dev_dependencies: BTreeMap<String, toml::Value>,
}

#[derive(Deserialize)]
pub struct Named {
    pub name: String,
}

impl Manifest {
    pub fn load(dir: &Path) -> Result<Self> {
        let path = dir.join("Cargo.toml");
        ensure!(
            path.exists(),
            "{} has no Cargo.toml, and cargo takes every folder under crates/ for a crate; move it away or remove it",
            dir.display()
        );
        parse_toml(&path, &files::read_text(&path)?)
    }

    pub fn has_binary(&self, dir: &Path) -> bool {
        !self.bin.is_empty() || dir.join("src/main.rs").exists() || dir.join("src/bin").exists()
    }

    pub fn names_binary(&self, name: &str) -> bool {
        self.bin.is_empty() || self.bin.iter().any(|binary| binary.name == name)
    }

    pub fn declares(&self, role: Role) -> bool {
        self.example.iter().any(|example| example.name == role.target(&self.package.name))
    }

    pub fn uses_kit(&self) -> bool {
        self.dev_dependencies.contains_key("kit") || self.dependencies.contains_key("kit")
    }

    /// The packages that it depends on directly.
    pub fn dependency_names(&self) -> impl Iterator<Item = &str> {
        let all = self.dependencies.iter().chain(&self.dev_dependencies);
        all.map(|(key, entry)| entry.get("package").and_then(toml::Value::as_str).unwrap_or(key))
    }
}

/// Fails with the folder under `crates/` that keeps cargo from loading the workspace, if any.
pub fn check_members() -> Result<()> {
    let entries = fs::read_dir("crates").context("cannot read crates/")?;
    let mut dirs: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    dirs.sort();
    let mut seen = BTreeMap::new();
    for dir in dirs {
        let name = Manifest::load(&dir)?.package.name;
        if let Some(twin) = seen.insert(name.clone(), dir.clone()) {
            let (twin, dir) = (twin.display(), dir.display());
            anyhow::bail!(
                "{twin} and {dir} both call their package `{name}`; move the copy away or rename it"
            );
        }
    }
    Ok(())
}
