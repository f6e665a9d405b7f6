//! The process that `stress` keeps alive to generate, solve and brute-force many cases.
//! It catches nothing: when it dies, the harness examines that case in fresh processes.

use crate::Rng;
use crate::shared::digest;
use crate::shared::extreme::Extreme;
use crate::wire::{Wire, numbers};
use std::fs::File;
use std::io::Write;
use std::{env, process};

type Solver = fn(&[u8], &mut Vec<u8>) -> Result<(), String>;
type Generator = fn(&mut Rng, &mut Vec<u8>) -> Result<(), String>;

pub struct Worker {
    pub solve: Solver,
    pub generate: Option<Generator>,
    pub brute: Option<Solver>,
}

/// Stands in for a plain `main`, which the harness starts afresh for each case.
pub fn only_as_a_process(_: &[u8], _: &mut Vec<u8>) -> Result<(), &'static str> {
    Err("a plain `main` cannot run inside the worker")
}

impl Worker {
    pub fn serve(&self) {
        let arguments: Vec<String> = env::args().skip(1).collect();
        let [requests, replies, progress] = arguments.as_slice() else {
            eprintln!("error: start this program with `cargo xtask stress NAME`");
            process::exit(2);
        };
        if let Err(error) = self.answer_requests(requests, replies, progress) {
            eprintln!("error: {error}");
            process::exit(1);
        }
    }

    fn answer_requests(&self, requests: &str, replies: &str, progress: &str) -> crate::Result<()> {
        let mut wire = Wire::open(requests, replies)?;
        let mut progress = File::options().append(true).open(progress)?;
        loop {
            let (tag, fields) = wire.receive()?;
            let field = fields.first().ok_or("a request without fields")?;
            if tag == b'B' {
                let mut answer = Vec::new();
                match self.brute {
                    Some(brute) => {
                        brute(field, &mut answer)?;
                        wire.send(b'A', &[&answer])?;
                    }
                    None => wire.send(b'A', &[])?,
                }
                continue;
            }
            match (tag, numbers(field).as_slice()) {
                (b'H', &[seed, first, end, send_all]) => {
                    self.hunt(&mut wire, &mut progress, seed, first..end, send_all == 1)?;
                }
                (b'G', &[seed, index]) => self.send_input(&mut wire, Rng::for_case(seed, index))?,
                (b'X', &[seed, number]) => {
                    let extreme = Extreme::numbered(seed, number);
                    self.send_input(&mut wire, Rng::for_extreme(seed, extreme))?;
                }
                (b'U', &[seed]) => self.send_input(&mut wire, Rng::uniform(seed))?,
                (b'R', choices) => self.send_input(&mut wire, Rng::replaying(choices))?,
                _ => return Err("the harness and crates/kit are of different versions".into()),
            }
        }
    }

    /// A reply without fields says that there is no generator.
    fn send_input(&self, wire: &mut Wire, mut rng: Rng) -> crate::Result<()> {
        let Some(generate) = self.generate else { return Ok(wire.send(b'I', &[])?) };
        let mut input = Vec::new();
        generate(rng.recording(), &mut input)?;
        Ok(wire.send(b'I', &[&input, &rng.record()])?)
    }

    /// Sends only the outputs that differ from the brute force's, unless `send_all`.
    fn hunt(
        &self,
        wire: &mut Wire,
        progress: &mut File,
        seed: u64,
        cases: std::ops::Range<u64>,
        send_all: bool,
    ) -> crate::Result<()> {
        let generate = self.generate.ok_or("there is no generator")?;
        let (mut input, mut output, mut answer) = (Vec::new(), Vec::new(), Vec::new());
        for index in cases {
            input.clear();
            output.clear();
            answer.clear();
            generate(&mut Rng::for_case(seed, index), &mut input)?;
            (self.solve)(&input, &mut output)?;
            if let Some(brute) = self.brute {
                brute(&input, &mut answer)?;
            }
            if send_all || (self.brute.is_some() && output != answer) {
                wire.send(b'D', &[&index.to_le_bytes(), &input, &output, &answer])?;
                // A crash in the next case must not take this one's output with it.
                wire.flush()?;
            }
            // The file's length also tells the harness which case a crash or hang belongs to.
            let answer = if self.brute.is_some() { &answer } else { &output };
            progress.write_all(&digest::record(&input, answer))?;
        }
        Ok(wire.send(b'E', &[])?)
    }
}
