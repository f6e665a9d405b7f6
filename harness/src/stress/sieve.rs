//! Runs a range of cases inside one worker, and names the first that looks wrong.

use super::examine::Setup;
use super::maker::UNLIMITED;
use super::peer::{Heard, Peer, pack, unpack};
use crate::judge::helper_limits;
use crate::os::{Launch, Limits};
use crate::workspace::cases::{Case, Data};
use anyhow::Result;
use std::ops::Range;
use std::time::Instant;

pub struct Sieve<'a> {
    setup: &'a Setup,
    worker: Option<Peer>,
    /// A Rust checker stays alive too.
    checker: Option<Peer>,
    /// Something wrote to the worker's real stdout, so its outputs cannot be trusted.
    pub bypassed: bool,
}

impl<'a> Sieve<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        Self { setup, worker: None, checker: None, bypassed: false }
    }

    /// `moot` tells when the rest of the range no longer matters.
    pub fn first_suspect(
        &mut self,
        seed: u64,
        cases: Range<u64>,
        moot: impl Fn() -> bool,
    ) -> Result<Option<u64>> {
        let judge = &self.setup.judge;
        let limits = Limits {
            cpu: UNLIMITED,
            wall: UNLIMITED,
            memory_bytes: judge.config.memory_limit.0,
            ..judge.limits
        };
        let start = || {
            Peer::start(Launch::new(
                &self.setup.worker,
                &judge.scratch,
                Limits { file_bytes: None, ..limits },
            ))
        };
        let mut worker = self.worker.take().map_or_else(start, Ok)?;
        worker.progress.set_len(0)?;
        worker
            .send(b'H', &[&pack(&[seed, cases.start, cases.end, judge.checker.is_some().into()])]);
        let (mut finished, mut since) = (0, Instant::now());
        loop {
            let heard = worker.listen(&self.setup.cancel)?;
            self.bypassed |= worker.printed;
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
                    since = Instant::now();
                }
                Heard::Silence if moot() => return Ok(None),
                Heard::Silence | Heard::Ended(_) => {
                    let now_finished = worker.progress.metadata()?.len();
                    if now_finished > finished {
                        (finished, since) = (now_finished, Instant::now());
                    }
                    if matches!(heard, Heard::Ended(_))
                        || since.elapsed() > judge.config.time_limit.0
                    {
                        return Ok(Some((cases.start + finished).min(cases.end - 1)));
                    }
                }
            }
        }
        self.worker = Some(worker);
        Ok(None)
    }

    fn looks_right(&mut self, input: &[u8], output: &[u8], answer: &[u8]) -> Result<bool> {
        let (judge, cancel) = (&self.setup.judge, &self.setup.cancel);
        let Some(jury) = &judge.checker else {
            return Ok(judge.config.rules().accepts(answer, output));
        };
        if !jury.in_rust {
            let case = Case {
                name: String::new(),
                input: Data::Bytes(input.into()),
                answer: Some(Data::Bytes(answer.into())),
            };
            return Ok(jury
                .check(&case, output, &judge.scratch, cancel)
                .is_ok_and(|ruling| ruling.accepted));
        }
        let start = || {
            Peer::start(
                Launch::new(&jury.program, &judge.scratch, helper_limits(UNLIMITED))
                    .with_args(["--serve"]),
            )
        };
        let mut checker = self.checker.take().map_or_else(start, Ok)?;
        checker.send(b'C', &[input, output, answer]);
        let started = Instant::now();
        while started.elapsed() < jury.time.0 {
            match checker.listen(cancel)? {
                Heard::Silence => {}
                Heard::Message(b'Y', _) => {
                    self.checker = Some(checker);
                    return Ok(true);
                }
                _ => break,
            }
        }
        Ok(false)
    }
}
