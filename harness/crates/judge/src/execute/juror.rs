//! Calls a checker or an interactor under its protocol, and collects what it leaves behind.

use super::{Run, WorkDir, no_input, run};
use anyhow::{Context, Result};
use gavel_build::plan::{Job, Juror, Program, helper_limits};
use gavel_os::{self as os, Cancel, Launch, files};
use gavel_workspace::cases::Data;
use gavel_workspace::config::Protocol;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;

pub const MAX_PRINTED_BYTES: u64 = 64 << 20;
const MAX_FEEDBACK_BYTES: u64 = 16 << 10;

/// A checker or interactor that has ended.
#[derive(Deserialize, Serialize)]
pub struct JurorRun {
    pub run: Run,
    /// From the files of Kattis's feedback folder.
    pub message: String,
    pub score: Option<String>,
    pub next_input: Option<Vec<u8>>,
}

/// The paths of one call.
pub struct Call<'a> {
    juror: &'a Juror<Program>,
    pub input: PathBuf,
    answer: PathBuf,
    /// The solution's output for a checker, and the log that a testlib interactor writes.
    pub output: PathBuf,
    /// It lasts through all passes of a case. AtCoder's tools run in it.
    feedback_dir: PathBuf,
    /// Where the helper calls that AtCoder's tester starts in place of the solution.
    pub handover_address: PathBuf,
}

impl<'a> Call<'a> {
    pub fn new(juror: &'a Juror<Program>, job: Job, work_dir: &WorkDir) -> Result<Self> {
        let feedback_dir = work_dir.path("feedback");
        fs::create_dir_all(&feedback_dir)?;
        let answer = match (&job.case.answer, juror.terms.protocol) {
            (_, Protocol::Ahc) => PathBuf::new(),
            (Some(answer), _) => work_dir.copy_of(answer, "answer")?,
            (None, _) => work_dir.copy_of(&Data::Bytes(Vec::new()), "answer")?,
        };
        let input = work_dir.copy_of(&job.case.input, "input")?;
        Ok(Self {
            juror,
            input,
            answer,
            output: work_dir.path("output"),
            feedback_dir,
            handover_address: work_dir.path("h"),
        })
    }

    pub fn launch(&self) -> Launch {
        let input = OsString::from(&self.input);
        let output = OsString::from(&self.output);
        let answer = OsString::from(&self.answer);
        self.launch_with(match self.juror.terms.protocol {
            Protocol::Testlib => vec![input, output, answer],
            // The empty name leaves the separator at the end that Kattis requires.
            Protocol::Kattis => vec![input, answer, self.feedback_dir.join("").into()],
            Protocol::Ahc => vec![input, output],
        })
    }

    /// The ways to call AtCoder's tester, in the order to try them. Most take only the solution's
    /// command, but AHC003's wants the path of the input before it.
    pub fn tester_launches(&self) -> Result<[Launch; 2]> {
        let helper: Vec<OsString> = vec![
            os::own_executable()?.into(),
            os::HAND_OVER_FLAG.into(),
            self.handover_address.clone().into(),
        ];
        let after_input = [vec![self.input.clone().into()], helper.clone()].concat();
        Ok([helper, after_input].map(|args| self.launch_with(args)))
    }

    fn launch_with(&self, args: Vec<OsString>) -> Launch {
        let terms = &self.juror.terms;
        let mut command = self.juror.program.command.clone();
        let mut dir = &terms.dir;
        if terms.protocol == Protocol::Ahc {
            // It writes a picture where it runs, so it runs in a folder that is cleared afterwards.
            dir = &self.feedback_dir;
            for word in command.iter_mut().skip(1).filter(|word| terms.dir.join(word).is_file()) {
                *word = terms.dir.join(&word).into();
            }
        }
        let launch = Launch::new(&command, dir, helper_limits(terms.time.0));
        launch.with_args(args).with_args(&terms.args).with_env("RUST_BACKTRACE", 0)
    }

    /// Takes the feedback away, so that a further pass starts without it.
    pub fn collect(&self, run: Run) -> Result<JurorRun> {
        if self.juror.terms.protocol != Protocol::Kattis {
            return Ok(JurorRun { run, message: String::new(), score: None, next_input: None });
        }
        let take = |name: &str, limit: u64| -> Result<Option<Vec<u8>>> {
            let path = self.feedback_dir.join(name);
            let mut bytes = Vec::new();
            let Ok(file) = File::open(&path) else { return Ok(None) };
            file.take(limit).read_to_end(&mut bytes)?;
            Ok(fs::remove_file(path).map(|()| Some(bytes))?)
        };
        let text = |name: &str| -> Result<Option<String>> {
            Ok(take(name, MAX_FEEDBACK_BYTES)?
                .map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
        };
        let messages = [text("judgemessage.txt")?, text("teammessage.txt")?].into_iter().flatten();
        Ok(JurorRun {
            run,
            message: messages.map(|message| message.trim().to_owned() + "\n").collect(),
            score: text("score.txt")?.or(text("score_multiplier.txt")?),
            next_input: take("nextpass.in", u64::MAX)?,
        })
    }
}

/// Has a checker judge one output.
pub fn check(
    checker: &Juror<Program>,
    job: Job,
    output: &[u8],
    work_dir: &WorkDir,
    cancel: &Cancel,
) -> Result<JurorRun> {
    let call = Call::new(checker, job, work_dir)?;
    let output_file = work_dir.write("output", output)?;
    let stdin = match checker.terms.protocol {
        Protocol::Kattis => files::open(&output_file)?.into(),
        Protocol::Testlib | Protocol::Ahc => no_input()?,
    };
    let ran = run(&call.launch(), stdin, MAX_PRINTED_BYTES, cancel);
    call.collect(ran.context("the checker could not start")?)
}
