//! A kit program that stays alive and exchanges messages over two named pipes.
//! `crates/kit/src/wire.rs` is the other end, and gives the format.

use anyhow::{Result, ensure};
use gavel_build::plan::Program;
use gavel_judge::execute::{Run, Stdout, Supervisor};
use gavel_os::invocation::program;
use gavel_os::{Cancel, Event, Launch, Limits, ProcessId, SinkId, files};
use std::fmt;
use std::fs::{self, File};
use std::io::Seek;
use std::time::Duration;

/// The version of the messages. A peer names its own in its first message.
const VERSION: u64 = 4;

pub struct Peer {
    supervisor: Supervisor,
    process: ProcessId,
    requests: SinkId,
    received: Vec<u8>,
    parsed: usize,
    has_named_version: bool,
    /// Its standard streams are files, in which any use leaves a mark.
    stdin: File,
    stdout: File,
    /// Grows by a record for each finished case.
    pub progress: File,
    /// Declared last, so that the process is gone before its folder goes.
    _dir: tempfile::TempDir,
}

pub enum Heard {
    Message(u8, Vec<Vec<u8>>),
    Silence,
    Ended(Run),
}

/// A standard stream that was used, though the messages do not carry it.
pub enum Stray {
    Stdin,
    Stdout,
}

pub fn pack(numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn unpack(field: &[u8]) -> Vec<u64> {
    field.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect()
}

impl Peer {
    pub fn start(
        program: &Program,
        flags: &[&str],
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<Self> {
        let dir = files::scratch_dir()?;
        let mut supervisor = Supervisor::new(cancel);
        let path = |name: &str| dir.path().join(name);
        let process = supervisor.next_process();
        let (requests, requests_name) = supervisor.group.speak_by_name(&path("requests"))?;
        let (_, replies_name) = supervisor.group.listen_by_name(&path("replies"), process)?;
        fs::write(path("stdin"), "\n")?;
        fs::create_dir(path("work"))?;
        let stdin = File::open(path("stdin"))?;
        let stdout = File::create(path("stdout"))?;
        let progress = File::create_new(path("progress"))?;
        let launch = Launch::new(&program.command, &path("work"), limits)
            .with_args(flags)
            .with_args([requests_name, replies_name, path("progress").into()])
            .with_env("GAVEL_PROTOCOL", VERSION)
            .with_env("RUST_BACKTRACE", 0);
        supervisor.start(
            &launch,
            stdin.try_clone()?.into(),
            Stdout::To(stdout.try_clone()?.into()),
        )?;
        let received = Vec::new();
        Ok(Self {
            supervisor,
            process,
            requests,
            received,
            parsed: 0,
            has_named_version: false,
            stdin,
            stdout,
            progress,
            _dir: dir,
        })
    }

    /// If the peer is gone, [`listen`](Self::listen) says so.
    pub fn send(&mut self, tag: u8, fields: &[&[u8]]) -> Result<()> {
        let mut message = vec![tag, fields.len() as u8];
        for field in fields {
            message.extend_from_slice(&(field.len() as u64).to_le_bytes());
            message.extend_from_slice(field);
        }
        self.supervisor.forget_stderr(self.process);
        Ok(self.supervisor.group.send(self.requests, message)?)
    }

    /// Waits briefly for the next message.
    pub fn listen(&mut self) -> Result<Heard> {
        loop {
            match self.next_message() {
                Some((b'V', fields)) => {
                    let version = fields.first().and_then(|field| unpack(field).pop());
                    ensure!(version >= Some(VERSION), OldKit);
                    ensure!(
                        version == Some(VERSION),
                        "crates/kit is newer than this Gavel; install the latest"
                    );
                    self.has_named_version = true;
                }
                Some((tag, fields)) => {
                    ensure!(self.has_named_version, OldKit);
                    return Ok(Heard::Message(tag, fields));
                }
                None if !self.supervisor.is_running(self.process) => {
                    let run = self.supervisor.finish(self.process)?;
                    ensure!(self.has_named_version || run.stopped.is_some(), OldKit);
                    return Ok(Heard::Ended(run));
                }
                None => {
                    let Some(Event::Printed(_, bytes)) = self.supervisor.step()? else {
                        return Ok(Heard::Silence);
                    };
                    self.received.drain(..std::mem::take(&mut self.parsed));
                    self.received.extend(bytes);
                }
            }
        }
    }

    /// Its CPU time and its idleness so far. Waiting for a core or for the harness is not in it.
    pub fn time_taken(&self) -> Duration {
        self.supervisor.cpu(self.process) + self.supervisor.idle()
    }

    pub fn stray(&mut self) -> Result<Option<Stray>> {
        if self.stdout.metadata()?.len() > 0 {
            return Ok(Some(Stray::Stdout));
        }
        Ok((self.stdin.stream_position()? > 0).then_some(Stray::Stdin))
    }

    fn next_message(&mut self) -> Option<(u8, Vec<Vec<u8>>)> {
        let (&[tag, count], mut rest) = self.received[self.parsed..].split_first_chunk()?;
        let mut fields = Vec::new();
        for _ in 0..count {
            let (len, after) = rest.split_first_chunk()?;
            let (field, after) = after.split_at_checked(u64::from_le_bytes(*len) as usize)?;
            fields.push(field);
            rest = after;
        }
        let fields = fields.into_iter().map(<[u8]>::to_vec).collect();
        self.parsed = self.received.len() - rest.len();
        Some((tag, fields))
    }
}

/// The error for a worker of an earlier protocol.
#[derive(Debug)]
pub struct OldKit;

impl fmt::Display for OldKit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "crates/kit is from an older Gavel; run `{} init --update` to update it",
            program()
        )
    }
}
