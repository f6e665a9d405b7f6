//! The compiler that Gavel finds in a test's workspace. Optimising would take much of the tests'
//! time, and few tests depend on it. So most get a stand-in, which calls rustc without its optimiser.

use crate::sandbox::repository;
use std::process::Command;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq)]
pub enum Compiler {
    Real,
    WithoutOptimiser,
}

/// The stand-in goes there directly, since rustup's proxy would add half to each short call.
static TOOLCHAIN: LazyLock<String> = LazyLock::new(|| ask_rustc("--print=sysroot"));
/// Nearly every command asks for it.
static VERSION: LazyLock<String> = LazyLock::new(|| ask_rustc("-vV"));

fn ask_rustc(flag: &str) -> String {
    String::from_utf8(Command::new("rustc").arg(flag).output().unwrap().stdout).unwrap()
}

impl Compiler {
    /// The stand-in is a shell script, which Windows cannot run.
    pub fn usual() -> Self {
        let is_asked_for = std::env::var_os("GAVEL_TEST_OPTIMISE").is_some();
        if is_asked_for || cfg!(windows) { Self::Real } else { Self::WithoutOptimiser }
    }

    pub fn give_to(self, command: &mut Command) {
        if self == Self::WithoutOptimiser {
            command.env("RUSTC", repository().join("harness/tests/cli/stand-ins/rustc"));
            command.env("GAVEL_TEST_TOOLCHAIN", TOOLCHAIN.trim_end());
            command.env("GAVEL_TEST_RUSTC_VERSION", &*VERSION);
        }
    }
}
