//! Finds and runs cargo, compilers and interpreters, so that they can be cancelled.

use crate::{Cancel, PATIENCE, Tree};
use anyhow::{Context, Result, ensure};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{env, thread};

/// A server that a tool leaves behind, as linkers and compiler caches do, keeps its pipes open.
const LAST_WORDS_TIME: Duration = Duration::from_secs(2);

pub struct Output {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.env("CARGO_TERM_COLOR", "never").env("CARGO_TERM_PROGRESS_WHEN", "never");
    cargo
}

/// A program on PATH. `python3` stands for whatever this system calls Python.
pub fn find(name: &str) -> Result<PathBuf> {
    let names = if name == "python3" { crate::PYTHON_NAMES } else { &[name] };
    let found = names.iter().find_map(|name| match name.contains(['/', '\\']) {
        true => which::which(name).ok(),
        false => which::which_global(name).ok(),
    });
    let cure = match name {
        "python3" => "install Python 3",
        "bash" | "sh" => "install it; on Windows it comes with Git, in its bin folder",
        "c++" => "install a C++ compiler such as g++, or name one in CXX",
        "cc" => "install a C compiler such as gcc, or name one in CC",
        _ => "install it",
    };
    let found = found.with_context(|| format!("`{name}` is not on PATH; {cure}"))?;
    Ok(std::path::absolute(found)?)
}

/// The words of a command that the user typed, or the one path that it is.
pub fn command_words(typed: &str) -> Option<Vec<String>> {
    if Path::new(typed).is_file() {
        return Some(vec![typed.to_owned()]);
    }
    crate::split_words(typed).filter(|words| !words.is_empty())
}

/// Runs a program that takes `text` for the clipboard.
pub fn feed(words: &[&str], text: &str) -> Result<()> {
    let mut command = Command::new(find(words[0])?);
    // Some stay behind to serve the clipboard, and must not hold our streams open.
    command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn()?;
    let written = child.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(text.as_bytes()));
    ensure!(child.wait()?.success(), "it failed");
    Ok(written?)
}

/// Starts an editor or a browser, which neither uses the terminal nor ends with the harness.
pub fn start_detached(words: &[String]) -> Result<Child> {
    let mut command = Command::new(find(&words[0])?);
    command.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    crate::detach(&mut command);
    command.spawn().with_context(|| format!("cannot start `{}`", words[0]))
}

pub fn reap_later(mut child: Child) {
    thread::spawn(move || child.wait());
}

pub fn run(command: &mut Command, cancel: &Cancel) -> Result<Output> {
    run_showing(command, cancel, |_| {})
}

/// Such as `Compiling` and `Blocking`. A build that goes well may print errors too, as a stub's does.
fn is_cargo_step(line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    word.starts_with(char::is_uppercase) && word.ends_with("ing")
}

/// `progress` gets each of cargo's steps as it comes.
pub fn run_showing(command: &mut Command, cancel: &Cancel, progress: fn(&str)) -> Result<Output> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let program = command.get_program().to_string_lossy().into_owned();
    let mut tree = Tree::spawn(command).with_context(|| format!("cannot start `{program}`"))?;
    let (stdout, stderr) = tree.0.stdout.take().zip(tree.0.stderr.take()).context("no pipes")?;
    let (sender, lines) = mpsc::channel();
    forward_lines(stdout, Line::Out, sender.clone());
    forward_lines(stderr, Line::Err, sender);
    let mut stdout = String::new();
    let mut stderr = String::new();
    let mut has_ended = false;
    while !cancel.is_set() {
        match lines.recv_timeout(if has_ended { LAST_WORDS_TIME } else { PATIENCE }) {
            Ok(Line::Out(line)) => stdout.extend([&line, "\n"]),
            Ok(Line::Err(line)) => {
                if is_cargo_step(&line) {
                    progress(line.trim().split(" (").next().unwrap_or_default());
                }
                stderr.extend([line.trim_end(), "\n"]);
            }
            Err(RecvTimeoutError::Timeout) if !has_ended => {
                has_ended = tree.0.try_wait()?.is_some()
            }
            Err(_) => break,
        }
    }
    if cancel.is_set() && !has_ended {
        tree.kill();
    }
    let success = tree.wait()?.success();
    cancel.check()?;
    Ok(Output { success, stdout, stderr })
}

enum Line {
    Out(String),
    Err(String),
}

fn forward_lines(
    stream: impl Read + Send + 'static,
    tag: fn(String) -> Line,
    sender: Sender<Line>,
) {
    thread::spawn(move || {
        let mut lines = BufReader::new(stream).split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(tag(String::from_utf8_lossy(&line).into_owned())))
    });
}

/// The words of `--open`.
pub fn editor_command(typed: &str) -> Result<Vec<String>> {
    let words = command_words(typed).context("--open takes a command, such as 'code -r'")?;
    find(&words[0]).map(|_| words)
}

pub fn open_in(editor: &[String], file: &std::path::Path) {
    let words = [editor, &[file.to_string_lossy().into_owned()]].concat();
    start_detached(&words).map_or_else(crate::ui::warning, reap_later);
}
