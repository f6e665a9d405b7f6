//! How a solution failed whatever it printed, and how near a pass came to that.

use crate::execute::Record;
use gavel_build::plan::Settings;
use gavel_os::{Crash, Ending, NEGLIGIBLE_CPU_TIME, Stop, Usage};
use gavel_workspace::Verdict;
use serde::{Deserialize, Serialize};

const FLAGGED_SHARE: f64 = 0.8;
/// Load stretches the wall clock too, but seldom this far beyond the CPU time.
const IDLE_RATIO: u32 = 20;
const STARVED_SHARE: f64 = 0.15;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub enum Breach {
    StackOverflow,
    Memory,
    /// With the runtime's own words.
    Allocation(String),
    Output,
    Cpu,
    Idle,
    Crash,
}

impl Breach {
    pub(crate) fn verdict(&self) -> Verdict {
        match self {
            Self::StackOverflow | Self::Crash => Verdict::RuntimeError,
            Self::Memory | Self::Allocation(_) => Verdict::MemoryLimit,
            Self::Output => Verdict::OutputLimit,
            Self::Cpu | Self::Idle => Verdict::TimeLimit,
        }
    }
}

pub(crate) fn breach(record: &Record, settings: &Settings) -> Option<Breach> {
    let run = &record.solution;
    let usage = record.solution.usage;
    let output_bytes =
        record.output.as_ref().filter(|_| record.dialogue.is_none()).map_or(0, Vec::len);
    let refused_allocation = || {
        let aborted = matches!(run.ending, Ending::Crash(Crash::Abort, _));
        let last_words = aborted.then(|| run.stderr.last_words())?;
        last_words.lines().rfind(|line| line.contains("memory allocation of ")).map(String::from)
    };
    Some(if matches!(run.ending, Ending::Crash(Crash::StackOverflow, _)) {
        Breach::StackOverflow
    } else if usage.peak_bytes > settings.memory_limit.0 || run.stopped == Some(Stop::Memory) {
        Breach::Memory
    } else if let Some(line) = refused_allocation() {
        Breach::Allocation(line)
    } else if output_bytes as u64 > settings.output_limit.0 || run.stopped == Some(Stop::Output) {
        Breach::Output
    } else if usage.cpu > settings.time_limit.0 || run.stopped == Some(Stop::Cpu) {
        Breach::Cpu
    } else if run.stopped == Some(Stop::Idle) {
        Breach::Idle
    } else if run.ending != Ending::SUCCESS && run.stopped != Some(Stop::Dismissed) {
        Breach::Crash
    } else {
        return None;
    })
}

/// What may have cost a solution the time limit through no fault of its own.
#[derive(Clone, Copy, Default)]
pub(crate) struct Circumstances {
    pub others_ran: bool,
    /// A malware scanner may have held up this start of the program.
    pub may_be_scanned: bool,
    /// This solution was stopped on another case, and broke the limit there again alone.
    pub is_known_to_be_slow: bool,
}

/// Whether the case should run again, alone, and that run count.
pub(crate) fn deserves_second_run(
    breach: &Breach,
    stopped: Option<Stop>,
    during: Circumstances,
) -> bool {
    match breach {
        // Each run that must be stopped takes long, and one of them settles the verdict.
        Breach::Cpu => during.others_ran && (stopped.is_none() || !during.is_known_to_be_slow),
        Breach::Idle => during.may_be_scanned,
        _ => false,
    }
}

/// A way in which a slower judge might not repeat a pass.
#[derive(Debug, PartialEq)]
pub(crate) enum CloseCall {
    /// The share of the limit.
    Time(f64),
    Memory(f64),
    WallClock,
}

pub(crate) fn close_calls(usage: Usage, settings: &Settings) -> Vec<CloseCall> {
    let time = usage.cpu.as_secs_f64() / settings.time_limit.0.as_secs_f64();
    let memory = usage.peak_bytes as f64 / settings.memory_limit.0 as f64;
    // A scored solution uses all the time that it may, on purpose, and its judge counts wall time.
    let uses_its_time = settings.goal.is_some();
    let has_overrun = usage.wall > settings.time_limit.0;
    let sat_idle = usage.wall > usage.cpu * IDLE_RATIO;
    let calls = [
        (time > FLAGGED_SHARE && !uses_its_time).then_some(CloseCall::Time(time)),
        (memory > FLAGGED_SHARE).then_some(CloseCall::Memory(memory)),
        (has_overrun && (sat_idle || uses_its_time)).then_some(CloseCall::WallClock),
    ];
    calls.into_iter().flatten().collect()
}

/// Whether a solution that stops by the wall clock got clearly less done than it would have alone.
pub(crate) fn is_starved(usage: Usage) -> bool {
    usage.cpu > NEGLIGIBLE_CPU_TIME && usage.waiting > usage.wall.mul_f64(STARVED_SHARE)
}
