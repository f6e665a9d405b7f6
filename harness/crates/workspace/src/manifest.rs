//! A crate's Cargo.toml. Asking `cargo metadata` instead would cost as much as a no-op build, and
//! would fail as a whole for one broken crate.

use super::Role;
use super::toml_text::parse_toml;
use anyhow::{Context, Result, ensure};
use gavel_os::files;
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

#[derive(Clone)]
pub struct Manifest {
    pub name: String,
    pub dir: PathBuf,
    pub table: Table,
}

/// A crate's library target.
pub struct Library {
    /// Its name in code.
    pub name: String,
    pub root_file: PathBuf,
}

pub fn name_in_code(package: &str) -> String {
    package.replace('-', "_")
}

impl Manifest {
    pub fn load(dir: &Path) -> Result<Self> {
        let path = dir.join("Cargo.toml");
        ensure!(
            path.exists(),
            "{} has no Cargo.toml, and cargo takes every folder under crates/ for a crate; move it away or remove it",
            files::shown(dir)
        );
        let table: Table = parse_toml(&path, &files::read_text(&path)?)?;
        let name = table.get("package").and_then(|package| package.get("name")?.as_str());
        let name =
            name.with_context(|| format!("{} has no name under [package]", path.display()))?;
        Ok(Self { name: name.to_owned(), dir: dir.to_owned(), table })
    }

    /// The value at a path of keys.
    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        keys[1..].iter().try_fold(self.table.get(keys[0])?, |value, key| value.get(key))
    }

    pub fn targets(&self, kind: &str) -> &[Value] {
        self.get(&[kind]).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    fn target(&self, kind: &str, name: &str) -> Option<&Value> {
        self.targets(kind).iter().find(|it| it.get("name").and_then(Value::as_str) == Some(name))
    }

    fn path_of(&self, target: Option<&Value>) -> Option<PathBuf> {
        Some(self.dir.join(target?.get("path")?.as_str()?))
    }

    pub(crate) fn has_binary(&self) -> bool {
        !self.targets("bin").is_empty()
            || ["src/main.rs", "src/bin"].iter().any(|path| self.dir.join(path).exists())
    }

    /// The root file of the binary that is called `name`.
    pub fn binary(&self, name: &str) -> Option<PathBuf> {
        let main = (name == self.name).then(|| "src/main.rs".to_owned());
        let usual =
            main.into_iter().chain([".rs", "/main.rs"].map(|end| format!("src/bin/{name}{end}")));
        let found = || usual.map(|path| self.dir.join(path)).find(|path| path.exists());
        self.path_of(self.target("bin", name)).or_else(found)
    }

    pub fn example(&self, name: &str) -> Option<PathBuf> {
        let usual = [".rs", "/main.rs"].map(|end| self.dir.join(format!("examples/{name}{end}")));
        self.path_of(self.target("example", name))
            .or_else(|| usual.into_iter().find(|path| path.exists()))
    }

    pub fn library(&self) -> Option<Library> {
        let usual = || Some(self.dir.join("src/lib.rs")).filter(|path| path.exists());
        let name = self.get(&["lib", "name"]).and_then(Value::as_str).unwrap_or(&self.name);
        let root_file = self.path_of(self.get(&["lib"])).or_else(usual)?;
        Some(Library { name: name_in_code(name), root_file })
    }

    pub fn build_script(&self) -> Option<PathBuf> {
        let usual = self.dir.join("build.rs");
        match self.get(&["package", "build"]) {
            Some(Value::String(path)) => Some(self.dir.join(path)),
            Some(setting) => (setting.as_bool() != Some(false)).then_some(usual),
            None => usual.exists().then_some(usual),
        }
    }

    pub fn is_proc_macro(&self) -> bool {
        let is_set = |key: &str| self.get(&["lib", key]).and_then(Value::as_bool) == Some(true);
        is_set("proc-macro") || is_set("proc_macro")
    }

    pub fn declares(&self, role: Role) -> bool {
        self.target("example", &role.target(&self.name)).is_some()
    }

    pub fn depends_on(&self, name: &str) -> bool {
        self.get(&["dependencies", name]).is_some()
    }

    /// Whether the workspace's manifest may give it a library, by inheritance or by a patch.
    pub fn inherits_dependencies(&self) -> bool {
        let lists =
            tables_in(&self.table).filter_map(|table| table.get("dependencies")?.as_table());
        lists.flat_map(Table::values).any(|entry| entry.get("path").is_none())
    }

    pub fn uses_kit(&self) -> bool {
        self.depends_on("kit") || self.get(&["dev-dependencies", "kit"]).is_some()
    }
}

/// Each `path` in the manifest of `dir` that leads to a package, as it is written.
pub fn dependency_paths(dir: &Path) -> Result<Vec<PathBuf>> {
    let manifest = dir.join("Cargo.toml");
    let table = parse_toml(&manifest, &files::read_text(&manifest)?)?;
    Ok(paths_in(&table).filter(|path| dir.join(path).join("Cargo.toml").is_file()).collect())
}

/// The value of each key `path`, at any depth.
pub fn paths_in(manifest: &Table) -> impl Iterator<Item = PathBuf> {
    tables_in(manifest).filter_map(|table| table.get("path")?.as_str().map(PathBuf::from))
}

fn tables_in(manifest: &Table) -> impl Iterator<Item = &Table> {
    let mut pending = vec![manifest];
    std::iter::from_fn(move || {
        pending.pop().inspect(|table| pending.extend(table.values().filter_map(Value::as_table)))
    })
}

/// The packages that those in `dirs` name by a path, directly or not, whether or not this system
/// and these features build them.
pub fn path_dependencies(dirs: impl IntoIterator<Item = PathBuf>) -> Result<BTreeSet<PathBuf>> {
    let mut pending = Vec::from_iter(dirs);
    let mut found = BTreeSet::new();
    while let Some(dir) = pending.pop() {
        let packages =
            dependency_paths(&dir)?.into_iter().map(|path| files::normalize(&dir.join(path)));
        pending.extend(packages.filter(|package| found.insert(package.clone())));
    }
    Ok(found)
}

/// Fails with the folder under `crates/` that keeps cargo from loading the workspace, if any.
pub(crate) fn check_members() -> Result<()> {
    let entries = fs::read_dir("crates").context("cannot read crates/")?;
    let mut dirs: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    dirs.sort();
    let mut seen = HashMap::new();
    for dir in dirs {
        let name = Manifest::load(&dir)?.name;
        if let Some(twin) = seen.insert(name.clone(), dir.clone()) {
            let twin = files::shown(&twin);
            let dir = files::shown(&dir);
            anyhow::bail!(
                "{twin} and {dir} both call their package `{name}`; move the copy away or rename it"
            );
        }
    }
    Ok(())
}
