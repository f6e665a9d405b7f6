//! The one place that writes to the terminal.

use crate::text;
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, OnceLock};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

const ERASE_LINE: &str = "\r\x1b[K";

static PROGRAM: OnceLock<&'static str> = OnceLock::new();
static STATUS_SHOWN: AtomicBool = AtomicBool::new(false);
static LIVE: LazyLock<bool> = LazyLock::new(|| {
    let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    io::stderr().is_terminal() && !dumb
});

pub fn set_program(name: &'static str) {
    PROGRAM.get_or_init(|| name);
}

/// How the user starts this program, for the commands that messages suggest.
pub fn program() -> &'static str {
    PROGRAM.get().unwrap_or(&"gavel")
}

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn unpaint(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Prints lines that are already escaped. A reader that went away changes no verdict.
pub fn print(lines: impl Display) {
    clear_status();
    _ = anstream::stdout().write_all(format!("{lines}\n").as_bytes());
}

/// Like [`print`], on stderr.
pub fn print_aside(lines: impl Display) {
    clear_status();
    _ = anstream::stderr().write_all(format!("{lines}\n").as_bytes());
}

/// Writes a document for another program to stdout, byte for byte.
pub fn emit(document: &[u8]) -> Result<()> {
    clear_status();
    match io::stdout().write_all(document).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn error(message: impl Display) {
    labelled(RED, "error", message);
}

pub fn warning(message: impl Display) {
    labelled(YELLOW, "warning", message);
}

pub fn note(message: impl Display) {
    labelled(BOLD, "note", message);
}

fn labelled(style: Style, label: &str, message: impl Display) {
    let message = text::escape_lines(&format!("{message:#}"));
    print_aside(format!("{}: {message}", paint(style.bold(), label)));
}

/// Shows a line that the next output replaces. Only a terminal gets it.
pub fn status(line: &str) {
    if *LIVE {
        STATUS_SHOWN.store(true, Ordering::Relaxed);
        _ = io::stderr().write_all(format!("{ERASE_LINE}{}", text::clip(line, 70)).as_bytes());
    }
}

pub fn progress(done: usize, total: usize) {
    const WIDTH: usize = 30;
    let filled = "=".repeat(done * WIDTH / total.max(1));
    status(&format!("[{filled:WIDTH$}] {done}/{total} cases"));
}

pub fn clear_status() {
    if STATUS_SHOWN.swap(false, Ordering::Relaxed) {
        _ = io::stderr().write_all(ERASE_LINE.as_bytes());
    }
}

pub fn clear_screen() {
    if *LIVE && io::stdout().is_terminal() {
        _ = io::stderr().write_all(b"\x1b[2J\x1b[H");
    }
}
