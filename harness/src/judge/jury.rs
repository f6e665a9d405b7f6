//! Checkers and interactors: finding them, calling them, and reading their rulings.

use super::limits::{crash_cause, helper_limits};
use crate::build::{Artifacts, cpp};
use crate::cancel::Cancel;
use crate::os::{Launch, Status, Stop};
use crate::run::{self, Excerpt, Finished};
use crate::workspace::cases::{Case, Data, Suite};
use crate::workspace::config::Protocol;
use crate::workspace::units::Time;
use crate::workspace::{Problem, Role, Workspace, case_dir};
use crate::{files, text};
use anyhow::{Context, Result, bail, ensure};
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};
use tempfile::TempDir;

const DEFAULT_TIME: Time = Time(Duration::from_secs(10));
const MAX_PRINTED_BYTES: u64 = 64 << 20;
const MAX_FEEDBACK_BYTES: u64 = 16 << 10;
const SCRIPT_EXTENSIONS: &[&str] = &["py", "sh", "bash", "rb", "pl", "js", "lua", "php", "jar"];
/// Interpreters exit with 1 or 2 when a script crashes, as testlib does to reject.
const CRASH_MARKS: &[&str] = &[
    "Traceback (most recent call last)",
    "SyntaxError",
    "IndentationError",
    "TabError",
    ": Syntax error",
    ": syntax error",
    "Exception in thread",
    "Error: Could not find or load main class",
    ": No module named",
    ": can't open file",
    "\nNode.js v",
];

#[derive(Clone)]
pub struct Jury {
    role: Role,
    pub program: PathBuf,
    /// Before the protocol's arguments, and after them.
    leading: Vec<String>,
    trailing: Vec<String>,
    pub protocol: Protocol,
    pub time: Time,
    dir: PathBuf,
    /// Written in the problem's `kit/`.
    pub in_rust: bool,
    /// Every file that may bear on a ruling.
    pub ingredients: Vec<PathBuf>,
}

pub struct Ruling {
    pub accepted: bool,
    pub said: Excerpt,
}

/// The files of one call.
pub struct Hearing<'a> {
    jury: &'a Jury,
    folder: TempDir,
    pub launch: Launch,
}

impl Jury {
    /// The problem's checker or interactor, if it has one.
    pub fn find(
        role: Role,
        workspace: &Workspace,
        problem: &Problem,
        suite: &Suite,
        artifacts: &Artifacts,
        cancel: &Cancel,
    ) -> Result<Option<Self>> {
        let (name, key) = (&problem.name, role.name());
        let external =
            if role == Role::Checker { &suite.config.checker } else { &suite.config.interactor };
        let dir = case_dir(name);
        let program = match external {
            None if !problem.has(role) => return Ok(None),
            None => artifacts.kit(problem, role)?,
            Some(_) if problem.has(role) => {
                bail!(
                    "both crates/{name}/{} and cases/{name}/problem.toml give a {key}; remove one",
                    role.source()
                )
            }
            Some(external) => match external.command.as_slice() {
                [] => cpp::compile(workspace, &dir, &external.sources, &suite.support, cancel)?,
                command => locate(command, &dir).with_context(|| {
                    format!("the {key} in cases/{name}/problem.toml is missing")
                })?,
            },
        };
        let mut jury = Self {
            role,
            ingredients: vec![program.clone()],
            program,
            leading: Vec::new(),
            trailing: Vec::new(),
            protocol: Protocol::Kattis,
            time: DEFAULT_TIME,
            dir: workspace.root.join(&dir),
            in_rust: external.is_none(),
        };
        if let Some(external) = external {
            jury.leading = external.command.iter().skip(1).cloned().collect();
            jury.trailing = external.args.clone();
            jury.protocol = external.protocol;
            jury.time = external.time_limit.unwrap_or(DEFAULT_TIME);
        }
        let named = jury.leading.iter().chain(&jury.trailing).map(|word| dir.join(word));
        jury.ingredients
            .extend(named.filter(|path| path.is_file()).chain(suite.support.iter().cloned()));
        Ok(Some(jury))
    }

    pub fn accepting_status(&self) -> Status {
        Status::Code(if self.protocol == Protocol::Kattis { 42 } else { 0 })
    }

    pub fn check(
        &self,
        case: &Case,
        output: &[u8],
        scratch: &Path,
        cancel: &Cancel,
    ) -> Result<Ruling> {
        let hearing = self.prepare(case, scratch)?;
        files::create(&hearing.output_path(), output)?;
        let stdin = match self.protocol {
            Protocol::Testlib => run::no_input()?,
            Protocol::Kattis => files::open(&hearing.output_path())?.into(),
        };
        let ran = run::run(&hearing.launch, stdin, MAX_PRINTED_BYTES, cancel);
        let (finished, stdout) = ran.context("the checker could not start")?;
        hearing.ruling(&finished, &stdout)
    }

    pub fn prepare(&self, case: &Case, scratch: &Path) -> Result<Hearing<'_>> {
        let folder = tempfile::tempdir_in(scratch)?;
        let within = |name: &str| folder.path().join(name);
        let input = case.input.as_file(within("input"))?;
        let answer =
            case.answer.as_ref().unwrap_or(&Data::Bytes(Vec::new())).as_file(within("answer"))?;
        let paths: [OsString; 3] = match self.protocol {
            Protocol::Testlib => [input.into(), within("output").into(), answer.into()],
            // The empty name leaves the separator at the end that Kattis requires.
            Protocol::Kattis => [input.into(), answer.into(), within("").into()],
        };
        let launch = Launch::new(&self.program, &self.dir, helper_limits(self.time.0));
        let launch = launch.with_args(&self.leading).with_args(paths).with_args(&self.trailing);
        Ok(Hearing { jury: self, folder, launch })
    }
}

impl Hearing<'_> {
    /// The solution's output for a checker; the log that a testlib interactor writes.
    pub fn output_path(&self) -> PathBuf {
        self.folder.path().join("output")
    }

    /// Fails unless the program ended with one of its protocol's two verdicts.
    pub fn ruling(&self, run: &Finished, stdout: &[u8]) -> Result<Ruling> {
        let mut said = Vec::new();
        for name in ["judgemessage.txt", "teammessage.txt"] {
            if let Ok(file) = fs::File::open(self.folder.path().join(name)) {
                file.take(MAX_FEEDBACK_BYTES).read_to_end(&mut said)?;
                said.push(b'\n');
            }
        }
        let stderr = run.stderr.text();
        said.extend([&run.stderr.bytes(), stdout].concat());
        let said = Excerpt::of(said.trim_ascii());
        let (status, protocol) = (run.exit.status, self.jury.protocol);
        let fault = match (run.exit.stopped, status, protocol) {
            (Some(Stop::Cpu | Stop::Idle), ..) => {
                format!("did not finish within {}", self.jury.time)
            }
            (Some(Stop::Memory), ..) => "ran out of memory".to_owned(),
            (Some(Stop::Asked), ..) => "printed without end".to_owned(),
            _ if status == self.jury.accepting_status() => {
                return Ok(Ruling { accepted: true, said });
            }
            (_, Status::Code(1 | 2), Protocol::Testlib) if interpreter_crashed(&stderr) => {
                format!("crashed and {status}")
            }
            (_, Status::Code(1 | 2 | 8), Protocol::Testlib)
            | (_, Status::Code(43), Protocol::Kattis) => {
                return Ok(Ruling { accepted: false, said });
            }
            _ if self.jury.in_rust => {
                bail!("the {} {}", self.jury.role.name(), crash_cause(status, &stderr))
            }
            (_, Status::Code(3), Protocol::Testlib) => {
                format!("{status}: it blames the input, the answer or itself")
            }
            (_, Status::Code(7), Protocol::Testlib) => {
                format!("{status}: a score, which is neither pass nor fail")
            }
            (_, Status::Code(_), Protocol::Testlib) => {
                format!("{status}; under testlib 0 accepts, and 1 or 2 rejects")
            }
            (_, Status::Code(_), Protocol::Kattis) => {
                format!("{status}; under kattis 42 accepts and 43 rejects")
            }
            (_, Status::Signal(_), _) => status.to_string(),
        };
        bail!("the {} {fault}\n{}", self.jury.role.name(), said.text())
    }
}

impl Ruling {
    pub fn summary(&self) -> Option<String> {
        self.said.text().lines().next().map(|line| text::clip(line, 200))
    }
}

/// A rejection that quotes the solution's output starts with testlib's own words.
fn interpreter_crashed(stderr: &str) -> bool {
    !stderr.starts_with("wrong ") && CRASH_MARKS.iter().any(|mark| stderr.contains(mark))
}

/// The program that a shell in `dir` would start, or else a file of that name there.
fn locate(command: &[String], dir: &Path) -> Result<PathBuf> {
    let is_script = |word: &&String| {
        !word.contains(' ') && files::has_extension(word.as_ref(), SCRIPT_EXTENSIONS)
    };
    for script in command[1..].iter().filter(is_script) {
        ensure!(dir.join(script).exists(), "there is no {}", dir.join(script).display());
    }
    let program = Path::new(&command[0]);
    let on_path =
        env::var_os("PATH").filter(|_| program.components().count() == 1).unwrap_or_default();
    let folders =
        env::split_paths(&on_path).filter(|folder| folder.is_absolute()).chain([dir.to_owned()]);
    let found = folders.map(|folder| folder.join(program)).find(|path| path.is_file());
    let found = found
        .with_context(|| format!("`{}` is neither in {} nor on PATH", command[0], dir.display()))?;
    Ok(std::path::absolute(found)?)
}
