//! Builds problems, all in one cargo call.

mod artifacts;
pub mod cpp;
pub mod freshness;
pub mod tool;

pub use artifacts::{Artifact, Artifacts};

use crate::cancel::{Cancel, PATIENCE};
use crate::workspace::{Problem, Role, Workspace, manifest};
use crate::{os, ui};
use anyhow::{Context, Result, bail};
use freshness::Ledger;
use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::process::Command;

/// Used wherever [`os::static_target`] allows.
pub const STATIC_FLAGS: [&str; 2] = ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"];

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// As judges build.
    Release,
    /// With overflow checks and debug assertions.
    Checked,
}

impl Profile {
    pub fn new(checked: bool) -> Self {
        if checked { Self::Checked } else { Self::Release }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Release => "release",
            Self::Checked => "checked",
        }
    }

    /// Each profile has a folder that only the harness builds in, as [`Ledger`] requires.
    pub fn dir(self, workspace: &Workspace) -> PathBuf {
        workspace.state.join("build").join(self.name())
    }
}

/// Builds the problems that can be, each with those of `roles` that it has.
/// It fails only if cargo cannot work at all.
pub fn build(
    workspace: &Workspace,
    problems: &[Problem],
    roles: &[Role],
    profile: Profile,
    cancel: &Cancel,
) -> Result<Artifacts> {
    let buildable: Vec<&Problem> = problems.iter().filter(|it| it.manifest.is_ok()).collect();
    if buildable.is_empty() {
        return Ok(Artifacts::default());
    }
    let mut cargo = cargo_build(workspace, profile);
    for problem in &buildable {
        cargo.args(["--package", &problem.name]);
        let manifest = problem.buildable()?;
        for role in roles.iter().filter(|&&role| manifest.declares(role) && problem.has(role)) {
            cargo.args(["--example", &role.target(&problem.name)]);
        }
    }
    let _lock = lock(workspace, &format!("{}.lock", profile.name()), cancel)?;
    let mut ledger = Ledger::open(&profile.dir(workspace))?;
    ledger.expose_backdated(&freshness::sources(workspace, &buildable)?)?;
    let artifacts = Artifacts::parse(tool::run(&mut cargo, cancel)?);
    if !artifacts.cargo_started {
        manifest::check_members().context("cargo cannot load the workspace")?;
        bail!("cargo cannot build the workspace:\n{}", artifacts.cargo_stderr.trim());
    }
    ledger.learn(workspace, &artifacts)?;
    Ok(artifacts)
}

fn cargo_build(workspace: &Workspace, profile: Profile) -> Command {
    let mut cargo = tool::cargo();
    cargo.args(["build", "--release", "--bins", "--keep-going", "--message-format=json"]);
    cargo.arg("--target-dir").arg(profile.dir(workspace));
    // Set here, so that no profile in the user's Cargo.toml can change a verdict.
    let checks = profile == Profile::Checked;
    for setting in [
        &format!("overflow-checks={checks}"),
        &format!("debug-assertions={checks}"),
        "opt-level=3",
        "strip=true",
    ] {
        cargo.args(["--config", &format!("profile.release.{setting}")]);
    }
    if let Some(target) = os::static_target() {
        // With a target named, the flags spare procedural macros, which cannot be static.
        cargo.args([
            "--target",
            &target,
            "--config",
            &format!("target.'cfg(all())'.rustflags={STATIC_FLAGS:?}"),
        ]);
    }
    cargo
}

/// Held until the file is dropped.
pub fn lock(workspace: &Workspace, name: &str, cancel: &Cancel) -> Result<File> {
    let path = workspace.state.join(name);
    let file = fs::create_dir_all(&workspace.state).and_then(|()| File::create(&path));
    let file = file.with_context(|| format!("cannot create {}", path.display()))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => ui::status("waiting for another run"),
            Err(TryLockError::Error(error)) => bail!("cannot lock {}: {error}", path.display()),
        }
        cancel.check()?;
        std::thread::sleep(PATIENCE);
    }
}
