//! Everything that depends on the operating system. A port supplies what `linux` exports.

use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fmt;
use std::path::Path;
use std::time::Duration;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
pub use linux::*;

#[cfg(not(target_os = "linux"))]
compile_error!("Gavel's judge runs on Linux only; a port belongs in harness/src/os");

/// A program to start under limits.
#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    /// The program's path, then its arguments.
    pub command: Vec<OsString>,
    pub dir: OsString,
    pub limits: Limits,
}

impl Launch {
    pub fn new(program: &Path, dir: &Path, limits: Limits) -> Self {
        Self { command: vec![program.into()], dir: dir.into(), limits }
    }

    pub fn with_args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.command.extend(args.into_iter().map(Into::into));
        self
    }
}

/// Where a process is stopped. Verdicts are decided elsewhere, from its [`Exit`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// CPU time plus time spent blocked. Waiting for a free core does not count.
    pub wall: Duration,
    pub memory_bytes: u64,
    pub stack_bytes: u64,
    pub file_bytes: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Idle,
    Memory,
    Asked,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Status {
    Code(i32),
    Signal(i32),
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(f, "exited with code {code}"),
            Self::Signal(signal) => write!(f, "was killed by {}", signal_name(signal)),
        }
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_bytes: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Exit {
    pub status: Status,
    /// Why we killed it, if we did.
    pub stopped: Option<Stop>,
    pub usage: Usage,
}
