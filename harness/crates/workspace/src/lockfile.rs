//! Cargo.lock. Cargo writes it in one fixed layout, so it is read by lines: with thousands of
//! problems, a TOML parser would take longer than judging one of them.

use super::manifest;
use anyhow::{Context, Result, bail};
use gavel_os::{Cancel, files, programs};
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::Path;

const HEADER: &str = "[[package]]";

#[derive(Default)]
pub struct Lockfile {
    by_name: HashMap<String, Vec<Locked>>,
}

pub struct Locked {
    pub name: String,
    pub version: String,
    /// From a registry or a repository.
    pub is_fetched: bool,
    /// Each is a name, then a version and a source where the name is not enough.
    pub dependencies: Vec<String>,
    text: String,
}

impl Lockfile {
    /// A missing file locks nothing.
    pub fn read(dir: &Path) -> Self {
        let text = files::read_text(&dir.join("Cargo.lock")).unwrap_or_default();
        let mut lockfile = Self::default();
        for entry in text.split(HEADER).skip(1) {
            let entry = entry.split("\n[").next().unwrap_or_default().trim();
            let quoted = |line: &str| line.split('"').nth(1).unwrap_or_default().to_owned();
            let field = |key: &str| entry.lines().find(|line| line.starts_with(key)).map(quoted);
            let locked = Locked {
                name: field("name ").unwrap_or_default(),
                version: field("version ").unwrap_or_default(),
                is_fetched: field("source ").is_some(),
                dependencies: entry
                    .lines()
                    .filter(|it| it.starts_with(" \""))
                    .map(quoted)
                    .collect(),
                text: format!("{HEADER}\n{entry}\n\n"),
            };
            lockfile.by_name.entry(locked.name.clone()).or_default().push(locked);
        }
        lockfile
    }

    pub fn fetched_names(&self) -> impl Iterator<Item = &str> {
        self.by_name.values().flatten().filter(|it| it.is_fetched).map(|it| it.name.as_str())
    }

    /// The packages that an entry of a dependency list can mean.
    pub fn find(&self, reference: &str) -> impl Iterator<Item = &Locked> {
        let mut words = reference.split(' ');
        let name = words.next().unwrap_or_default();
        let version = words.next();
        let namesakes = self.by_name.get(name).into_iter().flatten();
        namesakes.filter(move |it| version.is_none_or(|version| it.version == version))
    }

    /// What the workspace's own `package` has locked for `dependency`.
    pub fn chosen(&self, package: &str, dependency: &str) -> Vec<&Locked> {
        let own = self.find(package).filter(|it| !it.is_fetched).flat_map(|it| &it.dependencies);
        own.flat_map(|it| self.find(it)).filter(|it| it.name == dependency).collect()
    }

    /// A lock file for one package that depends on `roots`, with only what they need.
    pub fn excerpt(&self, package: &str, version: &str, roots: &[&Locked]) -> String {
        let mut needed = BTreeMap::new();
        let mut pending = roots.to_vec();
        while let Some(locked) = pending.pop() {
            if needed.insert((&locked.name, &locked.version), locked.text.as_str()).is_none() {
                pending.extend(locked.dependencies.iter().flat_map(|it| self.find(it)));
            }
        }
        let list: String =
            roots.iter().map(|it| format!(" \"{} {}\",\n", it.name, it.version)).collect();
        let others: String = needed.into_values().collect();
        format!(
            "version = 4\n\n{others}{HEADER}\nname = {package:?}\nversion = {version:?}\ndependencies = [\n{list}]\n"
        )
    }
}

/// What cargo printed when it could not resolve the workspace.
#[derive(Debug)]
pub struct CargoRefusal(pub String);

impl fmt::Display for CargoRefusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cargo says:\n{}", self.0)
    }
}

/// Brings the workspace's Cargo.lock up to date, which also proves that cargo accepts it all.
pub fn update(cancel: &Cancel) -> Result<()> {
    let run = |flags: &[&str]| {
        programs::run(
            programs::cargo().args(["update", "--workspace", "--quiet"]).args(flags),
            cancel,
        )
    };
    // What is on this machine nearly always suffices, and a contest should not wait for a network.
    let output = match run(&["--offline"])? {
        offline if offline.success => offline,
        _ => run(&[])?,
    };
    if !output.success {
        manifest::check_members().context("cargo cannot load the workspace")?;
        bail!(CargoRefusal(output.stderr.trim().to_owned()));
    }
    Ok(())
}
