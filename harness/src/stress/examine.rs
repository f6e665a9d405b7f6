//! Tries single inputs on the real binary, each in a fresh process.

use super::maker::{Maker, Recipe, Trial};
use super::shrink::{Subject, shrink};
use crate::cancel::Cancel;
use crate::judge::{Judge, Outcome, Solitude, Verdict};
use crate::text;
use crate::workspace::cases::{Case, Data};
use crate::workspace::units::Time;
use anyhow::{Context, Result, anyhow};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// For one call of the generator or the brute force.
const HELPER_TIME: Duration = Duration::from_secs(10);
const HELPER_TIME_WHILE_SHRINKING: Duration = Duration::from_secs(2);
const SHRINK_TIME: Duration = Duration::from_secs(25);
const CONFIRM_TIME: Duration = Duration::from_secs(20);
/// While shrinking, a run this long is taken for a hang. The result is then confirmed in full.
const PROBE_TIME: Duration = Duration::from_millis(40);

/// One problem, built for a hunt.
pub struct Setup {
    pub judge: Judge,
    /// The program built from `kit/stress.rs`.
    pub worker: PathBuf,
    pub solitude: Solitude,
    pub cancel: Cancel,
}

pub struct Failure {
    pub trial: Trial,
    pub case: Case,
    pub outcome: Outcome,
}

impl Setup {
    pub fn maker(&self) -> Maker {
        Maker::new(&self.worker, &self.judge.scratch, HELPER_TIME, &self.cancel)
    }

    /// An error is the fault of the generator, the brute force or the checker.
    pub(super) fn examine(
        &self,
        judge: &Judge,
        maker: &mut Maker,
        trial: &Trial,
    ) -> Result<Option<Failure>> {
        let judged = |answer: &Option<Vec<u8>>| {
            let (input, answer) =
                (Data::Bytes(trial.input.clone()), answer.clone().map(Data::Bytes));
            let case = Case { name: "stress".into(), input, answer };
            let outcome =
                judge.judge(&case, &self.solitude, &self.cancel).context("interrupted")?;
            anyhow::Ok(outcome.verdict.is_failure().then(|| Failure {
                trial: trial.clone(),
                case,
                outcome,
            }))
        };
        let warm = maker.answer(&trial.input).ok();
        let suspect = match &warm {
            Some(answer) => match judged(answer)? {
                None => return Ok(None),
                failure => failure,
            },
            None => None,
        };
        // A brute force may keep state as well, so its fresh answer is the one that counts.
        maker.refresh();
        let fresh = maker.answer(&trial.input).map_err(|error| with_input(error, trial))?;
        let failure = if warm.as_ref() == Some(&fresh) { suspect } else { judged(&fresh)? };
        match failure {
            Some(Failure { outcome, .. }) if outcome.verdict == Verdict::Error => {
                Err(with_input(anyhow!(outcome.message.unwrap_or_default()), trial))
            }
            failure => Ok(failure),
        }
    }

    /// The smallest failure of the same verdict that can be found in time.
    pub fn shrink(&self, found: Failure, mut progress: impl FnMut(&Trial)) -> Failure {
        let verdict = found.outcome.verdict;
        let mut probe = self.judge.clone();
        let patience = match verdict {
            Verdict::TimeLimit => PROBE_TIME,
            _ => (found.outcome.usage.wall * 4).max(PROBE_TIME * 2),
        };
        probe.config.time_limit = Time(patience.min(probe.config.time_limit.0));
        (probe.limits.cpu, probe.limits.wall) =
            (probe.config.time_limit.0, probe.config.time_limit.0 * 2);
        let mut maker = self.maker();
        maker.time = Time(HELPER_TIME_WHILE_SHRINKING);
        let deadline = Instant::now() + SHRINK_TIME;
        let mut subject =
            Probe { setup: self, judge: probe, maker, verdict, deadline, progress: &mut progress };
        let steps = shrink(found.trial.clone(), &mut subject);
        // A step may have been merely slow, or flaky: find the last one that really fails.
        let (mut best, mut maker, deadline) = (found, self.maker(), Instant::now() + CONFIRM_TIME);
        let (mut failing, mut passing, mut next) = (0, steps.len() + 1, steps.len());
        while next > failing && Instant::now() < deadline {
            match self.examine(&self.judge, &mut maker, &steps[next - 1]) {
                Ok(Some(failure)) => (best, failing) = (failure, next),
                _ => passing = next,
            }
            next = (failing + passing) / 2;
        }
        best
    }
}

fn with_input(error: anyhow::Error, trial: &Trial) -> anyhow::Error {
    let input = String::from_utf8_lossy(&trial.input);
    let shown: Vec<String> =
        input.lines().take(12).map(|line| format!("  {}", text::clip(line, 110))).collect();
    let more = if input.lines().count() > shown.len() { "\n  …" } else { "" };
    anyhow!("{}\ninput:\n{}{more}", format!("{error:#}").trim_end(), shown.join("\n"))
}

struct Probe<'a> {
    setup: &'a Setup,
    judge: Judge,
    maker: Maker,
    verdict: Verdict,
    deadline: Instant,
    progress: &'a mut dyn FnMut(&Trial),
}

impl Subject for Probe<'_> {
    fn replay(&mut self, choices: &[u64]) -> Option<Trial> {
        self.maker.generate(Recipe::Replay(choices)).ok()
    }

    fn fails(&mut self, trial: &Trial) -> bool {
        let failure = self.setup.examine(&self.judge, &mut self.maker, trial);
        let same = failure
            .is_ok_and(|failure| failure.is_some_and(|it| it.outcome.verdict == self.verdict));
        if same {
            (self.progress)(trial);
        }
        same
    }

    fn out_of_time(&self) -> bool {
        Instant::now() > self.deadline || self.setup.cancel.is_set()
    }
}
