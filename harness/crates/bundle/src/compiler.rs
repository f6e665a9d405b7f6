//! The local compiler, with the judge's `cfg` and without the user's flags.

use anyhow::Result;
use gavel_build::judges::Judge;
use gavel_build::{Recipe, RustVersion};
use gavel_os::{Cancel, programs};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

pub struct Compiler<'a> {
    pub recipe: &'a Recipe,
    pub judge: Option<&'a Judge>,
    /// Differs whenever the toolchain, the harness or the judge's `cfg` does.
    pub id: u128,
    pub version: Option<RustVersion>,
    /// What a judge's own set-up would provide, such as the size of the stack.
    pub link_flags: Vec<String>,
    /// A folder from which programs may be started.
    pub dir: &'a Path,
    pub cancel: &'a Cancel,
}

impl Compiler<'_> {
    pub fn rustc(&self) -> Command {
        self.command(&self.recipe.rustc)
    }

    /// rustc, or a program that takes its flags.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut rustc = Command::new(program);
        rustc.args(["-Awarnings", "-Cdebug-assertions=off"]).args(self.cfg_flags());
        rustc.arg(format!("-Ldependency={}", self.recipe.library_dir.display()));
        // `cargo xtask` runs with these set, and a judge's `env!` would not find them.
        let from_cargo = |name: &OsString| {
            name.to_str().is_some_and(|it| it.starts_with("CARGO") && it != "CARGO_HOME")
        };
        for name in env::vars_os().map(|(name, _)| name).filter(from_cargo) {
            rustc.env_remove(name);
        }
        rustc
    }

    pub fn cfg_flags(&self) -> impl Iterator<Item = String> {
        self.judge.iter().flat_map(|judge| &judge.cfg).map(|option| format!("--cfg={option}"))
    }

    /// The options of `cfg` that hold in each call.
    pub fn local_cfg(&self) -> Result<Vec<String>> {
        let output = programs::run(self.rustc().arg("--print=cfg"), self.cancel)?;
        let flags = self.cfg_flags().collect::<Vec<String>>().join(" ");
        anyhow::ensure!(output.success, "rustc refuses the judge's {flags}:\n{}", output.stderr);
        Ok(output.stdout.lines().map(String::from).collect())
    }
}
