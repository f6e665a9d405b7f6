//! A problem's checker and interactor. `P` is a source at first, and then the built program.

use super::Source;
use anyhow::{Result, bail, ensure};
use gavel_os::files;
use gavel_os::invocation::program;
use gavel_text::units::Time;
use gavel_workspace::cases::{Data, Suite};
use gavel_workspace::config::{self, Protocol};
use gavel_workspace::{Problem, Role, case_dir};
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_TIME: Time = Time(Duration::from_secs(10));

#[derive(Clone, Hash)]
pub struct Jury<P> {
    pub checker: Option<Juror<P>>,
    pub interactor: Option<Juror<P>>,
}

/// A checker or an interactor.
#[derive(Clone, Hash)]
pub struct Juror<P> {
    pub program: P,
    pub terms: Terms,
}

/// How a juror is called.
#[derive(Clone, Hash)]
pub struct Terms {
    pub role: Role,
    pub protocol: Protocol,
    /// After the protocol's own arguments.
    pub args: Vec<String>,
    pub time: Time,
    /// The case directory.
    pub dir: PathBuf,
    /// Written in the problem's `kit/`.
    pub is_kit: bool,
    pub needs_answer: bool,
    /// Other files that it may read.
    pub support: Vec<Data>,
}

impl<P> Jury<P> {
    pub fn is_empty(&self) -> bool {
        self.checker.is_none() && self.interactor.is_none()
    }

    pub fn jurors(&self) -> impl Iterator<Item = &Juror<P>> {
        self.checker.iter().chain(&self.interactor)
    }

    pub fn try_map<Q>(&self, convert: impl Fn(&Juror<P>) -> Result<Q>) -> Result<Jury<Q>> {
        let one = |juror: &Juror<P>| {
            anyhow::Ok(Juror { program: convert(juror)?, terms: juror.terms.clone() })
        };
        Ok(Jury {
            checker: self.checker.as_ref().map(one).transpose()?,
            interactor: self.interactor.as_ref().map(one).transpose()?,
        })
    }
}

impl Juror<Source> {
    /// Whether its command names a file or a folder outside the case directory. That may lead to
    /// further files, as a script does to its modules, and no cache key can cover those.
    pub fn has_files_elsewhere(&self) -> bool {
        let dir = &self.terms.dir;
        let command = match &self.program {
            Source::Command { words, .. } => words.as_slice(),
            _ => &[],
        };
        // A shell takes a whole command line as one word.
        let words = command.iter().chain(&self.terms.args);
        let parts = words.flat_map(|word| word.split([' ', '=', ';']).chain([word.as_str()]));
        let mut paths = parts.map(|part| files::normalize(&dir.join(part)));
        paths.any(|path| !path.starts_with(dir) && (path.is_file() || path.is_dir()))
    }
}

impl Jury<Source> {
    pub fn of(problem: &Problem, suite: &Suite) -> Result<Self> {
        let name = &problem.name;
        let config = &suite.config;
        let checker = juror(Role::Checker, config.checker.as_ref(), problem, suite)?;
        let interactor = juror(Role::Interactor, config.interactor.as_ref(), problem, suite)?;
        match &interactor {
            None => ensure!(
                !config.interactive,
                "cases/{name}/problem.toml says that it is interactive, but it has no interactor; write one with `{} add-interactor {name}`",
                program()
            ),
            Some(interactor) => {
                ensure!(
                    config.input_file.is_none() && config.output_file.is_none(),
                    "cases/{name}/problem.toml: an interactive problem cannot have an input-file or output-file"
                );
                ensure!(
                    checker.is_none() || interactor.terms.protocol != Protocol::Kattis,
                    "{name} has a checker that would never run, since only a testlib interactor writes a log to check; remove it"
                );
            }
        }
        let jury = Self { checker, interactor };
        ensure!(
            config.score.is_none() || !jury.is_empty(),
            "cases/{name}/problem.toml has `score`, but nothing gives one; write a checker with `{} add-checker {name}`",
            program()
        );
        Ok(jury)
    }
}

fn juror(
    role: Role,
    external: Option<&config::ExternalProgram>,
    problem: &Problem,
    suite: &Suite,
) -> Result<Option<Juror<Source>>> {
    if external.is_none() && !problem.has(role) {
        return Ok(None);
    }
    let name = &problem.name;
    let dir = case_dir(&problem.name);
    let mut terms = Terms {
        role,
        protocol: Protocol::Kattis,
        args: Vec::new(),
        time: DEFAULT_TIME,
        dir: std::path::absolute(&dir)?,
        is_kit: true,
        needs_answer: false,
        support: suite.support.iter().cloned().chain(hidden_files(&dir)).map(Data::File).collect(),
    };
    let Some(external) = external else {
        return Ok(Some(Juror { program: Source::Kit(role), terms }));
    };
    if problem.has(role) {
        let source = role.source();
        let key = role.name();
        bail!("both crates/{name}/{source} and cases/{name}/problem.toml give a {key}; remove one");
    }
    let named_files = external.args.iter().map(|word| dir.join(word)).filter(|path| path.is_file());
    terms.support.extend(named_files.map(Data::File));
    let terms = Terms {
        protocol: external.protocol,
        args: external.args.clone(),
        time: external.time_limit.unwrap_or(DEFAULT_TIME),
        is_kit: false,
        needs_answer: external.needs_answer,
        ..terms
    };
    Ok(Some(Juror { program: Source::of_external(external, &dir), terms }))
}

/// The list of a case directory leaves these out, but a juror can read them.
fn hidden_files(dir: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(dir).follow_links(true).sort_by_file_name();
    let paths = entries.into_iter().flatten().filter(|it| it.file_type().is_file());
    let is_hidden = |path: &PathBuf| {
        path.iter().any(|name| name.as_encoded_bytes().starts_with(b".") && name != ".gitignore")
    };
    paths.map(|entry| entry.into_path()).filter(is_hidden)
}
