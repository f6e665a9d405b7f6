//! How the user starts this program, for the commands that messages suggest.

use std::sync::OnceLock;

static PROGRAM: OnceLock<&'static str> = OnceLock::new();

pub fn set_program(name: &'static str) {
    PROGRAM.get_or_init(|| name);
}

/// `gavel` or `cargo xtask`.
pub fn program() -> &'static str {
    PROGRAM.get().unwrap_or(&"gavel")
}
