//! One direction of a dialogue: a pipe, of which the harness keeps a copy of each end. With the
//! writing end it decides when the listener sees the end of its input. With the reading end it
//! spares the speaker a broken pipe.

use anyhow::Result;
use gavel_os::{self as os, Handle};
use serde::{Deserialize, Serialize};
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::{Receiver, Sender};
use std::thread;
use std::time::Duration;

/// For each direction. What comes later is passed on without being kept.
const MAX_RECORDED_BYTES: usize = 16 << 20;
/// A recorder that takes longer to wind up is held by a process that escaped.
const WIND_UP_TIME: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub enum Side {
    Solution,
    Interactor,
}

/// Each line of a dialogue, with who said it.
pub type Transcript = Vec<(Side, Vec<u8>)>;
pub type Recorder = Sender<(Side, Vec<u8>)>;

#[derive(Default)]
pub struct Line {
    pub reading_end: Option<PipeReader>,
    pub writing_end: Option<Handle>,
}

impl Line {
    /// Also returns the speaker's stdout and the listener's stdin.
    pub fn new(speaker: Side, recorder: Option<&Recorder>) -> Result<(Self, Handle, Handle)> {
        let (mut reader, writer) = os::pipe()?;
        if let Some(recorder) = recorder.cloned() {
            let (onward_reader, onward_writer) = os::pipe()?;
            let heard = std::mem::replace(&mut reader, onward_reader);
            thread::Builder::new()
                .spawn(move || record(heard, onward_writer, speaker, &recorder))?;
        }
        let line = Self {
            reading_end: Some(reader.try_clone()?),
            writing_end: Some(writer.try_clone()?.into()),
        };
        Ok((line, writer.into(), reader.into()))
    }

    /// From now on the line ends when its speaker closes it.
    pub fn let_end(&mut self) {
        self.writing_end = None;
    }
}

fn record(mut from: PipeReader, mut to: PipeWriter, speaker: Side, recorder: &Recorder) {
    let mut buffer = vec![0; 64 << 10];
    let mut recorded = 0;
    while let Ok(len @ 1..) = from.read(&mut buffer) {
        if recorded < MAX_RECORDED_BYTES {
            recorded += len;
            _ = recorder.send((speaker, buffer[..len].to_vec()));
        }
        if to.write_all(&buffer[..len]).is_err() {
            return;
        }
    }
}

/// All that the recorders heard. Every line must have been dropped.
pub fn transcript(heard: &Receiver<(Side, Vec<u8>)>) -> Transcript {
    let mut lines: Transcript = Vec::new();
    while let Ok((speaker, bytes)) = heard.recv_timeout(WIND_UP_TIME) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            match lines.last_mut() {
                Some((side, line)) if *side == speaker && !line.ends_with(b"\n") => {
                    line.extend(piece)
                }
                _ => lines.push((speaker, piece.to_vec())),
            }
        }
    }
    lines
}
