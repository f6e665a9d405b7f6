//! Processes and pipes that are waited for together. Windows cannot wait on anonymous pipes, so
//! each has a thread that passes its events on.

use super::job::{Job, KILLED_CODE};
use super::named_pipe;
use crate::{
    Ending, Event, Exit, Launch, ProcessId, Sample, SinkId, SourceId, Streams, environment,
};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeReader, Read, Write};
use std::os::windows::io::{AsHandle, OwnedHandle};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

const CHUNK_BYTES: usize = 64 << 10;
/// A flood waits in its pipe, not in the harness's memory.
const QUEUED_EVENTS: usize = 16;
/// Killing is not instant, and a folder that a process still uses cannot be removed.
const DYING_TIME: Duration = Duration::from_secs(5);

/// Dropping it kills its processes and all that they started.
pub struct Group {
    processes: Vec<Process>,
    sources: Vec<Source>,
    sinks: Vec<(Sender<Vec<u8>>, OsString)>,
    sender: SyncSender<Event>,
    events: Receiver<Event>,
}

struct Process {
    job: Arc<Job>,
    running: bool,
    last_sample: Sample,
    /// Held back until its pipes have closed.
    exit: Option<Exit>,
}

struct Source {
    writer: ProcessId,
    open: bool,
    name: Option<OsString>,
}

impl Default for Group {
    fn default() -> Self {
        let (sender, events) = mpsc::sync_channel(QUEUED_EVENTS);
        Self { processes: Vec::new(), sources: Vec::new(), sinks: Vec::new(), sender, events }
    }
}

impl Group {
    pub fn start(&mut self, launch: &Launch, streams: Streams) -> io::Result<ProcessId> {
        let mut command = Command::new(&launch.command[0]);
        environment::withhold_terminal_variables(&mut command);
        command
            .args(&launch.command[1..])
            .current_dir(&launch.dir)
            .envs(launch.env.iter().cloned());
        command.stdin(streams.stdin).stdout(streams.stdout).stderr(streams.stderr);
        // Its own group keeps Ctrl-C from passing for a crash.
        let (job, mut child) =
            Job::start(&mut command, CREATE_NEW_PROCESS_GROUP).map_err(|error| {
                io::Error::other(format!("cannot run {}: {error}", launch.command[0].display()))
            })?;
        let id = ProcessId(self.processes.len());
        let job = Arc::new(job);
        let started = Instant::now();
        let sender = self.sender.clone();
        let waited_job = Arc::clone(&job);
        thread::Builder::new().spawn(move || {
            let code = child.wait().ok().and_then(|status| status.code());
            let usage = waited_job.usage(child.as_handle(), started);
            waited_job.kill();
            let ending = match code.map(|code| code as u32) {
                Some(KILLED_CODE) | None => Ending::Killed,
                Some(code) => Ending::of_windows_code(code),
            };
            _ = sender.send(Event::Ended(id, Exit { ending, usage }));
        })?;
        self.processes.push(Process {
            job,
            running: true,
            last_sample: Sample::default(),
            exit: None,
        });
        Ok(id)
    }

    /// Reports what `writer` writes to the pipe.
    pub fn listen(&mut self, pipe: PipeReader, writer: ProcessId) -> io::Result<SourceId> {
        self.add_source(OwnedHandle::from(pipe).into(), Source { writer, open: true, name: None })
    }

    /// Like [`listen`](Self::listen), on a new pipe that `writer` opens by the returned name.
    pub fn listen_by_name(
        &mut self,
        wanted: &Path,
        writer: ProcessId,
    ) -> io::Result<(SourceId, OsString)> {
        let (pipe, name) = named_pipe::create(wanted)?;
        Ok((self.add_source(pipe, Source { writer, open: true, name: Some(name.clone()) })?, name))
    }

    /// A new pipe for [`send`](Self::send), which a process opens by the returned name.
    pub fn speak_by_name(&mut self, wanted: &Path) -> io::Result<(SinkId, OsString)> {
        let (mut pipe, name) = named_pipe::create(wanted)?;
        let (sender, messages) = mpsc::channel::<Vec<u8>>();
        thread::Builder::new().spawn(move || {
            named_pipe::await_other_side(&pipe);
            messages.iter().try_for_each(|bytes| pipe.write_all(&bytes))
        })?;
        self.sinks.push((sender, name.clone()));
        Ok((SinkId(self.sinks.len() - 1), name))
    }

    /// Never blocks. If the reader is gone, its ending says why.
    pub fn send(&mut self, sink: SinkId, bytes: Vec<u8>) -> io::Result<()> {
        _ = self.sinks[sink.0].0.send(bytes);
        Ok(())
    }

    /// `None` if nothing happened in time.
    pub fn next(&mut self, timeout: Duration) -> io::Result<Option<Event>> {
        if let Some(ended) = self.release_exit() {
            return Ok(Some(ended));
        }
        Ok(match self.events.recv_timeout(timeout).ok() {
            Some(Event::Ended(id, mut exit)) => {
                let process = &mut self.processes[id.0];
                exit.usage.peak_bytes =
                    exit.usage.peak_bytes.max(process.last_sample.resident_bytes);
                (process.running, process.exit) = (false, Some(exit));
                let own = self.sources.iter().filter(|source| source.writer == id);
                own.filter_map(|source| source.name.as_ref()).for_each(named_pipe::release);
                self.release_exit()
            }
            Some(Event::Closed(id)) => {
                self.sources[id.0].open = false;
                Some(Event::Closed(id))
            }
            other => other,
        })
    }

    /// `None` for a process that has ended.
    pub fn sample(&mut self, process: ProcessId) -> Option<Sample> {
        let process = Some(&mut self.processes[process.0]).filter(|process| process.running)?;
        let mut sample = process.job.sample(process.last_sample.cpu);
        sample.resident_bytes = sample.resident_bytes.max(process.last_sample.resident_bytes);
        process.last_sample = sample;
        Some(sample)
    }

    pub fn kill(&mut self, process: ProcessId) {
        self.processes[process.0].job.kill();
    }

    fn add_source(&mut self, mut pipe: File, source: Source) -> io::Result<SourceId> {
        let id = SourceId(self.sources.len());
        let sender = self.sender.clone();
        let is_named = source.name.is_some();
        thread::Builder::new().spawn(move || {
            if is_named {
                named_pipe::await_other_side(&pipe);
            }
            let mut buffer = vec![0; CHUNK_BYTES];
            while let Ok(len @ 1..) = pipe.read(&mut buffer) {
                sender.send(Event::Printed(id, buffer[..len].to_vec())).ok()?;
            }
            sender.send(Event::Closed(id)).ok()
        })?;
        self.sources.push(source);
        Ok(id)
    }

    fn release_exit(&mut self) -> Option<Event> {
        self.processes.iter_mut().enumerate().find_map(|(index, process)| {
            let printing = self.sources.iter().any(|it| it.open && it.writer == ProcessId(index));
            Some(Event::Ended(ProcessId(index), process.exit.take_if(|_| !printing)?))
        })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.processes.iter().for_each(|process| process.job.kill());
        let deadline = Instant::now() + DYING_TIME;
        while self.processes.iter().any(|process| process.running) && Instant::now() < deadline {
            _ = self.next(DYING_TIME);
        }
        let source_names = self.sources.iter().filter_map(|source| source.name.as_ref());
        source_names.chain(self.sinks.iter().map(|(_, name)| name)).for_each(named_pipe::release);
    }
}
