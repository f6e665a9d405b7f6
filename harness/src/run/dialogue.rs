//! Runs a solution against an interactor. Everything they say passes through here, which records
//! it and makes it certain who failed first.

use super::{CHUNK_BYTES, Excerpt, Finished, Source, wait};
use crate::cancel::{Cancel, PATIENCE};
use crate::os::{self, Exit, Handle, Launch, Process, Status, Watch};
use anyhow::{Context, Result};
use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeWriter, Write};
use std::time::{Duration, Instant};

/// After a solution fails, the interactor has this long to reject what was said before. Only
/// then does it see the end of its input, which it would reject as well.
const GRACE: Duration = Duration::from_millis(500);
const KEPT_LINES: usize = 10;
const KEPT_LINE_BYTES: usize = 200;

pub struct Dialogue {
    pub solution: Finished,
    pub interactor: Finished,
    /// The solution failed, and the interactor had no complaint until it heard of that.
    pub solution_failed_first: bool,
    pub transcript: Transcript,
}

/// The first and last lines of a dialogue.
#[derive(Default)]
pub struct Transcript {
    /// Each with whether the solution said it.
    pub lines: Vec<(bool, Vec<u8>)>,
    /// Lines dropped after the first [`KEPT_LINES`].
    pub dropped: usize,
    line_open: bool,
    /// The longest silence so far, the one at the end included.
    pub longest_silence: Duration,
}

impl Transcript {
    pub const GAP_AT: usize = KEPT_LINES;

    fn record(&mut self, from_solution: bool, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.line_open || self.lines.last().is_none_or(|line| line.0 != from_solution) {
                if self.lines.len() == 2 * KEPT_LINES {
                    self.lines.remove(KEPT_LINES);
                    self.dropped += 1;
                }
                self.lines.push((from_solution, Vec::new()));
            }
            self.line_open = !piece.ends_with(b"\n");
            if let Some((_, line)) = self.lines.last_mut() {
                line.extend(piece.iter().take(KEPT_LINE_BYTES - line.len()));
            }
        }
    }
}

/// One of the two processes.
struct Party<'a> {
    launch: &'a Launch,
    process: Option<Process>,
    exit: Option<Exit>,
    stdin: Option<PipeWriter>,
    /// Said to it, and not yet delivered.
    inbox: VecDeque<u8>,
    stdout: Source,
    printed_bytes: u64,
    stderr: Source,
    complaints: Excerpt,
}

impl<'a> Party<'a> {
    fn start(launch: &'a Launch) -> Result<Self> {
        let (their_stdin, stdin) = io::pipe()?;
        os::set_nonblocking(&stdin)?;
        let ((stdout, their_stdout), (stderr, their_stderr)) = (Source::pipe()?, Source::pipe()?);
        let handles: Vec<Handle> = vec![their_stdin.into(), their_stdout, their_stderr];
        Ok(Self {
            launch,
            process: Some(Process::spawn(launch, handles)?),
            exit: None,
            stdin: Some(stdin),
            inbox: VecDeque::new(),
            stdout,
            printed_bytes: 0,
            stderr,
            complaints: Excerpt::default(),
        })
    }

    fn watches(&self, may_speak: bool) -> [Watch<'_>; 4] {
        [
            Watch::reading(self.stdout.0.as_ref().filter(|_| may_speak)),
            self.stderr.watch(),
            Watch::reading(self.process.as_ref()),
            Watch::writing(self.stdin.as_ref().filter(|_| !self.inbox.is_empty())),
        ]
    }

    /// Acts on the first three [`watches`](Self::watches), and hands on what it said.
    fn attend(&mut self, ready: &[bool], mut said: impl FnMut(&[u8])) -> Result<()> {
        let mut hear = |bytes: &[u8]| {
            self.printed_bytes += bytes.len() as u64;
            said(bytes);
        };
        if ready[0] {
            self.stdout.read(&mut hear)?;
        }
        if ready[1] {
            self.stderr.read(|bytes| self.complaints.push(bytes))?;
        }
        if let Some(process) = self.process.take_if(|_| ready[2]) {
            self.exit = Some(wait(process, self.launch)?);
            self.stdout.drain(hear)?;
            self.stderr.drain(|bytes| self.complaints.push(bytes))?;
        }
        Ok(())
    }

    /// With `last`, its input ends once all is delivered.
    fn deliver(&mut self, last: bool) {
        if let Some(stdin) = self.stdin.as_mut().filter(|_| !self.inbox.is_empty()) {
            match stdin.write(self.inbox.as_slices().0) {
                Ok(len) => drop(self.inbox.drain(..len)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(_) => self.stdin = None,
            }
        }
        if self.stdin.is_none() || (last && self.inbox.is_empty()) {
            self.stdin = None;
            self.inbox.clear();
        }
    }

    fn finish(self, output_limit: u64) -> Result<Finished> {
        let exit = self.exit.context("a process is still running")?;
        Ok(Finished { exit, stderr: self.complaints, flooded: self.printed_bytes > output_limit })
    }
}

/// `accepted` is the status with which the interactor accepts.
pub fn converse(
    solution: &Launch,
    interactor: &Launch,
    accepted: Status,
    output_limit: u64,
    cancel: &Cancel,
) -> Result<Dialogue> {
    let (mut jury, mut player) = (Party::start(interactor)?, Party::start(solution)?);
    let (mut transcript, mut last_word) = (Transcript::default(), Instant::now());
    let (mut failed_at, mut solution_failed_first, mut stop_sent) = (None, false, false);
    while player.exit.is_none() || jury.exit.is_none() {
        cancel.check()?;
        // The interactor waits for a slow reader, as with a plain pipe. What the solution says
        // is bounded by the output limit.
        let ([a, b, c, d], [e, f, g, h]) =
            (player.watches(true), jury.watches(player.inbox.len() < CHUNK_BYTES));
        let ready = os::wait_for([a, b, c, d, e, f, g, h], PATIENCE)?;
        if player.exit.is_none() {
            transcript.longest_silence = transcript.longest_silence.max(last_word.elapsed());
        }
        if ready[0] || ready[4] {
            last_word = Instant::now();
        }
        player.attend(&ready[..4], |bytes| {
            transcript.record(true, bytes);
            jury.inbox.extend(bytes);
        })?;
        jury.attend(&ready[4..], |bytes| {
            transcript.record(false, bytes);
            player.inbox.extend(bytes);
        })?;
        let rejected = jury.exit.is_some_and(|exit| exit.status != accepted);
        let flooded = player.printed_bytes > output_limit;
        if let Some(process) = &player.process
            && !stop_sent
            && (rejected || flooded)
        {
            stop_sent = true;
            process.stop();
        }
        if flooded {
            player.stdout.close();
        }
        let exited_well = player.exit.map(|exit| exit.status == Status::Code(0));
        if exited_well == Some(false) && jury.exit.is_none() {
            solution_failed_first = failed_at.get_or_insert_with(Instant::now).elapsed() > GRACE;
        }
        jury.deliver(exited_well == Some(true) || solution_failed_first);
        // A rejected solution never sees its input end, or it would complain of that on stderr.
        let hung_up = !jury.stdout.is_open() && last_word.elapsed() > GRACE;
        player.deliver(!rejected && (jury.exit.is_some() || hung_up));
    }
    let (solution, interactor) = (player.finish(output_limit)?, jury.finish(u64::MAX)?);
    Ok(Dialogue { solution, interactor, solution_failed_first, transcript })
}
