//! Starts a process under limits, in a process group of its own.
//!
//! The child calls only libc between fork and exec. Any other function would map its part of the
//! harness's code into the child, which takes time and counts as the child's memory. `Command`
//! calls several, and it also wakes the parent once more for each case, to report the exec.

use super::message::Start;
use super::orphans;
use super::resource_limits::ResourceLimits;
use super::variables::Variables;
use rustix::process::Pid;
use std::ffi::{c_char, c_int};
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsRawFd, OwnedFd};

pub struct Spawner {
    adopts_orphans: bool,
}

pub struct Child {
    pub pid: Pid,
    /// A successful exec closes this pipe. Otherwise the child writes the number of its error.
    exec_report: PipeReader,
}

/// The arguments of the child's calls.
struct Exec {
    /// The program, its arguments and a null pointer.
    arguments: *const *const c_char,
    dir: *const c_char,
    streams: [c_int; 3],
    limits: ResourceLimits,
    dies_with_parent: bool,
}

impl Spawner {
    pub fn new() -> Self {
        Self { adopts_orphans: orphans::adopt() }
    }

    /// Returns at once. [`Child::await_exec`] tells whether the program could be started.
    pub fn spawn(&self, start: &Start, handles: Vec<OwnedFd>) -> io::Result<Child> {
        let [stdin, stdout, stderr] = handles.as_slice() else {
            return Err(io::Error::other("too many open files"));
        };
        let mut arguments = Vec::new();
        for word in &start.command {
            arguments.push(word.as_ptr());
        }
        arguments.push(std::ptr::null());
        let exec = Exec {
            arguments: arguments.as_ptr(),
            dir: start.dir.as_ptr(),
            streams: [stdin.as_raw_fd(), stdout.as_raw_fd(), stderr.as_raw_fd()],
            limits: ResourceLimits::of(&start.limits),
            dies_with_parent: self.adopts_orphans,
        };
        let (exec_report, reporter) = io::pipe()?;
        // SAFETY: a launcher has one thread. All that `exec` points to lives until this returns.
        unsafe {
            let _inherited = Variables::set(&start.env)?;
            match libc::fork() {
                -1 => Err(io::Error::last_os_error()),
                0 => {
                    exec.run();
                    let code = io::Error::last_os_error().raw_os_error().unwrap_or(libc::EINVAL);
                    _ = rustix::io::write(reporter, &code.to_ne_bytes());
                    libc::_exit(1)
                }
                pid => Ok(Child { pid: Pid::from_raw_unchecked(pid), exec_report }),
            }
        }
    }

    /// Ends descendants that left their process group.
    pub fn kill_orphans(&self) {
        if self.adopts_orphans {
            orphans::kill_all();
        }
    }
}

impl Child {
    /// Waits until the child has become its program, or has ended. An error is told only once.
    pub fn await_exec(&self) -> io::Result<()> {
        let mut code = [0; size_of::<i32>()];
        match (&self.exec_report).read(&mut code)? {
            0 => Ok(()),
            _ => Err(io::Error::from_raw_os_error(i32::from_ne_bytes(code))),
        }
    }
}

impl Exec {
    /// Returns only if a call has failed, and `errno` then says why.
    ///
    /// # Safety
    /// The pointers must be valid, and this process must be a new child.
    unsafe fn run(&self) {
        let [stdin, stdout, stderr] = self.streams;
        self.limits.apply();
        if self.dies_with_parent {
            orphans::die_with_parent();
        }
        // SAFETY: the caller vouches for the pointers.
        unsafe {
            // Rust's runtime ignores this signal, and the program would inherit that.
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            if libc::setpgid(0, 0) == 0
                && libc::dup2(stdin, libc::STDIN_FILENO) != -1
                && libc::dup2(stdout, libc::STDOUT_FILENO) != -1
                && libc::dup2(stderr, libc::STDERR_FILENO) != -1
                && libc::chdir(self.dir) == 0
            {
                libc::execvp(*self.arguments, self.arguments);
            }
        }
    }
}
