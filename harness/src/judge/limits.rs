//! Where processes are stopped, and what a solution's way of ending means.

use super::Verdict;
use crate::os::{Limits, Status, Stop, Usage};
use crate::run::Finished;
use crate::text;
use crate::workspace::config::Config;
use crate::workspace::units::{MIB, about_size, about_time};
use std::time::Duration;

/// What `contest::main` gives a solution on a real judge.
const MAX_STACK_BYTES: u64 = 512 * MIB;
/// Lets a full stack overflow, which names the cause, before the memory limit stops it.
const MEMORY_SLACK_BYTES: u64 = 8 * MIB;
const HELPER_MEMORY_BYTES: u64 = 2048 * MIB;
const FLAGGED_SHARE: f64 = 0.8;
const IDLE_RATIO: u32 = 20;

pub fn solution_limits(config: &Config) -> Limits {
    let time = config.time_limit.0;
    Limits {
        // Running on shows how slow it is, and whether load may be to blame.
        cpu: time.mul_f64(1.5),
        wall: time * 2 + Duration::from_secs(1),
        memory_bytes: config.memory_limit.0 + MEMORY_SLACK_BYTES,
        stack_bytes: config.memory_limit.0.clamp(MIB, MAX_STACK_BYTES),
        file_bytes: config.output_file.as_ref().map(|_| config.output_limit.0 + 1),
    }
}

/// For checkers, interactors, generators and brute forces.
pub fn helper_limits(time: Duration) -> Limits {
    Limits {
        cpu: time,
        wall: time,
        memory_bytes: HELPER_MEMORY_BYTES,
        stack_bytes: MAX_STACK_BYTES,
        file_bytes: None,
    }
}

/// How the solution failed, whatever it printed.
pub fn failure(run: &Finished, config: &Config) -> Option<(Verdict, String)> {
    let (usage, stopped, status) = (run.exit.usage, run.exit.stopped, run.exit.status);
    let (time_limit, memory_limit) = (config.time_limit, config.memory_limit);
    let crashed = status != Status::Code(0);
    let stderr = if crashed { run.stderr.text() } else { String::new() };
    let aborted_with = |words: &str| {
        stderr.lines().rfind(|line| line.contains(words) && matches!(status, Status::Signal(_)))
    };
    Some(if aborted_with("has overflowed its stack").is_some() {
        let stack = about_size(solution_limits(config).stack_bytes);
        (Verdict::RuntimeError, format!("stack overflow: it filled {stack} of stack and {status}"))
    } else if usage.peak_bytes > memory_limit.0 || stopped == Some(Stop::Memory) {
        let peak = about_size(usage.peak_bytes);
        (Verdict::MemoryLimit, format!("reached {peak} of memory; the limit is {memory_limit}"))
    } else if let Some(line) = aborted_with("memory allocation of ") {
        (Verdict::MemoryLimit, format!("{}; the limit is {memory_limit}", text::clip(line, 100)))
    } else if run.flooded {
        (Verdict::OutputLimit, format!("printed more than the limit of {}", config.output_limit))
    } else if usage.cpu > time_limit.0 {
        let how = if stopped.is_some() { "stopped after" } else { "took" };
        (
            Verdict::TimeLimit,
            format!("{how} {} of CPU time; the limit is {time_limit}", about_time(usage.cpu)),
        )
    } else if matches!(stopped, Some(Stop::Idle | Stop::Cpu)) {
        let (wall, cpu) = (about_time(usage.wall), about_time(usage.cpu));
        (
            Verdict::TimeLimit,
            format!(
                "idle: stopped by the wall-clock limit after {wall}, with only {cpu} of CPU time"
            ),
        )
    } else if crashed {
        (Verdict::RuntimeError, crash_cause(status, &stderr))
    } else {
        return None;
    })
}

/// A panic's place and message, or else the status with the last words on stderr.
pub fn crash_cause(status: Status, stderr: &str) -> String {
    if let Some(at) = stderr.find("panicked at ") {
        let mut lines = stderr[at..].lines();
        let [place, message] = [(); 2].map(|()| text::clip(lines.next().unwrap_or_default(), 200));
        return format!("{place} {message}");
    }
    match stderr.lines().rfind(|line| !line.trim().is_empty()) {
        Some(last) => format!("{status}: {}", text::clip(last, 200)),
        None => status.to_string(),
    }
}

/// A warning for a pass that a slower judge might not repeat.
pub fn close_call(usage: Usage, config: &Config) -> Option<String> {
    let time = usage.cpu.as_secs_f64() / config.time_limit.0.as_secs_f64();
    let memory = usage.peak_bytes as f64 / config.memory_limit.0 as f64;
    let shares = [(time, "time"), (memory, "memory")].into_iter().filter(|it| it.0 > FLAGGED_SHARE);
    let mut shares: Vec<String> = shares
        .map(|(share, limit)| format!("{:.0}% of the {limit} limit", share * 100.0))
        .collect();
    // Load stretches the wall clock too, but seldom this far beyond the CPU time.
    if usage.wall > config.time_limit.0.max(usage.cpu * IDLE_RATIO) {
        shares.push(format!("{} of wall clock, which some judges count", about_time(usage.wall)));
    }
    (!shares.is_empty()).then(|| format!("close call: used {}", shares.join(" and ")))
}
