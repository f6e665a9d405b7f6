//! Calls the generator and the brute force one at a time, so that a fault has one owner.

use super::helpers::{Helpers, Origin};
use super::peer::{Heard, Peer, Stray, pack, unpack};
use anyhow::{Context, Result, anyhow, bail, ensure};
use gavel_build::plan::{Job, Program, Setup, helper_limits};
use gavel_input::description::generate::{Inputs, Style};
use gavel_input::shared::extreme::{Extreme, Sizes};
use gavel_input::shrink::{Draw, Generated, Kind};
use gavel_input::vary::vary;
use gavel_judge::engine::Engine;
use gavel_judge::execute::{self, Run, Wiring};
use gavel_judge::report::crash_cause;
use gavel_os::{Ending, Launch, Stop};
use gavel_text::units::Time;
use gavel_workspace::cases::Case;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// For one call of the generator or the brute force.
pub(super) const HELPER_TIME: Duration = Duration::from_secs(10);
/// A limit that no peer reaches; the harness times each request instead.
pub(super) const UNLIMITED: Duration = Duration::from_secs(1 << 30);
const MAX_INPUT_BYTES: u64 = 1 << 30;

#[derive(Clone)]
pub enum InputRequest {
    Case {
        seed: u64,
        index: u64,
    },
    /// One of a Rust generator's extreme inputs.
    Extreme {
        seed: u64,
        number: u64,
    },
    Styled(Style),
    Uniform {
        seed: u64,
    },
    Replay(Vec<u64>),
    Varied {
        original: Box<Self>,
        seed: u64,
    },
    Stored(Arc<Case>),
}

impl InputRequest {
    /// No brute force should be asked about it.
    pub(crate) fn is_large(&self) -> bool {
        match self {
            Self::Extreme { seed, number } => {
                Extreme::numbered(*seed, *number).sizes != Sizes::Smallest
            }
            Self::Styled(style) => style.is_large(),
            _ => false,
        }
    }

    pub(crate) fn stored(&self) -> Option<&Case> {
        if let Self::Stored(case) = self { Some(case) } else { None }
    }
}

/// The error for a helper that was stopped.
#[derive(Debug)]
pub struct TooSlow(String);

impl fmt::Display for TooSlow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub struct Maker<'a> {
    engine: &'a Engine<'a>,
    helpers: &'a Helpers,
    peer: Option<Peer>,
    /// For each call.
    time: Time,
}

impl<'a> Maker<'a> {
    pub fn new(engine: &'a Engine, helpers: &'a Helpers, time: Duration) -> Self {
        Self { engine, helpers, peer: None, time: Time(time) }
    }

    /// The next call gets a new process, free of whatever earlier ones left in statics.
    pub(crate) fn refresh(&mut self) {
        self.peer = None;
    }

    pub fn generate(&mut self, request: &InputRequest) -> Result<Generated> {
        let generated = match (&self.helpers.origin, request) {
            (_, InputRequest::Stored(case)) => {
                return Ok(Generated {
                    input: case.input.read()?.into_owned(),
                    ..Generated::default()
                });
            }
            (_, InputRequest::Varied { original, seed }) => {
                let choices = vary(&self.generate(original)?.draws, *seed);
                return self.generate(&InputRequest::Replay(choices));
            }
            (Origin::Description(inputs), _) => return describe(inputs, request),
            (Origin::Worker, _) => {
                self.ask_worker(request)?.context("kit/stress.rs has no generator")?
            }
            (Origin::Program(program, arguments), InputRequest::Case { seed, index }) => {
                self.run_generator(program, seed.wrapping_add(*index), arguments)?
            }
            (Origin::Program(program, arguments), InputRequest::Uniform { seed }) => {
                self.run_generator(program, *seed, arguments)?
            }
            (Origin::Program(..), _) => bail!("this generator takes only a seed"),
            (Origin::Nothing, _) => bail!("the problem has no generator and no description"),
        };
        match self.helpers.misfit(&generated.input) {
            Some(misfit) => Err(with_input(anyhow!(misfit), &generated.input)),
            None => Ok(generated),
        }
    }

    /// `None` if the worker has no generator.
    pub(crate) fn ask_worker(&mut self, request: &InputRequest) -> Result<Option<Generated>> {
        let (tag, numbers) = match request {
            InputRequest::Case { seed, index } => (b'G', pack(&[*seed, *index])),
            InputRequest::Extreme { seed, number } => (b'X', pack(&[*seed, *number])),
            InputRequest::Uniform { seed } => (b'U', pack(&[*seed])),
            InputRequest::Replay(choices) => (b'R', pack(choices)),
            _ => bail!("a Rust generator cannot make this input"),
        };
        let Ok([input, record]) =
            <[Vec<u8>; 2]>::try_from(self.call("generator", tag, &numbers)?)
        else {
            return Ok(None);
        };
        let draw = |&[choice, max, kind]: &[u64; 3]| {
            let kind = Kind::ALL.get(kind as usize).copied();
            Draw { choice, max, kind: kind.unwrap_or(Kind::Value) }
        };
        let draws = unpack(&record).as_chunks().0.iter().map(draw).collect();
        Ok(Some(Generated { input, draws, ..Generated::default() }))
    }

    /// `None` if there is neither a brute force nor a reference solution.
    pub fn answer(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        match (&self.helpers.reference, &self.helpers.worker) {
            (Some(reference), _) => self.run_reference(reference, input).map(Some),
            (None, Some(_)) => Ok(self.call("brute force", b'B', input)?.pop()),
            (None, None) => Ok(None),
        }
    }

    fn run_generator(
        &self,
        program: &Program,
        seed: u64,
        arguments: &[String],
    ) -> Result<Generated> {
        let work_dir = self.engine.work_dirs.take()?;
        let launch =
            Launch::new(&program.command, &work_dir.solution_dir, helper_limits(self.time.0));
        let launch =
            launch.with_args([seed.to_string()]).with_args(arguments).with_env("RUST_BACKTRACE", 0);
        let run =
            execute::run(&launch, execute::no_input()?, MAX_INPUT_BYTES, &self.engine.cancel)?;
        self.check("generator", &run).with_context(|| format!("with the argument {seed}"))?;
        ensure!(!run.stdout.is_empty(), "the generator printed nothing for the argument {seed}");
        Ok(Generated { input: run.stdout, ..Generated::default() })
    }

    fn run_reference(&self, reference: &Setup, input: &[u8]) -> Result<Vec<u8>> {
        let mut setup = reference.clone();
        setup.settings.stops = helper_limits(self.time.0);
        let case = Case::unnamed(input);
        let work_dir = self.engine.work_dirs.take()?;
        let cancel = &self.engine.cancel;
        let record =
            execute::attempt(Job { setup: &setup, case: &case }, Wiring::Plain, &work_dir, cancel)?;
        self.check("reference solution", &record.solution)?;
        record.output.context("the reference solution did not write the output file")
    }

    fn call(&mut self, who: &str, tag: u8, field: &[u8]) -> Result<Vec<Vec<u8>>> {
        let worker = self.helpers.worker.as_ref().context("there is no kit/stress.rs")?;
        let start = || Peer::start(worker, &[], helper_limits(UNLIMITED), &self.engine.cancel);
        let mut peer = self.peer.take().map_or_else(start, Ok)?;
        peer.send(tag, &[field])?;
        let fields = self.await_reply(who, &mut peer)?;
        self.peer = Some(peer);
        Ok(fields)
    }

    fn await_reply(&self, who: &str, peer: &mut Peer) -> Result<Vec<Vec<u8>>> {
        let deadline = peer.time_taken() + self.time.0;
        while peer.time_taken() < deadline {
            let heard = peer.listen()?;
            match peer.stray()? {
                Some(Stray::Stdout) => bail!(
                    "the {who} printed to stdout, where it is lost; write to its `Write` argument with `writeln!` instead of `println!`"
                ),
                Some(Stray::Stdin) => bail!(
                    "the {who} read stdin, which does not hold the case; read its `reader` argument, with proconio by `input! {{ from proconio::source::once::OnceSource::new(reader), … }}`"
                ),
                None => {}
            }
            match heard {
                Heard::Silence => {}
                Heard::Message(_, fields) => return Ok(fields),
                Heard::Ended(run) => {
                    self.check(who, &run)?;
                    bail!("the {who} called `process::exit`; return from it instead");
                }
            }
        }
        Err(self.too_slow(who))
    }

    fn check(&self, who: &str, run: &Run) -> Result<()> {
        let last_words = run.stderr.last_words();
        let error = last_words.lines().last().and_then(|line| line.strip_prefix("error: "));
        match (run.stopped, &run.ending, error) {
            (Some(Stop::Cpu | Stop::Idle), ..) => Err(self.too_slow(who)),
            (Some(Stop::Memory), ..) => bail!("the {who} ran out of memory"),
            (Some(_), ..) => bail!("the {who} printed without end"),
            (None, Ending::Code(0), _) => Ok(()),
            (None, Ending::Code(1), Some(error)) => bail!("the {who} failed: {error}"),
            (None, ..) => bail!("the {who} {}", crash_cause(run)),
        }
    }

    fn too_slow(&self, who: &str) -> anyhow::Error {
        let cure = match self.helpers.origin {
            Origin::Description(_) => "",
            _ => "; if it is only slow, lower the generator's sizes",
        };
        anyhow!(TooSlow(format!("the {who} did not finish within {}{cure}", self.time)))
    }
}

fn describe(inputs: &Inputs, request: &InputRequest) -> Result<Generated> {
    let description = &inputs.description;
    match request {
        InputRequest::Case { seed, index } => {
            // A hard condition may rule out one style, and that must not end a stress test.
            let plain = |_| inputs.make(&Style::example(description, 0));
            inputs.make(&Style::of_case(description, *seed, *index)).or_else(plain)
        }
        InputRequest::Styled(style) => inputs.make(style),
        InputRequest::Replay(choices) => {
            inputs.replay(choices).context("these choices give no input")
        }
        InputRequest::Uniform { seed } => inputs.make(&Style::largest(description, *seed)),
        _ => bail!("a description cannot make this input"),
    }
}

pub(crate) fn with_input(error: anyhow::Error, input: &[u8]) -> anyhow::Error {
    let input = gavel_text::clip_lines(&String::from_utf8_lossy(input), 12);
    let shown: Vec<String> =
        input.lines().map(|line| format!("  {}", gavel_text::clip(line, 110))).collect();
    anyhow!("{}\ninput:\n{}", format!("{error:#}").trim_end(), shown.join("\n"))
}
