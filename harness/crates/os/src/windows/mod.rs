//! The back end for Windows, with either toolchain.

mod cores;
mod group;
mod handover;
mod job;
mod keyboard;
mod named_pipe;
mod threads;

pub use cores::performance_cores;
pub use group::Group;
pub use handover::Handover;
pub(super) use handover::give_streams;
pub use keyboard::Keyboard;
pub(super) use keyboard::restore_terminal;

use super::Usage;
use job::Job;
use signal_hook::consts::{SIGBREAK, SIGINT, SIGTERM};
use std::fs::Metadata;
use std::io;
use std::os::windows::io::{AsHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Instant, SystemTime};
use windows_sys::Win32::System::Pipes::CreatePipe;
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

/// An open file or pipe end to hand to a process.
pub type Handle = OwnedHandle;

/// Without Python, the last two are stubs that open the Store.
pub const PYTHON_NAMES: &[&str] = &["py", "python", "python3"];
/// A virus scanner holds a program up on its first start.
pub const SCANS_NEW_PROGRAMS: bool = true;
pub const BROWSER_COMMANDS: &[&[&str]] = &[&["rundll32", "url.dll,FileProtocolHandler"]];

/// Without the flag, a program needs the compiler's libraries on PATH.
pub const C_LINK_FLAGS: &[&str] = &["-static"];

pub(super) fn interrupt_signals() -> Vec<i32> {
    vec![SIGINT, SIGTERM, SIGBREAK]
}

pub(super) fn serve_if_named_helper() {}

pub fn dismiss_helpers() {}

/// A pipe that holds as much as one on Linux, so that the same dialogues deadlock.
pub fn pipe() -> io::Result<(io::PipeReader, io::PipeWriter)> {
    let mut reader = std::ptr::null_mut();
    let mut writer = std::ptr::null_mut();
    // SAFETY: the two new handles have no other owner.
    unsafe {
        check(CreatePipe(&mut reader, &mut writer, std::ptr::null(), 64 << 10))?;
        Ok((job::owned(reader)?.into(), job::owned(writer)?.into()))
    }
}

/// Windows sets no limit that matters.
pub fn allow_open_files() -> u64 {
    u64::MAX
}

pub fn allow_stack(_bytes: u64) {}

/// The size of the main stack is fixed by the linker.
pub fn main_stack_can_hold(_bytes: u64) -> bool {
    false
}

pub fn main_stack_cap() -> Option<u64> {
    None
}

pub fn stack_link_arg(bytes: u64, msvc: bool) -> Option<String> {
    Some(if msvc { format!("/STACK:{bytes}") } else { format!("-Wl,--stack,{bytes}") })
}

pub fn static_link_flags(_host: &str) -> &'static [&'static str] {
    &[]
}

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn changed_at(metadata: &Metadata) -> io::Result<SystemTime> {
    metadata.modified()
}

/// The path with every link followed, in the form that other programs take.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// An exit code that does not fit still counts as a failure.
pub fn exit_code(status: ExitStatus) -> u8 {
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(u8::MAX)
}

/// `word` in PowerShell's quotes, which include the typographic ones.
pub fn quote(word: &str) -> String {
    let doubled = |it: char| std::iter::repeat_n(it, 1 + usize::from("'‘’‚‛".contains(it)));
    format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
}

/// The words of a command line, in which a backslash belongs to a path. `None` if a quote is not
/// closed.
pub fn split_words(line: &str) -> Option<Vec<String>> {
    let mut escaped = String::new();
    let mut quote = None;
    for character in line.chars() {
        match (character, quote) {
            ('\\', None | Some('"')) => escaped.push('\\'),
            ('"' | '\'', None) => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            _ => {}
        }
        escaped.push(character);
    }
    shlex::split(&escaped)
}

/// Whether that worked. The program `clip` would have to guess the text's encoding.
pub fn set_clipboard(text: &str) -> bool {
    clipboard_win::set_clipboard_string(text).is_ok()
}

/// Runs a program that owns the terminal until it ends.
pub fn run_in_foreground(command: &mut Command) -> io::Result<u8> {
    Ok(run_measured(command)?.0)
}

/// Keeps Ctrl-C from reaching the program.
pub fn detach(command: &mut Command) {
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
}

/// Runs a program without limits, and measures it.
pub fn run_measured(command: &mut Command) -> io::Result<(u8, Usage)> {
    let (job, mut child) = Job::start(command, 0)?;
    let started = Instant::now();
    let status = child.wait()?;
    job.spare_the_rest();
    Ok((exit_code(status), job.usage(child.as_handle(), started)))
}

/// A tool such as cargo, with everything that it starts.
pub struct Tree(pub Child, Job);

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let (job, child) = Job::start(command, CREATE_NEW_PROCESS_GROUP)?;
        Ok(Self(child, job))
    }

    pub fn wait(mut self) -> io::Result<ExitStatus> {
        self.0.wait().inspect(|_| self.1.spare_the_rest())
    }

    pub fn kill(&self) {
        self.1.kill();
    }
}

/// For calls that return zero when they fail.
fn check(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
