//! Cargo rebuilds by date, so it misses a source that an older file replaced. The ledger knows
//! what each of the user's libraries was built from, and deletes one that no longer matches.

use super::recipe::{Artifact, ScriptOutput};
use super::sources::{Reading, Sources};
use anyhow::Result;
use gavel_os::files;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const FILE_NAME: &str = "ledger.json";

pub struct Ledger {
    /// The folder that cargo builds under.
    dir: PathBuf,
    /// By the first file of each artifact.
    entries: HashMap<PathBuf, Entry>,
    /// All known files as they were just before cargo started.
    before: Sources,
    started: SystemTime,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    artifact: Artifact,
    sources: Sources,
    /// The lists of what the compiler and the build script read were found. They are cargo's
    /// private files, which any release may move.
    is_complete: bool,
}

/// What the user's libraries were built from.
pub struct Inputs {
    pub sources: Sources,
    pub is_complete: bool,
}

impl Ledger {
    /// Deletes what is, or may be, out of date. Cargo must run right after this.
    pub fn open(dir: &Path) -> Self {
        let mut entries: HashMap<PathBuf, Entry> =
            files::read_json(&dir.join(FILE_NAME)).unwrap_or_default();
        let mut before = Sources::default();
        entries.retain(|_, entry| {
            let now = entry.sources.refreshed();
            before.extend(&now);
            let is_current = entry.is_complete && now == entry.sources;
            if !is_current {
                delete(&entry.artifact);
            }
            is_current
        });
        Self { dir: dir.to_owned(), entries, before, started: SystemTime::now() }
    }

    /// Records what cargo built. `None` if cargo must run again.
    pub fn close(
        mut self,
        artifacts: &[Artifact],
        scripts: &BTreeMap<String, ScriptOutput>,
    ) -> Result<Option<Inputs>> {
        let mut inputs = Inputs { sources: Sources::default(), is_complete: true };
        let mut are_all_known = true;
        for artifact in artifacts.iter().filter(|artifact| artifact.is_local()) {
            let Some(file) = artifact.filenames.first() else { continue };
            // A script can run again, and then name other files, without being built again.
            let script = scripts.get(&artifact.package_id).filter(|_| artifact.is("custom-build"));
            if !artifact.fresh || (script.is_some() && self.entries.contains_key(file)) {
                let entry = Entry::of(artifact, script);
                if !entry.sources.held_still(&self.before, self.started, &self.dir) {
                    delete(artifact);
                }
                // Even then, the entry says which files to look at first.
                self.entries.insert(file.clone(), entry);
            }
            match self.entries.get(file).filter(|_| file.exists()) {
                Some(entry) => {
                    inputs.sources.extend(&entry.sources);
                    inputs.is_complete &= entry.is_complete;
                }
                None => {
                    delete(artifact);
                    are_all_known = false;
                }
            }
        }
        files::write_json(&self.dir.join(FILE_NAME), &self.entries)?;
        inputs.sources.files.retain(|path, _| !path.starts_with(&self.dir));
        Ok(are_all_known.then_some(inputs))
    }
}

impl Entry {
    fn of(artifact: &Artifact, script: Option<&ScriptOutput>) -> Self {
        let package_dir = files::parent(&artifact.manifest_path);
        let makefile = makefile(artifact);
        let mut reading = Reading::of_makefile(makefile.as_deref().unwrap_or_default());
        reading.files.iter_mut().for_each(|path| *path = package_dir.join(&path));
        reading.files.extend([
            artifact.filenames[0].clone(),
            artifact.target.src_path.clone(),
            package_dir.join("build.rs"),
        ]);
        // It may inherit from a workspace in any folder above.
        let manifests = package_dir.ancestors().map(|dir| dir.join("Cargo.toml"));
        reading.files.extend(manifests.filter(|path| path.is_file()));
        if makefile.is_none() || artifact.is("custom-build") {
            reading.files.extend(files::walk(package_dir).unwrap_or_default());
        }
        let watched = script.map_or(Some(Vec::new()), |it| watched_files(it, package_dir));
        let is_complete = makefile.is_some() && watched.is_some();
        reading.files.extend(watched.unwrap_or_default());
        Self { artifact: artifact.clone(), sources: Sources::now(reading), is_complete }
    }
}

/// Those that a build script names with `rerun-if-changed`. `None` if what it printed is not found.
fn watched_files(script: &ScriptOutput, package_dir: &Path) -> Option<Vec<PathBuf>> {
    // Cargo 1.100 moved it from the first place to the second.
    let places = ["output", "run/stdout"].map(|name| files::parent(&script.out_dir).join(name));
    let printed = places.iter().find_map(|path| fs::read(path).ok())?;
    let mut watched = Vec::new();
    for line in String::from_utf8_lossy(&printed).lines() {
        let order = line.strip_prefix("cargo::").or(line.strip_prefix("cargo:"));
        let Some(name) = order.and_then(|it| it.strip_prefix("rerun-if-changed=")) else {
            continue;
        };
        let path = package_dir.join(name.trim());
        watched.extend(files::walk(&path).unwrap_or(vec![path]));
    }
    Some(watched)
}

/// The list of sources that rustc wrote beside the artifact.
fn makefile(artifact: &Artifact) -> Option<String> {
    let file = &artifact.filenames[0];
    let dir = files::parent(file);
    let stem = files::stem(file);
    let path = if artifact.is("custom-build") {
        let mut beside = fs::read_dir(dir).ok()?.flatten().map(|entry| entry.path());
        beside.find(|path| files::has_extension(path, &["d"]))
    } else {
        let stems = [stem.strip_prefix("lib"), Some(&stem)].into_iter().flatten();
        stems.map(|stem| dir.join(format!("{stem}.d"))).find(|path| path.exists())
    };
    fs::read_to_string(path?).ok()
}

/// Cargo builds again whatever is missing.
fn delete(artifact: &Artifact) {
    for file in &artifact.filenames {
        match artifact.is("custom-build") {
            true => _ = fs::remove_dir_all(files::parent(file)),
            false => _ = fs::remove_file(file),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::Target;

    /// Whether a build script that cargo has just built and run is still there at the next build.
    fn script_stays(private_files: &[&str]) -> bool {
        let temp = tempfile::tempdir().unwrap();
        let (package, build) = (temp.path().join("k"), temp.path().join("build"));
        let program = build.join("script/program");
        let written = private_files.iter().map(|name| build.join(name));
        for path in written.chain([program.clone(), package.join("Cargo.toml")]) {
            files::replace(&path, b"").unwrap();
        }
        let artifact = Artifact {
            package_id: "path+k".into(),
            manifest_path: package.join("Cargo.toml"),
            target: Target { kind: vec!["custom-build".into()], ..Target::default() },
            filenames: vec![program.clone()],
            ..Artifact::default()
        };
        let script = ScriptOutput { out_dir: build.join("ran/out"), ..ScriptOutput::default() };
        let entries = HashMap::from([(&program, Entry::of(&artifact, Some(&script)))]);
        files::write_json(&build.join(FILE_NAME), &entries).unwrap();
        Ledger::open(&build);
        program.exists()
    }

    #[test]
    fn a_private_file_that_is_not_found_means_building_again() {
        assert!(script_stays(&["script/program.d", "ran/output"]));
        assert!(script_stays(&["script/program.d", "ran/run/stdout"]));
        assert!(!script_stays(&["script/program.d", "ran/elsewhere"]));
        assert!(!script_stays(&["ran/output"]));
    }
}
