//! Starts a process with the speed of `vfork`. `std::process::Command` cannot set limits or
//! the parent-death signal without a full `fork`, which makes a tiny case a fifth slower.

use crate::os::Launch;
use libc::{c_char, c_int, c_void};
use rustix::process::{Pid, Resource, WaitOptions};
use std::ffi::{CString, OsString};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

/// Everything the child needs, prepared so that it does not allocate.
struct Plan<'a> {
    arguments: Vec<*const c_char>,
    dir: CString,
    handles: &'a [OwnedFd],
    limits: [(Resource, rustix::process::Rlimit); 3],
    /// Written by the child if it cannot start the program.
    errno: c_int,
}

/// The caller must have no other thread and no signal handler of its own.
pub fn spawn(launch: &Launch, handles: &[OwnedFd]) -> io::Result<Pid> {
    let c_string = |text: &OsString| CString::new(text.as_bytes());
    let command = launch.command.iter().map(c_string).collect::<Result<Vec<_>, _>>()?;
    let limit = |resource: Resource, wanted: Option<u64>| {
        let mut limit = rustix::process::getrlimit(resource);
        if let Some(wanted) = wanted {
            limit.current = Some(wanted.min(limit.maximum.unwrap_or(u64::MAX)));
        }
        (resource, limit)
    };
    let mut plan = Plan {
        arguments: command.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect(),
        dir: c_string(&launch.dir)?,
        handles,
        limits: [
            limit(Resource::Core, Some(0)),
            limit(Resource::Stack, Some(launch.limits.stack_bytes)),
            limit(Resource::Fsize, launch.limits.file_bytes),
        ],
        errno: 0,
    };
    let mut stack = [MaybeUninit::<u128>::uninit(); 2048];
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: CLONE_VFORK suspends us until the child has called exec or exited, so it has
    // `stack` and `plan` to itself, and both outlive its use of them.
    let raw = unsafe {
        libc::clone(
            become_program,
            stack.as_mut_ptr_range().end.cast(),
            flags,
            (&raw mut plan).cast(),
        )
    };
    let pid = Pid::from_raw(raw.max(0)).ok_or_else(io::Error::last_os_error)?;
    if plan.errno != 0 {
        rustix::process::waitpid(Some(pid), WaitOptions::empty())?;
        return Err(io::Error::from_raw_os_error(plan.errno));
    }
    Ok(pid)
}

extern "C" fn become_program(plan: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its own `Plan`, whose strings end in NUL and whose argument list
    // ends in a null pointer. Only async-signal-safe calls follow.
    unsafe {
        let plan = &mut *plan.cast::<Plan>();
        for (resource, limit) in plan.limits {
            _ = rustix::process::setrlimit(resource, limit);
        }
        let mut handles = plan.handles.iter().zip(0..);
        let ready = libc::setpgid(0, 0) == 0
            && libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) == 0
            // Rust's runtime ignores SIGPIPE, and that would survive exec.
            && libc::signal(libc::SIGPIPE, libc::SIG_DFL) != libc::SIG_ERR
            && handles.all(|(handle, number)| libc::dup2(handle.as_raw_fd(), number) == number)
            && libc::chdir(plan.dir.as_ptr()) == 0;
        if ready {
            libc::execv(plan.arguments[0], plan.arguments.as_ptr());
        }
        plan.errno = *libc::__errno_location();
        libc::_exit(127)
    }
}
