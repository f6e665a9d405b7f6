//! Checks that a bundle needs no Rust that is newer than the judge's.

use super::compile::Input;
use super::compiler::Compiler;
use anyhow::Result;
use gavel_build::judges::Judge;
use gavel_build::{Diagnostic, RustVersion};
use gavel_os::{files, programs};
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

const LINT: &str = "clippy::incompatible_msrv";

pub enum Outcome {
    Fits,
    /// What could not be checked, and how to have it checked.
    NotAllChecked(String),
    Refused(String),
}

pub fn check(compiler: &Compiler, input: Input) -> Result<Outcome> {
    let Some(judge) = compiler.judge else { return Ok(Outcome::Fits) };
    let Some(wanted) = judge.rust else {
        let note = format!(
            "{}'s version of Rust is not known, so it was not checked; see `rust` in {}",
            judge.name, judge.file
        );
        return Ok(Outcome::NotAllChecked(note));
    };
    if compiler.version.is_some_and(|own| own <= wanted) {
        return Ok(Outcome::Fits);
    }
    let too_new = |message: String| Outcome::Refused(too_new(compiler, judge, wanted, &message));
    if let Some(toolchain) = installed_toolchain(compiler, wanted)
        && let Some(outcome) = with_toolchain(compiler, input, &toolchain)?
    {
        return Ok(outcome.map_or_else(too_new, |()| Outcome::Fits));
    }
    if let Some(Err(message)) = with_clippy(compiler, input, wanted)? {
        return Ok(too_new(message));
    }
    // Clippy sees neither new syntax nor new `impl` blocks of std.
    Ok(Outcome::NotAllChecked(format!(
        "{} has Rust {wanted}; to check that, run `rustup install {wanted}`",
        judge.name
    )))
}

fn too_new(compiler: &Compiler, judge: &Judge, wanted: RustVersion, message: &str) -> String {
    let own = compiler.version.map_or("a newer one".into(), |own| own.to_string());
    format!(
        "{message}\n{} has Rust {wanted}, and you have {own}. If the judge has a newer one by now, write rust = \"VERSION\" in {}",
        judge.name, judge.file
    )
}

fn installed_toolchain(compiler: &Compiler, wanted: RustVersion) -> Option<String> {
    let list =
        programs::run(Command::new("rustup").args(["toolchain", "list"]), compiler.cancel).ok()?;
    let mut names = list.stdout.lines().filter_map(|line| line.split(' ').next());
    names.find(|name| RustVersion::parse(name) == Some(wanted)).map(String::from)
}

/// The judge's crates must be compiled by that toolchain too, so its cargo runs. `None` if it
/// fails for a reason that is not in the bundle.
fn with_toolchain(
    compiler: &Compiler,
    input: Input,
    toolchain: &str,
) -> Result<Option<Result<(), String>>> {
    let dir = files::parent(compiler.dir).join(toolchain);
    let _lock = files::lock(&dir.join("lock"), compiler.cancel)?;
    files::replace(&dir.join("Cargo.toml"), manifest(input).as_bytes())?;
    files::replace(&dir.join(super::compile::FILE_NAME), input.text.as_str().as_bytes())?;
    let mut cargo = Command::new("rustup");
    cargo.args(["run", toolchain, "cargo", "rustc", "--profile=check", "--message-format=json"]);
    cargo
        .arg("--manifest-path")
        .arg(dir.join("Cargo.toml"))
        .arg("--target-dir")
        .arg(dir.join("target"));
    cargo.args(["--", "-Awarnings", "-Cdebug-assertions=off"]).args(compiler.cfg_flags());
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "").env_remove("RUSTC").env_remove("CARGO");
    for name in &input.findings.variables {
        cargo.env_remove(name);
    }
    let output = programs::run(&mut cargo, compiler.cancel)?;
    if output.success {
        return Ok(Some(Ok(())));
    }
    let mut diagnostics = Diagnostic::parse_from_cargo(&output.stdout).filter(Diagnostic::is_error);
    Ok(diagnostics.find_map(|error| {
        let origin = input.origin_of(&error)?;
        Some(Err(input.program.message_at(Some(origin), &error.message)))
    }))
}

fn manifest(input: Input) -> String {
    let mut dependencies = toml::Table::new();
    for &index in &input.findings.supplied {
        let krate = &input.program.crates[index];
        let mut entry = toml::Table::new();
        entry.insert("version".into(), format!("={}", krate.package.version).into());
        entry.insert("features".into(), krate.features.clone().into());
        dependencies.insert(krate.package.name.clone(), entry.into());
    }
    format!(
        "dependencies = {}\n[workspace]\n[package]\nname = 'bundle'\nversion = '0.0.0'\nedition = '{}'\n[[bin]]\nname = 'bundle'\npath = '{}'\n",
        toml::Value::from(dependencies),
        input.edition,
        super::compile::FILE_NAME,
    )
}

/// `None` if clippy is not installed.
fn with_clippy(
    compiler: &Compiler,
    input: Input,
    wanted: RustVersion,
) -> Result<Option<Result<(), String>>> {
    let settings = tempfile::tempdir_in(compiler.dir)?;
    files::create(&settings.path().join("clippy.toml"), format!("msrv = '{wanted}'").as_bytes())?;
    let mut clippy = compiler.command(clippy_driver(compiler.recipe.rustc.as_ref()));
    clippy.args(["--emit=metadata", "--error-format=json", "--cap-lints=allow"]);
    clippy.arg(format!("--force-warn={LINT}")).env("CLIPPY_CONF_DIR", settings.path());
    let compiled = compiler.compile(clippy, input).ok().filter(|it| it.error.is_none());
    compiler.cancel.check()?;
    Ok(compiled.map(|compiled| match compiled.diagnostics.iter().find(|it| it.lint() == LINT) {
        Some(found) => Err(input.program.message_at(input.origin_of(found), &found.message)),
        None => Ok(()),
    }))
}

/// The one of the same toolchain. Beside a bare `rustc` is a bare name, which PATH resolves.
fn clippy_driver(rustc: &Path) -> PathBuf {
    rustc.with_file_name(format!("clippy-driver{EXE_SUFFIX}"))
}
