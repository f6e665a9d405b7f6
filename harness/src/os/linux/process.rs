//! The harness's side of a running process: it borrows a launcher for as long as that runs.

use super::channel::{Channel, Reply, Request};
use super::{Handle, launcher};
use crate::os::{Exit, Launch};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::process::Child;
use std::sync::{Mutex, MutexGuard, PoisonError};

struct Launcher {
    channel: Channel,
    child: Child,
}

static IDLE: Mutex<Vec<Launcher>> = Mutex::new(Vec::new());

fn idle_launchers() -> MutexGuard<'static, Vec<Launcher>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn dismiss_launchers() {
    for Launcher { channel, mut child } in idle_launchers().drain(..) {
        drop(channel);
        _ = child.wait();
    }
}

/// Dropping it kills the process and all that it started.
pub struct Process(Option<Launcher>);

impl Process {
    /// `handles` become stdin, stdout, stderr and so on. A program that cannot be started is
    /// reported by [`wait`](Self::wait).
    pub fn spawn(launch: &Launch, handles: Vec<Handle>) -> io::Result<Self> {
        let idle = idle_launchers().pop();
        let launcher = match idle {
            Some(launcher) => launcher,
            None => {
                let (channel, theirs) = Channel::pair()?;
                Launcher { channel, child: launcher::start(theirs)? }
            }
        };
        launcher.channel.send(&Request::Start(launch.clone()), &handles)?;
        Ok(Self(Some(launcher)))
    }

    pub fn stop(&self) {
        if let Some(launcher) = &self.0 {
            _ = launcher.channel.send(&Request::Stop, &[]);
        }
    }

    pub fn wait(mut self) -> io::Result<Exit> {
        self.collect()
    }

    fn collect(&mut self) -> io::Result<Exit> {
        let mut launcher = self.0.take().ok_or(io::ErrorKind::NotFound)?;
        let (reply, _) = launcher.channel.receive::<Reply>()?;
        idle_launchers().push(launcher);
        reply.map_err(io::Error::other)
    }
}

impl AsFd for Process {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_ref().expect("waiting consumes the process").channel.socket.as_fd()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
        _ = self.collect();
    }
}
