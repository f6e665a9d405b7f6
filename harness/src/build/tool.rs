//! Runs cargo and compilers so that they can be cancelled.

use crate::cancel::{Cancel, PATIENCE};
use crate::{os, ui};
use anyhow::{Context, Result};
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{env, thread};

pub struct Output {
    pub success: bool,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.env("CARGO_TERM_COLOR", "never").env("CARGO_TERM_PROGRESS_WHEN", "never");
    cargo
}

/// The tool's latest line on stderr shows as the status.
pub fn run(command: &mut Command, cancel: &Cancel) -> Result<Output> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let program = command.get_program().to_string_lossy().into_owned();
    let mut child = os::spawn_tree(command).with_context(|| format!("cannot start `{program}`"))?;
    let (mut stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("no pipes")?;
    let collector = thread::spawn(move || {
        let mut bytes = Vec::new();
        stdout.read_to_end(&mut bytes).map(|_| bytes)
    });
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(stderr)
            .split(b'\n')
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    let mut stderr = String::new();
    while !cancel.is_set() {
        match lines.recv_timeout(PATIENCE) {
            Ok(line) => {
                let line = String::from_utf8_lossy(&line);
                ui::status(line.trim().split(" (").next().unwrap_or_default());
                stderr.extend([&line, "\n"]);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    if cancel.is_set() {
        os::kill_tree(&child);
    }
    let success = child.wait()?.success();
    cancel.check()?;
    let stdout = collector.join().ok().context("the tool's output was lost")??;
    Ok(Output { success, stdout, stderr })
}
