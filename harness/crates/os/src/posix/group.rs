//! Processes and pipes that are waited for together. Each process borrows a launcher.

use super::channel::Channel;
use super::launcher;
use super::message::{Reply, Request};
use crate::{Event, Launch, ProcessId, Sample, SinkId, SourceId, Streams};
use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::Pid;
use std::collections::VecDeque;
use std::ffi::{CString, OsStr, OsString};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Child;
use std::time::Duration;

const CHUNK_BYTES: usize = 64 << 10;
/// Enough to empty any pipe. An escaped descendant could go on writing for ever.
const MAX_DRAINING_READS: usize = 64;

struct Launcher {
    channel: Channel,
    child: Child,
}

static IDLE_LAUNCHERS: Mutex<Vec<Launcher>> = Mutex::new(Vec::new());

pub fn dismiss_launchers() {
    for Launcher { channel, mut child } in IDLE_LAUNCHERS.lock().drain(..) {
        drop(channel);
        _ = child.wait();
    }
}

/// Dropping it kills its processes and all that they started.
#[derive(Default)]
pub struct Group {
    processes: Vec<Option<Process>>,
    sources: Vec<Option<Source>>,
    sinks: Vec<Sink>,
    events: VecDeque<Event>,
}

struct Process {
    launcher: Launcher,
    program: OsString,
    pid: Option<Pid>,
}

struct Source {
    pipe: OwnedFd,
    writer: ProcessId,
}

struct Sink {
    pipe: File,
    unsent: VecDeque<u8>,
}

#[derive(Clone, Copy)]
enum Ready {
    Source(usize),
    Sink(usize),
    Process(usize),
}

impl Group {
    /// A program that cannot be started is reported by [`next`](Self::next).
    pub fn start(&mut self, launch: &Launch, streams: Streams) -> io::Result<ProcessId> {
        let program = launch.command[0].clone();
        let idle = IDLE_LAUNCHERS.lock().pop();
        let launcher = match idle {
            Some(launcher) => launcher,
            None => {
                let (ours, theirs) = UnixStream::pair()?;
                Launcher { channel: Channel(ours), child: launcher::start(theirs)? }
            }
        };
        let handles = [&streams.stdin, &streams.stdout, &streams.stderr].map(AsFd::as_fd);
        launcher.channel.send(&Request::Start(launch.clone()), &handles)?;
        self.processes.push(Some(Process { launcher, program, pid: None }));
        Ok(ProcessId(self.processes.len() - 1))
    }

    /// Reports what `writer` writes to the pipe.
    pub fn listen(&mut self, pipe: PipeReader, writer: ProcessId) -> io::Result<SourceId> {
        Ok(self.add_source(pipe.into(), writer))
    }

    /// Like [`listen`](Self::listen), on a new pipe that `writer` opens by the returned name.
    pub fn listen_by_name(
        &mut self,
        wanted: &Path,
        writer: ProcessId,
    ) -> io::Result<(SourceId, OsString)> {
        Ok((self.add_source(fifo(wanted)?.into(), writer), wanted.into()))
    }

    /// A new pipe for [`send`](Self::send), which a process opens by the returned name.
    pub fn speak_by_name(&mut self, wanted: &Path) -> io::Result<(SinkId, OsString)> {
        self.sinks.push(Sink { pipe: fifo(wanted)?, unsent: VecDeque::new() });
        Ok((SinkId(self.sinks.len() - 1), wanted.into()))
    }

    /// Never blocks.
    pub fn send(&mut self, sink: SinkId, bytes: Vec<u8>) -> io::Result<()> {
        self.sinks[sink.0].unsent.extend(bytes);
        self.sinks[sink.0].write()
    }

    /// `None` if nothing happened in time.
    pub fn next(&mut self, timeout: Duration) -> io::Result<Option<Event>> {
        if self.events.is_empty() {
            for ready in self.poll(timeout)? {
                match ready {
                    Ready::Source(index) => self.read(index)?,
                    Ready::Sink(index) => self.sinks[index].write()?,
                    Ready::Process(index) => self.hear_launcher(index)?,
                }
            }
        }
        Ok(self.events.pop_front())
    }

    /// `None` for a process that has only just begun, or has ended.
    pub fn sample(&mut self, process: ProcessId) -> Option<Sample> {
        super::sample(self.processes[process.0].as_ref()?.pid?)
    }

    pub fn kill(&mut self, process: ProcessId) {
        if let Some(process) = &self.processes[process.0] {
            _ = process.launcher.channel.send(&Request::Kill, &[]);
        }
    }

    fn add_source(&mut self, pipe: OwnedFd, writer: ProcessId) -> SourceId {
        self.sources.push(Some(Source { pipe, writer }));
        SourceId(self.sources.len() - 1)
    }

    /// Pipes come before processes.
    fn poll(&self, timeout: Duration) -> io::Result<Vec<Ready>> {
        let mut meanings = Vec::new();
        let mut polled = Vec::new();
        for (index, source) in self.sources.iter().enumerate() {
            if let Some(source) = source {
                meanings.push(Ready::Source(index));
                polled.push(PollFd::new(&source.pipe, PollFlags::IN));
            }
        }
        for (index, sink) in self.sinks.iter().enumerate() {
            if !sink.unsent.is_empty() {
                meanings.push(Ready::Sink(index));
                polled.push(PollFd::new(&sink.pipe, PollFlags::OUT));
            }
        }
        for (index, process) in self.processes.iter().enumerate() {
            if let Some(process) = process {
                meanings.push(Ready::Process(index));
                polled.push(PollFd::new(&process.launcher.channel.0, PollFlags::IN));
            }
        }
        poll(&mut polled, timeout)?;
        let answered = meanings.into_iter().zip(polled).filter(|(_, it)| !it.revents().is_empty());
        Ok(answered.map(|(meaning, _)| meaning).collect())
    }

    fn read(&mut self, index: usize) -> io::Result<()> {
        let Some(source) = &self.sources[index] else { return Ok(()) };
        let mut bytes = Vec::with_capacity(CHUNK_BYTES);
        match rustix::io::read(&source.pipe, rustix::buffer::spare_capacity(&mut bytes)) {
            Ok(0) => {
                self.sources[index] = None;
                self.events.push_back(Event::Closed(SourceId(index)));
            }
            Ok(_) => self.events.push_back(Event::Printed(SourceId(index), bytes)),
            Err(rustix::io::Errno::AGAIN | rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    fn hear_launcher(&mut self, index: usize) -> io::Result<()> {
        let Some(mut process) = self.processes[index].take() else { return Ok(()) };
        match process.launcher.channel.receive()?.0 {
            Reply::Running(pid) => {
                process.pid = Pid::from_raw(pid);
                self.processes[index] = Some(process);
            }
            Reply::Ended(exit) => {
                IDLE_LAUNCHERS.lock().push(process.launcher);
                let exit = exit.map_err(|cause| cannot_run(&process.program, cause))?;
                self.drain(ProcessId(index))?;
                self.events.push_back(Event::Ended(ProcessId(index), exit));
            }
        }
        Ok(())
    }

    /// Reads what a process that has ended left in its pipes.
    fn drain(&mut self, writer: ProcessId) -> io::Result<()> {
        for index in 0..self.sources.len() {
            for _ in 0..MAX_DRAINING_READS {
                let source = self.sources[index].as_ref().filter(|it| it.writer == writer);
                let Some(source) = source else { break };
                if poll(&mut [PollFd::new(&source.pipe, PollFlags::IN)], Duration::ZERO)? == 0 {
                    break;
                }
                self.read(index)?;
            }
        }
        Ok(())
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        for index in 0..self.processes.len() {
            self.kill(ProcessId(index));
            while self.processes[index].is_some() && self.hear_launcher(index).is_ok() {}
        }
    }
}

impl Sink {
    fn write(&mut self) -> io::Result<()> {
        match self.pipe.write(self.unsent.as_slices().0) {
            Ok(len) => drop(self.unsent.drain(..len)),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

fn cannot_run(program: &OsStr, cause: impl Display) -> io::Error {
    io::Error::other(format!("cannot run {}: {cause}", program.display()))
}

fn poll(polled: &mut [PollFd], timeout: Duration) -> io::Result<usize> {
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    Ok(rustix::io::retry_on_intr(|| rustix::event::poll(polled, Some(&timeout)))?)
}

/// Opened at both ends, so that neither side waits for the other to open it.
fn fifo(path: &Path) -> io::Result<File> {
    let name = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: `name` ends in NUL and outlives the call.
    if unsafe { libc::mkfifo(name.as_ptr(), 0o600) } != 0 {
        return Err(io::Error::last_os_error());
    }
    File::options().read(true).write(true).custom_flags(libc::O_NONBLOCK).open(path)
}
