//! Judges a stored input by whether a build with overflow checks gets through it.

use super::{Candidate, Failure, Finding, Oracle, Sign};
use crate::Testbed;
use crate::maker::{HELPER_TIME, Maker};
use anyhow::Result;
use gavel_build::Location;
use gavel_build::plan::Program;
use gavel_judge::engine::{CheckedRun, Overflow};
use gavel_judge::grade::{Cause, Grade, Judged};
use gavel_workspace::Verdict;
use gavel_workspace::cases::Case;
use parking_lot::Mutex;

/// A run that is cut short has taken long, so the search gives up after this many.
const MOST_UNFINISHED: usize = 2;

pub struct Overflows<'a> {
    bed: &'a Testbed<'a>,
    checked: Program,
    /// Places that overflowed although the output was right, each with the name of that input.
    intended: Mutex<Vec<(Location, String)>>,
    /// What happened to each run that neither finished nor overflowed.
    unfinished: Mutex<Vec<String>>,
}

impl<'a> Overflows<'a> {
    pub fn new(bed: &'a Testbed<'a>, checked: Program) -> Self {
        Self { bed, checked, intended: Mutex::default(), unfinished: Mutex::default() }
    }

    /// Where an overflow may still hide.
    pub fn gaps(self) -> impl Iterator<Item = String> {
        let of_wrap = |(Location { file, line, .. }, name)| {
            format!(
                "{file}:{line} overflows on `{name}` and the output is still right, but that hides any later overflow; write it with `wrapping_add` or the like"
            )
        };
        let of_wrap = self.intended.into_inner().into_iter().next().map(of_wrap);
        let of_run = self.unfinished.into_inner().into_iter().next();
        of_wrap
            .into_iter()
            .chain(of_run.map(|it| format!("the search for overflows did not finish: {it}")))
    }

    fn is_intended(&self, place: &Location) -> bool {
        self.intended.lock().iter().any(|(known, _)| known == place)
    }

    /// Only a right output shows that an overflow is meant.
    fn weigh(&self, candidate: &Candidate, case: Case, overflow: Overflow) -> Result<Finding> {
        let setup = if case.answer.is_some() {
            self.bed.setup.clone()
        } else {
            self.bed.setup_without_answer()
        };
        let unchecked = self.bed.judge(&setup, &case)?;
        if unchecked.grade.verdict == Verdict::Accepted {
            self.intended.lock().push((overflow.location, case.name));
            return Ok(Finding::Undecided);
        }
        let Location { file, line, message, .. } = &overflow.location;
        let cause = Cause::Trouble(format!("it overflowed at {file}:{line} ({message})"));
        let judged =
            Judged { grade: Grade::new(Verdict::RuntimeError, cause), record: None, ..unchecked };
        let (candidate, doubts) = (candidate.clone(), self.bed.doubts(&judged));
        Ok(Finding::Failed(Box::new(Failure {
            candidate,
            case,
            judged,
            sign: Sign::Overflow(overflow),
            doubts,
        })))
    }
}

impl Oracle for Overflows<'_> {
    /// No overflow is `Undecided`, as it says nothing of the output.
    fn examine(&self, _: &mut Maker, candidate: &Candidate) -> Result<Finding> {
        if self.unfinished.lock().len() >= MOST_UNFINISHED {
            return Ok(Finding::Undecided);
        }
        let case = candidate.request.stored().cloned().unwrap_or_else(|| candidate.case(None));
        match self.bed.engine.run_checked(&self.bed.setup, &self.checked, &case)? {
            CheckedRun::Overflowed(it) if !self.is_intended(&it.location) => {
                return self.weigh(candidate, case, it);
            }
            CheckedRun::Overflowed(_) | CheckedRun::Finished => {}
            CheckedRun::Unfinished(how) => {
                self.unfinished
                    .lock()
                    .push(format!("on `{}`, the build with checks {how}", case.name));
            }
        }
        Ok(Finding::Undecided)
    }

    fn maker(&self) -> Maker<'_> {
        Maker::new(self.bed.engine, &self.bed.helpers, HELPER_TIME)
    }
}
