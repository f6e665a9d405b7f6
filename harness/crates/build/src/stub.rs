//! A package of its own with a problem's dependencies and an empty program. Problems that depend
//! on the same things have the same stub, and so share one cargo call.

use super::script::{BuildScript, STAND_IN_FILE};
use anyhow::{Context, Result};
use gavel_os::files;
use gavel_workspace::lockfile::{Locked, Lockfile};
use gavel_workspace::manifest::Manifest;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

pub const STUB_CRATE: &str = "gavel_stub";
/// What `env!` can read, and what limits the choice of versions.
const PACKAGE_KEYS: [&str; 7] =
    ["version", "authors", "description", "license", "homepage", "repository", "rust-version"];
/// The user's choices for speed. The harness makes all others.
const PROFILE_KEYS: [&str; 2] = ["lto", "codegen-units"];

#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Purpose {
    Solution,
    /// With the dev-dependencies.
    Kit,
}

#[derive(Hash)]
pub struct Stub {
    pub purpose: Purpose,
    manifest: String,
    lock: String,
    pub script: Option<BuildScript>,
}

/// A problem's manifest, and the workspace's that it may inherit from.
pub(crate) struct Inheritance<'a> {
    pub manifest: &'a Manifest,
    pub root: &'a Table,
    pub root_dir: &'a Path,
}

impl Stub {
    pub(crate) fn new(from: &Inheritance, purpose: Purpose, lockfile: &Lockfile) -> Result<Self> {
        let manifest = from.manifest;
        let script = BuildScript::of(manifest, from.root_dir)?;
        let name = if script.is_some() { &manifest.name } else { "gavel-stub" };
        let mut table = from.dependency_tables(purpose);
        let workspace = from.workspace(&table)?;
        let names = [&table, &workspace].map(dependency_names).concat();
        let roots = locked_dependencies(names, &manifest.name, lockfile);
        let package = from.package(name);
        let version = package.get("version").and_then(Value::as_str).unwrap_or("0.0.0");
        let lock = lockfile.excerpt(name, version, &roots);
        table.insert("package".into(), package.into());
        table.insert("workspace".into(), workspace.into());
        table.extend(from.settings());
        let kind = if purpose == Purpose::Kit { "example" } else { "bin" };
        let manifest =
            format!("{table}\n[[{kind}]]\nname = '{STUB_CRATE}'\npath = '{STUB_CRATE}.rs'\n");
        Ok(Self { purpose, manifest, lock, script })
    }

    /// Returns the path of the manifest.
    pub(crate) fn write(&self, dir: &Path) -> Result<PathBuf> {
        if let Some(script) = &self.script {
            script.write_stand_in(dir)?;
        }
        files::replace(&dir.join(format!("{STUB_CRATE}.rs")), b"fn main() {}\n")?;
        files::replace(&dir.join("Cargo.lock"), self.lock.as_bytes())?;
        let path = dir.join("Cargo.toml");
        files::replace(&path, self.manifest.as_bytes()).map(|()| path)
    }
}

/// The key and the entry of each dependency in the tables of a manifest.
fn dependencies(table: &Table) -> impl Iterator<Item = (&String, &Value)> {
    let platforms =
        table.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
    let holders = platforms.filter_map(Value::as_table).chain([table]);
    let lists = holders.flatten().filter(|(key, _)| key.ends_with("dependencies"));
    lists.filter_map(|(_, list)| list.as_table()).flatten()
}

/// The packages that the tables of a manifest name.
pub fn dependency_names(table: &Table) -> Vec<&str> {
    dependencies(table)
        .map(|(key, entry)| entry.get("package").and_then(Value::as_str).unwrap_or(key))
        .collect()
}

fn locked_dependencies<'a>(
    mut names: Vec<&str>,
    problem: &str,
    lockfile: &'a Lockfile,
) -> Vec<&'a Locked> {
    let locked = |name: &str| match lockfile.chosen(problem, name) {
        chosen if chosen.is_empty() => lockfile.find(name).collect(),
        chosen => chosen,
    };
    names.sort();
    names.dedup();
    names.into_iter().flat_map(locked).collect()
}

impl Inheritance<'_> {
    pub(crate) fn edition(&self) -> String {
        self.package_value("edition").and_then(Value::as_str).unwrap_or("2015").to_owned()
    }

    fn shared(&self, keys: &[&str]) -> Option<&Value> {
        keys.iter().try_fold(self.root.get("workspace")?, |value, key| value.get(key))
    }

    fn package_value(&self, key: &str) -> Option<&Value> {
        let own = self.manifest.get(&["package", key])?;
        if is_inherited(own) { self.shared(&["package", key]) } else { Some(own) }
    }

    fn package(&self, name: &str) -> Table {
        let kept = PACKAGE_KEYS
            .iter()
            .filter_map(|&key| Some((key.into(), self.package_value(key)?.clone())));
        let mut package: Table = kept.collect();
        package.insert("name".into(), name.into());
        // It also decides what an inherited dependency means.
        package.insert("edition".into(), self.edition().into());
        let has_script = self.manifest.build_script().is_some();
        package.extend(has_script.then(|| ("build".to_owned(), STAND_IN_FILE.into())));
        for key in ["autolib", "autobins", "autoexamples", "autotests", "autobenches"] {
            package.insert(key.into(), false.into());
        }
        package
    }

    /// Features, lints, patches and the profile.
    fn settings(&self) -> Table {
        let mut table = Table::new();
        let lints = self.manifest.get(&["lints"]);
        let lints = if lints.is_some_and(is_inherited) { self.shared(&["lints"]) } else { lints };
        for (key, value) in [("features", self.manifest.get(&["features"])), ("lints", lints)] {
            table.extend(value.map(|value| (key.to_owned(), value.clone())));
        }
        if let Some(Value::Table(patches)) = self.root.get("patch") {
            let lists = patches
                .iter()
                .map(|(source, list)| (source.clone(), anchored_list(list, self.root_dir)));
            table.insert("patch".into(), Table::from_iter(lists).into());
        }
        let release = self.root.get("profile").and_then(|profiles| profiles.get("release"));
        let chosen =
            PROFILE_KEYS.iter().filter_map(|&key| Some((key.into(), release?.get(key)?.clone())));
        let release = ("release".to_owned(), Value::Table(chosen.collect()));
        table.insert("profile".into(), Table::from_iter([release]).into());
        table
    }

    /// The resolver, and the entries that `tables` inherit. Cargo merges them by its own rules.
    fn workspace(&self, tables: &Table) -> Result<Table> {
        let mut inherited = Table::new();
        for (name, _) in dependencies(tables).filter(|(_, entry)| is_inherited(entry)) {
            let mut entry = self.shared(&["dependencies", name]).cloned().with_context(|| {
                let dir = self.manifest.dir.display();
                format!("{dir}/Cargo.toml inherits `{name}`, which [workspace.dependencies] lacks")
            })?;
            anchor(&mut entry, self.root_dir);
            inherited.insert(name.clone(), entry);
        }
        let resolver = self.shared(&["resolver"]).cloned().unwrap_or("2".into());
        Ok(Table::from_iter([
            ("resolver".into(), resolver),
            ("dependencies".into(), inherited.into()),
        ]))
    }

    fn dependency_tables(&self, purpose: Purpose) -> Table {
        // A feature may name a dev-dependency.
        let with_dev = purpose == Purpose::Kit || self.manifest.get(&["features"]).is_some();
        let dir = self.root_dir.join(&self.manifest.dir);
        let lists = |holder: &Table| -> Table {
            let wanted =
                |key: &str| key.ends_with("dependencies") && (with_dev || !key.starts_with("dev"));
            let lists = holder.iter().filter(|(key, _)| wanted(key));
            lists.map(|(key, list)| (key.clone(), anchored_list(list, &dir))).collect()
        };
        let mut table = lists(&self.manifest.table);
        if let Some(platforms) = self.manifest.get(&["target"]).and_then(Value::as_table) {
            let holders =
                platforms.iter().filter_map(|(key, holder)| Some((key, holder.as_table()?)));
            let platforms = holders.map(|(key, holder)| (key.clone(), lists(holder).into()));
            table.insert("target".into(), Table::from_iter(platforms).into());
        }
        table
    }
}

fn is_inherited(value: &Value) -> bool {
    value.get("workspace").and_then(Value::as_bool) == Some(true)
}

fn anchored_list(list: &Value, dir: &Path) -> Value {
    let mut list = list.as_table().cloned().unwrap_or_default();
    list.iter_mut().for_each(|(_, entry)| anchor(entry, dir));
    list.into()
}

/// Makes a dependency's path absolute.
fn anchor(entry: &mut Value, dir: &Path) {
    if let Some(Value::String(path)) = entry.get_mut("path") {
        *path = files::normalize(&dir.join(&path)).to_string_lossy().into_owned();
    }
}
