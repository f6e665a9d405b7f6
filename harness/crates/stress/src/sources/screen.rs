//! Runs cases inside long-lived workers, which have the generator, the solution and the brute force
//! in one process. They only point at suspects.

use crate::Testbed;
use crate::maker::UNLIMITED;
use crate::peer::{Heard, Peer, pack, unpack};
use anyhow::{Context, Result};
use gavel_build::plan::{Job, Juror, Program, Source, helper_limits};
use gavel_input::shared::digest::RECORD_BYTES;
use gavel_input::tally::Tally;
use gavel_judge::execute;
use gavel_judge::grade::{Ruling, ruling};
use gavel_os::Limits;
use gavel_workspace::cases::{Case, Data};
use std::io::{Read, Seek};
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

const BATCH_TIME: Duration = Duration::from_millis(30);
/// Workers are given up when they raise false alarms more often than this.
const CASES_PER_FALSE_ALARM: u64 = 200;
const TOLERATED_FALSE_ALARMS: u64 = 3;

pub struct Screen<'a> {
    workers: Vec<Worker<'a>>,
    seed: u64,
    /// The cases below this run on the real binary, which shows early if it differs from `solve`.
    opening: u64,
    /// How many cases each worker gets at once.
    batch: u64,
    cleared: u64,
    /// Had one of them been right, the search would have ended.
    alarms: u64,
}

struct Worker<'a> {
    bed: &'a Testbed<'a>,
    peer: Option<Peer>,
    /// A Rust checker stays alive too.
    checker: Option<Peer>,
    /// Something used the worker's standard streams, so its outputs cannot be trusted.
    is_bypassed: bool,
}

/// The records of the first cases of a batch, which looked right. If that is not all, the next did not.
type Cleared = Vec<u8>;

impl<'a> Screen<'a> {
    /// `None` unless a case does inside a worker what it would do in the real binary.
    pub fn new(bed: &'a Testbed<'a>, seed: u64, opening: u64) -> Option<Self> {
        let Testbed { plan, setup, helpers, .. } = bed;
        let is_one_run = setup.jury.interactor.is_none() && setup.settings.passes == 1;
        let is_only_solve = matches!(plan.entries[0].source, Source::Main)
            && plan
                .problem
                .manifest
                .as_ref()
                .is_ok_and(|it| gavel_build::calls_only_solve(it, &plan.settings));
        let worker = |_| Worker { bed, peer: None, checker: None, is_bypassed: false };
        let workers = (0..bed.jobs).map(worker).collect();
        let screen = Self { workers, seed, opening, batch: 1, cleared: 0, alarms: 0 };
        (is_one_run && is_only_solve && helpers.are_all_in_the_worker()).then_some(screen)
    }

    pub fn is_trusted(&self) -> bool {
        let has_many_alarms = self.alarms > TOLERATED_FALSE_ALARMS
            && self.cleared / self.alarms < CASES_PER_FALSE_ALARM;
        !has_many_alarms && self.workers.iter().all(|worker| !worker.is_bypassed)
    }

    pub fn takes(&self, index: u64) -> bool {
        index >= self.opening && self.is_trusted()
    }

    /// Counts some of the first cases that look right. Returns what follows those: a suspect, or no case.
    pub fn pass_over(&mut self, cases: Range<u64>, tally: &mut Tally) -> Result<Range<u64>> {
        let (seed, batch, started) = (self.seed, self.batch, Instant::now());
        let batches =
            cases.clone().step_by(batch as usize).map(|first| first..cases.end.min(first + batch));
        let first_suspect = &AtomicU64::new(u64::MAX);
        let results = thread::scope(|scope| {
            let threads =
                Vec::from_iter(self.workers.iter_mut().zip(batches).map(|(worker, batch)| {
                    scope.spawn(move || (batch.clone(), worker.clear(seed, batch, first_suspect)))
                }));
            Vec::from_iter(
                threads
                    .into_iter()
                    .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
            )
        });
        self.batch = if started.elapsed() < BATCH_TIME {
            (batch * 2).min(cases.end)
        } else {
            batch.div_ceil(2)
        };
        let mut next = cases.start;
        for (batch, cleared) in results {
            let cleared = cleared?;
            tally.add_records(batch.start, &cleared);
            next += (cleared.len() / RECORD_BYTES) as u64;
            self.cleared += next - batch.start;
            if next < batch.end {
                self.alarms += 1;
                return Ok(next..next + 1);
            }
        }
        Ok(next..next)
    }
}

impl Worker<'_> {
    fn clear(
        &mut self,
        seed: u64,
        cases: Range<u64>,
        first_suspect: &AtomicU64,
    ) -> Result<Cleared> {
        let mut worker = self.peer.take().map_or_else(|| self.start_worker(), Ok)?;
        let is_moot = || cases.start > first_suspect.load(Relaxed);
        let end = self.first_suspect(&mut worker, seed, cases.clone(), is_moot)?;
        let mut records = vec![0; (end - cases.start) as usize * RECORD_BYTES];
        worker.progress.rewind()?;
        worker.progress.read_exact(&mut records)?;
        match end == cases.end {
            true => self.peer = Some(worker),
            false => _ = first_suspect.fetch_min(end, Relaxed),
        }
        Ok(records)
    }

    /// The end of the range if there is none.
    fn first_suspect(
        &mut self,
        worker: &mut Peer,
        seed: u64,
        cases: Range<u64>,
        is_moot: impl Fn() -> bool,
    ) -> Result<u64> {
        let setup = &self.bed.setup;
        worker.progress.set_len(0)?;
        worker.send(
            b'H',
            &[&pack(&[seed, cases.start, cases.end, setup.jury.checker.is_some().into()])],
        )?;
        let mut finished = 0;
        let mut since = worker.time_taken();
        loop {
            let heard = worker.listen()?;
            self.is_bypassed |= worker.stray()?.is_some();
            if self.is_bypassed {
                return Ok(cases.start);
            }
            match heard {
                Heard::Message(b'E', _) => return Ok(cases.end),
                Heard::Message(_, fields) => {
                    let [index, input, output, answer] = fields.as_slice() else {
                        return Ok(cases.start);
                    };
                    if !self.looks_right(input, output, answer)? {
                        return Ok(unpack(index).pop().unwrap_or(cases.start));
                    }
                    since = worker.time_taken();
                }
                Heard::Silence if is_moot() => return Ok(cases.start),
                Heard::Silence | Heard::Ended(_) => {
                    let now_finished = worker.progress.metadata()?.len() / RECORD_BYTES as u64;
                    if now_finished > finished {
                        (finished, since) = (now_finished, worker.time_taken());
                    }
                    let is_stuck = worker.time_taken() > since + setup.settings.time_limit.0;
                    if is_stuck || matches!(heard, Heard::Ended(_)) {
                        return Ok((cases.start + finished).min(cases.end - 1));
                    }
                }
            }
        }
    }

    fn start_worker(&self) -> Result<Peer> {
        let settings = &self.bed.setup.settings;
        let program = self.bed.helpers.worker.as_ref();
        let limits = Limits {
            cpu: UNLIMITED,
            wall: UNLIMITED,
            memory_bytes: settings.memory_limit.0,
            stack_bytes: settings.stops.stack_bytes,
            file_bytes: None,
        };
        Peer::start(program.context("there is no worker")?, &[], limits, &self.bed.engine.cancel)
    }

    fn looks_right(&mut self, input: &[u8], output: &[u8], answer: &[u8]) -> Result<bool> {
        let setup = &self.bed.setup;
        let engine = self.bed.engine;
        match &setup.jury.checker {
            None => Ok(setup.settings.rules.accepts(answer, output)),
            Some(checker) if checker.terms.is_kit => {
                self.ask_kit_checker(checker, [input, output, answer])
            }
            Some(checker) => {
                let input = Data::Bytes(input.into());
                let answer = Some(Data::Bytes(answer.into()));
                let job = Job { setup, case: &Case::new("", input, answer) };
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
                &self.bed.engine.cancel,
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
