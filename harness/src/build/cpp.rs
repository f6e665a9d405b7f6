//! Compiles a C++ checker or interactor, once for each content.

use super::tool;
use crate::cancel::Cancel;
use crate::files;
use crate::workspace::Workspace;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use xxhash_rust::xxh3::Xxh3Default;

pub const SOURCE_EXTENSIONS: &[&str] = &["cpp", "cc", "cxx", "c++", "C", "c"];

/// `sources` are relative to `dir`. Any of the `support` files may be a header of theirs.
pub fn compile(
    workspace: &Workspace,
    dir: &Path,
    sources: &[String],
    support: &[PathBuf],
    cancel: &Cancel,
) -> Result<PathBuf> {
    let sources: Vec<PathBuf> = sources.iter().map(|source| dir.join(source)).collect();
    let mut content = Xxh3Default::new();
    let neighbours = support.iter().filter(|file| !files::has_extension(file, &["txt", "md"]));
    for file in sources.iter().chain(neighbours) {
        content.update(files::relative(file, dir).as_bytes());
        content.update(&files::digest(file)?.to_le_bytes());
    }
    let out_dir = workspace.state.join("cpp");
    let program = out_dir.join(format!("{:032x}{}", content.digest128(), env::consts::EXE_SUFFIX));
    if program.exists() {
        return Ok(program);
    }
    fs::create_dir_all(&out_dir)?;
    let draft_dir = tempfile::tempdir_in(&out_dir)?;
    let draft = draft_dir.path().join(files::name(&program));
    let compiler = env::var("CXX").unwrap_or_default();
    let mut words = compiler.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or("c++"));
    command.args(["-O2", "-std=gnu++20"]).args(words).arg("-o").arg(&draft).args(&sources);
    let first = sources.first().context("no sources")?;
    command.arg("-I").arg(files::parent(first));
    let first = first.display();
    let output = tool::run(&mut command, cancel)
        .with_context(|| format!("{first} needs a C++ compiler; install one or name it in CXX"))?;
    ensure!(output.success, "{first} does not compile\n{}", output.stderr);
    fs::rename(draft, &program)?;
    Ok(program)
}
