//! The crate for one solution of an archive: its source unchanged, and only the crates it uses.

use super::contest::Binary;
use super::included::{Origins, Place, Root};
use super::sidecar;
use crate::scaffold::Files;
use anyhow::Result;
use gavel_build::rust_text::{path_roots, tokens};
use gavel_os::files;
use gavel_workspace::lockfile::Lockfile;
use gavel_workspace::manifest::{Manifest, name_in_code};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// A macro of the first crate writes paths into the second.
const IMPLIED: [(&str, &str); 2] = [("num_derive", "num_traits"), ("proconio_derive", "proconio")];
const BINARY_PLACE: Place = Place { dir: "src", file: "main.rs" };
const LIBRARY_PLACE: Place = Place { dir: "lib", file: "lib.rs" };

pub struct Crate {
    /// All but Cargo.toml.
    pub files: Files,
    pub origins: Origins,
    pub dependencies: Table,
    /// It uses a procedural macro or a build script of its package, which may need other files.
    pub has_build_steps: bool,
    edition: String,
    /// The features that the package turns on by default.
    features: BTreeSet<String>,
    root_file: String,
    /// The name and the root of the package's own library, if the solution has a copy of it.
    library: Option<(String, String)>,
}

impl Crate {
    /// `home` is a folder in `crates/`, from which the paths of dependencies start.
    pub fn of(manifest: &Manifest, binary: &Binary, home: &Path) -> Result<Self> {
        let edition = manifest.get(&["package", "edition"]).cloned();
        let edition = edition
            .map(|own| inherited(manifest, &own, "package", "edition").map_or(own, |(_, it)| it));
        let edition = edition.as_ref().and_then(Value::as_str).unwrap_or("2015").to_owned();
        let mut files = Files::new();
        let mut origins = Origins::new();
        let root = |file| Root { file, package: &manifest.dir, edition: &edition };
        let root_file = root(&binary.source).add_to(&mut files, &BINARY_PLACE, &mut origins)?;
        let source = files::read_text(&binary.source)?;
        let submitted = sidecar::with_submitted_main(&binary.source, &source);
        files.extend(submitted.map(|source| (root_file.clone(), source.into_bytes())));
        let mut dependencies = Table::new();
        let mut library = None;
        let used_library = manifest.library().filter(|it| named_crates(&files).contains(&it.name));
        let is_macro = manifest.is_proc_macro();
        match &used_library {
            // A check program is there to verify that library, and a macro must be a package.
            Some(_) if binary.is_check_program || is_macro => {
                let entry =
                    Table::from_iter([("path".into(), files::route(&manifest.dir, home).into())]);
                dependencies.insert(manifest.name.clone(), entry.into());
            }
            Some(used) => {
                let place =
                    root(&used.root_file).add_to(&mut files, &LIBRARY_PLACE, &mut origins)?;
                library = Some((used.name.clone(), place));
            }
            None => {}
        }
        let named = named_crates(&files);
        let lists = ["dependencies", "dev-dependencies"];
        let lists = lists.iter().take(if binary.is_example { 2 } else { 1 });
        for (key, entry) in lists.filter_map(|list| manifest.get(&[list])?.as_table()).flatten() {
            let entry = dependency(manifest, key, entry, home);
            if names_in_code(key, &entry, home).iter().any(|name| named.contains(name)) {
                dependencies.insert(key.clone(), entry);
            }
        }
        Ok(Self {
            files,
            origins,
            dependencies,
            has_build_steps: (is_macro && used_library.is_some())
                || manifest.build_script().is_some(),
            features: default_features(manifest),
            edition,
            root_file,
            library,
        })
    }

    pub fn manifest(&self, name: &str) -> String {
        let quoted = |text: &str| Value::from(text);
        let mut text = format!(
            "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = {}\npublish = false\n\n\
             [[bin]]\nname = \"{name}\"\npath = {}\ntest = false\n",
            quoted(&self.edition),
            quoted(&self.root_file)
        );
        if let Some((name, path)) = &self.library {
            text += &format!(
                "\n[lib]\nname = {}\npath = {}\ntest = false\ndoctest = false\n",
                quoted(name),
                quoted(path)
            );
        }
        if !self.features.is_empty() {
            text += &format!(
                "\n[features]\ndefault = {}\n",
                Value::from(Vec::from_iter(self.features.clone()))
            );
            text.extend(
                self.features.iter().map(|name| format!("{} = []\n", toml_edit::Key::new(name))),
            );
        }
        text += "\n[dependencies]\n";
        text.extend(
            self.dependencies
                .iter()
                .map(|(key, entry)| format!("{} = {entry}\n", toml_edit::Key::new(key))),
        );
        text
    }
}

/// ac-library-rs is `ac_library` in code, and a library may name itself.
fn names_in_code(key: &str, entry: &Value, home: &Path) -> Vec<String> {
    let name = name_in_code(key);
    let path = entry.get("path").and_then(Value::as_str);
    let own =
        path.and_then(|path| Manifest::load(&files::normalize(&home.join(path))).ok()?.library());
    [name.trim_end_matches("_rs").to_owned(), name]
        .into_iter()
        .chain(own.map(|it| it.name))
        .collect()
}

fn default_features(manifest: &Manifest) -> BTreeSet<String> {
    let mut enabled = BTreeSet::new();
    let mut pending = vec!["default"];
    while let Some(feature) = pending.pop() {
        let implied =
            manifest.get(&["features", feature]).and_then(Value::as_array).into_iter().flatten();
        let own = implied
            .filter_map(Value::as_str)
            .filter(|name| manifest.get(&["features", name]).is_some());
        pending.extend(own.filter(|&name| name != "default" && enabled.insert(name.to_owned())));
    }
    enabled
}

fn named_crates(files: &Files) -> HashSet<String> {
    let mut named = HashSet::new();
    for content in files.values() {
        named.extend(
            path_roots(&tokens(&String::from_utf8_lossy(content))).map(|it| it.text.clone()),
        );
    }
    for (user, implied) in IMPLIED {
        named.extend(named.contains(user).then(|| implied.to_owned()));
    }
    named
}

/// What a workspace above gives for `workspace = true`, with that workspace's folder.
fn inherited(
    manifest: &Manifest,
    own: &Value,
    section: &str,
    key: &str,
) -> Option<(PathBuf, Value)> {
    own.get("workspace")?;
    manifest.dir.ancestors().find_map(|dir| {
        let root: Table = files::read_text(&dir.join("Cargo.toml")).ok()?.parse().ok()?;
        Some((dir.to_owned(), root.get("workspace")?.get(section)?.get(key)?.clone()))
    })
}

/// One Cargo.lock cannot hold two exact pins of a compatible range, so a pin becomes a range. `*`
/// would mean today's version, so it becomes the range of the one that was locked.
fn dependency(manifest: &Manifest, key: &str, entry: &Value, home: &Path) -> Value {
    let (dir, given) = inherited(manifest, entry, "dependencies", key)
        .unwrap_or((manifest.dir.clone(), entry.clone()));
    let mut table = match given {
        Value::Table(table) => table,
        version => Table::from_iter([("version".to_owned(), version)]),
    };
    table.remove("optional");
    if let Some(Value::String(path)) = table.get_mut("path") {
        *path = files::route(&files::normalize(&dir.join(&path)), home);
    }
    let package = table.get("package").and_then(Value::as_str).unwrap_or(key).to_owned();
    if let Some(Value::String(version)) = table.get_mut("version") {
        let locked =
            || Some(Lockfile::read(&dir).chosen(&manifest.name, &package).first()?.version.clone());
        let range = if version == "*" {
            locked()
        } else {
            version.strip_prefix('=').map(|it| it.trim().into())
        };
        *version = range.unwrap_or(version.clone());
    }
    table.get("version").filter(|_| table.len() == 1).cloned().unwrap_or(table.into())
}
