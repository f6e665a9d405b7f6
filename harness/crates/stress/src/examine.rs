//! Tries single inputs on the real binary, each in a fresh process.

use super::endurance::is_tiny;
use super::maker::{HELPER_TIME, InputRequest, Maker, TooSlow};
use super::{Budget, Helpers};
use anyhow::{Context, Result, anyhow};
use gavel_build::plan::{Concurrency, Job, Plan, Setup, Source};
use gavel_input::description::generate::Style;
use gavel_input::shrink::{Generated, Subject, shrink};
use gavel_judge::engine::Engine;
use gavel_judge::grade::Judged;
use gavel_judge::report;
use gavel_workspace::Verdict;
use gavel_workspace::cases::{Case, Data};
use std::time::{Duration, Instant};

/// A described input is left out if its answer takes this much longer than the smallest one's.
const PATIENCE: Duration = Duration::from_millis(500);
const HELPER_TIME_WHILE_SHRINKING: Duration = Duration::from_secs(2);
const CONFIRM_TIME: Duration = Duration::from_secs(20);
/// While shrinking, a run this long is taken for a hang. The result is then confirmed in full.
const PROBE_TIME: Duration = Duration::from_millis(40);
/// How far an outside generator's later seeds are searched for a smaller failure.
const LATER_CASES: u64 = 300;
const LATER_TIME: Duration = Duration::from_secs(5);

/// One problem, built for a hunt.
pub struct HuntContext<'a> {
    pub engine: &'a Engine<'a>,
    pub setup: Setup,
    pub helpers: Helpers,
    /// A case inside the worker does what it would do in the real binary.
    pub(super) can_use_workers: bool,
    /// For one answer.
    helper_time: Duration,
    pub has_reference: bool,
}

pub struct Failure {
    pub generated: Generated,
    pub case: Case,
    pub judged: Judged,
}

impl<'a> HuntContext<'a> {
    pub fn new(engine: &'a Engine, plan: &Plan, setup: Setup, helpers: Helpers) -> Result<Self> {
        let is_one_run = setup.jury.interactor.is_none() && setup.settings.passes == 1;
        let can_use_workers =
            is_one_run && helpers.are_all_in_the_worker() && binary_is_only_solve(plan);
        let mut context = Self {
            engine,
            setup,
            helpers,
            can_use_workers,
            helper_time: HELPER_TIME,
            has_reference: true,
        };
        context.try_reference().map(|()| context)
    }

    pub(crate) fn maker(&self) -> Maker<'_> {
        Maker::new(self.engine, &self.helpers, self.helper_time)
    }

    /// Finds out on a small input whether there is a reference, and how long it takes at least.
    fn try_reference(&mut self) -> Result<()> {
        let mut maker = Maker::new(self.engine, &self.helpers, HELPER_TIME);
        let Some(description) = self.helpers.description() else {
            let first = maker.generate(InputRequest::Case { seed: 0, index: 0 });
            self.has_reference = !matches!(first.and_then(|it| maker.answer(&it.input)), Ok(None));
            return Ok(());
        };
        let smallest = maker.generate(InputRequest::Styled(&Style::smallest(description)))?;
        let started = Instant::now();
        match maker.answer(&smallest.input) {
            Ok(answer) => self.has_reference = answer.is_some(),
            Err(_) if self.helpers.may_make_invalid_inputs() => {}
            Err(error) => return Err(with_input(error, &smallest)),
        }
        let least = Duration::from_millis(started.elapsed().as_millis() as u64);
        self.helper_time = (PATIENCE + 3 * least).min(HELPER_TIME);
        Ok(())
    }

    /// Like [`examine`](Self::examine), but it leaves out an input that is too large for the reference.
    pub(super) fn examine_unless_too_large(
        &self,
        maker: &mut Maker,
        generated: &Generated,
    ) -> Result<Option<Failure>> {
        if self.helpers.endurance.is_too_much(generated.load) {
            self.helpers.endurance.leave_out();
            return Ok(None);
        }
        self.examine(&self.setup, maker, generated)
    }

    /// Whether the reference may fail on this input without being at fault.
    fn excuses(&self, error: &anyhow::Error, generated: &Generated) -> bool {
        let (is_slow, is_small) = (error.is::<TooSlow>(), is_tiny(generated.load));
        let may_be_invalid = self.helpers.may_make_invalid_inputs();
        let is_excused =
            self.helpers.description().is_some() && (is_slow || !is_small || may_be_invalid);
        if is_excused && (is_slow || !may_be_invalid) {
            self.helpers.endurance.note_failure(generated.load);
        }
        is_excused
    }

    /// An error is the fault of the generator, the brute force or the checker.
    pub(super) fn examine(
        &self,
        setup: &Setup,
        maker: &mut Maker,
        generated: &Generated,
    ) -> Result<Option<Failure>> {
        let judge = |answer: &Option<Vec<u8>>| {
            let input = Data::Bytes(generated.input.clone());
            let answer = answer.clone().map(Data::Bytes);
            let case = Case { name: "stress".into(), input, answer };
            let judged =
                self.engine.judge(Job { setup, case: &case }, Concurrency::for_cases(usize::MAX));
            let judged = judged.context("interrupted")?;
            // A checker that needs an answer which nothing gives would leave a hunt blind.
            let is_blind =
                judged.grade.verdict == Verdict::Unchecked && setup.jury.checker.is_some();
            if is_blind && judged.record.as_ref().is_none_or(|it| it.output.as_deref() != Some(&[]))
            {
                let cure = "the checker needs an answer; write a brute force, or name a solution with --against";
                return Err(with_input(anyhow!(cure), generated));
            }
            Ok(judged.grade.verdict.is_failure().then(|| Failure {
                generated: generated.clone(),
                case,
                judged,
            }))
        };
        let warm = match maker.answer(&generated.input) {
            Ok(answer) => Some(answer),
            Err(error) if self.excuses(&error, generated) => {
                self.helpers.endurance.leave_out();
                return Ok(None);
            }
            Err(_) => None,
        };
        self.helpers.endurance.note_answer(generated.load);
        let suspect = match &warm {
            Some(answer) => match judge(answer)? {
                None => return Ok(None),
                failure => failure,
            },
            None => None,
        };
        // A brute force may keep state as well, so its fresh answer is the one that counts.
        maker.refresh();
        let fresh = maker.answer(&generated.input).map_err(|error| with_input(error, generated))?;
        let is_same_answer = warm.as_ref() == Some(&fresh);
        let confirmed = if is_same_answer { suspect } else { judge(&fresh)? };
        match confirmed {
            Some(Failure { judged, .. }) if judged.grade.verdict == Verdict::Error => Err(
                with_input(anyhow!(report::message(setup, &judged).unwrap_or_default()), generated),
            ),
            failure => Ok(failure),
        }
    }

    /// The smallest failure of the same verdict that can be found in this time.
    pub fn shrink(
        &self,
        found: Failure,
        time: Duration,
        mut progress: impl FnMut(&Generated),
    ) -> Failure {
        let verdict = found.judged.grade.verdict;
        let mut hasty = self.setup.clone();
        let patience = match verdict {
            Verdict::TimeLimit => PROBE_TIME,
            _ => (found.judged.usage.wall * 4).max(PROBE_TIME * 2),
        };
        hasty.settings.stop_after(patience.min(hasty.settings.time_limit.0));
        let maker = Maker::new(
            self.engine,
            &self.helpers,
            self.helper_time.min(HELPER_TIME_WHILE_SHRINKING),
        );
        let deadline = Instant::now() + time;
        let mut subject = Probe {
            context: self,
            setup: hasty,
            maker,
            verdict,
            deadline,
            progress: &mut progress,
        };
        let steps = shrink(found.generated.clone(), &mut subject);
        // A step may have been merely slow, or flaky: find the last one that really fails.
        let mut best = found;
        let mut maker = self.maker();
        let deadline = Instant::now() + CONFIRM_TIME;
        let mut failing = 0;
        let mut passing = steps.len() + 1;
        let mut next = steps.len();
        while next > failing && Instant::now() < deadline {
            match self.examine(&self.setup, &mut maker, &steps[next - 1]) {
                Ok(Some(failure)) => (best, failing) = (failure, next),
                _ => passing = next,
            }
            next = (failing + passing) / 2;
        }
        best
    }

    /// For a generator that cannot shrink: the smallest failure among the cases from `index` on.
    pub fn smallest_seen(
        &self,
        found: Failure,
        index: u64,
        budget: &Budget,
        progress: impl Fn(usize),
    ) -> Failure {
        let mut best = found;
        let mut maker = self.maker();
        let deadline = Instant::now() + LATER_TIME;
        let end = (index + LATER_CASES).min(budget.runs.unwrap_or(u64::MAX));
        for index in (index + 1..end).take_while(|_| Instant::now() < deadline) {
            let Ok(generated) = maker.generate(InputRequest::Case { seed: budget.seed, index })
            else {
                break;
            };
            if generated.input.len() < best.generated.input.len()
                && let Ok(Some(failure)) = self.examine(&self.setup, &mut maker, &generated)
            {
                progress(generated.input.len());
                best = failure;
            }
        }
        best
    }
}

/// A worker can run only the crate's `solve`. `confirm` finds out if it runs something else.
fn binary_is_only_solve(plan: &Plan) -> bool {
    let is_main = matches!(plan.entries[0].source, Source::Main);
    is_main
        && plan
            .problem
            .manifest
            .as_ref()
            .is_ok_and(|it| gavel_build::calls_only_solve(it, &plan.settings))
}

pub(super) fn with_input(error: anyhow::Error, generated: &Generated) -> anyhow::Error {
    let input = gavel_text::clip_lines(&String::from_utf8_lossy(&generated.input), 12);
    let shown: Vec<String> =
        input.lines().map(|line| format!("  {}", gavel_text::clip(line, 110))).collect();
    anyhow!("{}\ninput:\n{}", format!("{error:#}").trim_end(), shown.join("\n"))
}

struct Probe<'a> {
    context: &'a HuntContext<'a>,
    setup: Setup,
    maker: Maker<'a>,
    verdict: Verdict,
    deadline: Instant,
    progress: &'a mut dyn FnMut(&Generated),
}

impl Subject for Probe<'_> {
    fn replay(&mut self, choices: &[u64]) -> Option<Generated> {
        self.maker.generate(InputRequest::Replay(choices)).ok()
    }

    fn fails(&mut self, generated: &Generated) -> bool {
        let failure = self.context.examine(&self.setup, &mut self.maker, generated);
        let same = failure
            .is_ok_and(|failure| failure.is_some_and(|it| it.judged.grade.verdict == self.verdict));
        if same {
            (self.progress)(generated);
        }
        same
    }

    fn out_of_time(&self) -> bool {
        Instant::now() > self.deadline || self.context.engine.cancel.is_set()
    }
}
