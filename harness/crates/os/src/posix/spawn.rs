//! Starts a process under limits, in a process group of its own.

use super::orphans;
use crate::{Launch, Limits};
use rustix::process::{self, Pid, Resource};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

pub fn spawn(launch: Launch, handles: Vec<OwnedFd>, dies_with_parent: bool) -> io::Result<Pid> {
    let [stdin, stdout, stderr] =
        handles.try_into().map_err(|_| io::Error::other("too many open files"))?;
    let mut command = Command::new(&launch.command[0]);
    command.args(&launch.command[1..]).current_dir(launch.dir).envs(launch.env);
    command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(0);
    let prepare = move || {
        apply(&launch.limits);
        if dies_with_parent {
            orphans::die_with_parent();
        }
        Ok(())
    };
    // SAFETY: `prepare` only makes system calls, which is safe between fork and exec.
    let child = unsafe { command.pre_exec(prepare) }.spawn()?;
    Ok(Pid::from_child(&child))
}

/// Sets the limits that the kernel enforces.
fn apply(limits: &Limits) {
    // Linux ignores a limit of 0 when cores go to a program, and takes exactly 1 for "never".
    set_nearest_allowed(Resource::Core, u64::from(cfg!(target_os = "linux")));
    set_nearest_allowed(Resource::Stack, limits.stack_bytes);
    if let Some(bytes) = limits.file_bytes {
        set_nearest_allowed(Resource::Fsize, bytes);
    }
}

fn set_nearest_allowed(resource: Resource, wanted: u64) {
    let mut limit = process::getrlimit(resource);
    limit.current = Some(wanted.min(limit.maximum.unwrap_or(u64::MAX)));
    _ = process::setrlimit(resource, limit);
}
