//! Judges an extreme input by the limits, and by an answer where one can be had.

use super::{Candidate, Finding, Oracle};
use crate::Testbed;
use crate::maker::{HELPER_TIME, Maker};
use anyhow::Result;
use gavel_build::plan::Setup;
use gavel_workspace::cases::Data;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// A brute force is asked only about the small inputs, and may still need years for one.
const BRUTE_TIME: Duration = Duration::from_millis(300);
/// A solution is stopped this far past its limit, since the user is waiting.
const OVERTIME: f64 = 1.2;
const LARGE_STDERR_BYTES: u64 = 64 << 10;

pub struct Limits<'a> {
    bed: &'a Testbed<'a>,
    with_answer: Setup,
    without_answer: Setup,
    brute_is_slow: AtomicBool,
    logs_much: AtomicBool,
    /// Why the reference solution first gave no answer.
    missing_answer: OnceLock<String>,
}

impl<'a> Limits<'a> {
    pub fn new(bed: &'a Testbed<'a>) -> Self {
        let impatient = |mut setup: Setup| {
            setup.settings.stops.cpu = setup.settings.time_limit.0.mul_f64(OVERTIME);
            setup
        };
        Self {
            bed,
            with_answer: impatient(bed.setup.clone()),
            without_answer: impatient(bed.setup_without_answer()),
            brute_is_slow: false.into(),
            logs_much: false.into(),
            missing_answer: OnceLock::new(),
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let of_stderr = "it prints much to stderr on large inputs, which a judge counts as time; remove your `eprintln!` lines";
        let of_stderr = self.logs_much.load(Relaxed).then(|| of_stderr.to_owned());
        self.missing_answer.get().cloned().into_iter().chain(of_stderr)
    }

    fn answer(&self, maker: &mut Maker, candidate: &Candidate) -> Option<Vec<u8>> {
        let Testbed { engine, helpers, .. } = self.bed;
        let input = &candidate.generated.input;
        if helpers.reference.is_some() && helpers.slow.is_none() {
            let warn = |error| {
                self.missing_answer.set(format!("{} has no answer: {error:#}", candidate.label))
            };
            return maker.answer(input).map_err(warn).ok().flatten();
        }
        if candidate.request.is_large() || self.brute_is_slow.load(Relaxed) {
            return None;
        }
        let answer = Maker::new(engine, helpers, BRUTE_TIME).answer(input);
        self.brute_is_slow.fetch_or(answer.is_err(), Relaxed);
        answer.ok().flatten()
    }
}

impl Oracle for Limits<'_> {
    fn examine(&self, maker: &mut Maker, candidate: &Candidate) -> Result<Finding> {
        let answer = self.answer(maker, candidate).map(Data::Bytes);
        let setup = if answer.is_some() { &self.with_answer } else { &self.without_answer };
        let mut finding = self.bed.finding(setup, candidate, answer)?;
        if let Finding::Passed(pass) = &mut finding {
            let logged = pass.judged.record.as_ref().map_or(0, |it| it.solution.stderr.total_bytes);
            self.logs_much.fetch_or(logged > LARGE_STDERR_BYTES, Relaxed);
            pass.judged.drop_texts();
        }
        Ok(finding)
    }

    fn maker(&self) -> Maker<'_> {
        Maker::new(self.bed.engine, &self.bed.helpers, HELPER_TIME)
    }
}
