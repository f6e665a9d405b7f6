//! Starts a process under limits, in a process group of its own.

use super::message::Start;
use super::orphans;
use super::resource_limits::ResourceLimits;
use super::variables::Variables;
use rustix::process::Pid;
use std::ffi::{CString, OsStr};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

pub struct Spawner {
    adopts_orphans: bool,
}

impl Spawner {
    pub fn new() -> Self {
        Self { adopts_orphans: orphans::adopt() }
    }

    pub fn spawn(&self, start: &Start, handles: Vec<OwnedFd>) -> io::Result<Pid> {
        let [stdin, stdout, stderr] =
            handles.try_into().map_err(|_| io::Error::other("too many open files"))?;
        let mut command = Command::new(os_str(&start.command[0]));
        command.args(start.command[1..].iter().map(os_str)).current_dir(os_str(&start.dir));
        command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(0);
        let limits = ResourceLimits::of(&start.limits);
        let is_held = self.adopts_orphans;
        // Each function that runs before exec maps its part of the harness's code into the child,
        // which takes time and counts as the child's memory. So these two call libc directly.
        // SAFETY: both make only system calls that are safe between fork and exec.
        unsafe {
            command.pre_exec(move || {
                limits.apply();
                if is_held {
                    orphans::die_with_parent();
                }
                Ok(())
            })
        };
        // SAFETY: a launcher has one thread.
        let _inherited = unsafe { Variables::set(&start.env)? };
        Ok(Pid::from_child(&command.spawn()?))
    }

    /// Ends descendants that left their process group.
    pub fn kill_orphans(&self) {
        if self.adopts_orphans {
            orphans::kill_all();
        }
    }
}

fn os_str(word: &CString) -> &OsStr {
    OsStr::from_bytes(word.as_bytes())
}
