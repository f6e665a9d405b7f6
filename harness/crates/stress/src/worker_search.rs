//! Runs a range of cases inside one worker, and names the first that looks wrong.

use super::examine::HuntContext;
use super::maker::UNLIMITED;
use super::peer::{Heard, Peer, pack, unpack};
use anyhow::{Context, Result};
use gavel_build::plan::{Job, Juror, Program, helper_limits};
use gavel_judge::execute;
use gavel_judge::grade::{Ruling, ruling};
use gavel_os::Limits;
use gavel_workspace::cases::{Case, Data};
use std::ops::Range;

pub struct WorkerSearch<'a> {
    context: &'a HuntContext<'a>,
    worker: Option<Peer>,
    /// A Rust checker stays alive too.
    checker: Option<Peer>,
    /// Something used the worker's standard streams, so its outputs cannot be trusted.
    pub bypassed: bool,
}

impl<'a> WorkerSearch<'a> {
    pub fn new(context: &'a HuntContext) -> Self {
        Self { context, worker: None, checker: None, bypassed: false }
    }

    /// `moot` tells when the rest of the range no longer matters.
    pub fn first_suspect(
        &mut self,
        seed: u64,
        cases: Range<u64>,
        moot: impl Fn() -> bool,
    ) -> Result<Option<u64>> {
        let setup = &self.context.setup;
        let mut worker = self.worker.take().map_or_else(|| self.start_worker(), Ok)?;
        worker.progress.set_len(0)?;
        worker.send(
            b'H',
            &[&pack(&[seed, cases.start, cases.end, setup.jury.checker.is_some().into()])],
        )?;
        let mut finished = 0;
        let mut since = worker.time_taken();
        loop {
            let heard = worker.listen()?;
            self.bypassed |= worker.stray()?.is_some();
            if self.bypassed {
                return Ok(Some(cases.start));
            }
            match heard {
                Heard::Message(b'E', _) => break,
                Heard::Message(_, fields) => {
                    let [index, input, output, answer] = fields.as_slice() else {
                        return Ok(Some(cases.start));
                    };
                    if !self.looks_right(input, output, answer)? {
                        return Ok(unpack(index).pop());
                    }
                    since = worker.time_taken();
                }
                Heard::Silence if moot() => return Ok(None),
                Heard::Silence | Heard::Ended(_) => {
                    let now_finished = worker.progress.metadata()?.len();
                    if now_finished > finished {
                        (finished, since) = (now_finished, worker.time_taken());
                    }
                    let is_stuck = worker.time_taken() > since + setup.settings.time_limit.0;
                    if is_stuck || matches!(heard, Heard::Ended(_)) {
                        return Ok(Some((cases.start + finished).min(cases.end - 1)));
                    }
                }
            }
        }
        self.worker = Some(worker);
        Ok(None)
    }

    fn start_worker(&self) -> Result<Peer> {
        let settings = &self.context.setup.settings;
        let program = self.context.helpers.worker.as_ref();
        let limits = Limits {
            cpu: UNLIMITED,
            wall: UNLIMITED,
            memory_bytes: settings.memory_limit.0,
            stack_bytes: settings.stops.stack_bytes,
            file_bytes: None,
        };
        Peer::start(
            program.context("there is no worker")?,
            &[],
            limits,
            &self.context.engine.cancel,
        )
    }

    fn looks_right(&mut self, input: &[u8], output: &[u8], answer: &[u8]) -> Result<bool> {
        let setup = &self.context.setup;
        let engine = self.context.engine;
        match &setup.jury.checker {
            None => Ok(setup.settings.rules.accepts(answer, output)),
            Some(checker) if checker.terms.is_kit => {
                self.ask_kit_checker(checker, [input, output, answer])
            }
            Some(checker) => {
                let input = Data::Bytes(input.into());
                let answer = Some(Data::Bytes(answer.into()));
                let job = Job { setup, case: &Case { name: String::new(), input, answer } };
                let run =
                    execute::check(checker, job, output, &engine.work_dirs.take()?, &engine.cancel);
                let is_plain_yes = |run: execute::JurorRun| match ruling(&checker.terms, &run) {
                    Ok(Ruling::Accepted { score }) => {
                        score.is_some() == setup.settings.goal.is_some() && run.next_input.is_none()
                    }
                    _ => false,
                };
                Ok(run.is_ok_and(is_plain_yes))
            }
        }
    }

    fn ask_kit_checker(&mut self, checker: &Juror<Program>, texts: [&[u8]; 3]) -> Result<bool> {
        let start = || {
            Peer::start(
                &checker.program,
                &["--serve"],
                helper_limits(UNLIMITED),
                &self.context.engine.cancel,
            )
        };
        let mut peer = self.checker.take().map_or_else(start, Ok)?;
        peer.send(b'C', &texts)?;
        let deadline = peer.time_taken() + checker.terms.time.0;
        while peer.time_taken() < deadline {
            match peer.listen()? {
                Heard::Silence => {}
                Heard::Message(b'Y', _) => {
                    self.checker = Some(peer);
                    return Ok(true);
                }
                _ => break,
            }
        }
        Ok(false)
    }
}
