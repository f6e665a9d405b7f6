//! How a process ended, in terms that mean the same on every system.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Code(i32),
    /// With the system's own name for it, such as `SIGSEGV`.
    Crash(Crash, String),
    /// The harness ended it.
    Killed,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Crash {
    StackOverflow,
    AccessViolation,
    Abort,
    Other,
}

impl Ending {
    pub const SUCCESS: Self = Self::Code(0);

    /// Rust's runtime reports an overflow on stderr, and then aborts.
    pub fn in_light_of(self, last_words: &str) -> Self {
        match self {
            Self::Crash(_, name) if last_words.contains("has overflowed its stack") => {
                Self::Crash(Crash::StackOverflow, name)
            }
            other => other,
        }
    }

    /// Windows ends a crashed process with an NTSTATUS from ntstatus.h as its exit code.
    #[cfg(any(windows, test))]
    pub(super) fn of_windows_code(code: u32) -> Self {
        let crash = match code {
            0xC000_00FD => Crash::StackOverflow,
            0xC000_0005 => Crash::AccessViolation,
            // `abort` raises the first through `__fastfail`, and older C runtimes the second.
            0xC000_0409 | 0x4000_0015 => Crash::Abort,
            0x8000_0003 | 0xC000_0000..=0xC000_FFFF => Crash::Other,
            _ => return Self::Code(code as i32),
        };
        Self::Crash(crash, format!("status 0x{code:08X}"))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exited with code {code}"),
            Self::Crash(Crash::StackOverflow, name) => write!(f, "had a stack overflow ({name})"),
            Self::Crash(Crash::AccessViolation, name) => {
                write!(f, "had an access violation ({name})")
            }
            Self::Crash(Crash::Abort, name) => write!(f, "aborted ({name})"),
            Self::Crash(Crash::Other, name) => write!(f, "crashed ({name})"),
            Self::Killed => write!(f, "was stopped"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_statuses_are_named() {
        for (code, said) in [
            (0xC000_00FD, "had a stack overflow (status 0xC00000FD)"),
            (0xC000_0005, "had an access violation (status 0xC0000005)"),
            (0xC000_0409, "aborted (status 0xC0000409)"),
            (0xC000_0094, "crashed (status 0xC0000094)"),
            (101, "exited with code 101"),
            (u32::MAX, "exited with code -1"),
        ] {
            assert_eq!(Ending::of_windows_code(code).to_string(), said);
        }
    }

    #[test]
    fn only_a_crash_can_be_an_overflow() {
        let words = "thread 'main' has overflowed its stack";
        let abort = Ending::Crash(Crash::Abort, "SIGABRT".into());
        assert!(matches!(abort.in_light_of(words), Ending::Crash(Crash::StackOverflow, _)));
        assert_eq!(Ending::Code(1).in_light_of(words), Ending::Code(1));
    }
}
