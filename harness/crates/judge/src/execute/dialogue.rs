//! Runs a solution against an interactor, over plain pipes as a judge would.
//!
//! The harness stays out of what they say. It only holds back the end of each one's output, so
//! that a failure of one cannot pass for the other's.

use super::juror::{Call, JurorRun, MAX_PRINTED_BYTES};
use super::line::{self, Line, Recorder, Side, Transcript};
use super::{Record, Stdout, Supervisor, WorkDir, solution_launch};
use crate::protocol;
use anyhow::{Context, Result, bail};
use gavel_build::plan::{Job, Juror, Program};
use gavel_os::{Cancel, Ending, Event, Handle, Handover, Launch, ProcessId, SourceId, Stop, files};
use gavel_workspace::config::Protocol;
use serde::{Deserialize, Serialize};
use std::sync::mpsc;
use std::time::Duration;

/// After a solution fails, the interactor has this long to reject what was said before.
const GRACE: Duration = Duration::from_millis(500);
/// After this much idleness, the solution may be waiting for an interactor that closed its output.
const HANG_UP_WAIT: Duration = Duration::from_millis(200);
/// This long before the idle limit, the interactor may learn that the solution closed its output.
const LAST_CHANCE: Duration = Duration::from_millis(300);
const SIGN_OF_LIFE: Duration = Duration::from_millis(50);
const MAX_UNREAD_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Wiring {
    Plain,
    /// Through the harness, which buffers more than a pipe. No verdict may rest on such a run.
    Recorded,
}

#[derive(Deserialize, Serialize)]
pub struct Dialogue {
    pub interactor: JurorRun,
    /// The interactor ended only after it could see the end of the solution's output.
    pub interactor_heard_end: bool,
    /// The start of what each side said and the other never read.
    pub unread_by_interactor: Vec<u8>,
    pub unread_by_solution: Vec<u8>,
    pub transcript: Option<Transcript>,
}

/// One of the two processes, with the line on which it speaks.
struct Speaker {
    process: ProcessId,
    line: Line,
    /// Once its listener is gone, the harness reads the line.
    leftovers: Option<SourceId>,
    unread: Vec<u8>,
}

struct Conversation {
    supervisor: Supervisor,
    solution: Speaker,
    interactor: Speaker,
    protocol: Protocol,
    solution_wall: Duration,
    /// Where the clocks stood when the solution was seen to have failed.
    failed_at: Option<Clocks>,
    interactor_heard_end: bool,
}

#[derive(Clone, Copy)]
struct Clocks {
    idle: Duration,
    interactor_cpu: Duration,
}

pub fn converse(
    job: Job,
    interactor: &Juror<Program>,
    wiring: Wiring,
    work_dir: &WorkDir,
    cancel: &Cancel,
) -> Result<Record> {
    let call = Call::new(interactor, job, work_dir)?;
    let solution = solution_launch(job, work_dir);
    let mut supervisor = Supervisor::new(cancel);
    let protocol = interactor.terms.protocol;
    let (recorder, heard) = mpsc::channel();
    let recorder =
        Some(recorder).filter(|_| wiring == Wiring::Recorded && protocol != Protocol::Ahc);
    let is_recorded = recorder.is_some();
    let speakers = match protocol {
        Protocol::Ahc => start_under_tester(&mut supervisor, &solution, &call),
        _ => {
            start_both(&mut supervisor, &solution, &outlasting(call.launch(), &solution), recorder)
        }
    };
    let (solution_side, interactor_side) = speakers.context("the dialogue could not start")?;
    let mut conversation = Conversation {
        supervisor,
        solution: solution_side,
        interactor: interactor_side,
        protocol,
        solution_wall: solution.limits.wall,
        failed_at: None,
        interactor_heard_end: false,
    };
    conversation.run().context("the dialogue failed")?;
    let mut record = conversation.into_record(&call)?;
    if let Some(dialogue) = record.dialogue.as_mut().filter(|_| is_recorded) {
        dialogue.transcript = Some(line::transcript(&heard));
    }
    Ok(record)
}

/// An interactor's own time limit comes on top of the time that it waits for the solution.
fn outlasting(mut interactor: Launch, solution: &Launch) -> Launch {
    interactor.limits.wall += solution.limits.wall;
    interactor
}

fn start_both(
    supervisor: &mut Supervisor,
    solution: &Launch,
    interactor: &Launch,
    recorder: Option<Recorder>,
) -> Result<(Speaker, Speaker)> {
    let (questions, solution_out, interactor_in) = Line::new(Side::Solution, recorder.as_ref())?;
    let (replies, interactor_out, solution_in) = Line::new(Side::Interactor, recorder.as_ref())?;
    let interactor = supervisor.start(interactor, interactor_in, Stdout::To(interactor_out))?;
    let solution = supervisor.start(solution, solution_in, Stdout::To(solution_out))?;
    Ok((Speaker::new(solution, questions), Speaker::new(interactor, replies)))
}

/// AtCoder's tester starts the solution itself. It is given a helper to start instead, which
/// hands its pipes over, so that the solution runs under its own limits and with its own stderr.
fn start_under_tester(
    supervisor: &mut Supervisor,
    solution: &Launch,
    call: &Call,
) -> Result<(Speaker, Speaker)> {
    let handover = Handover::new(&call.handover_address)?;
    let mut refusals = Vec::new();
    for launch in call.tester_launches()? {
        let stdin = files::open(&call.input)?.into();
        let stdout = Stdout::Captured { limit: MAX_PRINTED_BYTES };
        let tester = supervisor.start(&outlasting(launch, solution), stdin, stdout)?;
        let Some((stdin, stdout)) = await_handover(supervisor, &handover, tester)? else {
            refusals.push(supervisor.finish(tester)?);
            continue;
        };
        let questions = Line { reading_end: None, writing_end: Some(stdout.try_clone()?) };
        let replies = Line { reading_end: Some(stdin.try_clone()?.into()), writing_end: None };
        let solution = supervisor.start(solution, stdin, Stdout::To(stdout))?;
        return Ok((Speaker::new(solution, questions), Speaker::new(tester, replies)));
    }
    bail!(
        "the tester {} before it started the solution; if it is not AtCoder's, make `vis` the `checker` in problem.toml instead\n{}",
        refusals[0].ending,
        refusals[0].stderr.last_words()
    )
}

/// The pipes that the tester made for the solution. `None` if it ended without starting one.
fn await_handover(
    supervisor: &mut Supervisor,
    handover: &Handover,
    tester: ProcessId,
) -> Result<Option<(Handle, Handle)>> {
    loop {
        let was_running = supervisor.is_running(tester);
        let streams = handover.take()?;
        if streams.is_some() || !was_running {
            return Ok(streams);
        }
        supervisor.step_within(Duration::from_micros(500))?;
    }
}

impl Speaker {
    fn new(process: ProcessId, line: Line) -> Self {
        Self { process, line, leftovers: None, unread: Vec::new() }
    }

    /// Its listener is gone.
    fn take_leftovers(&mut self, supervisor: &mut Supervisor) -> Result<()> {
        self.line.let_end();
        if let Some(pipe) = self.line.reading_end.take() {
            self.leftovers = Some(supervisor.group.listen(pipe, self.process)?);
        }
        Ok(())
    }

    fn hear(&mut self, event: &Event) {
        match event {
            Event::Printed(source, bytes) if Some(*source) == self.leftovers => {
                self.unread.extend(bytes.iter().take(MAX_UNREAD_BYTES - self.unread.len()));
            }
            Event::Closed(source) if Some(*source) == self.leftovers => self.leftovers = None,
            _ => {}
        }
    }
}

impl Conversation {
    fn run(&mut self) -> Result<()> {
        let solution = self.solution.process;
        let interactor = self.interactor.process;
        while self.supervisor.is_running(solution) || self.supervisor.is_running(interactor) {
            match (self.supervisor.is_running(solution), self.supervisor.is_running(interactor)) {
                (true, true) => self.while_both_run(),
                (true, false) => self.after_interactor()?,
                (false, _) => self.after_solution()?,
            }
            self.step()?;
        }
        self.solution.take_leftovers(&mut self.supervisor)?;
        // A process that escaped may keep the line open.
        let deadline = self.supervisor.idle() + HANG_UP_WAIT;
        while self.solution.leftovers.is_some() && self.supervisor.idle() < deadline {
            self.step()?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        if let Some(event) = self.supervisor.step()? {
            self.solution.hear(&event);
            self.interactor.hear(&event);
        }
        Ok(())
    }

    fn while_both_run(&mut self) {
        let idle = self.supervisor.idle();
        if idle > HANG_UP_WAIT {
            self.interactor.line.let_end();
        }
        if idle + self.supervisor.cpu(self.solution.process) + LAST_CHANCE > self.solution_wall {
            self.let_interactor_hear_end();
        }
    }

    fn after_interactor(&mut self) -> Result<()> {
        let ending = self.supervisor.ending(self.interactor.process);
        let stderr = self.supervisor.stderr(self.interactor.process).text();
        let accepted =
            ending.is_some_and(|ending| protocol::has_accepted(self.protocol, ending, &stderr));
        let has_hung = self.supervisor.stopped(self.interactor.process).is_some();
        if accepted || (self.interactor_heard_end && !has_hung) {
            self.interactor.line.let_end();
        } else {
            // It never sees its input end, or it would complain of that.
            self.supervisor.stop(self.solution.process, Stop::Dismissed);
        }
        self.solution.take_leftovers(&mut self.supervisor)
    }

    fn after_solution(&mut self) -> Result<()> {
        let solution = self.solution.process;
        let interactor = self.interactor.process;
        self.interactor.take_leftovers(&mut self.supervisor)?;
        if self.supervisor.ending(solution) == Some(&Ending::SUCCESS) {
            self.let_interactor_hear_end();
            return Ok(());
        }
        let now = Clocks {
            idle: self.supervisor.idle(),
            interactor_cpu: self.supervisor.cpu(interactor),
        };
        let then = *self.failed_at.get_or_insert(now);
        let worked = now.interactor_cpu.saturating_sub(then.interactor_cpu);
        let is_settled = if self.supervisor.stopped(solution) == Some(Stop::Idle) {
            // Either may have kept the other waiting. An interactor that stays mute is the one.
            self.let_interactor_hear_end();
            !self.interactor.unread.is_empty() || worked > SIGN_OF_LIFE
        } else {
            now.idle.saturating_sub(then.idle) + worked > GRACE
        };
        if is_settled {
            self.supervisor.stop(interactor, Stop::Dismissed);
        }
        Ok(())
    }

    fn let_interactor_hear_end(&mut self) {
        self.solution.line.let_end();
        self.interactor_heard_end = true;
    }

    fn into_record(mut self, call: &Call) -> Result<Record> {
        let solution = self.supervisor.finish(self.solution.process)?;
        let mut interactor = self.supervisor.finish(self.interactor.process)?;
        let output = match self.protocol {
            Protocol::Ahc => std::mem::take(&mut interactor.stdout),
            Protocol::Testlib => std::fs::read(&call.output).unwrap_or_default(),
            Protocol::Kattis => Vec::new(),
        };
        let dialogue = Dialogue {
            interactor: call.collect(interactor)?,
            interactor_heard_end: self.interactor_heard_end,
            unread_by_interactor: self.solution.unread,
            unread_by_solution: self.interactor.unread,
            transcript: None,
        };
        Ok(Record { solution, output: Some(output), dialogue: Some(dialogue), checker: None })
    }
}
