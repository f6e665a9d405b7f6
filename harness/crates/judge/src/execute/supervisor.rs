//! Watches processes that work together: collects what they print, samples them, and stops one
//! that passes its limits. They count as idle only while none of them could run.

use super::Excerpt;
use anyhow::{Context, Result};
use gavel_os::{
    Cancel, Ending, Event, Exit, Group, Handle, IdleClock, Launch, Limits, ProcessId, Sample,
    SourceId, Stop, Streams, Usage,
};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);

/// A process that has ended.
#[derive(Deserialize, Serialize)]
pub struct Run {
    pub ending: Ending,
    /// Why the harness stopped it, if it did.
    pub stopped: Option<Stop>,
    pub usage: Usage,
    #[serde(with = "crate::bytes_as_text")]
    pub stdout: Vec<u8>,
    pub stderr: Excerpt,
}

pub enum Stdout {
    /// A process that prints more is stopped.
    Captured {
        limit: u64,
    },
    To(Handle),
}

pub struct Supervisor {
    pub group: Group,
    members: Vec<Member>,
    clock: IdleClock,
    sampled_at: Instant,
    cancel: Cancel,
}

struct Member {
    limits: Limits,
    /// With its limit.
    stdout_source: Option<(SourceId, u64)>,
    stderr_source: SourceId,
    stdout: Vec<u8>,
    stderr: Excerpt,
    sample: Sample,
    stopped: Option<Stop>,
    exit: Option<Exit>,
}

impl Member {
    fn cpu(&self) -> Duration {
        self.exit.as_ref().map_or(self.sample.cpu, |exit| exit.usage.cpu.max(self.sample.cpu))
    }
}

impl Supervisor {
    pub fn new(cancel: &Cancel) -> Self {
        Self {
            group: Group::default(),
            members: Vec::new(),
            clock: IdleClock::default(),
            sampled_at: Instant::now(),
            cancel: cancel.clone(),
        }
    }

    /// The one that the next [`start`](Self::start) returns.
    pub fn next_process(&self) -> ProcessId {
        ProcessId(self.members.len())
    }

    pub fn start(&mut self, launch: &Launch, stdin: Handle, stdout: Stdout) -> Result<ProcessId> {
        let process = self.next_process();
        let mut capture = || -> Result<(SourceId, Handle)> {
            let (reader, writer) = gavel_os::pipe()?;
            Ok((self.group.listen(reader, process)?, writer.into()))
        };
        let (stdout_source, stdout) = match stdout {
            Stdout::Captured { limit } => {
                capture().map(|(source, end)| (Some((source, limit)), end))?
            }
            Stdout::To(handle) => (None, handle),
        };
        let (stderr_source, stderr) = capture()?;
        self.group.start(launch, Streams { stdin, stdout, stderr })?;
        self.members.push(Member {
            limits: launch.limits,
            stdout_source,
            stderr_source,
            stdout: Vec::new(),
            stderr: Excerpt::default(),
            sample: Sample::default(),
            stopped: None,
            exit: None,
        });
        Ok(process)
    }

    /// Waits briefly for one event. Returns it if it is about a pipe that the caller added.
    pub fn step(&mut self) -> Result<Option<Event>> {
        self.step_within(SAMPLE_INTERVAL)
    }

    pub(crate) fn step_within(&mut self, patience: Duration) -> Result<Option<Event>> {
        self.cancel.check()?;
        if self.sampled_at.elapsed() >= SAMPLE_INTERVAL {
            self.enforce_limits();
        }
        let event = self
            .group
            .next(patience.min(SAMPLE_INTERVAL.saturating_sub(self.sampled_at.elapsed())))?;
        Ok(event.and_then(|event| self.absorb(event)))
    }

    pub fn is_running(&self, process: ProcessId) -> bool {
        self.members[process.0].exit.is_none()
    }

    pub(crate) fn ending(&self, process: ProcessId) -> Option<&Ending> {
        self.members[process.0].exit.as_ref().map(|exit| &exit.ending)
    }

    pub(crate) fn stopped(&self, process: ProcessId) -> Option<Stop> {
        self.members[process.0].stopped
    }

    /// As of the last sample.
    pub fn cpu(&self, process: ProcessId) -> Duration {
        self.members[process.0].sample.cpu
    }

    pub fn idle(&self) -> Duration {
        self.clock.idle()
    }

    pub(crate) fn stderr(&self, process: ProcessId) -> &Excerpt {
        &self.members[process.0].stderr
    }

    pub fn forget_stderr(&mut self, process: ProcessId) {
        self.members[process.0].stderr = Excerpt::default();
    }

    /// The first reason stands.
    pub(crate) fn stop(&mut self, process: ProcessId, reason: Stop) {
        let member = &mut self.members[process.0];
        if member.exit.is_none() && member.stopped.is_none() {
            member.stopped = Some(reason);
            self.group.kill(process);
        }
    }

    pub fn finish(&mut self, process: ProcessId) -> Result<Run> {
        let all_cpu: Duration = self.members.iter().map(Member::cpu).sum();
        let sleep = self.clock.longest_sleep(self.sampled_at.elapsed());
        let member = &mut self.members[process.0];
        let Exit { ending, mut usage } =
            member.exit.clone().context("a process is still running")?;
        // A process may end by itself just before it is killed. It has printed too much all the same.
        let stopped =
            member.stopped.filter(|&reason| ending == Ending::Killed || reason == Stop::Output);
        // Descendants that nobody waited for are missing from the final figures.
        usage.cpu = usage.cpu.max(member.sample.cpu);
        usage.peak_bytes = usage.peak_bytes.max(member.sample.resident_bytes);
        usage.waiting = usage.wall.saturating_sub(all_cpu + sleep);
        let stdout = std::mem::take(&mut member.stdout);
        let stderr = std::mem::take(&mut member.stderr);
        let ending = if ending == Ending::SUCCESS {
            ending
        } else {
            ending.in_light_of(&stderr.last_words())
        };
        Ok(Run { ending, stopped, usage, stdout, stderr })
    }

    fn absorb(&mut self, event: Event) -> Option<Event> {
        match event {
            Event::Ended(process, exit) => self.members[process.0].exit = Some(exit),
            Event::Printed(source, bytes) => return self.absorb_bytes(source, bytes),
            Event::Closed(_) => return Some(event),
        }
        None
    }

    fn absorb_bytes(&mut self, source: SourceId, bytes: Vec<u8>) -> Option<Event> {
        for (index, member) in self.members.iter_mut().enumerate() {
            if source == member.stderr_source {
                member.stderr.push(&bytes);
                return None;
            }
            if let Some((_, limit)) = member.stdout_source.filter(|(own, _)| *own == source) {
                if member.stdout.len() as u64 <= limit {
                    member.stdout.extend_from_slice(&bytes);
                }
                if member.stdout.len() as u64 > limit {
                    self.stop(ProcessId(index), Stop::Output);
                }
                return None;
            }
        }
        Some(Event::Printed(source, bytes))
    }

    fn enforce_limits(&mut self) {
        let interval = std::mem::replace(&mut self.sampled_at, Instant::now()).elapsed();
        for (index, member) in self.members.iter_mut().enumerate() {
            // A process that cannot be sampled is starting or ending, which is not idleness.
            let unsampled = Sample { runnable: member.exit.is_none(), ..member.sample };
            member.sample = self.group.sample(ProcessId(index)).unwrap_or(unsampled);
        }
        let all =
            self.members.iter().map(|member| member.sample).fold(Sample::default(), Sample::with);
        self.clock.advance(interval, all);
        for index in 0..self.members.len() {
            let member = &self.members[index];
            if let Some(reason) = member.limits.breach(&member.sample, self.clock.idle()) {
                self.stop(ProcessId(index), reason);
            }
        }
    }
}
