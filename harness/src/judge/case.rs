//! Judges one case.

use super::Verdict;
use super::jury::{Jury, Ruling};
use super::limits::{self, solution_limits};
use crate::build::Artifacts;
use crate::cancel::Cancel;
use crate::compare::Mode;
use crate::os::{Launch, Limits, Stop, Usage};
use crate::run::dialogue::{Transcript, converse};
use crate::run::{self, Excerpt, Finished};
use crate::workspace::cases::{Case, Suite};
use crate::workspace::config::{Config, Protocol};
use crate::workspace::{Problem, Role, Workspace};
use crate::{files, text, ui};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

/// Everything needed to judge any case of one problem.
#[derive(Clone)]
pub struct Judge {
    pub config: Config,
    pub solution: PathBuf,
    /// Where the solution is stopped.
    pub limits: Limits,
    pub checker: Option<Jury>,
    pub interactor: Option<Jury>,
    /// An absolute folder for temporary files, and where solutions run.
    pub scratch: PathBuf,
}

pub struct Outcome {
    pub verdict: Verdict,
    /// `None` for a plain pass, and for a mismatch, which the report words.
    pub message: Option<String>,
    pub usage: Usage,
    pub output: Vec<u8>,
    /// The answer, if the output was compared with it and differs.
    pub missed_answer: Option<Vec<u8>>,
    pub stderr: Excerpt,
    pub ruling: Option<Ruling>,
    pub transcript: Option<Transcript>,
    /// It missed the time limit in a way that other running cases could explain.
    narrow_miss: bool,
}

/// Lets a case run while no other does.
pub struct Solitude(Option<RwLock<()>>);

impl Solitude {
    pub fn new(parallel: bool) -> Self {
        Self(parallel.then(RwLock::default))
    }
}

impl Outcome {
    fn new(verdict: Verdict, message: Option<String>) -> Self {
        Self {
            verdict,
            message,
            usage: Usage::default(),
            output: Vec::new(),
            missed_answer: None,
            stderr: Excerpt::default(),
            ruling: None,
            transcript: None,
            narrow_miss: false,
        }
    }

    /// Unchecked, unless the run itself failed.
    fn of_run(run: Finished, config: &Config) -> Self {
        let outcome = match limits::failure(&run, config) {
            Some((verdict, message)) => Self::new(verdict, Some(message)),
            None => Self::new(Verdict::Unchecked, None),
        };
        let narrow_miss = outcome.verdict == Verdict::TimeLimit && run.exit.stopped.is_none();
        Self { usage: run.exit.usage, stderr: run.stderr, narrow_miss, ..outcome }
    }

    fn rule(&mut self, ruling: Result<Ruling>, by: Role) {
        (self.verdict, self.message) = match &ruling {
            Ok(ruling) if ruling.accepted => (Verdict::Accepted, ruling.summary()),
            Ok(ruling) => {
                let reason = ruling.summary().unwrap_or("rejected without a message".into());
                (Verdict::WrongAnswer, Some(format!("{}: {reason}", by.name())))
            }
            Err(error) => (Verdict::Error, Some(format!("{error:#}"))),
        };
        self.ruling = ruling.ok();
    }
}

impl Judge {
    pub fn new(
        workspace: &Workspace,
        problem: &Problem,
        suite: &Suite,
        (solution, artifacts): (PathBuf, &Artifacts),
        scratch: &Path,
        cancel: &Cancel,
    ) -> Result<Self> {
        let find = |role: Role| Jury::find(role, workspace, problem, suite, artifacts, cancel);
        let (checker, interactor) = (find(Role::Checker)?, find(Role::Interactor)?);
        let (name, config) = (&problem.name, suite.config.clone());
        match &interactor {
            None => ensure!(
                !config.interactive,
                "cases/{name}/problem.toml says that it is interactive, but it has no interactor; write one with `{} add-interactor {name}`",
                ui::program()
            ),
            Some(interactor) => {
                ensure!(
                    !config.uses_named_files(),
                    "cases/{name}/problem.toml: an interactive problem cannot have an input-file or output-file"
                );
                ensure!(
                    checker.is_none() || interactor.protocol == Protocol::Testlib,
                    "{name} has a checker that would never run, since only a testlib interactor writes a log to check; remove it"
                );
            }
        }
        let limits = solution_limits(&config);
        Ok(Self {
            config,
            solution,
            limits,
            checker,
            interactor,
            scratch: std::path::absolute(scratch)?,
        })
    }

    pub fn can_check(&self, case: &Case) -> bool {
        case.answer.is_some() || self.checker.is_some() || self.interactor.is_some()
    }

    /// Runs the case a second time, alone, if load may have decided it. `None` if cancelled.
    pub fn judge(&self, case: &Case, solitude: &Solitude, cancel: &Cancel) -> Option<Outcome> {
        let Some(lock) = &solitude.0 else {
            return self.judge_once(case, cancel);
        };
        let shared = lock.read().unwrap_or_else(PoisonError::into_inner);
        let outcome = self.judge_once(case, cancel)?;
        drop(shared);
        if !outcome.narrow_miss {
            return Some(outcome);
        }
        let _alone = lock.write().unwrap_or_else(PoisonError::into_inner);
        self.judge_once(case, cancel)
    }

    fn judge_once(&self, case: &Case, cancel: &Cancel) -> Option<Outcome> {
        let outcome = cancel.check().and_then(|()| match &self.interactor {
            Some(interactor) => self.judge_dialogue(interactor, case, cancel),
            None => self.judge_output(case, cancel),
        });
        let outcome = outcome
            .unwrap_or_else(|error| Outcome::new(Verdict::Error, Some(format!("{error:#}"))));
        (outcome.verdict != Verdict::Error || !cancel.is_set()).then_some(outcome)
    }

    fn launch(&self, dir: &Path) -> Launch {
        Launch::new(&self.solution, dir, self.limits)
    }

    fn judge_output(&self, case: &Case, cancel: &Cancel) -> Result<Outcome> {
        let (run, output) = self.run_solution(case, cancel)?;
        let mut outcome = Outcome::of_run(run, &self.config);
        if outcome.verdict.is_failure() {
            return Ok(Outcome { output: output.unwrap_or_default(), ..outcome });
        }
        let Some(output) = output else {
            let name = self.config.output_file.as_ref().map_or("", |name| &name.0);
            let message = format!(
                "it did not write {name}; `contest::main_with_files` in src/main.rs does that"
            );
            return Ok(Outcome {
                verdict: Verdict::WrongAnswer,
                message: Some(message),
                ..outcome
            });
        };
        if let Some(checker) = &self.checker {
            outcome.rule(checker.check(case, &output, &self.scratch, cancel), Role::Checker);
        } else if let Some(answer) = &case.answer {
            let (answer, rules) = (answer.read()?, self.config.rules());
            if rules.accepts(&answer, &output) {
                outcome.verdict = Verdict::Accepted;
            } else {
                ensure!(
                    rules.mode == Mode::Exact || !text::is_utf16(&answer),
                    "the answer file is UTF-16; save it as UTF-8"
                );
                (outcome.verdict, outcome.missed_answer) =
                    (Verdict::WrongAnswer, Some(answer.into_owned()));
            }
        }
        Ok(Outcome { output, ..outcome })
    }

    /// The output is `None` if it belongs in a file that was not written.
    fn run_solution(&self, case: &Case, cancel: &Cancel) -> Result<(Finished, Option<Vec<u8>>)> {
        let config = &self.config;
        let private =
            config.uses_named_files().then(|| tempfile::tempdir_in(&self.scratch)).transpose()?;
        let dir = private.as_ref().map_or(self.scratch.as_path(), |dir| dir.path());
        let stdin = match &config.input_file {
            Some(name) => files::create(&dir.join(&name.0), case.input.open()?)
                .map(|()| run::no_input())??,
            None => case.input.open()?.into(),
        };
        let (mut run, stdout) = run::run(&self.launch(dir), stdin, config.output_limit.0, cancel)?;
        let Some(name) = &config.output_file else {
            return Ok((run, Some(stdout)));
        };
        let path = dir.join(&name.0);
        let output = path.is_file().then(|| files::read(&path)).transpose()?;
        run.flooded |=
            output.as_ref().is_some_and(|output| output.len() as u64 > config.output_limit.0);
        Ok((run, output))
    }

    fn judge_dialogue(&self, interactor: &Jury, case: &Case, cancel: &Cancel) -> Result<Outcome> {
        let launch = self.launch(&self.scratch);
        let mut hearing = interactor.prepare(case, &self.scratch)?;
        hearing.launch.limits.wall += launch.limits.wall;
        let (accepting, output_limit) = (interactor.accepting_status(), self.config.output_limit.0);
        let dialogue = converse(&launch, &hearing.launch, accepting, output_limit, cancel)
            .context("the dialogue failed")?;
        let (ours, theirs) = (dialogue.solution.exit, dialogue.interactor.exit);
        let ruling = hearing.ruling(&dialogue.interactor, b"");
        let mut outcome = Outcome::of_run(dialogue.solution, &self.config);
        let accepted = ruling.as_ref().is_ok_and(|ruling| ruling.accepted);
        // An interactor that hangs is at fault even if the solution gave out while waiting.
        let solution_decides = outcome.verdict.is_failure()
            && theirs.stopped.is_none()
            && (accepted || dialogue.solution_failed_first);
        if !solution_decides {
            outcome.rule(ruling, Role::Interactor);
        }
        if let (Some(checker), Verdict::Accepted) = (&self.checker, outcome.verdict) {
            let log = fs::read(hearing.output_path()).unwrap_or_default();
            outcome.rule(checker.check(case, &log, &self.scratch, cancel), Role::Checker);
        }
        // Each side looks idle while the other waits for a core.
        let stalled = dialogue.transcript.longest_silence > Duration::from_secs(1);
        let interactor_was_busy = !stalled || theirs.usage.cpu > theirs.usage.wall / 10;
        outcome.narrow_miss |= match (ours.stopped, theirs.stopped) {
            (Some(Stop::Idle), None) => interactor_was_busy,
            (Some(Stop::Asked), Some(Stop::Idle)) => true,
            _ => false,
        };
        if let (Some(message), Some(Stop::Idle), true) =
            (&mut outcome.message, ours.stopped, solution_decides && stalled)
        {
            *message += "; both sides were waiting, so call `writer.flush()?` after every question";
        }
        Ok(Outcome { transcript: Some(dialogue.transcript), ..outcome })
    }
}
