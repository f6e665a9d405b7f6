//! A small helper process that starts and reaps one process at a time.
//!
//! Linux starts a child's peak memory at its parent's, so the harness, which may hold huge
//! outputs, must not be the parent. A launcher also outlives a killed harness just long enough
//! to kill what it was running.

use super::channel::Channel;
use super::message::{Reply, Request};
use super::orphans;
use super::spawn::spawn;
use crate::{Crash, Ending, Exit, Launch, Limits, Usage, environment};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

const NAME: &str = "case-launcher";
/// The harness enforces the limits. While it is suspended, a launcher looks this often.
const BACKSTOP_WAIT: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };

pub(super) fn start(socket: UnixStream) -> io::Result<Child> {
    let mut command = Command::new(super::own_executable()?);
    environment::withhold_terminal_variables(&mut command);
    command.arg0(NAME).process_group(0).stdin(OwnedFd::from(socket)).stdout(Stdio::null());
    command.spawn()
}

/// Never returns in a process that [`start`] started.
pub fn serve_if_launcher() {
    if std::env::args_os().next().is_some_and(|name| name == NAME) {
        // It ends when the harness hangs up, so there is nobody to tell why.
        _ = Launcher::new().and_then(Launcher::serve);
        std::process::exit(0);
    }
}

struct Launcher {
    channel: Channel,
    /// Gets a byte whenever a child changes state.
    child_signals: UnixStream,
    adopts_orphans: bool,
}

impl Launcher {
    fn new() -> io::Result<Self> {
        close_inherited_files();
        let channel = Channel(io::stdin().as_fd().try_clone_to_owned()?.into());
        let (child_signals, notifier) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
        Ok(Self { channel, child_signals, adopts_orphans: orphans::adopt() })
    }

    fn serve(mut self) -> io::Result<()> {
        loop {
            // A kill that crossed with the last reply is ignored.
            if let (Request::Start(launch), handles) = self.channel.receive()? {
                let exit = self.run(launch, handles).map_err(|error| error.to_string());
                self.channel.send(&Reply::Ended(exit), &[])?;
            }
        }
    }

    fn run(&mut self, launch: Launch, handles: Vec<OwnedFd>) -> io::Result<Exit> {
        let started = Instant::now();
        let limits = launch.limits;
        let pid = spawn(launch, handles, self.adopts_orphans)?;
        let ended_by_itself = self.wait(pid, &limits);
        // The process is not reaped yet, so its number is still its own.
        _ = rustix::process::kill_process_group(pid, Signal::KILL);
        _ = rustix::process::kill_process(pid, Signal::KILL);
        let (status, usage) = reap(pid, started)?;
        if self.adopts_orphans {
            orphans::kill_all();
        }
        let killed = !ended_by_itself? && status.signal() == Some(libc::SIGKILL);
        Ok(Exit { ending: if killed { Ending::Killed } else { ending(status) }, usage })
    }

    /// True once the process has ended, and false once it should be ended.
    fn wait(&mut self, pid: Pid, limits: &Limits) -> io::Result<bool> {
        self.channel.send(&Reply::Running(pid.as_raw_pid()), &[])?;
        loop {
            let mut polled =
                [&self.child_signals, &self.channel.0].map(|it| PollFd::new(it, PollFlags::IN));
            rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, Some(&BACKSTOP_WAIT)))?;
            let [signalled, asked] = polled.map(|entry| !entry.revents().is_empty());
            if signalled {
                _ = self.child_signals.read(&mut [0; 64])?;
                let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
                let status = rustix::process::waitid(WaitId::Pid(pid), peek)?;
                // macOS reports a stopped child here as well.
                if status.is_some_and(|it| it.exited() || it.killed() || it.dumped()) {
                    return Ok(true);
                }
            } else if asked {
                return self.channel.receive::<Request>().map(|_| false);
            } else if super::sample(pid).is_some_and(|it| is_runaway(&it, limits)) {
                return Ok(false);
            }
        }
    }
}

fn is_runaway(sample: &crate::Sample, limits: &Limits) -> bool {
    let loose = Limits { cpu: limits.cpu * 2, wall: Duration::MAX, ..*limits };
    loose.breach(sample, Duration::ZERO).is_some()
}

/// macOS marks a new pipe close-on-exec in a second step, so one of another thread's can slip
/// through. Held here, it would never reach its end.
pub(super) fn close_inherited_files() {
    let entries = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let numbers: Vec<i32> =
        entries.filter_map(|it| it.file_name().to_str()?.parse().ok()).collect();
    for number in numbers.into_iter().filter(|&number| number > libc::STDERR_FILENO) {
        // SAFETY: nothing in this process has opened a file that is still in use.
        unsafe { libc::close(number) };
    }
}

pub(super) fn reap(pid: Pid, started: Instant) -> io::Result<(ExitStatus, Usage)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers are valid for the call.
    let used = unsafe {
        let mut used: libc::rusage = std::mem::zeroed();
        if libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut used) < 0 {
            return Err(io::Error::last_os_error());
        }
        used
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    // getrusage(2) gives bytes on macOS, and kibibytes on Linux.
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let usage = Usage {
        cpu: time(used.ru_utime) + time(used.ru_stime),
        wall: started.elapsed(),
        peak_bytes: used.ru_maxrss as u64 * unit,
        ..Usage::default()
    };
    Ok((ExitStatus::from_raw(status), usage))
}

fn ending(status: ExitStatus) -> Ending {
    let Some(signal) = status.signal() else { return Ending::Code(status.code().unwrap_or(1)) };
    let crash = match signal {
        libc::SIGABRT => Crash::Abort,
        libc::SIGSEGV | libc::SIGBUS => Crash::AccessViolation,
        _ => Crash::Other,
    };
    let name = signal_hook::low_level::signal_name(signal);
    Ending::Crash(crash, name.map_or_else(|| format!("signal {signal}"), String::from))
}
