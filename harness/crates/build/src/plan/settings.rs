//! The limits and rules of a problem, with its defaults filled in.

use gavel_os::{self as os, Limits};
use gavel_text::compare::Rules;
use gavel_text::units::{MIB, Size, Time};
use gavel_workspace::Goal;
use gavel_workspace::config::{Config, FileName};
use std::collections::BTreeMap;
use std::time::Duration;

/// What `contest::main` gives a solution on a real judge.
const MAX_STACK_BYTES: u64 = 512 * MIB;
/// Lets a full stack overflow, which names the cause, before the memory limit stops it.
const MEMORY_SLACK_BYTES: u64 = 8 * MIB;
const HELPER_MEMORY_BYTES: u64 = 2048 * MIB;

#[derive(Clone, Hash)]
pub struct Settings {
    pub time_limit: Time,
    pub memory_limit: Size,
    pub output_limit: Size,
    pub rules: Rules,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    /// The most times that the solution is started for one case.
    pub passes: u32,
    pub goal: Option<Goal>,
    /// Where the solution is stopped.
    pub stops: Limits,
    /// Added to the solution's environment.
    pub env: Vec<(String, String)>,
    /// So are these, which the user chose with `--param`, or in the shell for a name under `[tune]`.
    pub params: BTreeMap<String, String>,
}

impl Settings {
    pub fn of(config: &Config) -> Self {
        let time = config.time_limit().0;
        let memory = config.memory_limit().0;
        let stops = Limits {
            // Running on shows how slow it is, and whether load may be to blame.
            cpu: time.mul_f64(1.5),
            wall: time * 2 + Duration::from_secs(1),
            memory_bytes: memory + MEMORY_SLACK_BYTES,
            stack_bytes: memory.clamp(MIB, MAX_STACK_BYTES),
            file_bytes: config.output_file.as_ref().map(|_| config.output_limit().0 + 1),
        };
        // `contest::main` reads these. The first spares it a thread.
        let stack = match os::main_stack_can_hold(stops.stack_bytes) {
            true => ("CONTEST_STACK_READY".to_owned(), "1".to_owned()),
            false => ("CONTEST_STACK_BYTES".to_owned(), stops.stack_bytes.to_string()),
        };
        Self {
            time_limit: config.time_limit(),
            memory_limit: config.memory_limit(),
            output_limit: config.output_limit(),
            rules: config.rules(),
            input_file: config.input_file.clone(),
            output_file: config.output_file.clone(),
            passes: config.passes.unwrap_or(1),
            goal: config.score,
            stops,
            env: vec![stack],
            params: config
                .tune
                .keys()
                .filter_map(|name| Some((name.clone(), std::env::var(name).ok()?)))
                .collect(),
        }
    }

    /// For a run that only gathers evidence, and need not last.
    pub fn stop_after(&mut self, time: Duration) {
        self.time_limit = Time(time);
        (self.stops.cpu, self.stops.wall) = (time, time * 2);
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
