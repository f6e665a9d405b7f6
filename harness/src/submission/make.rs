//! Turns any kind of solution into the text to submit.

use super::single_file;
use anyhow::Result;
use gavel_build::judges::{Judge, USUAL_EDITIONS};
use gavel_build::plan::{Plan, Program};
use gavel_bundle::{self as bundle, Finished, Subject, Target};
use gavel_judge::engine::Engine;
use gavel_os::files;
use std::path::PathBuf;
use tempfile::TempDir;

/// The size to aim for when the judge is not known: the smallest limit of one that is.
pub const USUAL_SOURCE_LIMIT: usize = 65_535;

pub struct Submission {
    pub source: String,
    pub program: Program,
    /// Covers how the text was compiled.
    pub compiler_id: u128,
    /// Where the text is written if it is to be kept.
    pub kept_path: PathBuf,
    /// For Rust, with the folder that its program is in.
    pub bundled: Option<(Finished, TempDir)>,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub engine: &'a Engine<'a>,
    pub plan: &'a Plan,
    pub judge: Option<&'a Judge>,
    pub needs_executable: bool,
}

impl Request<'_> {
    pub fn make(&self) -> Result<Submission> {
        let Some(file) = self.single_file() else { return self.bundle() };
        let source = files::read_text(file)?;
        let dir = self
            .subject()
            .dir()
            .join(format!(".{}", self.plan.problem.name))
            .join(files::name(file));
        let program = single_file::program(self.engine, self.plan, file, &source, &dir)?;
        Ok(Submission {
            source,
            compiler_id: files::fingerprint(&program),
            program,
            kept_path: self.kept_path(),
            bundled: None,
        })
    }

    /// Where the file is left for the user to read or to upload.
    pub fn kept_path(&self) -> PathBuf {
        let problem = &self.plan.problem.name;
        let name = self.single_file().map_or("rs".into(), |it| files::name(it));
        let name = format!("{problem}.{name}");
        self.subject().dir().join(name)
    }

    fn subject(&self) -> Subject<'_> {
        Subject { builder: &self.engine.builder, plan: self.plan, judge: self.judge }
    }

    /// The file of a solution that is not in Rust.
    fn single_file(&self) -> Option<&PathBuf> {
        let source = &self.plan.entries[0].source;
        source.file().filter(|_| !source.is_rust())
    }

    fn bundle(&self) -> Result<Submission> {
        let limit = self.judge.and_then(|judge| judge.source_limit);
        let target = Target {
            editions: self.judge.map_or(&USUAL_EDITIONS, |judge| &judge.editions),
            max_bytes: limit.map_or(USUAL_SOURCE_LIMIT, |limit| limit.0 as usize),
            needs_executable: self.needs_executable,
        };
        let (finished, work) = bundle::make(&self.subject(), target)?;
        Ok(Submission {
            source: finished.source.clone(),
            compiler_id: files::fingerprint(&(
                finished.edition,
                self.judge.map(|judge| &judge.cfg),
            )),
            program: Program::executable(&finished.executable),
            kept_path: self.kept_path(),
            bundled: Some((finished, work)),
        })
    }

    pub fn analyse_libraries(&self) -> Result<()> {
        bundle::analyse_libraries(&self.subject())
    }
}
