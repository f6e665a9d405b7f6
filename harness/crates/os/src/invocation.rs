//! How the user starts this program, for the commands that messages suggest.

use std::hash::{BuildHasher, RandomState};
use std::sync::{LazyLock, OnceLock};

static PROGRAM: OnceLock<&'static str> = OnceLock::new();

pub fn set_program(name: &'static str) {
    PROGRAM.get_or_init(|| name);
}

/// `gavel` or `cargo xtask`.
pub fn program() -> &'static str {
    PROGRAM.get().unwrap_or(&"gavel")
}

/// Differs between any two builds of the harness, so that none trusts what another has kept.
pub fn build_id() -> u128 {
    static ID: LazyLock<u128> = LazyLock::new(|| {
        let identity = || {
            let file = crate::own_executable().ok()?.metadata().ok()?;
            Some(crate::files::fingerprint(&(file.len(), file.modified().ok()?)))
        };
        identity().unwrap_or_else(|| RandomState::new().hash_one(0).into())
    });
    *ID
}

/// `word` as a shell would need it typed.
pub fn shell_word(word: &str) -> String {
    let plain = |character: char| character.is_alphanumeric() || "-_./=".contains(character);
    // PowerShell splits an unquoted flag at a dot.
    let splits = word.starts_with('-') && word.contains('.');
    if !word.is_empty() && !splits && word.chars().all(plain) {
        return word.to_owned();
    }
    crate::quote(&gavel_text::escape(word))
}
