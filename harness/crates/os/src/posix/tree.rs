//! A tool such as cargo, with everything that it starts.
//!
//! Each has a process group of its own. A watchdog process is told of every group, and kills those
//! that are left when the harness ends, so that no compiler outlives even a killed harness.

use parking_lot::Mutex;
use rustix::process::{Pid, Signal};
use std::collections::HashSet;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};

const WATCHDOG_NAME: &str = "build-watchdog";

static WATCHDOG: Mutex<Option<Child>> = Mutex::new(None);

pub struct Tree(pub Child);

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut watchdog = WATCHDOG.lock();
        if watchdog.is_none() {
            *watchdog = Some(start_watchdog()?);
        }
        let child = command.process_group(0).spawn()?;
        tell(&mut watchdog, '+', &child);
        Ok(Self(child))
    }

    pub fn wait(mut self) -> io::Result<ExitStatus> {
        self.0.wait()
    }

    /// The child must not have been waited for, or its number may be another process's by now.
    pub fn kill(&self) {
        _ = rustix::process::kill_process_group(Pid::from_child(&self.0), Signal::KILL);
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        tell(&mut WATCHDOG.lock(), '-', &self.0);
    }
}

fn start_watchdog() -> io::Result<Child> {
    let mut command = Command::new(super::own_executable()?);
    command.arg0(WATCHDOG_NAME).process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

/// `+` says that the group of `leader` has begun, and `-` that it has ended.
fn tell(watchdog: &mut Option<Child>, sign: char, leader: &Child) {
    if let Some(pipe) = watchdog.as_mut().and_then(|child| child.stdin.as_mut()) {
        _ = pipe.write_all(format!("{sign}{}\n", leader.id()).as_bytes());
    }
}

pub fn dismiss_watchdog() {
    if let Some(mut child) = WATCHDOG.lock().take() {
        _ = child.wait();
    }
}

/// Never returns in the watchdog.
pub fn serve_if_watchdog() {
    if std::env::args_os().next().is_none_or(|name| name != WATCHDOG_NAME) {
        return;
    }
    super::launcher::close_inherited_files();
    let mut groups = HashSet::new();
    for line in io::stdin().lines().map_while(Result::ok) {
        match line.parse::<i32>() {
            Ok(begun @ 1..) => groups.insert(begun),
            Ok(ended) => groups.remove(&-ended),
            Err(_) => continue,
        };
    }
    for group in groups.into_iter().filter_map(Pid::from_raw) {
        _ = rustix::process::kill_process_group(group, Signal::KILL);
    }
    std::process::exit(0);
}
