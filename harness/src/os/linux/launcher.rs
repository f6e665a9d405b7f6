//! A small helper process that starts, watches and reaps one process at a time.
//!
//! Linux starts a child's peak memory at its parent's, so the harness, which may hold huge
//! outputs, must not be the parent. A launcher also outlives a killed harness just long enough
//! to kill what it was running.

use super::channel::{Channel, MAX_HANDLES, Reply, Request};
use super::spawn::Spawner;
use super::{Watch, procfs, wait_for};
use crate::os::{Exit, Launch, Limits, Status, Stop, Usage};
use rustix::process::{Pid, PidfdFlags, Resource, Signal, WaitOptions};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const NAME: &str = "case-launcher";
const TICK: Duration = Duration::from_millis(5);

pub(super) fn start(socket: OwnedFd) -> io::Result<Child> {
    let mut command = Command::new("/proc/self/exe");
    command.arg0(NAME).process_group(0).stdin(socket).stdout(Stdio::null());
    // Printing a backtrace takes tens of megabytes, which would turn RE into MLE.
    command.env("RUST_BACKTRACE", "0").env("RUST_LIB_BACKTRACE", "0");
    let hard_limit = rustix::process::getrlimit(Resource::Stack).maximum;
    if hard_limit.is_none() {
        // Spares `contest::main` its thread.
        command.env("CONTEST_STACK_READY", "1");
    }
    command.spawn()
}

/// Never returns in a process that [`start`] started.
pub fn serve_if_launcher() {
    if std::env::args_os().next().is_some_and(|name| name == NAME) {
        // It ends when the harness hangs up, so there is nobody to tell why.
        _ = serve();
        std::process::exit(0);
    }
}

fn serve() -> io::Result<()> {
    // Descendants that leave their process group come back to us when their parent dies.
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    let mut channel = Channel::new(io::stdin().as_fd().try_clone_to_owned()?);
    // Keeps received handles clear of the numbers that they are moved to in the child.
    let _low_numbers = [(); MAX_HANDLES].map(|()| File::open("/dev/null"));
    let mut spawner = Spawner::new()?;
    loop {
        // A stop that crossed with the last reply is ignored.
        if let (Request::Start(launch), handles) = channel.receive()? {
            let reply: Reply = run(&mut spawner, &launch, handles, &mut channel)
                .map_err(|error| error.to_string());
            channel.send(&reply, &[])?;
        }
    }
}

fn run(
    spawner: &mut Spawner,
    launch: &Launch,
    handles: Vec<OwnedFd>,
    channel: &mut Channel,
) -> io::Result<Exit> {
    let started = Instant::now();
    let pid = spawner.spawn(launch, &handles)?;
    drop(handles);
    let stopped = supervise(pid, &launch.limits, channel);
    let wall = started.elapsed();
    // The process is not reaped yet, so its number is still its own.
    _ = rustix::process::kill_process_group(pid, Signal::KILL);
    _ = rustix::process::kill_process(pid, Signal::KILL);
    let (status, cpu, peak_bytes) = reap(pid)?;
    kill_orphans();
    Ok(Exit { status, stopped: stopped?, usage: Usage { cpu, wall, peak_bytes } })
}

/// Returns when the process has ended, or with the reason to end it.
fn supervise(pid: Pid, limits: &Limits, channel: &mut Channel) -> io::Result<Option<Stop>> {
    let process = rustix::process::pidfd_open(pid, PidfdFlags::empty())?;
    let mut blocked = Duration::ZERO;
    loop {
        let tick = Instant::now();
        let watches = [Watch::reading(Some(&process)), Watch::reading(Some(&channel.socket))];
        match wait_for(watches, TICK)? {
            [true, _] => return Ok(None),
            [_, true] => return channel.receive::<Request>().map(|_| Some(Stop::Asked)),
            _ => {}
        }
        let sample = procfs::sample(pid)?;
        if !sample.runnable {
            blocked += tick.elapsed();
        }
        if sample.resident_bytes > limits.memory_bytes {
            return Ok(Some(Stop::Memory));
        } else if sample.cpu > limits.cpu {
            return Ok(Some(Stop::Cpu));
        } else if sample.cpu + blocked > limits.wall {
            return Ok(Some(Stop::Idle));
        }
    }
}

fn reap(pid: Pid) -> io::Result<(Status, Duration, u64)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers are valid for the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        if libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage) < 0 {
            return Err(io::Error::last_os_error());
        }
        usage
    };
    let status = if libc::WIFSIGNALED(status) {
        Status::Signal(libc::WTERMSIG(status))
    } else {
        Status::Code(libc::WEXITSTATUS(status))
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok((status, time(usage.ru_utime) + time(usage.ru_stime), usage.ru_maxrss as u64 * 1024))
}

fn kill_orphans() {
    // This fails once no child is left, which is nearly always at once.
    while let Ok(reaped) = rustix::process::wait(WaitOptions::NOHANG) {
        if reaped.is_none() {
            for orphan in procfs::children() {
                _ = rustix::process::kill_process(orphan, Signal::KILL);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
