//! Judges a small input by the answer of a brute force or of another solution, and by the jury.

use super::endurance::{Endurance, is_tiny};
use super::{Candidate, Failure, Finding, Oracle};
use crate::Testbed;
use crate::maker::{HELPER_TIME, InputRequest, Maker, TooSlow, with_input};
use anyhow::{Result, anyhow};
use gavel_build::plan::Setup;
use gavel_input::description::generate::Style;
use gavel_input::shrink::Generated;
use gavel_workspace::Verdict;
use gavel_workspace::cases::Data;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A described input is left out if its answer takes this much longer than the smallest one's.
const PATIENCE: Duration = Duration::from_millis(500);
const HELPER_TIME_WHILE_SHRINKING: Duration = Duration::from_secs(2);
/// While shrinking, a run this long is taken for a hang. The result is then confirmed in full.
const PROBE_TIME: Duration = Duration::from_millis(40);

#[derive(Clone)]
pub struct Reference<'a> {
    pub bed: &'a Testbed<'a>,
    setup: Setup,
    /// For one answer.
    helper_time: Duration,
    /// Otherwise it finds only crashes, broken limits and what the jury rejects.
    pub has_answers: bool,
    endurance: Arc<Endurance>,
}

impl<'a> Reference<'a> {
    /// Finds out on a small input whether there are answers, and how long one takes at least.
    pub fn new(bed: &'a Testbed<'a>) -> Result<Self> {
        let (setup, endurance) = (bed.setup.clone(), Arc::default());
        let mut reference =
            Self { bed, setup, helper_time: HELPER_TIME, has_answers: true, endurance };
        let mut maker = Maker::new(bed.engine, &bed.helpers, HELPER_TIME);
        let Some(inputs) = bed.helpers.described_inputs() else {
            let first = maker.generate(&InputRequest::Case { seed: 0, index: 0 });
            reference.has_answers =
                !matches!(first.and_then(|it| maker.answer(&it.input)), Ok(None));
            return Ok(reference);
        };
        let smallest = inputs.make(&Style::smallest(&inputs.description))?;
        let started = Instant::now();
        match maker.answer(&smallest.input) {
            Ok(answer) => reference.has_answers = answer.is_some(),
            Err(_) if !bed.helpers.unread().is_empty() => {}
            Err(error) => return Err(with_input(error, &smallest.input)),
        }
        let least = Duration::from_millis(started.elapsed().as_millis() as u64);
        reference.helper_time = (PATIENCE + 3 * least).min(HELPER_TIME);
        Ok(reference)
    }

    /// For another build of the solution.
    pub fn on(&self, bed: &'a Testbed<'a>) -> Self {
        Self { bed, setup: bed.setup.clone(), ..self.clone() }
    }

    /// For inputs that are smaller than this one. It waits for nothing much longer than that took.
    pub fn hasty(&self, found: &Failure) -> Self {
        let patience = match found.verdict() {
            Verdict::TimeLimit => PROBE_TIME,
            _ => (found.judged.usage.wall * 4).max(PROBE_TIME * 2),
        };
        let mut hasty = self.clone();
        hasty.setup.settings.stop_after(patience.min(self.setup.settings.time_limit.0));
        hasty.helper_time = self.helper_time.min(HELPER_TIME_WHILE_SHRINKING);
        hasty
    }

    /// Whether the reference may fail on this input without being at fault.
    fn excuses(&self, error: &anyhow::Error, generated: &Generated) -> bool {
        let (is_slow, is_small) = (error.is::<TooSlow>(), is_tiny(generated.load));
        let may_be_invalid = !self.bed.helpers.unread().is_empty();
        let is_described = self.bed.helpers.described_inputs().is_some();
        let is_excused = is_described && (is_slow || !is_small || may_be_invalid);
        if is_excused && (is_slow || !may_be_invalid) {
            self.endurance.note_failure(generated.load);
        }
        is_excused
    }

    fn judge(&self, candidate: &Candidate, answer: Option<Vec<u8>>) -> Result<Finding> {
        let finding = self.bed.finding(&self.setup, candidate, answer.map(Data::Bytes))?;
        // A checker that needs an answer which nothing gives would leave a hunt blind.
        if let Finding::Passed(pass) = &finding
            && pass.judged.grade.verdict == Verdict::Unchecked
            && self.setup.jury.checker.is_some()
            && !pass.output().is_empty()
        {
            let cure = "the checker needs an answer; write a brute force, or name a solution with --against";
            return Err(with_input(anyhow!(cure), &candidate.generated.input));
        }
        Ok(finding)
    }
}

impl Oracle for Reference<'_> {
    fn examine(&self, maker: &mut Maker, candidate: &Candidate) -> Result<Finding> {
        let generated = &candidate.generated;
        if self.endurance.is_too_much(generated.load) {
            return Ok(Finding::Undecided);
        }
        let suspect = match maker.answer(&generated.input) {
            Ok(warm) => {
                self.endurance.note_answer(generated.load);
                match self.judge(candidate, warm.clone()) {
                    passed @ Ok(Finding::Passed(_)) => return passed,
                    suspect => Some((warm, suspect)),
                }
            }
            Err(error) if self.excuses(&error, generated) => return Ok(Finding::Undecided),
            Err(_) => None,
        };
        // A brute force may keep state as well, so its fresh answer is the one that counts.
        maker.refresh();
        let fresh =
            maker.answer(&generated.input).map_err(|it| with_input(it, &generated.input))?;
        match suspect {
            Some((warm, finding)) if warm == fresh => finding,
            _ => self.judge(candidate, fresh),
        }
    }

    fn maker(&self) -> Maker<'_> {
        Maker::new(self.bed.engine, &self.bed.helpers, self.helper_time)
    }
}
