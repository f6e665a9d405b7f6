//! The back end for Linux and macOS. All of it is POSIX, but for `procfs` and `libproc`, which
//! sample a process, and `orphans`, which Linux can do without.

mod channel;
mod cores;
mod group;
mod handover;
mod keyboard;
mod launcher;
#[cfg(target_os = "macos")]
mod libproc;
mod message;
#[cfg(target_os = "linux")]
mod orphans;
#[cfg(not(target_os = "linux"))]
mod orphans {
    pub fn adopt() -> bool {
        false
    }

    pub fn die_with_parent() {}

    pub fn kill_all() {}
}
#[cfg(target_os = "linux")]
mod procfs;
mod spawn;
mod tree;

pub use cores::performance_cores;
pub use group::Group;
pub use handover::Handover;
pub(super) use handover::give_streams;
pub use keyboard::Keyboard;
pub(super) use keyboard::restore_terminal;
pub use tree::Tree;

#[cfg(target_os = "macos")]
use libproc::sample;
#[cfg(target_os = "linux")]
use procfs::sample;

use rustix::process::{Pid, Resource};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::fs::{self, Metadata};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, SystemTime};

/// An open file or pipe end to hand to a process.
pub type Handle = OwnedFd;

pub const PYTHON_NAMES: &[&str] = &["python3", "python"];
/// macOS checks a program for malware on its first start.
pub const SCANS_NEW_PROGRAMS: bool = cfg!(target_os = "macos");
pub const BROWSER_COMMANDS: &[&[&str]] =
    if cfg!(target_os = "macos") { &[&["open"]] } else { &[&["wslview"], &["xdg-open"]] };
const CLIPBOARD_COMMANDS: &[&[&str]] = if cfg!(target_os = "macos") {
    // Without a UTF-8 locale it would garble other letters than ASCII.
    &[&["env", "LC_ALL=en_US.UTF-8", "pbcopy"]]
} else {
    &[
        &["wl-copy"],
        &["xclip", "-selection", "clipboard"],
        &["xsel", "--clipboard", "--input"],
        // For WSL. `clip.exe` guesses the encoding, or else keeps a byte-order mark.
        &[
            "powershell.exe",
            "-NoProfile",
            "-Command",
            "Set-Clipboard ([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())",
        ],
    ]
};
/// The most that `setrlimit` takes on macOS, where it is called OPEN_MAX.
const WANTED_OPEN_FILES: u64 = 10_240;

pub(super) fn interrupt_signals() -> Vec<i32> {
    // SAFETY: with no new action, this only fills in `before`, which is plain data.
    let under_nohup = unsafe {
        let mut before: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut before);
        before.sa_sigaction == libc::SIG_IGN
    };
    if under_nohup { vec![SIGINT, SIGTERM] } else { vec![SIGINT, SIGTERM, SIGHUP] }
}

/// Never returns in a launcher or in the watchdog.
pub(super) fn serve_if_named_helper() {
    launcher::serve_if_launcher();
    tree::serve_if_watchdog();
}

pub fn dismiss_helpers() {
    group::dismiss_launchers();
    tree::dismiss_watchdog();
}

pub fn pipe() -> io::Result<(io::PipeReader, io::PipeWriter)> {
    io::pipe()
}

/// Raises the limit on open files, and returns it.
pub fn allow_open_files() -> u64 {
    raise_limit(Resource::Nofile, WANTED_OPEN_FILES);
    rustix::process::getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}

/// Raises the stack limit that programs started from here inherit.
pub fn allow_stack(bytes: u64) {
    raise_limit(Resource::Stack, bytes);
}

fn raise_limit(resource: Resource, wanted: u64) {
    let mut limit = rustix::process::getrlimit(resource);
    let wanted = wanted.min(limit.maximum.unwrap_or(u64::MAX));
    limit.current = limit.current.map(|current| current.max(wanted));
    _ = rustix::process::setrlimit(resource, limit);
}

/// Whether a process that is started with this stack limit really gets it.
pub fn main_stack_can_hold(bytes: u64) -> bool {
    cfg!(target_os = "linux") && main_stack_cap().is_none_or(|cap| cap >= bytes)
}

/// A cap on the main stack that the harness inherited, and cannot lift.
pub fn main_stack_cap() -> Option<u64> {
    rustix::process::getrlimit(Resource::Stack).maximum.filter(|_| cfg!(target_os = "linux"))
}

/// The linker's argument that sizes the main stack, where a limit cannot.
pub fn stack_link_arg(bytes: u64, _msvc: bool) -> Option<String> {
    // ld takes whole pages, and on Apple Silicon at most 512 MiB.
    let bytes = bytes.next_multiple_of(1 << 20).min(512 << 20);
    cfg!(target_os = "macos").then(|| format!("-Wl,-stack_size,{bytes:#x}"))
}

/// Static linking halves the cost of starting a solution. It needs the static C library.
pub fn static_link_flags(host: &str) -> &'static [&'static str] {
    let Some(arch) = host.strip_suffix("-unknown-linux-gnu") else { return &[] };
    let libraries = [&format!("/usr/lib/{arch}-linux-gnu/libc.a"), "/usr/lib64/libc.a"];
    let installed = libraries.iter().any(|library| Path::new(library).exists());
    if installed && matches!(arch, "x86_64" | "aarch64") {
        &["-Ctarget-feature=+crt-static", "-Crelocation-model=static"]
    } else {
        &[]
    }
}

pub const C_LINK_FLAGS: &[&str] = &["-lm", "-pthread"];

/// This program, even if a rebuild has replaced its file.
pub fn own_executable() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    Ok(if path.exists() { path } else { format!("/proc/{}/exe", std::process::id()).into() })
}

/// When the file was last written or moved here.
pub fn changed_at(metadata: &Metadata) -> io::Result<SystemTime> {
    let since_epoch = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
    Ok(SystemTime::UNIX_EPOCH + since_epoch)
}

/// The path with every link followed.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}

/// The exit code that a shell would show.
pub fn exit_code(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8
}

/// `word` in the quotes of this system's shell.
pub fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// The words of a command line. `None` if a quote is not closed.
pub fn split_words(line: &str) -> Option<Vec<String>> {
    shlex::split(line)
}

/// Whether that worked.
pub fn set_clipboard(text: &str) -> bool {
    CLIPBOARD_COMMANDS.iter().any(|words| crate::programs::feed(words, text).is_ok())
}

/// Runs a program that owns the terminal until it ends.
pub fn run_in_foreground(command: &mut Command) -> io::Result<u8> {
    Err(command.exec())
}

/// Keeps Ctrl-C from reaching the program.
pub fn detach(command: &mut Command) {
    command.process_group(0);
}

/// Runs a program without limits, and measures it.
pub fn run_measured(command: &mut Command) -> io::Result<(u8, super::Usage)> {
    let started = std::time::Instant::now();
    // SAFETY: the closure does nothing. It makes std fork, so that the child's peak memory does
    // not start at all of ours.
    let child = unsafe { command.pre_exec(|| Ok(())) }.spawn()?;
    let (status, usage) = launcher::reap(Pid::from_child(&child), started)?;
    Ok((exit_code(status), usage))
}
