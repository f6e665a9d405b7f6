//! A problem's own build script. Cargo would run it in the stub's folder, where its relative paths
//! lead nowhere. So the stub has a stand-in, which starts the real script in the problem's folder.

use anyhow::Result;
use gavel_os::files;
use gavel_workspace::manifest::Manifest;
use serde::{Deserialize, Serialize};
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Cargo puts this name twice into the paths that the linker gets, so it is short.
pub const STAND_IN_FILE: &str = "gs.rs";

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct BuildScript {
    /// The problem's folder.
    pub dir: PathBuf,
    source: PathBuf,
    /// Of all files in that folder.
    digest: u128,
}

impl BuildScript {
    pub(crate) fn of(manifest: &Manifest, root: &Path) -> Result<Option<Self>> {
        let Some(source) = manifest.build_script() else { return Ok(None) };
        let digest = super::cache::digest(&manifest.dir)?;
        Ok(Some(Self { dir: root.join(&manifest.dir), source: root.join(source), digest }))
    }

    pub(crate) fn write_stand_in(&self, stub_dir: &Path) -> Result<()> {
        let text = include_str!("../templates/build-script.rs")
            .replace("{{program}}", &format!("{:?}", stub_dir.join(program_name())))
            .replace("{{dir}}", &format!("{:?}", self.dir));
        files::replace(&stub_dir.join(STAND_IN_FILE), text.as_bytes())
    }

    /// The call that compiles the real script, from the one that compiles the stand-in. Cargo makes
    /// that call in the stub's folder.
    pub(crate) fn compiler_call(&self, rustc: &str, stand_in_args: &[String]) -> Command {
        let mut call = Command::new(rustc);
        let mut args = stand_in_args.iter();
        while let Some(arg) = args.next() {
            match arg.as_str() {
                "--out-dir" => _ = args.next(),
                STAND_IN_FILE => _ = call.arg(&self.source),
                _ if arg.starts_with("--emit=") => {}
                _ => _ = call.arg(arg),
            }
        }
        call.arg(format!("--emit=link={}", program_name())).env("CARGO_MANIFEST_DIR", &self.dir);
        call
    }
}

fn program_name() -> String {
    format!("own-script{EXE_SUFFIX}")
}
