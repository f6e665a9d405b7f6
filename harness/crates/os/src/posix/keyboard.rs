//! What the user types, without Enter and without an echo.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;

static ORIGINAL_MODE: OnceLock<libc::termios> = OnceLock::new();

/// The terminal gets its mode back when this is dropped.
pub struct Keyboard(());

impl Keyboard {
    /// `None` unless the user types to this process.
    pub fn open() -> Option<Self> {
        let original = mode().filter(|_| io::stdin().is_terminal() && is_in_foreground())?;
        ORIGINAL_MODE.get_or_init(|| original);
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore_terminal();
            report_panic(panic);
        }));
        take_single_keys();
        Some(Self(()))
    }

    /// It never waits. `None` if there is nothing.
    pub fn typed(&mut self) -> Option<Vec<u8>> {
        if !is_in_foreground() {
            return None;
        }
        // The shell sets its own mode after Ctrl-Z.
        if mode()?.c_lflag & libc::ICANON != 0 {
            take_single_keys();
        }
        let mut bytes = [0; 4096];
        let count = rustix::io::read(io::stdin(), &mut bytes).ok()?;
        (count > 0).then(|| bytes[..count].to_vec())
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        restore_terminal();
    }
}

pub fn restore_terminal() {
    if let Some(original) = ORIGINAL_MODE.get().filter(|_| is_in_foreground()) {
        set_mode(original);
        mark_pasted_text(false);
    }
}

fn take_single_keys() {
    let Some(mut mode) = ORIGINAL_MODE.get().copied() else { return };
    mode.c_lflag &= !(libc::ICANON | libc::ECHO);
    // A pasted CRLF would become two line ends.
    mode.c_iflag &= !libc::ICRNL;
    mode.c_cc[libc::VMIN] = 0;
    mode.c_cc[libc::VTIME] = 0;
    // That key would end the process before it could restore the mode.
    mode.c_cc[libc::VQUIT] = libc::_POSIX_VDISABLE;
    set_mode(&mode);
    mark_pasted_text(true);
}

/// Asks the terminal for bracketed paste.
fn mark_pasted_text(is_wanted: bool) {
    if io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb") {
        _ = rustix::io::write(
            io::stderr(),
            if is_wanted { b"\x1b[?2004h" } else { b"\x1b[?2004l" },
        );
    }
}

/// A job in the background is stopped if it reads the terminal or changes its mode.
fn is_in_foreground() -> bool {
    // SAFETY: both calls only return a number.
    unsafe { libc::tcgetpgrp(libc::STDIN_FILENO) == libc::getpgrp() }
}

fn mode() -> Option<libc::termios> {
    // SAFETY: `termios` is plain integers, and the call only fills it in.
    unsafe {
        let mut mode: libc::termios = std::mem::zeroed();
        (libc::tcgetattr(libc::STDIN_FILENO, &mut mode) == 0).then_some(mode)
    }
}

fn set_mode(mode: &libc::termios) {
    // SAFETY: the call only reads the structure.
    unsafe { libc::tcsetattr(libc::STDIN_FILENO, libc::TCSANOW, mode) };
}
