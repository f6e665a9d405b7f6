//! The user's variables, as solutions, checkers and interactors inherit them.

use crate::files;
use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::process::Command;
use std::sync::LazyLock;

/// These describe one terminal or one shell. They reach no program that is judged, so a remembered
/// pass holds in a new terminal too. A `*` stands for any ending.
const OF_ONE_TERMINAL: &str = "_ PWD OLDPWD SHLVL COLUMNS LINES TERM COLORTERM COLORFGBG GPG_TTY TTY \
    TERM_PROGRAM* TERM_SESSION_ID TERMINAL_EMULATOR LC_TERMINAL* WINDOW WINDOWID STY TMUX* ZELLIJ* \
    SSH_* SESSIONNAME SECURITYSESSIONID XDG_SESSION_ID XDG_ACTIVATION_TOKEN DESKTOP_STARTUP_ID \
    INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID GIO_LAUNCHED_* SHELL_SESSION_ID WSL_INTEROP \
    ALACRITTY_* GHOSTTY_* GNOME_TERMINAL_* ITERM_* KITTY_* KONSOLE_* TERMINATOR_* TILIX_ID VTE_VERSION \
    WEZTERM_* WT_* VSCODE_* ZED_TERM NVIM* VIM_TERMINAL ATUIN_* STARSHIP_* P9K_* _P9K_* POSH_* =*";

fn is_of_one_terminal(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    OF_ONE_TERMINAL.split_whitespace().any(|known| match known.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == known,
    })
}

pub(crate) fn withhold_terminal_variables(command: &mut Command) {
    for (name, _) in env::vars_os().filter(|(name, _)| is_of_one_terminal(name)) {
        command.env_remove(name);
    }
}

/// Covers every variable that is not withheld.
pub fn digest() -> u128 {
    static DIGEST: LazyLock<u128> = LazyLock::new(|| {
        let inherited = env::vars_os().filter(|(name, _)| !is_of_one_terminal(name));
        files::fingerprint(&inherited.collect::<BTreeMap<OsString, OsString>>())
    });
    *DIGEST
}
