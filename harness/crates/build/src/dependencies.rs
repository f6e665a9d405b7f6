//! Has cargo build a problem's dependencies, and keeps them with the recipe that uses them.

use super::diagnostics::Diagnostic;
use super::ledger::{Inputs, Ledger};
use super::recipe::{Artifact, RECIPE_FILE, Recipe, ScriptOutput, Validity, shared_args};
use super::stub::{Inheritance, Purpose, STUB_CRATE, Stub, dependency_names};
use super::toolchain::Toolchain;
use super::wrapper::{self, Call};
use super::{BuildError, Builder, cache};
use crate::plan::{Checks, DebugInfo, Effort, Profile};
use anyhow::{Result, ensure};
use gavel_os::{files, programs};
use gavel_workspace::lockfile::{self, Lockfile};
use gavel_workspace::manifest::Manifest;
use gavel_workspace::status::{OtherFiles, is_stamped};
use parking_lot::Mutex;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::{env, fs};

/// Cargo runs again if a library changed under it.
const ATTEMPTS: usize = 4;

type Outcome = Result<Arc<Recipe>, BuildError>;

/// What one command finds out only once.
#[derive(Default)]
pub struct Memory {
    toolchain: OnceLock<Result<Toolchain, BuildError>>,
    lockfile: OnceLock<Lockfile>,
    updated_lockfile: OnceLock<Lockfile>,
    recipes: Mutex<HashMap<u128, Arc<OnceLock<Outcome>>>>,
}

/// One line of `--message-format=json`.
#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    CompilerArtifact(Artifact),
    #[serde(rename = "compiler-message")]
    Diagnostic {
        message: Diagnostic,
    },
    BuildScriptExecuted(ScriptOutput),
}

/// What one call of cargo built.
struct CargoRun {
    call: Call,
    artifacts: Vec<Artifact>,
    scripts: BTreeMap<String, ScriptOutput>,
    inputs: Inputs,
}

impl Builder<'_> {
    pub fn toolchain(&self) -> Result<&Toolchain, BuildError> {
        let found = self
            .dependencies
            .toolchain
            .get_or_init(|| Ok(Toolchain::find(&self.workspace.root, &self.cancel)?));
        found.as_ref().map_err(Clone::clone)
    }

    fn inheritance<'a>(&'a self, manifest: &'a Manifest) -> Result<Inheritance<'a>, BuildError> {
        Ok(Inheritance {
            manifest,
            root: &self.toolchain()?.root_manifest,
            root_dir: &self.workspace.root,
        })
    }

    pub fn edition(&self, manifest: &Manifest) -> Result<String, BuildError> {
        Ok(self.inheritance(manifest)?.edition())
    }

    /// The stub and the recipe of the problem's solution, as judges build it.
    pub fn solution_dependencies(
        &self,
        manifest: &Manifest,
    ) -> Result<(Stub, Arc<Recipe>), BuildError> {
        let recipe = self.solution_recipe(manifest)?;
        Ok((self.stub(manifest, Purpose::Solution)?, recipe))
    }

    pub fn solution_recipe(&self, manifest: &Manifest) -> Result<Arc<Recipe>, BuildError> {
        self.recipe(manifest, Purpose::Solution, Profile::RELEASE)
    }

    pub fn build_libraries(&self, manifest: &Manifest, profile: Profile) -> Result<(), BuildError> {
        self.recipe(manifest, Purpose::Solution, profile).map(drop)
    }

    pub(super) fn recipe(
        &self,
        manifest: &Manifest,
        purpose: Purpose,
        profile: Profile,
    ) -> Outcome {
        let profile = profile.of_libraries();
        let stub = self.stub(manifest, purpose)?;
        let key = files::fingerprint(&(&stub, profile));
        let once = Arc::clone(self.dependencies.recipes.lock().entry(key).or_default());
        let recipe = once.get_or_init(|| self.load_or_build(&stub, profile, key).map(Arc::new));
        recipe.clone().inspect(|it| self.cache.note_read_for(&manifest.name, &it.other_files))
    }

    /// The solution's recipe, if it is known to hold without a call of cargo.
    pub(super) fn current_recipe(
        &self,
        manifest: &Manifest,
        profile: Profile,
    ) -> Option<Arc<Recipe>> {
        let stub = self.stub(manifest, Purpose::Solution).ok()?;
        let key = files::fingerprint(&(&stub, profile.of_libraries()));
        let known =
            self.dependencies.recipes.lock().get(&key).and_then(|it| it.get()?.clone().ok());
        let recipe = known.or_else(|| self.load(key).map(Arc::new));
        recipe.inspect(|it| self.cache.note_read_for(&manifest.name, &it.other_files))
    }

    fn recipe_slot(&self, key: u128) -> PathBuf {
        self.cache.slot(&format!(".libraries/{:016x}", key as u64))
    }

    fn load(&self, key: u128) -> Option<Recipe> {
        let recipe: Recipe = files::read_json(&self.recipe_slot(key).join(RECIPE_FILE))?;
        self.cache.note_read(&recipe.sources);
        let toolchain = self.toolchain().ok()?;
        let holds = recipe.toolchain_id == toolchain.id
            && recipe.validity.holds()
            && recipe.sources.is_current()
            && is_complete(&recipe);
        holds.then_some(recipe)
    }

    fn stub(&self, manifest: &Manifest, purpose: Purpose) -> Result<Stub, BuildError> {
        let memory = &self.dependencies;
        let lockfile_dir = &self.toolchain()?.lockfile_dir;
        let mut locked = memory.lockfile.get_or_init(|| Lockfile::read(lockfile_dir));
        let is_unlocked = |name: &str| locked.chosen(&manifest.name, name).is_empty();
        if dependency_names(&manifest.table).into_iter().any(is_unlocked) {
            // As a build by cargo would. If another crate prevents it, the stub resolves alone.
            locked = memory.updated_lockfile.get_or_init(|| {
                _ = lockfile::update(&self.cancel);
                Lockfile::read(lockfile_dir)
            });
        }
        Ok(Stub::new(&self.inheritance(manifest)?, purpose, locked)?)
    }

    fn load_or_build(
        &self,
        stub: &Stub,
        profile: Profile,
        key: u128,
    ) -> Result<Recipe, BuildError> {
        if let Some(recipe) = self.load(key) {
            return Ok(recipe);
        }
        let slot = self.recipe_slot(key);
        // All profiles share a folder, so that procedural macros are built only once.
        let state = &self.workspace.state;
        let own_dir = stub.script.as_ref().map(|script| state.cargo_of(&files::name(&script.dir)));
        let dir = own_dir.unwrap_or(state.shared_cargo().join("libraries"));
        let _lock = files::lock(&dir.join("lock"), &self.cancel)?;
        for _ in 0..ATTEMPTS {
            if let Some(run) = self.run_cargo(stub, profile, &dir)? {
                self.cache.note_read(&run.inputs.sources);
                let recipe = self.make_recipe(run, &slot, key)?;
                files::write_json(&slot.join(RECIPE_FILE), &recipe)?;
                return Ok(recipe);
            }
        }
        Err(BuildError::Trouble("a library kept changing while it was built; try again".into()))
    }

    /// `None` if it must run again.
    fn run_cargo(
        &self,
        stub: &Stub,
        profile: Profile,
        dir: &Path,
    ) -> Result<Option<CargoRun>, BuildError> {
        let call_file = dir.join("call.json");
        _ = fs::remove_file(&call_file);
        let mut cargo = self.cargo_build(&stub.write(&dir.join("stub"))?, profile, dir)?;
        cargo.args([if stub.purpose == Purpose::Kit { "--example" } else { "--bin" }, STUB_CRATE]);
        wrapper::install(&mut cargo, profile.checks, &call_file, stub.script.clone())?;
        let ledger = Ledger::open(dir);
        let output = programs::run_showing(&mut cargo, &self.cancel, self.progress)?;
        let mut artifacts = Vec::new();
        let mut diagnostics = Vec::new();
        let mut scripts = BTreeMap::new();
        for line in output.stdout.lines() {
            match serde_json::from_str(line) {
                Ok(Message::CompilerArtifact(artifact)) => artifacts.push(artifact),
                Ok(Message::Diagnostic { message }) => diagnostics.push(message),
                Ok(Message::BuildScriptExecuted(script)) => {
                    scripts.insert(script.package_id.clone(), script);
                }
                Err(_) => {}
            }
        }
        let inputs = ledger.close(&artifacts, &scripts)?;
        let call = files::read_json::<Call>(&call_file);
        _ = fs::remove_file(&call_file);
        match (inputs, call) {
            (None, _) => Ok(None),
            (Some(inputs), Some(call)) => Ok(Some(CargoRun { call, artifacts, scripts, inputs })),
            (Some(_), None) => Err(failure(&diagnostics, &output.stderr)),
        }
    }

    fn cargo_build(
        &self,
        manifest: &Path,
        profile: Profile,
        dir: &Path,
    ) -> Result<Command, BuildError> {
        let toolchain = self.toolchain()?;
        let mut cargo = toolchain.cargo_for_copy("build", manifest);
        // With a target named, the user's flags spare build scripts and macros.
        cargo.args(["--release", "--message-format=json", "--target", &toolchain.host]);
        cargo.arg("--target-dir").arg(dir.join("stub/../target"));
        cargo.env("CARGO_INCREMENTAL", if profile.effort == Effort::Full { "0" } else { "1" });
        cargo.env("CARGO_BUILD_WARNINGS", "warn");
        let debugging = profile.debug_info == DebugInfo::Full;
        let (level, debug) = if debugging { (0, "full") } else { (3, "line-tables-only") };
        let checks = profile.checks == Checks::All;
        for setting in [
            format!("opt-level={level}"),
            format!("debug='{debug}'"),
            format!("debug-assertions={checks}"),
            "panic='unwind'".into(),
            "strip=false".into(),
            "build-override.debug-assertions=false".into(),
        ] {
            cargo.args(["--config", &format!("profile.release.{setting}")]);
        }
        if profile.effort != Effort::Full {
            cargo.args(["--config", "profile.release.lto=false"]);
        }
        Ok(cargo)
    }

    /// Cargo will write over its own files, so the recipe gets links to them as they are now.
    fn make_recipe(&self, run: CargoRun, slot: &Path, key: u128) -> Result<Recipe, BuildError> {
        let CargoRun { call, mut artifacts, scripts, inputs } = run;
        let toolchain = self.toolchain()?;
        let has_own_script = artifacts.iter().any(|it| it.is("custom-build") && it.is_local());
        let validity = if has_own_script || toolchain.includes_config || !inputs.is_complete {
            Validity::OneCommand
        } else if scripts.is_empty() {
            Validity::WhileSourcesStay
        } else {
            Validity::in_this_environment()
        };
        artifacts.retain(|artifact| !artifact.is("custom-build"));
        let draft = self.cache.draft(slot)?;
        for file in artifacts.iter().flat_map(|it| &it.filenames).filter(|file| file.is_file()) {
            let link = draft.path().join(files::name(file));
            if !link.exists() {
                files::link_or_copy(file, &link)?;
            }
        }
        let identify = |dir: &Path| identify_libraries(dir, &artifacts);
        let library_dir = self.cache.keep(slot, draft.path(), identify(draft.path())?, identify)?;
        let config_text = &toolchain.config_text;
        let from_cargo = |(name, value): &(String, String)| {
            let inherited = env::var(name).is_ok_and(|own| own == *value);
            let sets_it = name.starts_with("CARGO_PKG_") || gavel_text::has_word(config_text, name);
            (!inherited || sets_it) && name != "CARGO_MAKEFLAGS" && !name.ends_with("_WRAPPER")
        };
        let mut env: Vec<(String, String)> = call.env.into_iter().filter(from_cargo).collect();
        env.sort();
        let args = shared_args(&call.args, &library_dir);
        // What the problem's own build script wrote can change while the flags stay the same.
        let own_output = env.iter().find(|(name, _)| name == "OUT_DIR");
        let own_output = own_output.map(|(_, dir)| cache::digest(dir.as_ref()).ok());
        Ok(Recipe {
            id: files::fingerprint(&(toolchain.id, key, &args, &env, own_output)),
            rustc: call.rustc,
            args,
            env,
            library_dir,
            other_files: other_files(&inputs, &artifacts),
            artifacts,
            scripts,
            sources: inputs.sources,
            toolchain_id: toolchain.id,
            validity,
        })
    }
}

/// The workspace's manifest is left out, or any edit of it would remove every problem's verdict.
fn other_files(inputs: &Inputs, artifacts: &[Artifact]) -> OtherFiles {
    let libraries = artifacts.iter().filter(|it| it.is_local());
    let dirs = Vec::from_iter(libraries.map(|it| files::parent(&it.manifest_path)));
    let mut read = inputs.sources.files.clone();
    read.retain(|path, _| !path.ends_with("Cargo.toml") && !is_stamped(path, &dirs));
    read
}

/// Published crates never change, and reading all of their files would take longer than an edit.
fn identify_libraries(dir: &Path, artifacts: &[Artifact]) -> Result<u128> {
    let own = artifacts.iter().filter(|it| it.is_local()).flat_map(|it| &it.filenames);
    let own: BTreeSet<String> = own.map(|file| files::name(file)).collect();
    let mut identities = BTreeMap::new();
    for file in files::walk(dir)? {
        let name = files::name(&file);
        let identity = if own.contains(&name) {
            files::digest(&file)?
        } else {
            let metadata = file.metadata()?;
            files::fingerprint(&(metadata.len(), metadata.modified()?))
        };
        identities.insert(name, identity);
    }
    Ok(files::fingerprint(&identities))
}

fn is_complete(recipe: &Recipe) -> bool {
    let mut first_files = recipe.artifacts.iter().filter_map(|it| it.filenames.first());
    first_files.all(|file| recipe.library_dir.join(files::name(file)).exists())
}

fn failure(diagnostics: &[Diagnostic], stderr: &str) -> BuildError {
    let from_first_error = stderr.find("error").map_or(stderr, |at| &stderr[at..]);
    if diagnostics.iter().any(Diagnostic::is_error) || stderr.contains("custom build command") {
        return BuildError::of_compiler(
            Diagnostic::errors(diagnostics, from_first_error),
            Diagnostic::error_locations(diagnostics),
        );
    }
    BuildError::Trouble(format!("cargo cannot build its dependencies:\n{from_first_error}"))
}

impl Builder<'_> {
    /// What `cargo metadata` says of a stub, for this platform alone.
    pub fn describe(&self, stub: &Stub, recipe: &Recipe) -> Result<String> {
        const FILE: &str = "metadata.json";
        let toolchain = self.toolchain().map_err(|error| error.of_helper("it"))?;
        let slot = format!(".metadata/{:016x}", files::fingerprint(stub) as u64);
        let manifests = recipe.artifacts.iter().filter(|it| it.is_local());
        let manifests: Vec<PathBuf> = manifests.map(|it| it.manifest_path.clone()).collect();
        let packages: Vec<_> = recipe.artifacts.iter().map(|it| &it.package_id).collect();
        let key = files::fingerprint(&(toolchain.id, BTreeSet::from_iter(packages)));
        let dir = self.cached(&slot, key, |dir| {
            let work = tempfile::tempdir_in(dir)?;
            let mut cargo =
                toolchain.cargo_for_copy("metadata", &stub.write(&work.path().join("stub"))?);
            cargo.args(["--format-version=1", "--filter-platform", &toolchain.host]);
            let output = programs::run(&mut cargo, &self.cancel)?;
            ensure!(output.success, "cargo cannot describe the dependencies:\n{}", output.stderr);
            files::create(&dir.join(FILE), output.stdout.as_bytes())?;
            Ok(manifests.clone())
        })?;
        Ok(fs::read_to_string(dir.join(FILE))?)
    }
}
