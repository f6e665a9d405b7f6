//! Files, processes and the terminal. It must not know problems, cases or verdicts.
//!
//! All of Gavel that depends on the operating system is in the back ends `posix` and `windows`.
//! Each supplies a [`Group`], which starts processes, waits for their next event, samples them and
//! kills them. When to kill is decided by [`Limits`], which all back ends share.

mod cancel;
#[cfg(any(windows, test))]
mod console_keys;
mod ending;
pub mod environment;
pub mod files;
mod interrupt;
pub mod invocation;
mod limits;

#[cfg(unix)]
mod posix;
pub mod programs;
pub mod ui;
#[cfg(windows)]
mod windows;

pub use cancel::{Cancel, PATIENCE};
pub use ending::{Crash, Ending};
pub use interrupt::{INTERRUPTED_CODE, catch_interrupts, interrupted};
pub use limits::{IdleClock, Limits, Sample, Stop};
#[cfg(unix)]
pub use posix::*;
#[cfg(windows)]
pub use windows::*;

use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

/// A program to start under limits.
#[derive(Clone, Deserialize, Serialize)]
pub struct Launch {
    /// The program's path, then its arguments.
    pub command: Vec<OsString>,
    pub dir: OsString,
    /// Added to the harness's own environment.
    pub env: Vec<(String, String)>,
    pub limits: Limits,
}

impl Launch {
    pub fn new(command: &[OsString], dir: &Path, limits: Limits) -> Self {
        Self { command: command.to_vec(), dir: dir.into(), env: Vec::new(), limits }
    }

    pub fn with_args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.command.extend(args.into_iter().map(Into::into));
        self
    }

    pub fn with_env(mut self, name: &str, value: impl ToString) -> Self {
        self.env.push((name.to_owned(), value.to_string()));
        self
    }
}

/// The standard streams of a new process.
pub struct Streams {
    pub stdin: Handle,
    pub stdout: Handle,
    pub stderr: Handle,
}

/// A process of one [`Group`]. They count from zero in the order of starting.
#[derive(Clone, Copy, PartialEq)]
pub struct ProcessId(pub usize);

/// A pipe that a [`Group`] reads.
#[derive(Clone, Copy, PartialEq)]
pub struct SourceId(usize);

/// A named pipe that a [`Group`] writes.
#[derive(Clone, Copy)]
pub struct SinkId(usize);

pub enum Event {
    Printed(SourceId, Vec<u8>),
    Closed(SourceId),
    /// It comes after all that the process printed, and when its descendants are gone too.
    Ended(ProcessId, Exit),
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_bytes: u64,
    /// The part of `wall` in which it could have run, but had no core.
    pub waiting: Duration,
}

impl Usage {
    /// The CPU time, or the wall clock where that cannot tell short runs apart.
    pub fn fine_time(self) -> Duration {
        if cfg!(windows) && self.cpu < NEGLIGIBLE_CPU_TIME { self.wall } else { self.cpu }
    }

    /// The larger of each figure.
    pub fn max(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            peak_bytes: self.peak_bytes.max(other.peak_bytes),
            waiting: self.waiting.max(other.waiting),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exit {
    pub ending: Ending,
    pub usage: Usage,
}

/// Whether a file could not be moved because another process may have it open.
pub(crate) fn is_held_open(error: &std::io::Error) -> bool {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows)
        && matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
}

/// Below this, CPU time says more about starting a process than about a program. Windows counts in
/// ticks of 16 ms.
pub const NEGLIGIBLE_CPU_TIME: Duration =
    Duration::from_millis(if cfg!(windows) { 32 } else { 10 });

/// The first argument of the helper that gives its standard streams to a [`Handover`].
pub const HAND_OVER_FLAG: &str = "--hand-over-streams";

/// Never returns in a process that the harness started as a helper.
pub fn serve_if_helper() {
    serve_if_named_helper();
    let mut args = std::env::args_os().skip(1);
    if args.next().is_some_and(|flag| flag == HAND_OVER_FLAG) {
        let given = give_streams(args.next().unwrap_or_default().as_ref());
        std::process::exit(given.inspect_err(|error| eprintln!("{error}")).map_or(1, |()| 0));
    }
}
