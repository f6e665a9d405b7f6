//! Compiles a bundle as a judge would: one file in an empty folder, and bare rustc.

use super::Bundle;
use super::instances::{self, Instances};
use crate::build::{Diagnostic, Recipe};
use crate::cancel::Cancel;
use crate::{files, tool};
use anyhow::Result;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Compiler<'a> {
    pub recipe: &'a Recipe,
    /// What a judge's own set-up would provide, such as the size of the stack.
    pub link_flags: Vec<String>,
    /// A folder from which programs may be started.
    pub dir: &'a Path,
    /// What messages call the file.
    pub shown_as: &'a str,
    pub cancel: &'a Cancel,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Types and borrows.
    Check,
    /// Also what is never used, and which functions get code.
    Probe,
    Link,
}

const PROBE_FLAGS: [&str; 8] = [
    "--emit=llvm-ir",
    "--force-warn=dead_code",
    "--force-warn=unused_imports",
    "-Copt-level=0",
    "-Cdebug-assertions=off",
    "-Ccodegen-units=1",
    "-Cno-prepopulate-passes",
    "-Cdebuginfo=line-tables-only",
];

pub struct Compiled {
    pub succeeded: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub messages: String,
    /// After [`Depth::Link`].
    pub executable: PathBuf,
    /// After [`Depth::Probe`].
    pub instances: Instances,
}

impl Compiler<'_> {
    pub fn compile(&self, bundle: &Bundle, edition: &str, depth: Depth) -> Result<Compiled> {
        let dir = tempfile::tempdir_in(self.dir)?.keep();
        let file = dir.join("main.rs");
        files::create(&file, bundle.source.as_bytes())?;
        let mut rustc = self.rustc(bundle);
        rustc.args(["--edition", edition]).arg(&file).arg("--out-dir").arg(&dir);
        let shown_as = if depth == Depth::Probe { instances::FILE_NAME } else { self.shown_as };
        rustc.arg(format!("--remap-path-prefix={}={shown_as}", file.display()));
        match depth {
            Depth::Check => rustc.arg("--emit=metadata"),
            Depth::Probe => rustc.args(PROBE_FLAGS),
            Depth::Link => rustc.args(&self.link_flags),
        };
        let output = tool::run(&mut rustc, self.cancel)?;
        let diagnostics = Diagnostic::parse_all(&output.stderr);
        let messages = if output.success {
            String::new()
        } else {
            Diagnostic::errors(&diagnostics, &output.stderr)
        };
        let executable = dir.join("main").with_extension(env::consts::EXE_EXTENSION);
        let instances = match depth == Depth::Probe && output.success {
            true => Instances::read(&String::from_utf8_lossy(&files::read(&dir.join("main.ll"))?)),
            false => Instances::default(),
        };
        Ok(Compiled { succeeded: output.success, diagnostics, messages, executable, instances })
    }

    fn rustc(&self, bundle: &Bundle) -> Command {
        let mut rustc = Command::new(&self.recipe.rustc);
        rustc.args(["-Copt-level=3", "-Awarnings", "--error-format=json"]);
        rustc.args(self.recipe.codegen_option("linker").map(|linker| format!("-Clinker={linker}")));
        // `cargo xtask` runs with these set, and a judge's `env!` would not find them.
        let from_cargo = |name: &OsString| {
            name.to_str().is_some_and(|it| it.starts_with("CARGO") && it != "CARGO_HOME")
        };
        for name in env::vars_os().map(|(name, _)| name).filter(from_cargo) {
            rustc.env_remove(name);
        }
        for external in &bundle.externals {
            rustc.arg(format!("--extern={}={}", external.name, external.library.display()));
        }
        rustc.arg(format!("-Ldependency={}", self.recipe.library_dir.display()));
        rustc
    }
}
