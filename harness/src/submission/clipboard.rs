//! Puts text on the user's clipboard.

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use gavel_os::{self as os, programs};
use gavel_text::units::about_size;
use std::env;
use std::io::{self, IsTerminal, Write};

pub enum Copied {
    Surely,
    /// A terminal does not say whether it allows that.
    IfTheTerminalAllows,
}

impl Copied {
    /// `name` stands for `text`.
    pub fn in_words(&self, name: &str, text: &str) -> String {
        let size = about_size(text.len() as u64);
        match self {
            Self::Surely => format!("copied {name} to the clipboard ({size})"),
            Self::IfTheTerminalAllows => format!("copied {name}, if the terminal allows that"),
        }
    }
}

pub fn copy(text: &str) -> Result<Copied> {
    // Over SSH, this machine's clipboard is not the one at the user's desk.
    let is_remote = env::var_os("SSH_CONNECTION").is_some() && env::var_os("DISPLAY").is_none();
    if !is_remote && os::set_clipboard(text) {
        return Ok(Copied::Surely);
    }
    // By default tmux drops the request below, and passes on its own.
    if env::var_os("TMUX").is_some()
        && programs::feed(&["tmux", "load-buffer", "-w", "-"], text).is_ok()
    {
        return Ok(Copied::IfTheTerminalAllows);
    }
    ensure!(
        io::stderr().is_terminal(),
        "there is no clipboard here: it takes a terminal, or on Linux one of wl-copy, xclip and xsel; `bundle -o FILE` writes a file"
    );
    // OSC 52 asks the terminal itself.
    write!(io::stderr(), "\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text))?;
    Ok(Copied::IfTheTerminalAllows)
}
