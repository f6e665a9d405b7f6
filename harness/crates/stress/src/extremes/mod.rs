//! Runs a solution on the smallest inputs, and on the largest in the shapes that break solutions.
//! The judge's build is timed, and a second build looks for overflow.

mod list;
pub mod overflow;
mod summary;

pub use summary::Summary;

use super::examine::with_input;
use super::maker::HELPER_TIME;
use super::{Counterexample, Maker, Recorder};
use anyhow::{Context, Result};
use gavel_build::plan::{Concurrency, Job, Program, Setup};
use gavel_judge::engine::Overflow;
use gavel_judge::grade::Judged;
use gavel_os::ui;
use gavel_workspace::Verdict;
use gavel_workspace::cases::{Case, Data};
use list::{Extreme, RANDOM};
use parking_lot::Mutex;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use summary::Figure;

/// A brute force is asked only about the small inputs, and may still need years for one.
const BRUTE_TIME: Duration = Duration::from_millis(300);
/// A solution is stopped this far past its limit, since the user is waiting.
const OVERTIME: f64 = 1.2;
const LARGE_STDERR_BYTES: u64 = 64 << 10;

pub struct Attack<'a> {
    /// Its setup has the build that a judge makes.
    pub recorder: Recorder<'a>,
    pub cases: &'a [Case],
    pub seed: u64,
    /// How long to go on with variations of the slowest input.
    pub time: Option<Duration>,
}

pub struct Outcome {
    pub summary: Summary,
    /// With the name of its shape.
    pub failure: Option<(String, Counterexample)>,
    /// The largest input with random values.
    pub random_input: Option<Case>,
}

/// One input on the judge's build.
struct Tried {
    extreme: Extreme,
    case: Case,
    judged: Judged,
}

struct Runner<'a> {
    attack: &'a Attack<'a>,
    /// For an input with an answer, and for one without.
    setups: [Setup; 2],
    /// By the digest of each input, the number of the first shape that gave it.
    seen: Mutex<HashMap<u128, usize>>,
    first_failure: AtomicUsize,
    brute_is_slow: AtomicBool,
    warnings: Mutex<Vec<String>>,
}

impl Attack<'_> {
    pub fn run(&self) -> Result<Outcome> {
        let Recorder { engine, plan, helpers, .. } = self.recorder;
        let runner = Runner::new(self);
        let extremes = list::list(helpers, self.seed);
        let (tried, checked) = std::thread::scope(|scope| {
            let checked = scope.spawn(|| overflow::checked_build(engine, plan));
            (runner.try_all(&extremes, 0), checked.join().ok().flatten())
        });
        let mut tried = tried?;
        runner.vary_slowest(&mut tried, extremes.len())?;
        let random_input =
            tried.iter().find(|it| it.extreme.name == RANDOM).map(|it| it.case.clone());
        let mut summary = summarise(&tried);
        let failure = match tried.iter().position(Tried::has_failed) {
            Some(at) => {
                let Tried { extreme, case, judged } = tried.swap_remove(at);
                Some((extreme.name, self.recorder.failure(case, judged)?))
            }
            None => {
                checked.map_or(Ok(None), |program| runner.look_for_overflow(&program, tried))?
            }
        };
        engine.cancel.check()?;
        summary.warnings = runner.warnings.into_inner();
        Ok(Outcome { summary, failure, random_input })
    }
}

impl Tried {
    fn has_failed(&self) -> bool {
        self.judged.grade.verdict.is_failure()
    }
}

fn summarise(tried: &[Tried]) -> Summary {
    let figure = |it: &Tried| Figure {
        shape: it.extreme.name.clone(),
        input_bytes: it.case.input.size(),
        usage: it.judged.usage,
    };
    Summary {
        tried: tried.len(),
        accepted: tried.iter().filter(|it| it.judged.grade.verdict == Verdict::Accepted).count(),
        slowest: tried.iter().max_by_key(|it| it.judged.usage.cpu).map(figure).unwrap_or_default(),
        largest: tried
            .iter()
            .max_by_key(|it| it.judged.usage.peak_bytes)
            .map(figure)
            .unwrap_or_default(),
        warnings: Vec::new(),
    }
}

impl<'a> Runner<'a> {
    fn new(attack: &'a Attack<'a>) -> Self {
        let mut setup = attack.recorder.setup.clone();
        setup.settings.stops.cpu = setup.settings.time_limit.0.mul_f64(OVERTIME);
        // Only a checker from `kit` can tell that an answer is missing, and not empty.
        let mut without_answer = setup.clone();
        without_answer.jury.checker.take_if(|checker| !checker.terms.is_kit);
        Self {
            attack,
            setups: [setup, without_answer],
            seen: Mutex::default(),
            first_failure: usize::MAX.into(),
            brute_is_slow: false.into(),
            warnings: Mutex::default(),
        }
    }

    fn warn(&self, warning: String) {
        let mut warnings = self.warnings.lock();
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// In their order, up to the first failure. They are numbered from `first`.
    fn try_all(&self, extremes: &[Extreme], first: usize) -> Result<Vec<Tried>> {
        // A bridge begins them in their order, so the small ones come first.
        let numbered = (first..).zip(extremes).par_bridge();
        let all: BTreeMap<_, _> =
            numbered.map(|(number, it)| (number, self.try_one(number, it))).collect();
        all.into_values().filter_map(Result::transpose).collect()
    }

    /// `None` if it need not be tried, or cannot be made.
    fn try_one(&self, number: usize, extreme: &Extreme) -> Result<Option<Tried>> {
        let Recorder { engine, helpers, .. } = self.attack.recorder;
        if number > self.first_failure.load(Ordering::Relaxed) {
            return Ok(None);
        }
        ui::status(&format!("trying the extreme input `{}`", extreme.name));
        let generated = match Maker::new(engine, helpers, HELPER_TIME).generate(extreme.request()) {
            Ok(generated) => generated,
            Err(error) if extreme.name == RANDOM || engine.cancel.is_set() => return Err(error),
            Err(error) => {
                let cause = gavel_text::clip_lines(&format!("{error:#}"), 1);
                self.warn(format!("the extreme input `{}` was left out: {cause}", extreme.name));
                return Ok(None);
            }
        };
        if !self.is_new(&generated.input, number) {
            return Ok(None);
        }
        let answer = self.answer(extreme, &generated.input).map(Data::Bytes);
        let case = Case {
            name: format!("max-{}", extreme.name),
            input: Data::Bytes(generated.input.clone()),
            answer,
        };
        let mut judged = self.judge(&case)?;
        if judged.grade.verdict == Verdict::Error {
            let setup = &self.setups[0];
            let fault =
                anyhow::anyhow!(gavel_judge::report::message(setup, &judged).unwrap_or_default());
            return Err(with_input(fault, &generated)
                .context(format!("on the extreme input `{}`", extreme.name)));
        } else if judged.grade.verdict.is_failure() {
            self.first_failure.fetch_min(number, Ordering::Relaxed);
        } else {
            let logged =
                judged.record.as_ref().map_or(0, |record| record.solution.stderr.total_bytes);
            if logged > LARGE_STDERR_BYTES {
                self.warn("it prints much to stderr on large inputs, which a judge counts as time; remove your `eprintln!` lines".into());
            }
            judged.drop_texts();
        }
        Ok(Some(Tried { extreme: extreme.clone(), case, judged }))
    }

    /// Of two shapes that give one input, the earlier is always tried.
    fn is_new(&self, input: &[u8], number: usize) -> bool {
        let digest = xxhash_rust::xxh3::xxh3_128(input);
        let mut seen = self.seen.lock();
        let first = seen.entry(digest).or_insert(number);
        *first = number.min(*first);
        *first == number
    }

    fn answer(&self, extreme: &Extreme, input: &[u8]) -> Option<Vec<u8>> {
        let Recorder { engine, helpers, .. } = self.attack.recorder;
        if helpers.reference.is_some() {
            let answer = Maker::new(engine, helpers, HELPER_TIME).answer(input);
            let warn = |error: &anyhow::Error| {
                self.warn(format!("the extreme input `{}` has no answer: {error:#}", extreme.name))
            };
            return answer.inspect_err(warn).ok().flatten();
        }
        if extreme.is_large() || self.brute_is_slow.load(Ordering::Relaxed) {
            return None;
        }
        let answer = Maker::new(engine, helpers, BRUTE_TIME).answer(input);
        self.brute_is_slow.fetch_or(answer.is_err(), Ordering::Relaxed);
        answer.ok().flatten()
    }

    fn judge(&self, case: &Case) -> Result<Judged> {
        let job = Job { setup: &self.setups[usize::from(case.answer.is_none())], case };
        self.attack
            .recorder
            .engine
            .judge(job, Concurrency::for_cases(usize::MAX))
            .context("interrupted")
    }

    /// Keeps each variation that is slower than all before it.
    fn vary_slowest(&self, tried: &mut Vec<Tried>, mut number: usize) -> Result<()> {
        let deadline = Instant::now() + self.attack.time.unwrap_or_default();
        while Instant::now() < deadline && !tried.iter().any(Tried::has_failed) {
            let Some(slowest) = tried.iter().max_by_key(|it| it.judged.usage.cpu) else { break };
            let steps = (number..).take(rayon::current_num_threads());
            let variations = Vec::from_iter(steps.map(|step| slowest.extreme.varied(step as u64)));
            let record = slowest.judged.usage.cpu;
            let found = self.try_all(&variations, number)?;
            tried.extend(
                found.into_iter().filter(|it| it.has_failed() || it.judged.usage.cpu > record),
            );
            number += variations.len();
        }
        Ok(())
    }

    /// An overflow is a failure, unless a case that passes overflows at the same place.
    fn look_for_overflow(
        &self,
        checked: &Program,
        mut tried: Vec<Tried>,
    ) -> Result<Option<(String, Counterexample)>> {
        let Recorder { engine, plan, .. } = self.attack.recorder;
        ui::status("looking for overflow");
        let overflow_on = |case: &Case| engine.overflow_on(plan, checked, case);
        let mut harmless =
            overflow::harmless_overflows(engine, plan, &self.setups[0], checked, self.attack.cases);
        let overflows: Vec<Option<Overflow>> =
            tried.par_iter().map(|it| overflow_on(&it.case)).collect();
        let mut unexplained = Vec::new();
        for (at, overflow) in overflows.into_iter().enumerate() {
            match (overflow, tried[at].judged.grade.verdict) {
                (Some(overflow), Verdict::Accepted) => {
                    harmless.push((tried[at].case.name.clone(), overflow.location))
                }
                (Some(overflow), _) => unexplained.push((at, overflow)),
                (None, _) => {}
            }
        }
        unexplained
            .retain(|(_, overflow)| harmless.iter().all(|(_, place)| *place != overflow.location));
        harmless
            .first()
            .into_iter()
            .for_each(|found| self.warn(overflow::harmless_overflow_warning(found)));
        let Some((at, overflow)) = unexplained.into_iter().next() else { return Ok(None) };
        let Tried { extreme, case, judged } = tried.swap_remove(at);
        Ok(Some((extreme.name, self.attack.recorder.overflow(case, judged, overflow)?)))
    }
}
