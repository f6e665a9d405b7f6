mod channel;
mod launcher;
mod process;
mod procfs;
mod spawn;

pub use launcher::serve_if_launcher;
pub use process::{Process, dismiss_launchers};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Pid, Signal};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// An open file or pipe end to hand to a process.
pub type Handle = OwnedFd;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C, SIGTERM and SIGHUP set [`interrupted`] instead of ending the process.
pub fn catch_interrupts() {
    extern "C" fn on_signal(_: libc::c_int) {
        INTERRUPTED.store(true, Ordering::Relaxed);
    }
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: the handler only stores to an atomic.
        unsafe {
            let before = libc::signal(signal, on_signal as *const () as libc::sighandler_t);
            // Under nohup, a closed terminal is no reason to stop.
            if signal == libc::SIGHUP && before == libc::SIG_IGN {
                libc::signal(signal, before);
            }
        }
    }
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

pub(super) fn signal_name(signal: i32) -> String {
    let name = match signal {
        libc::SIGHUP => "SIGHUP",
        libc::SIGINT => "SIGINT",
        libc::SIGQUIT => "SIGQUIT",
        libc::SIGILL => "SIGILL",
        libc::SIGTRAP => "SIGTRAP",
        libc::SIGABRT => "SIGABRT",
        libc::SIGBUS => "SIGBUS",
        libc::SIGFPE => "SIGFPE",
        libc::SIGKILL => "SIGKILL",
        libc::SIGSEGV => "SIGSEGV",
        libc::SIGPIPE => "SIGPIPE",
        libc::SIGALRM => "SIGALRM",
        libc::SIGTERM => "SIGTERM",
        libc::SIGXFSZ => "SIGXFSZ",
        _ => return format!("signal {signal}"),
    };
    name.to_owned()
}

/// Something to [`wait_for`]. One made from `None` is never ready.
#[derive(Clone, Copy)]
pub struct Watch<'a>(Option<(BorrowedFd<'a>, PollFlags)>);

impl<'a> Watch<'a> {
    /// Ready when a read would not block; for a [`Process`], when it has ended.
    pub fn reading(source: Option<&'a impl AsFd>) -> Self {
        Self(source.map(|source| (source.as_fd(), PollFlags::IN)))
    }

    pub fn writing(sink: Option<&'a impl AsFd>) -> Self {
        Self(sink.map(|sink| (sink.as_fd(), PollFlags::OUT)))
    }
}

/// Waits until something is ready or the time is up, and tells which are.
pub fn wait_for<const N: usize>(watches: [Watch; N], timeout: Duration) -> io::Result<[bool; N]> {
    let present = watches.iter().filter_map(|watch| watch.0);
    let mut polled: Vec<PollFd> =
        present.map(|(fd, flags)| PollFd::from_borrowed_fd(fd, flags)).collect();
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, Some(&timeout)))?;
    let mut ready = polled.iter().map(|entry| !entry.revents().is_empty());
    Ok(watches.map(|watch| watch.0.is_some() && ready.next() == Some(true)))
}

/// Makes writes to a full pipe fail with `WouldBlock`.
pub fn set_nonblocking(pipe: impl AsFd) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(pipe, true)?)
}

/// A nameless file holding `content`, positioned at its start.
pub fn memory_file(content: &[u8]) -> io::Result<File> {
    let mut file = File::from(rustix::fs::memfd_create("gavel", rustix::fs::MemfdFlags::CLOEXEC)?);
    file.write_all(content)?;
    file.rewind()?;
    Ok(file)
}

/// The path by which a process opens the handle at `index` of those it was started with.
pub fn handle_path(index: usize) -> String {
    format!("/proc/self/fd/{index}")
}

/// Starts a tool so that [`kill_tree`] reaches its children too.
pub fn spawn_tree(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

/// The child must not have been waited for, or its number may be another process's by now.
pub fn kill_tree(child: &Child) {
    _ = rustix::process::kill_process_group(Pid::from_child(child), Signal::KILL);
}

/// Becomes `command`. It returns only if that fails.
pub fn hand_over(command: &mut Command) -> io::Error {
    command.exec()
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}

/// The target for which solutions can be linked statically, which halves the cost of starting
/// one. `None` where the static C library is not installed.
pub fn static_target() -> Option<String> {
    let arch = std::env::consts::ARCH;
    let libraries = [&format!("/usr/lib/{arch}-linux-gnu/libc.a"), "/usr/lib64/libc.a"];
    let usable = cfg!(target_env = "gnu")
        && matches!(arch, "x86_64" | "aarch64")
        && libraries.iter().any(|library| Path::new(library).exists());
    usable.then(|| format!("{arch}-unknown-linux-gnu"))
}
