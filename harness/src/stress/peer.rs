//! A kit program that stays alive and exchanges messages. `crates/kit/src/wire.rs` is the other
//! end, and gives the format.

use crate::cancel::{Cancel, PATIENCE};
use crate::os::{self, Exit, Launch, Process, Watch};
use crate::run::{self, Excerpt, Source};
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, PipeWriter, Write};

pub struct Peer {
    launch: Launch,
    process: Option<Process>,
    requests: PipeWriter,
    replies: Source,
    received: Vec<u8>,
    parsed: usize,
    stdout: Source,
    stderr: Source,
    /// It wrote to its real stdout, which the messages do not carry.
    pub printed: bool,
    pub complaints: Excerpt,
    /// Grows by a byte for each finished case.
    pub progress: File,
}

pub enum Heard {
    Message(u8, Vec<Vec<u8>>),
    Silence,
    Ended(Exit),
}

pub fn pack(numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn unpack(field: &[u8]) -> Vec<u64> {
    field.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect()
}

impl Peer {
    pub fn start(launch: Launch) -> Result<Self> {
        let (their_requests, requests) = io::pipe()?;
        let (replies, their_replies) = Source::pipe()?;
        let ((stdout, their_stdout), (stderr, their_stderr)) = (Source::pipe()?, Source::pipe()?);
        let progress = os::memory_file(&[])?;
        let handles = vec![
            run::no_input()?,
            their_stdout,
            their_stderr,
            their_requests.into(),
            their_replies,
            progress.try_clone()?.into(),
        ];
        let launch = launch.with_args((3..handles.len()).map(os::handle_path));
        Ok(Self {
            process: Some(Process::spawn(&launch, handles)?),
            launch,
            requests,
            replies,
            received: Vec::new(),
            parsed: 0,
            stdout,
            stderr,
            printed: false,
            complaints: Excerpt::default(),
            progress,
        })
    }

    /// If the peer is gone, [`listen`](Self::listen) says so.
    pub fn send(&mut self, tag: u8, fields: &[&[u8]]) {
        let mut message = vec![tag, fields.len() as u8];
        for field in fields {
            message.extend_from_slice(&(field.len() as u64).to_le_bytes());
            message.extend_from_slice(field);
        }
        self.complaints = Excerpt::default();
        _ = self.requests.write_all(&message);
    }

    /// Waits briefly for the next message.
    pub fn listen(&mut self, cancel: &Cancel) -> Result<Heard> {
        if let Some(message) = self.next_message() {
            return Ok(message);
        }
        cancel.check()?;
        let watches = [
            self.replies.watch(),
            self.stdout.watch(),
            self.stderr.watch(),
            Watch::reading(self.process.as_ref()),
        ];
        let [replied, printed, complained, ended] = os::wait_for(watches, PATIENCE)?;
        if printed {
            self.stdout.read(|bytes| self.printed |= !bytes.is_empty())?;
        }
        if complained {
            self.stderr.read(|bytes| self.complaints.push(bytes))?;
        }
        if replied {
            self.received.drain(..std::mem::take(&mut self.parsed));
            self.replies.read(|bytes| self.received.extend_from_slice(bytes))?;
        } else if ended {
            self.stderr.drain(|bytes| self.complaints.push(bytes))?;
            let process = self.process.take().context("the process has ended before")?;
            return run::wait(process, &self.launch).map(Heard::Ended);
        }
        Ok(self.next_message().unwrap_or(Heard::Silence))
    }

    fn next_message(&mut self) -> Option<Heard> {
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
        Some(Heard::Message(tag, fields))
    }
}
