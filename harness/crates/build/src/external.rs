//! Programs that are not compiled from the problem's crate or from C++: commands, Python files,
//! folders with scripts, and Cargo packages.

use super::cache::{self, Made};
use super::sources::Reading;
use super::{BuildError, Builder, Built, Request};
use crate::plan::{PYTHON_MODULES, Program};
use anyhow::{Context, Result, ensure};
use gavel_os::files::drafts::copy_tree;
use gavel_os::{self as os, files, programs};
use gavel_workspace::cases::Data;
use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

const SCRIPT_EXTENSIONS: &[&str] = &["py", "sh", "bash", "rb", "pl", "js", "lua", "php", "jar"];
const PYTHON_SYNTAX_CHECK: &str =
    "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[2], 'exec')";

/// The program that a shell in `dir` would start, or else a file of that name there.
pub fn command(words: &[String], dir: &Path) -> Result<Program> {
    let is_script = |word: &&String| {
        !word.contains(' ') && files::has_extension(word.as_ref(), SCRIPT_EXTENSIONS)
    };
    for script in words[1..].iter().filter(is_script) {
        ensure!(
            dir.join(script).exists(),
            "it is missing: there is no {}",
            files::shown(&dir.join(script))
        );
    }
    let first = &words[0];
    let local = ["", EXE_SUFFIX]
        .iter()
        .map(|end| dir.join(format!("{first}{end}")))
        .find(|it| it.is_file());
    let is_bare = Path::new(first).components().count() == 1;
    let found = match local {
        Some(local) if !is_bare => local,
        Some(local) => programs::find(first).unwrap_or(local),
        None if is_bare => programs::find(first).context("it is missing")?,
        None => anyhow::bail!("it is missing: there is no {}", files::shown(&dir.join(first))),
    };
    let mut program = Program::executable(&std::path::absolute(found)?);
    for word in &words[1..] {
        let path = std::path::absolute(dir.join(word)).ok().filter(|path| path.is_file());
        program.command.push(word.into());
        program.files.extend(path.map(Data::File));
    }
    Ok(program)
}

/// The words that start a file which may be a script. Packages lose the modes of their files, and
/// Windows reads no `#!` line, so that line is followed here.
fn script_command(path: &Path) -> Result<Vec<OsString>> {
    let mut head = Vec::new();
    files::open(path)?.take(256).read_to_end(&mut head)?;
    if head.contains(&0) {
        os::make_executable(path)?;
        return Ok(vec![path.into()]);
    }
    let head = String::from_utf8_lossy(&head);
    let line = head.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or("sh");
    let mut words =
        line.split_whitespace().skip_while(|word| word.ends_with("/env") || *word == "-S");
    let interpreter = Path::new(words.next().unwrap_or("sh"));
    let is_here = interpreter.is_absolute() && interpreter.is_file();
    let interpreter =
        if is_here { interpreter.to_owned() } else { programs::find(&files::name(interpreter))? };
    Ok([interpreter.into()]
        .into_iter()
        .chain(words.map(OsString::from))
        .chain([path.into()])
        .collect())
}

impl Builder<'_> {
    pub(super) fn python(&self, path: &Path, request: Request) -> Result<Built, BuildError> {
        let python = programs::find("python3")?;
        let slot = format!("{}/py-{:08x}", request.problem.name, files::fingerprint(&path) as u32);
        let modules = path.with_file_name(PYTHON_MODULES);
        let has_modules = files::parent(path).ends_with("solutions") && modules.is_dir();
        let key = files::fingerprint(&(
            &python,
            has_modules.then(|| cache::digest(&modules)).transpose()?,
        ));
        let cached = self.cache.obtain(&slot, key, |dir| {
            if has_modules {
                copy_tree(&modules, dir)?;
            }
            let copy = dir.join("main.py");
            fs::copy(path, &copy)?;
            // Without Python, Windows has a program of that name that only points to its Store.
            if !programs::run(Command::new(&python).args(["-I", "-c", "pass"]), &self.cancel)?
                .success
            {
                let path = python.display();
                return Err(anyhow::anyhow!("{path} does not run Python; install Python 3").into());
            }
            let mut check = Command::new(&python);
            self.run_compiler(
                check.args(["-I", "-c", PYTHON_SYNTAX_CHECK]).arg(&copy).arg(files::shown(path)),
            )?;
            Ok(Made { reading: Reading::of_files([path.to_owned()]), warnings: Vec::new() })
        })?;
        let mut built = cached.built("main.py");
        // Among solutions, one called `random.py` would hide that module from the others.
        // Elsewhere a script may import its neighbours, so it runs where it is.
        if !files::parent(path).ends_with("solutions") {
            built.program = Program::executable(&std::path::absolute(path)?);
        }
        built.program.command.insert(0, python.into());
        Ok(built)
    }

    /// Runs `build`, if there is one, in a copy of the folder.
    pub(super) fn scripts(&self, source_dir: &Path, request: Request) -> Result<Built, BuildError> {
        let slot = format!(
            "{}/scripts-{:08x}",
            request.problem.name,
            files::fingerprint(&source_dir) as u32
        );
        let cached = self.cache.obtain(&slot, cache::digest(source_dir)?, |dir| {
            copy_tree(source_dir, dir)?;
            if dir.join("build").is_file() {
                (self.progress)(&format!("Building {}", files::shown(source_dir)));
                let words = script_command(&dir.join("build"))?;
                self.run_compiler(Command::new(&words[0]).args(&words[1..]).current_dir(dir))?;
            }
            Ok(Made { reading: Reading::of_files(files::walk(source_dir)?), warnings: Vec::new() })
        })?;
        let run = cached.dir.join("run");
        if !run.is_file() {
            return Err(anyhow::anyhow!(
                "{} has no `run`, and builds none",
                files::shown(source_dir)
            )
            .into());
        }
        let mut built = cached.built("run");
        built.program.command = script_command(&run)?;
        Ok(built)
    }

    /// Builds all binaries of a Cargo package, with its own versions and settings.
    pub(super) fn package(
        &self,
        source_dir: &Path,
        binary: &str,
        request: Request,
    ) -> Result<Built, BuildError> {
        let (problem, id) = (&request.problem.name, files::fingerprint(&source_dir) as u32);
        let slot = format!("{problem}/package-{id:08x}");
        let build_dir = self.workspace.state.cargo_of(problem).join(format!("{id:08x}"));
        let sources = package_files(source_dir)?;
        let cached = self.cache.obtain(&slot, files::fingerprint(&sources), |dir| {
            for executable in self.cargo_binaries(source_dir, &sources, &build_dir)? {
                fs::copy(&executable, dir.join(files::name(&executable)))?;
            }
            Ok(Made { reading: Reading::of_files(sources.clone()), warnings: Vec::new() })
        })?;
        let file = format!("{binary}{EXE_SUFFIX}");
        if !cached.dir.join(&file).is_file() {
            return Err(
                anyhow::anyhow!("{} has no binary `{binary}`", files::shown(source_dir)).into()
            );
        }
        Ok(cached.built(&file))
    }

    fn cargo_binaries(
        &self,
        source_dir: &Path,
        sources: &[PathBuf],
        dir: &Path,
    ) -> Result<Vec<PathBuf>, BuildError> {
        let _lock = files::lock(&dir.join("lock"), &self.cancel)?;
        let copy = dir.join("package");
        // Fresh copies have fresh dates, which cargo goes by.
        _ = fs::remove_dir_all(&copy);
        for file in sources {
            files::create(&copy.join(files::relative(file, source_dir)), files::open(file)?)?;
        }
        let manifest_path = copy.join("Cargo.toml");
        let manifest = files::read_text(&source_dir.join("Cargo.toml"))?;
        if !manifest.contains("[workspace]") {
            files::replace(&manifest_path, format!("{manifest}\n[workspace]\n").as_bytes())?;
        }
        let mut cargo = self.toolchain()?.cargo_for_copy("build", &manifest_path);
        cargo.args(["--release", "--bins", "--message-format=json-render-diagnostics"]);
        cargo.arg("--target-dir").arg(copy.join("../target"));
        cargo.env("CARGO_ENCODED_RUSTFLAGS", "--cap-lints=allow");
        let output = programs::run_showing(&mut cargo, &self.cancel, self.progress)?;
        if !output.success {
            let first_error = output.stderr.find("error").unwrap_or(0);
            return Err(BuildError::of_messages(output.stderr[first_error..].to_owned()));
        }
        let messages = output
            .stdout
            .lines()
            .filter_map(|it| serde_json::from_str::<serde_json::Value>(it).ok());
        Ok(messages.filter_map(|message| Some(message["executable"].as_str()?.into())).collect())
    }
}

fn package_files(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut sources = files::walk(dir)?;

    sources.sort();
    Ok(sources)
}
