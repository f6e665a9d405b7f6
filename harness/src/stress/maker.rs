//! Calls the generator and the brute force one at a time, so that a fault has one owner.

use super::peer::{Heard, Peer, pack, unpack};
use crate::cancel::Cancel;
use crate::judge::{crash_cause, helper_limits};
use crate::os::{Launch, Status, Stop};
use crate::workspace::units::Time;
use anyhow::{Result, bail};
use std::path::Path;
use std::time::{Duration, Instant};

/// A limit that no peer reaches; the harness times each request instead.
pub(super) const UNLIMITED: Duration = Duration::from_secs(1 << 30);

pub enum Recipe<'a> {
    Case { seed: u64, index: u64 },
    Max { seed: u64 },
    Replay(&'a [u64]),
}

/// The numbering is that of `Kind` in `crates/kit/src/rng.rs`.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Value,
    Size,
    Parent,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Draw {
    pub choice: u64,
    pub max: u64,
    pub kind: Kind,
}

/// An input, and the draws that made it.
#[derive(Clone)]
pub struct Trial {
    pub input: Vec<u8>,
    pub draws: Vec<Draw>,
}

pub struct Maker {
    launch: Launch,
    peer: Option<Peer>,
    /// For each call.
    pub time: Time,
    cancel: Cancel,
}

impl Maker {
    pub fn new(program: &Path, dir: &Path, time: Duration, cancel: &Cancel) -> Self {
        let launch = Launch::new(program, dir, helper_limits(UNLIMITED));
        Self { launch, peer: None, time: Time(time), cancel: cancel.clone() }
    }

    /// The next call gets a new process, free of whatever earlier ones left in statics.
    pub fn refresh(&mut self) {
        self.peer = None;
    }

    pub fn generate(&mut self, recipe: Recipe) -> Result<Trial> {
        let (tag, numbers) = match recipe {
            Recipe::Case { seed, index } => (b'G', pack(&[seed, index])),
            Recipe::Max { seed } => (b'M', pack(&[seed])),
            Recipe::Replay(choices) => (b'R', pack(choices)),
        };
        let Ok([input, record]) =
            <[Vec<u8>; 2]>::try_from(self.call("generator", tag, &numbers)?)
        else {
            bail!("the harness and crates/kit are of different versions");
        };
        let draw = |&[choice, max, kind]: &[u64; 3]| {
            let kind = [Kind::Value, Kind::Size, Kind::Parent].get(kind as usize).copied();
            Draw { choice, max, kind: kind.unwrap_or(Kind::Value) }
        };
        Ok(Trial { input, draws: unpack(&record).as_chunks().0.iter().map(draw).collect() })
    }

    /// `None` if the problem has no brute force.
    pub fn answer(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(self.call("brute force", b'B', input)?.pop())
    }

    fn call(&mut self, who: &str, tag: u8, field: &[u8]) -> Result<Vec<Vec<u8>>> {
        let mut peer = self.peer.take().map_or_else(|| Peer::start(self.launch.clone()), Ok)?;
        peer.send(tag, &[field]);
        let started = Instant::now();
        while started.elapsed() < self.time.0 {
            match peer.listen(&self.cancel)? {
                Heard::Silence => {}
                Heard::Message(_, fields) => {
                    self.peer = Some(peer);
                    return Ok(fields);
                }
                Heard::Ended(exit) if exit.stopped == Some(Stop::Memory) => {
                    bail!("the {who} ran out of memory")
                }
                Heard::Ended(exit) => {
                    let stderr = peer.complaints.text();
                    match stderr.lines().last().and_then(|line| line.strip_prefix("error: ")) {
                        Some(error) if exit.status == Status::Code(1) => {
                            bail!("the {who} failed: {error}")
                        }
                        _ => bail!("the {who} {}", crash_cause(exit.status, &stderr)),
                    }
                }
            }
        }
        bail!(
            "the {who} did not finish within {}; if it is only slow, lower the generator's sizes",
            self.time
        )
    }
}
