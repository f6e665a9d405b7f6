//! Compiles a bundle as a judge would: one file in an empty folder, and bare rustc.

use super::Bundle;
use crate::build::{self, Profile, tool};
use crate::cancel::Cancel;
use crate::workspace::Workspace;
use crate::{files, os};
use anyhow::Result;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

const EDITIONS: [&str; 2] = ["2024", "2021"];

/// What one edition made of the bundle: a binary, or the compiler's messages.
pub struct Attempt {
    pub edition: &'static str,
    pub outcome: Result<PathBuf, String>,
}

/// Tries both editions at once. The solution's own comes first. Messages call the file `shown_as`.
pub fn compile(
    workspace: &Workspace,
    bundle: &Bundle,
    scratch: &Path,
    shown_as: &str,
) -> Result<[Attempt; 2]> {
    let dir = tempfile::tempdir_in(scratch)?.keep();
    let file = dir.join("main.rs");
    files::create(&file, bundle.source.as_bytes())?;
    let attempt = |edition: &'static str| -> Result<Attempt> {
        let out_dir = dir.join(edition);
        let mut rustc = rustc(workspace, bundle);
        rustc.args(["--edition", edition]).arg(&file).arg("--out-dir").arg(&out_dir);
        let output = tool::run(&mut rustc, &Cancel::default())?;
        let outcome = match output.success {
            true => Ok(out_dir.join("main").with_extension(env::consts::EXE_EXTENSION)),
            false => Err(output.stderr.replace(&*file.to_string_lossy(), shown_as)),
        };
        Ok(Attempt { edition, outcome })
    };
    let [newer, older] = EDITIONS;
    let (own, other) = if bundle.edition == newer { (newer, older) } else { (older, newer) };
    let (own, other) = rayon::join(|| attempt(own), || attempt(other));
    Ok([own?, other?])
}

fn rustc(workspace: &Workspace, bundle: &Bundle) -> Command {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["-Copt-level=3", "-Awarnings", "--color=never"]);
    // `cargo xtask` runs with these set, and a judge's `env!` would not find them.
    let from_cargo = |name: &OsString| {
        name.to_str().is_some_and(|name| name.starts_with("CARGO") && name != "CARGO_HOME")
    };
    for name in env::vars_os().map(|(name, _)| name).filter(from_cargo) {
        rustc.env_remove(name);
    }
    let macro_dir = Profile::Release.dir(workspace).join("release").join("deps");
    for external in &bundle.externals {
        let with =
            |prefix: &str, path: &Path| OsString::from_iter([prefix.as_ref(), path.as_os_str()]);
        rustc.arg("--extern").arg(with(&format!("{}=", external.name), &external.library));
        rustc.args(
            [files::parent(&external.library), &macro_dir].map(|dir| with("-Ldependency=", dir)),
        );
    }
    if !bundle.externals.is_empty() && os::static_target().is_some() {
        rustc.args(build::STATIC_FLAGS);
    }
    rustc
}
