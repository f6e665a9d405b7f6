//! When a process is stopped. Every back end feeds its samples to this one policy.

use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A longer gap between samples means that the harness itself was suspended or starved.
const LONGEST_INTERVAL: Duration = Duration::from_millis(50);

/// Where a process is stopped. Verdicts are decided elsewhere, from its final figures.
#[derive(Clone, Copy, Debug, Hash, Deserialize, Serialize)]
pub struct Limits {
    pub cpu: Duration,
    /// CPU time plus the time on an [`IdleClock`].
    pub wall: Duration,
    pub memory_bytes: u64,
    pub stack_bytes: u64,
    pub file_bytes: Option<u64>,
}

/// A running process, with its descendants.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub cpu: Duration,
    pub resident_bytes: u64,
    /// Some thread is running or waiting for a core.
    pub runnable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Idle,
    Memory,
    Output,
    /// The other side of its dialogue has settled the verdict.
    Dismissed,
}

impl Limits {
    pub fn breach(&self, sample: &Sample, idle: Duration) -> Option<Stop> {
        if sample.resident_bytes > self.memory_bytes {
            Some(Stop::Memory)
        } else if sample.cpu > self.cpu {
            Some(Stop::Cpu)
        } else if sample.cpu + idle > self.wall {
            Some(Stop::Idle)
        } else {
            None
        }
    }
}

impl Sample {
    /// Forked processes share pages, so their memory is not added up.
    pub fn with(self, other: Self) -> Self {
        Self {
            cpu: self.cpu + other.cpu,
            resident_bytes: self.resident_bytes.max(other.resident_bytes),
            runnable: self.runnable || other.runnable,
        }
    }
}

/// Counts the time in which no process of a group could have used a core.
#[derive(Default)]
pub struct IdleClock {
    previous: Option<Sample>,
    quiet: Duration,
    /// Processes that take turns can all be asleep whenever they are sampled.
    cpu_while_quiet: Duration,
    /// The intervals at either end of which all were asleep.
    partly_quiet: Duration,
}

impl IdleClock {
    /// `all` is the sum of the group's samples, taken `interval` after the last.
    pub fn advance(&mut self, interval: Duration, all: Sample) {
        if !all.runnable || self.was_asleep() {
            self.partly_quiet += interval;
        }
        if let Some(previous) = self.previous.replace(all)
            && !previous.runnable
            && !all.runnable
        {
            self.quiet += interval.min(LONGEST_INTERVAL);
            self.cpu_while_quiet += all.cpu.saturating_sub(previous.cpu);
        }
    }

    pub fn idle(&self) -> Duration {
        self.quiet.saturating_sub(self.cpu_while_quiet)
    }

    /// The most time that the group may have slept, if the last sample was `since_sample` ago.
    pub fn longest_sleep(&self, since_sample: Duration) -> Duration {
        self.partly_quiet + if self.was_asleep() { since_sample } else { Duration::ZERO }
    }

    fn was_asleep(&self) -> bool {
        self.previous.is_some_and(|previous| !previous.runnable)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    #[test]
    fn each_limit_stops_a_process_only_when_passed() {
        let cpu = ms(100);
        let wall = ms(300);
        let limits = Limits { cpu, wall, memory_bytes: 50, stack_bytes: 0, file_bytes: None };
        for (cpu, resident_bytes, idle, stop) in [
            (100, 50, 200, None),
            (101, 50, 0, Some(Stop::Cpu)),
            (100, 50, 201, Some(Stop::Idle)),
            (999, 51, 999, Some(Stop::Memory)),
        ] {
            let sample = Sample { cpu: ms(cpu), resident_bytes, runnable: false };
            assert_eq!(limits.breach(&sample, ms(idle)), stop);
        }
    }

    #[test]
    fn only_time_that_nobody_could_use_is_idle() {
        let idle = |interval, cpu_step, runnable: fn(u64) -> bool| {
            let mut clock = IdleClock::default();
            for tick in 0..=10 {
                let cpu = ms(tick * cpu_step);
                let runnable = runnable(tick);
                clock.advance(ms(interval), Sample { cpu, resident_bytes: 0, runnable });
            }
            clock.idle()
        };
        assert_eq!(idle(10, 0, |_| false), ms(100), "asleep");
        assert_eq!(idle(10, 0, |_| true), ms(0), "waiting for a core");
        assert_eq!(idle(10, 0, |tick| tick % 2 == 0), ms(0), "seen asleep by chance");
        assert_eq!(idle(10, 10, |_| false), ms(0), "taking turns");
        assert_eq!(idle(5000, 0, |_| false), ms(500), "a suspended harness");
    }
}
